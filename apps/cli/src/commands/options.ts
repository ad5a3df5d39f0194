import { InvalidArgumentError, Option } from 'commander';
import { CliError } from '../terminal/cli-error.js';

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const DATE_OR_INSTANT = /^(\d{4}-\d\d-\d\d)(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?$/;

export const choice = (flags: string, description: string, values: readonly string[]): Option =>
  new Option(flags, description).choices(values);

export function count(text: string): number {
  if (/^[1-9]\d{0,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number from 1.');
}

/** Reads the id of something that `listing` lists. The error does not quote it, since it may be a key itself. */
export const idFrom =
  (listing: string) =>
  (text: string): string => {
    if (/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text)) return text.toLowerCase();
    throw new CliError('invalid', `Give an ID as "toolgate ${listing}" lists it.`);
  };

/** For an option that may be repeated, and may have commas. */
export function list(text: string, before: string[] = []): string[] {
  return [...before, ...text.split(',').map((item) => item.trim())].filter(Boolean);
}

/** For an option that takes several of some values. */
export const choices = (flags: string, description: string, values: readonly string[]): Option =>
  choice(flags, description, values).argParser((text, before?: string[]) => {
    const chosen = list(text, before);
    if (chosen.every((each) => values.includes(each))) return chosen;
    throw new InvalidArgumentError(`Allowed choices are ${values.join(', ')}.`);
  });

/** Reads a date, an instant, or a span such as 90m, which is counted back (-1) or forward (1) from now. */
export const time =
  (direction: -1 | 1) =>
  (text: string): string => {
    const [, amount, unit] = /^(\d{1,6})([smhd])$/.exec(text) ?? [];
    if (unit) return new Date(Date.now() + direction * Number(amount) * UNIT_MS[unit]!).toISOString();
    const day = DATE_OR_INSTANT.exec(text)?.[1];
    // Date would take 30 February for a day in March.
    if (day && Date.parse(text) && new Date(day).toISOString().startsWith(day))
      return new Date(text).toISOString();
    throw new InvalidArgumentError(
      'Give a span (30m, 12h, 7d), a date in UTC (2027-01-31) or 2027-01-31T09:00Z.',
    );
  };

/** Commander stores a null from a parser as "", so the word is replaced only when the body is made. */
export const countOrNone = (text: string): number | 'none' => (text === 'none' ? text : count(text));

/** The options for these fields of a request. Where a field takes null, its option takes the word "none". */
export type WithNone<Fields> = {
  [Name in keyof Fields]: null extends Fields[Name] ? NonNullable<Fields[Name]> | 'none' : Fields[Name];
};

export const nullIfNone = <Value>(value: Value | 'none'): Value | null => (value === 'none' ? null : value);

export function requireChange<Patch extends object>(patch: Patch): Patch {
  if (Object.values(patch).some((value) => value !== undefined)) return patch;
  throw new CliError('invalid', 'Say what to change; --help lists the options.');
}

/** For a `catch`: the API's refusal names its parameter, which here is an option. */
export function hintAtForce(error: unknown): never {
  if (error instanceof CliError) error.message = error.message.replace(/\??force=true/, '--force');
  throw error;
}

export const untilOption = (): Option =>
  new Option(
    '--until <time>',
    'when it ends again: a span such as 5d, or a time; "none" for never',
  ).argParser((text) => (text === 'none' ? text : time(1)(text)));

/** The ends after one of them has been given, or undefined to leave all as they are. */
export function withEnd(
  ends: Record<string, string>,
  name: string,
  until?: string,
): Record<string, string> | undefined {
  if (until === undefined) return undefined;
  const others = Object.entries(ends).filter(([each]) => each !== name);
  return Object.fromEntries(until === 'none' ? others : [...others, [name, until]]);
}
