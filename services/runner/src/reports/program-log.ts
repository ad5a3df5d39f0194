import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';
import type { LogLine } from '#contracts/hosted';
import { maskSecrets, maskStream, spellings } from '#upstream/credentials/masking';
import { Allowance } from './allowance.js';

const MAX_LINE_LENGTH = 2000;
/** About what a line's time and source take on disk. */
const LINE_COST = 64;
/** A program says most when it starts and when it fails. */
const BURST_SECONDS = 10;
/** Faster output is not even read, since masking it takes the runner's time. */
const MAX_READ_BYTES_PER_SECOND = 4 * 1024 * 1024;

/** What one process adds to its server's log. Nothing leaves it unmasked. */
export class ProgramLog {
  /** The last line that is not empty, of anything but stdout. */
  lastLine?: string;
  private readonly secrets: string[];
  private readonly allowance: Allowance;
  private dropped = 0;

  constructor(
    secrets: string[],
    bytesPerSecond: number,
    private readonly write: (line: LogLine) => void,
  ) {
    // A logger puts its prefix before each line of a private key.
    const lines = secrets
      .flatMap((secret) => secret.split(/\r?\n/))
      .flatMap((line) => spellings(line.trim()));
    this.secrets = [...new Set([...secrets, ...lines])].filter(Boolean).sort((a, b) => b.length - a.length);
    this.allowance = new Allowance(bytesPerSecond, BURST_SECONDS);
  }

  /** A sentence of the runner's own. */
  note(text: string): void {
    this.write({ time: new Date().toISOString(), source: 'runner', text: this.clean(text) });
  }

  /** Resolves when the output has ended, and never rejects. */
  async follow(output: AsyncIterable<Buffer>, source: LogLine['source'] = 'stderr'): Promise<void> {
    const decoder = new StringDecoder();
    const reading = new Allowance(MAX_READ_BYTES_PER_SECOND);
    let begun = '';
    try {
      // Masking comes first, so that no cut can part a secret.
      for await (const chunk of maskStream(output, this.secrets)) {
        const lines = (begun + decoder.write(chunk)).split('\n');
        begun = lines.pop()!.slice(0, 2 * MAX_LINE_LENGTH);
        this.addAll(lines, source);
        await reading.spend(chunk.length + lines.length * LINE_COST);
      }
    } catch {
      // A pipe breaks when its process is killed.
    }
    this.addAll([begun], source);
    this.noteDropped();
  }

  private addAll(all: string[], source: LogLine['source']): void {
    const lines = all.filter((line) => line.trim());
    if (lines.length > 0 && source !== 'stdout') this.lastLine = this.clean(lines.at(-1)!);
    for (const [index, line] of lines.entries()) {
      // Noting the gap has its cost too, or a flood would turn into a flood of notes.
      const cost = Math.min(line.length, MAX_LINE_LENGTH) + LINE_COST * (this.dropped > 0 ? 3 : 1);
      if (!this.allowance.tryTake(cost)) {
        this.dropped += lines.length - index;
        return;
      }
      this.noteDropped();
      this.write({ time: new Date().toISOString(), source, text: this.clean(line) });
    }
  }

  private noteDropped(): void {
    if (this.dropped > 0) this.note(`Left out ${this.dropped} lines, which came too fast.`);
    this.dropped = 0;
  }

  /** Taking out colours can join the parts of a secret, so it is masked again. */
  private clean(line: string): string {
    const plain = stripVTControlCharacters(line.slice(0, 2 * MAX_LINE_LENGTH)).replace(/(?!\t)\p{Cc}/gu, '');
    const masked = maskSecrets(plain, this.secrets) as string;
    return masked.length > MAX_LINE_LENGTH ? `${masked.slice(0, MAX_LINE_LENGTH).toWellFormed()}…` : masked;
  }
}
