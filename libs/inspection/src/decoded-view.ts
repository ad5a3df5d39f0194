import type { Pace } from '#contracts/large-json/pace';
import { matchesOf, type Span } from './detector.js';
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

/** What an escape was decoded to in the view, and where it stands in the source. */
interface Escape extends Span {
  source: Span;
}

/** A text with one level of escapes decoded. It is kept in pieces, since joining megabytes would hold the event loop. */
export class DecodedView implements Text {
  length = 0;
  private readonly pieces: Piece[] = [];
  /** Hits come in order, so the escapes of the latest piece are enough to place them. */
  private mapped?: { piece: Piece; escapes: Escape[] };

  private constructor(
    private readonly source: Text,
    private readonly encoding: Encoding,
  ) {}

  /** Nothing, if the text has no such escape. */
  static async of(source: Text, encoding: Encoding, pace: Pace): Promise<DecodedView | undefined> {
    const view = new DecodedView(source, encoding);
    for (let start = 0; start < source.length;) {
      if (start > 0) await pace.step();
      const piece = view.decodeFrom(start, view.length);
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
    const escapes = this.escapesIn(piece);
    const escape = escapes[lastWhere(escapes, ({ start }) => start <= index)]!;
    if (index < escape.end) return escape.source;
    const start = escape.source.end + index - escape.end;
    return { start, end: start + 1 };
  }

  /** The character that a position of the source is a part of. */
  indexOf(position: number): number {
    const piece = this.pieces[lastWhere(this.pieces, ({ source }) => source.start <= position)]!;
    const escapes = this.escapesIn(piece);
    const escape = escapes[lastWhere(escapes, ({ source }) => source.start <= position)]!;
    return position < escape.source.end ? escape.end - 1 : escape.end + position - escape.source.end;
  }

  private piecesIn(start: number, end: number): Piece[] {
    const { pieces } = this;
    const first = lastWhere(pieces, (piece) => piece.start < start);
    return pieces.slice(first, lastWhere(pieces, (piece) => piece.start < end) + 1);
  }

  /** The first is an empty one, at the piece's start. */
  private escapesIn(piece: Piece): Escape[] {
    if (this.mapped?.piece !== piece) {
      const { start, source } = piece;
      this.mapped = {
        piece,
        escapes: [{ start, end: start, source: { start: source.start, end: source.start } }],
      };
      this.decodeFrom(source.start, start, this.mapped.escapes);
    }
    return this.mapped.escapes;
  }

  private decodeFrom(offset: number, start: number, escapes?: Escape[]): Piece {
    const raw = this.source.slice(offset, offset + PIECE_LENGTH + LONGEST_ESCAPE);
    const parts: string[] = [];
    let position = 0;
    let end = start;
    for (const { index, 0: escape } of matchesOf(this.encoding.escape, raw, 0)) {
      if (index >= PIECE_LENGTH) break;
      const decoded = this.encoding.decode(escape);
      parts.push(raw.slice(position, index), decoded);
      end += index - position + decoded.length;
      position = index + escape.length;
      escapes?.push({
        start: end - decoded.length,
        end,
        source: { start: offset + index, end: offset + position },
      });
    }
    parts.push(raw.slice(position, PIECE_LENGTH));
    const source = { start: offset, end: offset + position + parts.at(-1)!.length };
    return { text: parts.join(''), start, source, differs: parts.length > 1 };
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
