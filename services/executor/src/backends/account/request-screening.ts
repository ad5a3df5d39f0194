import { ToolgateError } from '#contracts/errors';
import { hashKey, holdsOperatorsKey, KEY_PATTERN } from '#contracts/keys';
import type { AccountRequest } from './account-request.js';
import { overrideScanner, refuseOverride } from './method-override.js';

/** Longer than a key. */
const OVERLAP = 128;

/**
 * Refuses what must not reach a provider: the caller's key, and an override of the method that was judged.
 * A compressed body may unpack to `maxBytes`.
 */
export function screenRequest(request: AccountRequest, keyHash: string, maxBytes: number): void {
  const { url, headers, upload } = request;
  refuseOverride(request, maxBytes);
  refuseKey([url.href, ...Object.values(headers)].join(), keyHash);
  if (upload.whole) refuseKey(upload.whole.toString('latin1'), keyHash);
}

/** Gives a check for each chunk of a body that is streamed, in order. */
export function bodyScanner(request: AccountRequest, keyHash: string): (chunk: Buffer) => void {
  let scanForOverride: ((chunk: Buffer) => void) | undefined;
  let tail = '';
  return (chunk) => {
    (scanForOverride ??= overrideScanner(request))(chunk);
    const text = tail + chunk.toString('latin1');
    refuseKey(text, keyHash);
    tail = text.slice(-OVERLAP);
  };
}

function refuseKey(text: string, keyHash: string): void {
  const keys = text.match(KEY_PATTERN);
  if (keys?.some(holdsOperatorsKey))
    throw new ToolgateError(
      'invalid_arguments',
      "The request holds Toolgate's admin key or an operator key, which must not reach the provider.",
    );
  if (!keys?.some((key) => hashKey(key) === keyHash)) return;
  throw new ToolgateError(
    'invalid_arguments',
    'The request holds your Toolgate key, which must not reach the provider. Send it only as "Authorization: Bearer KEY".',
  );
}
