import { BACKSLASH, letOthersRun, QUOTE, SLICE_BYTES } from '#contracts/large-json/slices';
import { MASK } from './masking.js';

const MASK_BYTES = Buffer.from(MASK);
const QUOTED_MASK = Buffer.from(JSON.stringify(MASK));
const LETTER_U = 0x75;
/** A native search is faster than a loop, so it gets a longer slice. */
const SEARCH_BYTES = 8 * SLICE_BYTES;

/** Does to bytes from `compactJson` what `maskSecrets` does to a parsed message, a slice at a time. */
export async function maskJson(bytes: Buffer, secrets: string[]): Promise<Buffer> {
  const needles: Needle[] = [];
  for (const secret of new Set(secrets)) {
    const needle = { bytes: Buffer.from(JSON.stringify(secret).slice(1, -1)), at: -1 };
    if (await occursIn(bytes, needle)) needles.push(needle);
  }
  if (needles.length === 0) return bytes;

  const masker = new Masker(bytes, needles);
  while (masker.advance()) await letOthersRun();
  return masker.result();
}

interface Needle {
  bytes: Buffer;
  /** It does not occur before this place. */
  at: number;
}

/** Where the needle begins within one slice, or -1. */
function search(bytes: Buffer, needle: Needle, from: number): number {
  return bytes.subarray(0, from + SEARCH_BYTES + needle.bytes.length).indexOf(needle.bytes, from);
}

async function occursIn(bytes: Buffer, needle: Needle): Promise<boolean> {
  for (let from = 0; from < bytes.length; from += SEARCH_BYTES) {
    await letOthersRun();
    if (search(bytes, needle, from) >= 0) return true;
  }
  return false;
}

class Masker {
  /** The mask is less than four times as long as the shortest secret. Room that stays unused takes no memory. */
  private readonly masked: Buffer;
  private read = 0;
  private written = 0;
  private isInString = false;
  private nextEcho = -1;

  /** The longest needle comes first. */
  constructor(
    private readonly bytes: Buffer,
    private readonly needles: Needle[],
  ) {
    this.masked = Buffer.allocUnsafeSlow(4 * bytes.length);
  }

  /** Returns whether there is more. It steps over an escape whole, so that an echo is found only where a character begins. */
  advance(): boolean {
    const { bytes, masked } = this;
    for (const end = Math.min(this.read + SLICE_BYTES, bytes.length); this.read < end;) {
      if (this.read >= this.nextEcho && this.maskEcho()) continue;
      const byte = bytes[this.read];
      if (byte === QUOTE) this.isInString = !this.isInString;
      let length = byte !== BACKSLASH ? 1 : bytes[this.read + 1] === LETTER_U ? 6 : 2;
      while (length-- > 0) masked[this.written++] = bytes[this.read++]!;
    }
    return this.read < bytes.length;
  }

  result(): Buffer {
    return this.masked.subarray(0, this.written);
  }

  private maskEcho(): boolean {
    const { bytes, read } = this;
    for (const needle of this.needles.filter(({ at }) => at < read)) {
      const at = search(bytes, needle, read);
      needle.at = at < 0 ? read + SEARCH_BYTES : at;
    }
    this.nextEcho = Math.min(...this.needles.map(({ at }) => at));
    const echo = this.needles.find(
      (needle) =>
        needle.at === read &&
        needle.bytes.equals(bytes.subarray(read, read + needle.bytes.length)) &&
        (this.isInString || this.isWholeNumber(needle)),
    );
    if (!echo) return false;
    this.written += (this.isInString ? MASK_BYTES : QUOTED_MASK).copy(this.masked, this.written);
    this.read += echo.bytes.length;
    return true;
  }

  private isWholeNumber({ at, bytes: { length } }: Needle): boolean {
    const around = this.bytes.toString('latin1', Math.max(0, at - 1), at + length + 1);
    return /^[[,:]\d+[\]},]$/.test(around);
  }
}
