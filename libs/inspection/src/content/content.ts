import type { Place } from './place.js';

/** One string of some content, decoded. */
export interface Passage {
  text: string;
  place: Place;
  /** It is the name of a member or a field, and the next passage may be its value. */
  isName?: boolean;
  replace(text: string): void;
}

/** An image, or other bytes that are no text. */
interface Binary {
  place: Place;
  remove(): void;
}

/** Yielded after about a millisecond's work, so that other calls can be served. */
export const PAUSE = Symbol('pause');

export type Part = Passage | Binary | typeof PAUSE;

/** Bytes in some format, as the strings in them. It is read once, and only as fast as it is inspected. */
export interface Content {
  parts(): Iterable<Part>;
  /** With the replacements made. Undefined if there were none. */
  rewritten(): Promise<Buffer | undefined>;
}
