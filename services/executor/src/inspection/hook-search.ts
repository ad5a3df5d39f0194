import { auditText } from '#contracts/audit';
import type { HookDetector } from '#contracts/inspections';
import type { Inspection } from '#contracts/state';
import { type Check, detectorNames, isHook, type Match, type Search } from '#inspection/search';
import type { Call } from '../calls/call.js';
import type { HookClient, Subject } from './hook-client.js';

/** The signing library hashes in JavaScript, and takes some milliseconds for this much. */
const MAX_TEXT_LENGTH = 64 * 1024;
const OVERLAP = 1024;

export const hasHook = ({ detect }: Inspection): boolean => detect.some(isHook);

export function subjectOf({ connection, target }: Call): Subject {
  return { workspace: connection.workspace, connection: connection.label, tool: auditText(target.name) };
}

/** Asks the outside services of some inspections about one piece of content. Each has one deadline for all of it. */
export class HookSearch implements Search {
  readonly inspections: Inspection[];
  readonly markers: Set<string>;
  readonly batchLength = MAX_TEXT_LENGTH / 2;
  private readonly checks = new Map<object, Check[]>();
  private readonly deadlines = new Map<HookDetector, AbortSignal>();
  /** The audit log's copy is masked in a second pass, which must not ask again. */
  private readonly answers = new Map<string, Match[]>();

  constructor(
    private readonly client: HookClient,
    private readonly subject: Subject,
    covering: Inspection[],
  ) {
    this.inspections = covering.filter(hasHook);
    this.markers = detectorNames(covering);
  }

  async find(text: string): Promise<Match[]> {
    if (!this.answers.has(text)) {
      const asked = this.inspections.flatMap((inspection) =>
        inspection.detect.filter(isHook).map((hook) => this.ask(inspection, hook, text)),
      );
      this.answers.set(
        text,
        (await Promise.all(asked)).flat().sort((one, other) => one.start - other.start),
      );
    }
    return this.answers.get(text)!;
  }

  checksOf({ detector }: Match): Check[] {
    return this.checks.get(detector)!;
  }

  private async ask(inspection: Inspection, hook: HookDetector, text: string): Promise<Match[]> {
    const about = { ...this.subject, on: inspection.on };
    if (!this.deadlines.has(hook)) this.deadlines.set(hook, AbortSignal.timeout(hook.timeoutMs));
    if (!this.checks.has(hook)) this.checks.set(hook, [{ inspection, detector: hook.name }]);
    const matches = new Map<string, Match>();
    for (let from = 0; from === 0 || from + OVERLAP < text.length; from += MAX_TEXT_LENGTH - OVERLAP) {
      const request = { ...about, text: text.slice(from, from + MAX_TEXT_LENGTH).toWellFormed() };
      for (const { start, end } of await this.client.ask(hook, request, this.deadlines.get(hook)!))
        matches.set(`${from + start} ${from + end}`, {
          start: from + start,
          end: from + end,
          detector: hook,
        });
    }
    return [...matches.values()];
  }
}
