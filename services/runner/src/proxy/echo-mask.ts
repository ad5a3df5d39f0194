import { lastWordFinder, maskOfLength } from '#upstream/credentials/masking';
import { type EchoForm, echoFormsOf } from './echo-forms.js';

const BASE64_CHARACTER = /[\w+-]/;

/** Overwrites each echo of some values with as many bytes, so that a stated length still holds. */
export class EchoMask {
  private readonly forms: EchoForm[];
  /** The most bytes that one echo can cover. */
  private readonly reach: number;
  private readonly startOfLastWord: (bytes: Buffer) => number;

  constructor(values: string[]) {
    this.forms = echoFormsOf(values);
    this.reach = Math.max(0, ...this.forms.map(({ bytes }) => bytes.length + 2));
    this.startOfLastWord = lastWordFinder(
      this.forms.map(({ bytes }) => bytes),
      this.reach,
    );
  }

  /** Node gives each byte of a header as one character. */
  header(text: string): string {
    return this.masked(Buffer.from(text, 'latin1')).toString('latin1');
  }

  async *body(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    // Unmasked, and with the end of what has been passed on, in which an echo may have begun.
    let window = Buffer.alloc(0);
    let passed = 0;
    for await (const chunk of chunks) {
      window = Buffer.concat([window, chunk]);
      const end = Math.max(passed, this.startOfLastWord(window));
      if (end > passed) yield this.masked(window).subarray(passed, end);
      passed = Math.min(end, this.reach);
      window = window.subarray(end - passed);
    }
    if (window.length > passed) yield this.masked(window).subarray(passed);
  }

  private masked(original: Buffer): Buffer {
    const isBase64At = (at: number): boolean => BASE64_CHARACTER.test(String.fromCharCode(original[at] ?? 0));
    let masked: Buffer | undefined;
    for (const { bytes, spills } of this.forms) {
      for (let at = original.indexOf(bytes); at >= 0; at = original.indexOf(bytes, at + bytes.length)) {
        masked ??= Buffer.from(original);
        masked.write(maskOfLength(bytes.length), at);
        if (spills.before && isBase64At(at - 1)) masked.write('*', at - 1);
        if (spills.after && isBase64At(at + bytes.length)) masked.write('*', at + bytes.length);
      }
    }
    return masked ?? original;
  }
}
