import { z } from 'zod';
import { ToolgateError } from '#contracts/errors';
import { RESERVED_HEADER } from '#contracts/mcp/headers';
import { HEADER_NAME } from '#contracts/names';
import { authMode } from './auth-mode.js';
import { secretText } from './fields.schema.js';
import { isOwnGrant, ownGrantSchema } from './own-grant.js';
import { storeHeaders } from './stored-headers.js';

export function checkHeaderNames(headers: Record<string, string>, context: z.RefinementCtx): void {
  const names = Object.keys(headers).map((name) => name.toLowerCase());
  if (names.length > 32) context.addIssue('give at most 32 headers');
  if (new Set(names).size < names.length) context.addIssue('two names differ only in letter case');
  // A malformed name is not quoted: it may be a whole "Name: secret" line.
  if (!names.every((name) => HEADER_NAME.test(name) && name.length <= 128))
    context.addIssue('a header name is malformed');
  else
    names
      .filter((name) => RESERVED_HEADER.test(name))
      .forEach((name) => context.addIssue(`Toolgate sets "${name}" itself`));
}

const headersSchema = z.record(z.string(), secretText).superRefine(checkHeaderNames);

export const customHeaders = authMode({
  schema: z.strictObject({
    type: z.literal('headers'),
    headers: headersSchema.optional(),
    headerNames: z
      .array(z.string())
      .nullish()
      .describe('With the grant per_person, the headers that people must enter. Otherwise it is ignored'),
    grant: ownGrantSchema,
  }),
  store(input, place) {
    const { type, headers = {}, headerNames } = input;
    const { before } = place;
    if (!isOwnGrant(input, before, Object.values(headers).some(Boolean) && 'auth.headers'))
      return storeHeaders(type, 'auth.headers', lowerCased(headers), place);
    const isKept = headerNames === undefined && !input.headers && before?.authType === type;
    const names = isKept ? before.authHeaderNames : [...(headerNames ?? []), ...Object.keys(headers)];
    return { authGrant: 'per_person', authHeaderNames: declared(names) };
  },
  show: ({ authHeaderNames, authGrant }) => ({
    ...(authHeaderNames.length > 0 && { headerNames: authHeaderNames }),
    ...(authGrant && { grant: authGrant }),
  }),
  apply: (sources) => sources.storedHeaders(),
  ownHeaders({ token, headers }, names) {
    const given = lowerCased(headers ?? (token && names.length === 1 ? { [names[0]!]: token } : {}));
    const givenNames = Object.keys(given).sort();
    if (names.length > 0 && givenNames.join() !== names.toSorted().join())
      throw new ToolgateError('invalid_request', `headers: give ${names.join(' and ')}, and no other.`);
    if (givenNames.length === 0)
      throw new ToolgateError('invalid_request', 'headers: give at least one, by its name.');
    return given;
  },
});

function lowerCased(headers: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
}

function declared(names: string[]): string[] {
  const blanks = Object.fromEntries(names.map((name) => [name.trim().toLowerCase(), '']));
  const issue = headersSchema.safeParse(blanks).error?.issues[0];
  if (issue) throw new ToolgateError('invalid_request', `auth.headerNames: ${issue.message}.`);
  return Object.keys(blanks);
}
