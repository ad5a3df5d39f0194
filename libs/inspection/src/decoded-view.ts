import type { Pace } from '#contracts/large-json/pace';
import { matchAt, type Span } from './detector.js';
import { type Encoding, LONGEST_ESCAPE } from './encodings.js';

const PIECE_LENGTH = 4096;

/** A string, or a view of one. */
export interface Text {
  readonly length: number;
  slice(start: number, end: number): string;
}

interface Piece {
  text: string;
  start: number;
  source: Span;
  differs: boolean;
}

/** A text with one level of escapes decoded. It is kept in pieces, since joining megabytes would hold the event loop. */
export class DecodedView implements Text {
  length = 0;
  private readonly pieces: Piece[] = [];
  /** Where each character of one piece came from. Hits come in order, so the latest piece is enough. */
  private mapped?: { piece: Piece; origins: Span[] };

  private constructor(
    private readonly source: Text,
    private readonly encoding: Encoding,
  ) {}

  /** Nothing, if the text has no such escape. */
  static async of(source: Text, encoding: Encoding, pace: Pace): Promise<DecodedView | undefined> {
    const view = new DecodedView(source, encoding);
    for (let start = 0; start < source.length;) {
      if (start > 0) await pace.step();
      const piece = view.decodeFrom(start);
      view.pieces.push(piece);
      view.length += piece.text.length;
      start = piece.source.end;
    }
    return view.pieces.some(({ differs }) => differs) ? view : undefined;
  }

  slice(start: number, end: number): string {
    return this.piecesIn(start, end)
      .map((piece) => piece.text.slice(Math.max(0, start - piece.start), end - piece.start))
      .join('');
  }

  differsIn(start: number, end: number): boolean {
    return this.piecesIn(start, end).some(({ differs }) => differs);
  }

  /** The part of the source that a character stands for. */
  originOf(index: number): Span {
    const piece = this.pieces[lastWhere(this.pieces, ({ start }) => start <= index)]!;
    return this.originsIn(piece)[index - piece.start]!;
  }

  /** The character that a position of the source is a part of. */
  indexOf(position: number): number {
    const piece = this.pieces[lastWhere(this.pieces, ({ source }) => source.start <= position)]!;
    return piece.start + lastWhere(this.originsIn(piece), ({ start }) => start <= position);
  }

  private piecesIn(start: number, end: number): Piece[] {
    const { pieces } = this;
    const first = lastWhere(pieces, (piece) => piece.start < start);
    return pieces.slice(first, lastWhere(pieces, (piece) => piece.start < end) + 1);
  }

  private originsIn(piece: Piece): Span[] {
    if (this.mapped?.piece !== piece) {
      this.mapped = { piece, origins: [] };
      this.decodeFrom(piece.source.start, this.mapped.origins);
    }
    return this.mapped.origins;
  }

  private decodeFrom(offset: number, origins?: Span[]): Piece {
    const raw = this.source.slice(offset, offset + PIECE_LENGTH + LONGEST_ESCAPE);
    const parts: string[] = [];
    let position = 0;
    const copyUpTo = (end: number) => {
      parts.push(raw.slice(position, end));
      if (origins)
        for (let at = offset + position; at < offset + end; at++) origins.push({ start: at, end: at + 1 });
      position = end;
    };
    for (let match; (match = matchAt(this.encoding.escape, raw, position)) && match.index < PIECE_LENGTH;) {
      copyUpTo(match.index);
      const decoded = this.encoding.decode(match[0]);
      parts.push(decoded);
      position += match[0].length;
      for (let unit = 0; unit < decoded.length; unit++)
        origins?.push({ start: offset + match.index, end: offset + position });
    }
    copyUpTo(Math.max(position, Math.min(raw.length, PIECE_LENGTH)));
    const source = { start: offset, end: offset + position };
    return { text: parts.join(''), start: this.length, source, differs: parts.length > 1 };
  }
}

/** The index of the last item of which something is true, given that those come first. It is 0 if there is none. */
function lastWhere<Item>(items: Item[], isTrue: (item: Item) => boolean): number {
  let [low, high] = [0, items.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (isTrue(items[middle]!)) low = middle;
    else high = middle - 1;
  }
  return low;
}
