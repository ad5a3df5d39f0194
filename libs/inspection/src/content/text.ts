import { isUtf8 } from 'node:buffer';
import { StringDecoder } from 'node:string_decoder';
import { SLICE_BYTES } from '#contracts/large-json/slices';
import { type Content, type Part, PAUSE } from './content.js';
import { Edits, slicesOf } from './edits.js';
import type { Place } from './place.js';

const SAMPLE_BYTES = 1024;

/** UTF-16 can be valid UTF-8, with NUL between its letters, and no detector would see a word in it. */
export function isText(bytes: Buffer): boolean {
  return isUtf8(bytes) && !bytes.includes(0);
}

/** Of bytes that may end in the middle of a character. */
export function beginsAsText(bytes: Buffer): boolean {
  return !/[\0\uFFFD]/.test(new StringDecoder().write(bytes.subarray(0, SAMPLE_BYTES)));
}

export function* decodeText(bytes: Buffer): Generator<typeof PAUSE, string> {
  const decoder = new StringDecoder();
  let text = '';
  for (let at = 0; at < bytes.length; at += SLICE_BYTES) {
    if (at > 0) yield PAUSE;
    text += decoder.write(bytes.subarray(at, at + SLICE_BYTES));
  }
  return text;
}

/** Text without any structure. */
export class TextContent implements Content {
  private readonly edits: Edits;

  constructor(
    private readonly bytes: Buffer,
    private readonly place: Place,
  ) {
    this.edits = new Edits(bytes);
  }

  *parts(): Generator<Part> {
    const { bytes, place, edits } = this;
    const text = yield* decodeText(bytes);
    yield { text, place, replace: (redacted) => edits.set(0, bytes.length, slicesOf(redacted)) };
  }

  rewritten(): Promise<Buffer | undefined> {
    return this.edits.apply();
  }
}
