import type { JsonObject } from '#contracts/json';
import { hasHiddenText, isStorable } from './text.js';

const MAX_TEXT = 300;
/** What only a backtracking engine takes, what other dialects read otherwise, and a pattern written with its slashes. */
const UNPORTABLE = /\(\?[^:]|\\[1-9kpP]|\[:\w+:\]|^\/.*\/[a-z]*$/s;

const isNumber = (value: unknown): boolean => Number.isFinite(value);
const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && (value as number) >= 0;
const OF_NUMBERS = {
  minimum: isNumber,
  maximum: isNumber,
  exclusiveMinimum: isNumber,
  exclusiveMaximum: isNumber,
  // Validators divide in floating point, and would refuse 0.07 as a multiple of 0.01.
  multipleOf: (value: unknown) => isCount(value) && value !== 0,
};
const CHECKS: Record<string, Record<string, (value: unknown) => boolean>> = {
  number: OF_NUMBERS,
  integer: OF_NUMBERS,
  string: { minLength: isCount, maxLength: isCount, pattern: isPortablePattern },
  array: { minItems: isCount, maxItems: isCount, uniqueItems: (value) => value === true },
};

/** The keywords that are well formed and apply to one of the types. Strict validators refuse any other. */
export function constraintsOf(keywords: JsonObject, types: string[] = []): JsonObject {
  const constraints: JsonObject = {};
  for (const type of types)
    for (const [key, isGood] of Object.entries(CHECKS[type] ?? {}))
      if (isGood(keywords[key])) constraints[key] = keywords[key];
  const fallback = typed(keywords.default, types);
  if (fallback !== null && isPlain(fallback) && fits(fallback, types)) constraints.default = fallback;
  return constraints;
}

export function enumOf(given: unknown, types: string[] = [], maxValues: number): unknown[] | undefined {
  if (!Array.isArray(given) || given.length > maxValues) return undefined;
  const all = [...new Set(given.map((value) => typed(value, types)))];
  if (!all.every(isPlain)) return undefined;
  const values = all.filter((value) => fits(value, types));
  return values.some((value) => value !== null) ? values : undefined;
}

/** YAML reads an unquoted `1` as a number, and Java's generators write every value as a string. */
function typed(value: unknown, types: string[]): unknown {
  if (fits(value, types) || typeof value === 'object' || value === undefined) return value;
  if (types.includes('string')) return String(value);
  return /^(true|false|-?(0|[1-9]\d*)(\.\d+)?)$/.test(String(value)) ? JSON.parse(String(value)) : value;
}

function fits(value: unknown, types: string[]): boolean {
  if (types.length === 0 || (Number.isInteger(value) && types.includes('integer'))) return true;
  return types.includes(value === null ? 'null' : typeof value);
}

function isPlain(value: unknown): boolean {
  if (typeof value !== 'string') return value === null || typeof value === 'boolean' || isNumber(value);
  return value.length <= MAX_TEXT && (/^[ -~]*$/.test(value) || (isStorable(value) && !hasHiddenText(value)));
}

function isPortablePattern(pattern: unknown): boolean {
  if (typeof pattern !== 'string' || !isPlain(pattern) || UNPORTABLE.test(pattern)) return false;
  try {
    return Boolean(new RegExp(pattern, 'u'));
  } catch {
    return false;
  }
}
