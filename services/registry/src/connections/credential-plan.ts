import { type AuthInput, authModeOf } from '#auth/auth-modes';
import type { CertificateFacts, CertificateSecret } from '#contracts/client-keys';
import { type AuthSecret, maskUrl, URL_MASK, type UrlSecret } from '#contracts/credentials';
import { ToolgateError } from '#contracts/errors';
import type { ConnectionEntity } from '../tables/connection.entity.js';

export type StoredCredential = Pick<
  ConnectionEntity,
  'url' | 'urlSecretId' | 'authType' | 'authHeaderNames' | 'authSecretId' | 'oauth'
> &
  Partial<Pick<ConnectionEntity, 'authGrant' | 'clientCertificate'>>;

/** What to store for a URL and auth. A new secret, once in Vault, takes the place of the id beside it. */
export interface CredentialPlan {
  credential: StoredCredential;
  urlSecret?: UrlSecret;
  authSecret?: AuthSecret;
  certificate?: { facts: CertificateFacts; secret: CertificateSecret };
}

export function planCredentials(
  input: { url?: string; auth?: AuthInput },
  stored?: StoredCredential,
): CredentialPlan {
  const { urlSecret, ...address } = planUrl(input.url, stored);
  const auth = input.auth ?? ({ type: stored?.authType ?? 'none' } as AuthInput);
  const place = { url: address.url, hasNewUrlSecret: urlSecret !== undefined, before: stored };
  const { secret: authSecret, ...columns } = authModeOf({ authType: auth.type }).store(auth, place);
  const empty = { authHeaderNames: [], authSecretId: null, authGrant: null, oauth: null };
  return { credential: { ...address, authType: auth.type, ...empty, ...columns }, urlSecret, authSecret };
}

function planUrl(
  given: string | undefined,
  stored?: StoredCredential,
): Pick<StoredCredential, 'url' | 'urlSecretId'> & { urlSecret?: UrlSecret } {
  if (stored && (given ?? stored.url) === stored.url)
    return { url: stored.url, urlSecretId: stored.urlSecretId };
  if (given!.includes(URL_MASK)) {
    throw new ToolgateError(
      'invalid_request',
      `url: "${URL_MASK}" stands for a hidden part. Give the whole URL.`,
    );
  }
  const parsed = new URL(given!);
  const whole = parsed.origin + parsed.pathname + parsed.search;
  const url = maskUrl(parsed);
  return { url, urlSecretId: null, urlSecret: url === whole ? undefined : { url: whole } };
}
