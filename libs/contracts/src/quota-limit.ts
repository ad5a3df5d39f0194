import type { Quota } from './state.js';

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
  ['second', 1],
] as const;

/** As in "50 calls per hour" or "2000 of args.amount per 7 days". */
export function describeLimit({
  limit,
  window,
  sum,
}: Pick<Quota, 'limit' | 'window'> & { sum?: string | null }): string {
  const [unit, seconds] = UNITS.find(([, length]) => window % length === 0)!;
  const what = sum ? `of ${sum}` : limit === 1 ? 'call' : 'calls';
  return `${limit} ${what} per ${window === seconds ? unit : `${window / seconds} ${unit}s`}`;
}
