import type { z } from 'zod';

const TYPES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};

const FORMATS: Record<string, string> = {
  datetime: 'a time such as 2030-01-31T09:00:00Z',
  email: 'an email address',
  url: 'a URL',
  uuid: 'a UUID',
};

/** Says what is wrong with a field, to follow its name. A schema's own message comes first. */
export function plainIssue(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case 'invalid_type':
      return issue.input === undefined ? 'is required' : `must be ${TYPES[issue.expected] ?? issue.expected}`;
    case 'too_small':
      if (issue.minimum === 1 && issue.origin !== 'number') return 'must not be empty';
      return bounded(issue.origin, issue.inclusive === false ? 'more than' : 'at least', issue.minimum);
    case 'too_big':
      return bounded(issue.origin, issue.inclusive === false ? 'less than' : 'at most', issue.maximum);
    case 'invalid_value':
      return oneOf(issue.values);
    case 'invalid_format':
      return Object.hasOwn(FORMATS, issue.format)
        ? `must be ${FORMATS[issue.format]}`
        : 'has a character or a form that is not allowed here';
    case 'unrecognized_keys':
      return `There is no field ${issue.keys.map((key) => JSON.stringify(key)).join(' or ')}`;
    case 'invalid_key':
      return `as a name, ${issue.issues[0]?.message ?? 'is not allowed'}`;
    case 'invalid_union':
      return Array.isArray(issue.options) ? oneOf(issue.options) : 'has none of the forms that it can have';
    default:
      return 'is not allowed here';
  }
}

function bounded(origin: string, side: string, bound: number | bigint): string {
  const amount = `${side} ${bound.toLocaleString('en')}`;
  if (origin === 'string') return `must have ${amount} characters`;
  return origin === 'array' ? `must have ${amount} entries` : `must be ${amount}`;
}

function oneOf(values: unknown[]): string {
  const shown = values.filter((value) => value !== undefined).map((value) => JSON.stringify(value));
  return `must be ${new Intl.ListFormat('en', { type: 'disjunction' }).format(shown)}`;
}
