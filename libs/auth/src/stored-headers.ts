import { ToolgateError } from '#contracts/errors';
import type { AuthType } from '#contracts/state';
import type { AuthPlan, Place } from './auth-mode.js';

/** What to store for headers that a manager enters. Blank values keep the stored ones. `field` is named in errors. */
export function storeHeaders(
  type: AuthType,
  field: string,
  headers: Record<string, string>,
  { url, before }: Place,
): AuthPlan {
  const { origin } = new URL(url);
  const names = Object.keys(headers);
  const blanks = names.filter((name) => headers[name] === '');
  if (names.length > 0 && blanks.length === 0)
    return { authHeaderNames: names, secret: { origins: [origin], headers } };

  if (before?.authType !== type || before.authGrant)
    throw new ToolgateError('credential_required', `${field}: a value is required.`);
  if (new URL(before.url).origin !== origin)
    throw new ToolgateError(
      'credential_required',
      `The stored credential is for another origin. Give ${field} again.`,
    );
  // The registry cannot read the stored headers, so it can keep all of them or none.
  const isSameSet = names.toSorted().join() === before.authHeaderNames.toSorted().join();
  if (names.length > 0 && (blanks.length < names.length || !isSameSet))
    throw new ToolgateError(
      'credential_required',
      `${field}: give every value, or leave all blank to keep them.`,
    );
  return { authHeaderNames: before.authHeaderNames, authSecretId: before.authSecretId };
}
