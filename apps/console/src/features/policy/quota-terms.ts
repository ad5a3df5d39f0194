import type { Quota } from '../../api/api-types.js';
import { countOf } from '../../text/formats.js';

export const UNIT_SECONDS = { day: 86_400, hour: 3600, minute: 60, second: 1 };
export type Unit = keyof typeof UNIT_SECONDS;

const amount = new Intl.NumberFormat('en', { maximumFractionDigits: 9 });
export const formatAmount = (value: number): string => amount.format(value);

/** In the largest unit that gives a whole number. */
export function lengthOf(seconds: number): { length: number; unit: Unit } {
  const unit = (Object.keys(UNIT_SECONDS) as Unit[]).find((each) => seconds % UNIT_SECONDS[each] === 0)!;
  return { length: seconds / UNIT_SECONDS[unit], unit };
}

/** As in "2,000 of args.amount per day". */
export function describeLimit({ limit, window, sum }: Pick<Quota, 'limit' | 'window' | 'sum'>): string {
  const { length, unit } = lengthOf(window);
  const what = sum ? `${formatAmount(limit)} of ${sum}` : countOf(limit, 'call');
  return `${what} per ${length === 1 ? unit : countOf(length, unit)}`;
}
