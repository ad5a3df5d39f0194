import { type InspectionAction, UNREADABLE } from '#contracts/inspections';
import { Pace } from '#contracts/large-json/pace';
import type { Inspection } from '#contracts/state';
import { Batch } from './batch.js';
import { type Content, type Passage, PAUSE } from './content/content.js';
import type { Place } from './content/place.js';
import { isInMarker, Redaction } from './redaction.js';
import type { Check, Search } from './search.js';
import type { Tally } from './tally.js';

/** The words that give an MCP message its shape. They hold no data, and a pattern that hit one would break the message. */
const PROTOCOL_WORDS = new Set(
  (
    '_meta action accept annotations arguments assistant audio blob cancel code complete content contents data decline error ' +
    'image inputRequests inputResponses input_required isError level message messages method mimeType name params progress ' +
    'resource resource_link result resultType role structuredContent text total type uri user'
  ).split(' '),
);

/** An inspection can go on for many seconds, and a small call waits for one slice at each of its steps. */
const SLICE_MS = 1;

type Actions = Partial<Record<InspectionAction, InspectionAction>>;

/** In one passage. */
interface Found {
  counts: Map<Check, number>;
  redaction?: Redaction;
}

/** Passes content through one search: it counts what is found, and takes out what is to be redacted. */
export class Inspector {
  private readonly pace = new Pace(SLICE_MS);

  /** Without a tally it only masks: it redacts all that is found, whatever the action. */
  constructor(
    private readonly search: Search,
    private readonly tally?: Tally,
    private readonly instead: Actions = {},
  ) {}

  /** For content that cannot be changed, or put before a person. It is blocked instead. */
  blocking(action: 'redact' | 'review'): Inspector {
    return new Inspector(this.search, this.tally, { ...this.instead, [action]: 'block' });
  }

  /** Returns the redacted bytes, or undefined if they stay as they are. */
  async read(content: Content): Promise<Buffer | undefined> {
    let batch = new Batch();
    for (const part of content.parts()) {
      if (part === PAUSE) await this.pace.step();
      else if ('remove' in part) {
        if (this.noteUnreadable(part.place, { isBinary: true })) part.remove();
      } else {
        batch.add(part);
        // A name waits for its value, unless there is no end of names.
        if (batch.text.length < this.search.batchLength * (part.isName ? 2 : 1)) continue;
        await this.searchIn(batch);
        batch = new Batch();
      }
    }
    if (batch.text) await this.searchIn(batch);
    return content.rewritten();
  }

  /** Notes content that cannot be inspected. Returns whether it is to be removed. */
  noteUnreadable(place: Place, { isBinary }: { isBinary: boolean }): boolean {
    const concerned = this.search.inspections.filter(({ binary }) => !isBinary || binary !== 'pass');
    for (const inspection of concerned) this.note(inspection, UNREADABLE, place);
    return concerned.some((inspection) => this.actionOf(inspection) === 'redact');
  }

  private async searchIn(batch: Batch): Promise<void> {
    const matches = await this.search.find(batch.text, this.pace);
    if (matches.length === 0) return this.pace.step();
    const found = new Map<Passage, Found>();
    await this.pace.each(matches, (match) => {
      for (const [passage, span] of batch.split(match)) {
        const { text } = passage;
        if (PROTOCOL_WORDS.has(text) || isInMarker(text, span, this.search.markers)) continue;
        if (!found.has(passage)) found.set(passage, { counts: new Map() });
        const own = found.get(passage)!;
        for (const check of this.search.checksOf(match)) {
          own.counts.set(check, (own.counts.get(check) ?? 0) + 1);
          if (this.actionOf(check.inspection) === 'redact')
            (own.redaction ??= new Redaction(text)).add(span, check.detector);
        }
      }
    });
    await this.pace.each(found, ([passage, { counts, redaction }]) => {
      if (passage.isName) passage.place.isHidden = true;
      for (const [{ inspection, detector }, count] of counts)
        this.note(inspection, detector, passage.place, count);
      if (redaction) passage.replace(redaction.toString());
    });
  }

  private note(inspection: Inspection, detector: string, place: Place, count = 1): void {
    const { id: inspectionId, on } = inspection;
    this.tally?.add({ inspectionId, on, detector, action: this.actionOf(inspection) }, place, count);
  }

  private actionOf({ action }: Inspection): InspectionAction {
    return this.tally ? (this.instead[action] ?? action) : 'redact';
  }
}
