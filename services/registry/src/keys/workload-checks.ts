import { createPublicKey, type JsonWebKeyInput, X509Certificate } from 'node:crypto';
import type { NewIdentity } from '#admin/workload.schema';
import { ToolgateError } from '#contracts/errors';
import { mayFetchKeysFrom } from '#contracts/workload-tokens';
import { oauthUrlOf, type Settings } from '#infrastructure/settings';

const MAX_JWKS_LENGTH = 32_768;
const PRIVATE_MEMBERS = ['d', 'p', 'q', 'dp', 'dq', 'qi', 'k', 'priv'];

const invalid = (field: string, reason: string): ToolgateError =>
  new ToolgateError('invalid_request', `${field}: ${reason}`);

/** Throws unless this workspace may register the identity, and tokens could be verified for it. */
export function checkIdentity(settings: Settings, workspace: string, identity: NewIdentity): void {
  const { issuer, audience, ca, jwks } = identity;
  const url = URL.parse(issuer);
  const own = [settings.TOOLGATE_EDGE_URL, settings.TOOLGATE_ADMIN_URL, oauthUrlOf(settings)];
  if (url && own.some((base) => `${url.origin}${url.pathname}/`.startsWith(new URL(`${base}/`).href)))
    throw invalid('issuer', "is Toolgate's own, and what Toolgate signs for others must open nothing here.");
  if (!jwks && (!url || !mayFetchKeysFrom(url) || /[?#]/.test(issuer)))
    throw invalid(
      'issuer',
      'must be an https URL without a user, a query or a fragment, unless you give "jwks".',
    );

  const reserved = `${settings.TOOLGATE_EDGE_URL}/workspaces/`;
  if (audience.startsWith(reserved) && audience !== reserved + workspace)
    throw invalid('audience', `is reserved for another workspace. This one's is ${reserved}${workspace}.`);

  if (ca && jwks) throw invalid('ca', 'has no use beside "jwks", since nothing is fetched then.');
  if (ca && (ca.includes('PRIVATE KEY') || !succeeds(() => new X509Certificate(ca))))
    throw invalid('ca', 'must be certificates in PEM, and nothing else.');
  if (JSON.stringify(jwks ?? null).length > MAX_JWKS_LENGTH)
    throw invalid('jwks', `must be at most ${MAX_JWKS_LENGTH} characters of JSON.`);
  for (const key of jwks?.keys ?? []) {
    if (PRIVATE_MEMBERS.some((member) => member in key))
      throw invalid('jwks', 'holds a private or shared key. Give only public keys.');
    if (!succeeds(() => createPublicKey({ key, format: 'jwk' } as JsonWebKeyInput)))
      throw invalid('jwks', 'each key must be a public RSA, EC or OKP key.');
  }
}

function succeeds(work: () => unknown): boolean {
  try {
    work();
    return true;
  } catch {
    return false;
  }
}
