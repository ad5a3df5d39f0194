const NEWLINE = 0x0a;
/** Enough of a line to tell. */
const START_BYTES = 32;
/** An object or a list of objects, after any byte order mark. `[INFO]` is neither. */
const JSON_START = /^(?:\xef\xbb\xbf)?[ \t\r]*(?:\[[ \t]*)?\{/;

/** Parts a program's stdout into the lines that begin like a JSON message and the rest, without holding a line. */
export class LineSorter {
  private undecided: Buffer = Buffer.alloc(0);
  private current?: 'messages' | 'noise';

  sort(chunk: Buffer): { messages: Buffer[]; noise: Buffer[] } {
    const sorted = { messages: [] as Buffer[], noise: [] as Buffer[] };
    const bytes = this.undecided.length > 0 ? Buffer.concat([this.undecided, chunk]) : chunk;
    let start = 0;
    for (let end; start < bytes.length; start = end) {
      end = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
      const isWhole = bytes[end - 1] === NEWLINE;
      if (!this.current) {
        const isJson = JSON_START.test(bytes.toString('latin1', start, Math.min(end, start + START_BYTES)));
        if (!isJson && !isWhole && end - start < START_BYTES) break;
        this.current = isJson ? 'messages' : 'noise';
      }
      sorted[this.current].push(bytes.subarray(start, end));
      if (isWhole) this.current = undefined;
    }
    this.undecided = bytes.subarray(start);
    return sorted;
  }

  /** What is left when the output ends. */
  rest(): Buffer {
    return this.undecided;
  }
}
