import type { Passage } from './content/content.js';
import { isPlainName } from './content/place.js';
import type { Span } from './detector.js';

/** Rules for secrets look for a name, a colon and a value. No detector reads on across a line break by chance. */
const AFTER_NAME = '\n:\n';
const AFTER_VALUE = '\n\n';

/** Passages joined into one text, since a search costs far more to start than to go on with. */
export class Batch {
  text = '';
  private readonly passages: Passage[] = [];
  private readonly starts: number[] = [];
  /** Spans come in the order of their starts, so none reaches back before this passage. */
  private first = 0;

  add(passage: Passage): void {
    const last = this.passages.at(-1);
    if (last) this.text += last.isName ? AFTER_NAME : AFTER_VALUE;
    this.passages.push(passage);
    this.starts.push(this.text.length);
    this.text += passage.text;
  }

  /** The parts of a span of `text` that lie in passages. A plain name before its value only says what that is. */
  *split({ start, end }: Span): Generator<[Passage, Span]> {
    const { passages, starts } = this;
    while (starts[this.first + 1]! <= start) this.first++;
    for (let at = this.first; starts[at]! < end; at++) {
      const passage = passages[at]!;
      const span = {
        start: Math.max(0, start - starts[at]!),
        end: Math.min(passage.text.length, end - starts[at]!),
      };
      const isLabel = passage.isName && starts[at + 1]! < end && isPlainName(passage.text);
      if (span.start < span.end && !isLabel) yield [passage, span];
    }
  }
}
