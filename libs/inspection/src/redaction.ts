import type { Span } from './detector.js';

const MARKER = /\[redacted:([\w-]+)\]/g;
/** Longer than any marker. */
const REACH = 80;
const MAX_PARTS = 4096;

/** Builds the redacted copy of a text, from spans that come in the order of their starts. */
export class Redaction {
  private redacted = '';
  /** Joined now and then, since a string of a million parts takes many times the memory of its text. */
  private readonly parts: string[] = [];
  private done = 0;

  constructor(private readonly text: string) {}

  add({ start, end }: Span, detector: string): void {
    if (start >= this.done) this.parts.push(this.text.slice(this.done, start), `[redacted:${detector}]`);
    if (this.parts.length >= MAX_PARTS) this.redacted += this.parts.splice(0).join('');
    this.done = Math.max(this.done, end);
  }

  toString(): string {
    return this.redacted + this.parts.join('') + this.text.slice(this.done);
  }
}

/** Stored arguments are inspected again when they are sent, and must come out the same. */
export function isInMarker(text: string, { start, end }: Span, detectors: ReadonlySet<string>): boolean {
  const from = Math.max(0, start - REACH);
  const around = text.slice(from, start + REACH);
  return (
    around.includes('[redacted:') &&
    around
      .matchAll(MARKER)
      .some(
        ({ 0: marker, 1: name, index }) =>
          from + index <= start && end <= from + index + marker.length && detectors.has(name!),
      )
  );
}
