import { maskOfLength } from '#upstream/credentials/masking';
import { type EchoForm, echoFormsOf } from './echo-forms.js';

const TOKEN_CHARACTER = /[\w.~+/=%\\-]/;
const BASE64_CHARACTER = /[\w+-]/;

/** Overwrites each echo of some values with as many bytes, so that a stated length still holds. */
export class EchoMask {
  private readonly forms: EchoForm[];
  /** The most bytes that one echo can cover. */
  private readonly reach: number;
  private readonly canBeInEcho = Uint8Array.from({ length: 256 }, (_, byte) =>
    Number(TOKEN_CHARACTER.test(String.fromCharCode(byte))),
  );

  constructor(values: string[]) {
    this.forms = echoFormsOf(values);
    this.reach = Math.max(0, ...this.forms.map(({ bytes }) => bytes.length + 2));
    for (const { bytes } of this.forms) for (const byte of bytes) this.canBeInEcho[byte] = 1;
  }

  /** Node gives each byte of a header as one character. */
  header(text: string): string {
    return this.masked(Buffer.from(text, 'latin1')).toString('latin1');
  }

  /**
   * Holds back the word that a chunk ends in, whether or not it begins like a value. If only such beginnings were held
   * back, as `maskStream` does, a program could have guesses echoed and learn the value letter by letter.
   */
  async *body(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    // Unmasked, and with the end of what has been passed on, in which an echo may have begun.
    let window = Buffer.alloc(0);
    let passed = 0;
    for await (const chunk of chunks) {
      window = Buffer.concat([window, chunk]);
      const earliest = Math.max(passed, window.length - this.reach);
      let end = window.length;
      while (end > earliest && this.canBeInEcho[window[end - 1]!]) end--;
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
