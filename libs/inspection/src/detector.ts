/** A part of a text, in UTF-16 code units. `end` is not in it. */
export interface Span {
  start: number;
  end: number;
}

/** Finds one kind of thing in a text. */
export interface Detector {
  /** As findings name it. */
  readonly name: string;
  /** How far it must see past the start of a hit to judge it, if more than an address or a number needs. */
  readonly reach?: number;
  /**
   * Gives the hits in their order. `text` is only a window of a long text, and what is before `from` is there as
   * context. It must not wait, but gives `undefined` after work that found nothing, so that others can run.
   */
  find(text: string, from: number): Iterable<Span | undefined>;
}

export interface Hit extends Span {
  detector: Detector;
}

/** The matches of a global expression. Its position is kept here, since other scans use it during a pause. */
export function* matchesOf(pattern: RegExp, text: string, from: number): Generator<RegExpExecArray> {
  for (let match; (match = matchAt(pattern, text, from)); from = match.index + match[0].length) yield match;
}

/** For a sticky expression the match at `index`, and for a global one the first from there. */
export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

export function spanAt(start: number, found: string): Span {
  return { start, end: start + found.length };
}
