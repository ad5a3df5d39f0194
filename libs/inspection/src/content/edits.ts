import { joinBytes } from '#contracts/large-json/join-json';
import { Pace } from '#contracts/large-json/pace';
import { SLICE_BYTES } from '#contracts/large-json/slices';

/** Replacements of parts of some bytes. The rest stays exactly as it came. */
export class Edits {
  /** By where they start. They do not overlap. */
  private readonly edits = new Map<number, { end: number; pieces: Iterable<string> }>();

  constructor(private readonly bytes: Buffer) {}

  has(start: number): boolean {
    return this.edits.has(start);
  }

  /** The pieces are made only when the edits are applied. */
  set(start: number, end: number, pieces: Iterable<string>): void {
    this.edits.set(start, { end, pieces });
  }

  async apply(): Promise<Buffer | undefined> {
    if (this.edits.size === 0) return undefined;
    const chunks: Buffer[] = [];
    await new Pace().each(this.chunks(), (chunk) => chunks.push(chunk));
    return joinBytes(chunks);
  }

  private *chunks(): Generator<Buffer> {
    let at = 0;
    for (const start of Uint32Array.from(this.edits.keys()).sort()) {
      const { end, pieces } = this.edits.get(start)!;
      yield this.bytes.subarray(at, start);
      for (const piece of pieces) yield Buffer.from(piece);
      at = end;
    }
    yield this.bytes.subarray(at);
  }
}

/** A text in slices, none of which ends inside a surrogate pair. */
export function* slicesOf(text: string): Generator<string> {
  for (let start = 0, end; start < text.length; start = end) {
    end = start + SLICE_BYTES;
    if (text.codePointAt(end - 1)! > 0xffff) end++;
    yield text.slice(start, end);
  }
}
