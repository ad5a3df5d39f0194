/** A part of a text, in UTF-16 code units. `end` is not in it. */
export interface Span {
  start: number;
  end: number;
}

/** Finds one kind of thing in a text. */
export interface Detector {
  /** As findings name it. */
  readonly name: string;
  /** It is given only a window of a long text, and must not wait. */
  find(text: string): Iterable<Span>;
}

export interface Hit extends Span {
  detector: Detector;
}
