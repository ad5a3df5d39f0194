import { escape, unescape } from 'node:querystring';
import { SLICE_BYTES } from '#contracts/large-json/slices';
import { type Content, type Part, type Passage, PAUSE } from './content.js';
import { Edits, slicesOf } from './edits.js';
import type { Place } from './place.js';

const [AMPERSAND, EQUALS] = Buffer.from('&=') as unknown as [number, number];

/** A URL's query, or a body of the same form. */
export class FormContent implements Content {
  private readonly edits: Edits;

  constructor(
    private readonly bytes: Buffer,
    private readonly root: Place,
  ) {
    this.edits = new Edits(bytes);
  }

  *parts(): Generator<Part> {
    const { bytes } = this;
    for (let start = 0, end; start < bytes.length; start = end + 1) {
      end = bytes.indexOf(AMPERSAND, start);
      if (end < 0) end = bytes.length;
      const equals = bytes.subarray(start, end).indexOf(EQUALS);
      const middle = equals < 0 ? end : start + equals;
      const name = yield* this.decode(start, middle);
      const place = { parent: this.root, step: name };
      yield { ...this.passage(name, place, start, middle), isName: true };
      if (middle < end) yield this.passage(yield* this.decode(middle + 1, end), place, middle + 1, end);
    }
  }

  rewritten(): Promise<Buffer | undefined> {
    return this.edits.apply();
  }

  private passage(text: string, place: Place, start: number, end: number): Passage {
    const replace = (redacted: string): void =>
      this.edits.set(
        start,
        end,
        slicesOf(redacted).map((slice) => escape(slice.toWellFormed())),
      );
    return { text, place, replace };
  }

  private *decode(start: number, end: number): Generator<typeof PAUSE, string> {
    let text = '';
    for (let at = start; ; yield PAUSE) {
      let cut = Math.min(at + SLICE_BYTES, end);
      while (cut < end && cut > at + SLICE_BYTES - 12 && !this.beginsCharacter(cut)) cut--;
      text += unescape(this.bytes.toString('utf8', at, cut).replaceAll('+', ' '));
      if ((at = cut) === end) return text;
    }
  }

  /** False inside an escape, and before the later bytes of a character, escaped or not. */
  private beginsCharacter(at: number): boolean {
    return !/^(.?%|..%[89ab]|..[\x80-\xbf])/is.test(this.bytes.toString('latin1', at - 2, at + 2));
  }
}
