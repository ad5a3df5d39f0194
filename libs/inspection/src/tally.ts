import { type Finding, inspectionActionSchema } from '#contracts/inspections';
import { describePlace, type Place } from './content/place.js';

/** So that a record stays small, however much is found. */
const MAX_PLACES = 8;
const MAX_FINDINGS = 48;

export type Cause = Omit<Finding, 'place' | 'count'>;

/** Counts what is found, by detector and place. */
export class Tally {
  private readonly byCause = new Map<string, Map<string, Finding>>();

  add(cause: Cause, place: Place, count = 1): void {
    const key = `${cause.inspectionId} ${cause.detector} ${cause.action}`;
    const places = this.byCause.get(key) ?? new Map<string, Finding>();
    this.byCause.set(key, places);
    const where = describePlace(place);
    const shown = places.has(where) || places.size < MAX_PLACES ? where : 'other places';
    places.set(shown, { ...cause, place: shown, count: (places.get(shown)?.count ?? 0) + count });
  }

  get findings(): Finding[] {
    return [...this.byCause.values()].flatMap((places) => [...places.values()]);
  }
}

/** Strictest first, so that none which decides anything is left out. Of two alike, the larger count stays. */
export function mergeFindings(...lists: (Finding[] | null | undefined)[]): Finding[] {
  const all = lists.flatMap((list) => list ?? []).sort((one, other) => one.count - other.count);
  const distinct = new Map(
    all.map(({ count, ...rest }) => [JSON.stringify(Object.values(rest).sort()), { ...rest, count }]),
  );
  const rank = ({ action }: Finding): number => inspectionActionSchema.options.indexOf(action);
  return [...distinct.values()].sort((one, other) => rank(other) - rank(one)).slice(0, MAX_FINDINGS);
}
