import { ToolgateError } from '#contracts/errors';
import { hashKey, holdsOperatorsKey, KEY_PATTERN } from '#contracts/keys';
import type { Key } from '#contracts/state';
import { holdsTokenOf, MAX_TOKEN_LENGTH } from '#contracts/workload-tokens';
import type { AccountRequest } from './account-request.js';
import { overrideScanner, refuseOverride } from './method-override.js';

/** Longer than a key. */
const OVERLAP = 128;

/**
 * Refuses what must not reach a provider: the caller's key or token, and an override of the method that was judged.
 * A compressed body may unpack to `maxBytes`.
 */
export function screenRequest(request: AccountRequest, key: Key, maxBytes: number): void {
  const { url, headers, upload } = request;
  refuseOverride(request, maxBytes);
  refuseKey([url.href, ...Object.values(headers)].join(), key);
  if (upload.whole) refuseKey(upload.whole.toString('latin1'), key);
}

/** Gives a check for each chunk of a body that is streamed, in order. */
export function bodyScanner(request: AccountRequest, key: Key): (chunk: Buffer) => void {
  let scanForOverride: ((chunk: Buffer) => void) | undefined;
  let tail = '';
  return (chunk) => {
    (scanForOverride ??= overrideScanner(request))(chunk);
    const text = tail + chunk.toString('latin1');
    refuseKey(text, key);
    tail = text.slice(key.workload ? -MAX_TOKEN_LENGTH : -OVERLAP);
  };
}

function refuseKey(text: string, key: Key): void {
  const keys = text.match(KEY_PATTERN);
  if (keys?.some(holdsOperatorsKey))
    throw new ToolgateError(
      'invalid_arguments',
      "The request holds Toolgate's admin key or an operator key, which must not reach the provider.",
    );
  const isHeld = key.workload
    ? holdsTokenOf(text, key.workload)
    : keys?.some((found) => hashKey(found) === key.hash);
  if (!isHeld) return;
  throw new ToolgateError(
    'invalid_arguments',
    `The request holds your ${key.workload ? 'token for Toolgate' : 'Toolgate key'}, which must not reach the provider. Send it only as "Authorization: Bearer KEY".`,
  );
}
