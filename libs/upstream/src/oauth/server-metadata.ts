import { assertSecureTokenEndpoint, discoverAuthorizationServerMetadata } from '@modelcontextprotocol/client';
import { ToolgateError } from '#contracts/errors';
import { objectOf } from '#contracts/json';
import { quote } from '../egress/quote.js';
import type { Issuance } from './grant.js';
import { isEntraAlias, vendorOf } from './vendors.js';

type Metadata = Issuance['server'];

const MAX_ADVERTISED = 4;
const MAX_ISSUER_LENGTH = 2048;

/**
 * The metadata of the issuer that a manager has pinned, or else of the first that the upstream advertises. Anybody can
 * publish metadata that names the pinned issuer, so what comes from that issuer's own origin always goes first.
 */
export async function findMetadata(
  advertised: string[],
  pinned: string | undefined,
  send: typeof fetch,
): Promise<Metadata | undefined> {
  const expected = pinned ?? advertised[0]!;
  const isNear = (place: string): boolean => URL.parse(place)?.origin === new URL(expected).origin;
  const others = pinned && !advertised.includes(pinned) ? advertised.slice(0, MAX_ADVERTISED) : [];
  let failure: Error | undefined;
  let other: Metadata | undefined;
  for (const place of [...others.filter(isNear), expected, ...others.filter((each) => !isNear(each))]) {
    const found = await readMetadata(place, send).catch((error: Error) => {
      if (place !== expected) return undefined;
      // An outage does not show that the issuer has no metadata of its own.
      if ((error as ToolgateError).code === 'upstream_timeout' || error.message.startsWith('HTTP 5'))
        throw error;
      failure = error;
      return undefined;
    });
    if (!found) continue;
    if (found.issuer === expected || `${found.issuer}/` === expected)
      return isNear(place) ? found : { ...found, borrowedFrom: place };
    if (place === expected && isEntraAlias(expected, found))
      return { ...found, issuer: expected, tenantIssuer: found.issuer };
    if (place === expected || !other) other = found;
  }
  if (failure) throw failure;
  if (other) throw mismatch(expected, other.issuer);
  return undefined;
}

/** The SDK drops the fields of an OpenID document that it does not know, so they are read from the answer itself. */
async function readMetadata(place: string, send: typeof fetch): Promise<Metadata | undefined> {
  let lastAnswer: Response | undefined;
  const fetchFn: typeof fetch = async (...request) => (lastAnswer = await send(...request)).clone();
  const found = await discoverAuthorizationServerMetadata(secure(place), {
    fetchFn,
    skipIssuerValidation: true,
  });
  if (!found) return undefined;
  const document = objectOf(await lastAnswer!.json());
  const {
    revocation_endpoint: given,
    dpop_signing_alg_values_supported: algorithms,
    cloud_instance_name,
  } = document;
  const whole = {
    ...found,
    cloud_instance_name,
    revocation_endpoint: typeof given === 'string' ? given : undefined,
    dpop_signing_alg_values_supported: Array.isArray(algorithms) ? algorithms.map(String) : undefined,
    mtls_endpoint_aliases: objectOf(document.mtls_endpoint_aliases),
    // These are Toolgate's own notes, which the document must not be able to set.
    borrowedFrom: undefined,
    tenantIssuer: undefined,
  };
  return { ...whole, vendor: vendorOf(whole) };
}

function mismatch(expected: string, named: string): ToolgateError {
  return new ToolgateError(
    'upstream_oauth',
    `Its OAuth metadata names another issuer${quote(named)} than expected${quote(expected)}. If the two belong together, a manager confirms that by setting auth.issuer to the one that it names.`,
    { issuers: { expected: expected.slice(0, MAX_ISSUER_LENGTH), named: named.slice(0, MAX_ISSUER_LENGTH) } },
  );
}

/** One of these goes to a browser, where any other scheme could run code. */
export function secure(endpoint: string): string {
  if (!/^https?:$/.test(assertSecureTokenEndpoint(endpoint).protocol))
    throw new ToolgateError('upstream_oauth', 'Its endpoints must use https.');
  return endpoint;
}
