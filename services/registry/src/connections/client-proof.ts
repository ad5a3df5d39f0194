import type { ServerView } from '#admin/server.schema';
import { type CertificateInput, readCertificate } from '#auth/client-certificate';
import { hasClientKey, publicJwkOf } from '#auth/client-key';
import { certificateFactsSchema, clientJwksPath } from '#contracts/client-keys';
import { ToolgateError } from '#contracts/errors';
import type { Actor } from '../access/actor.js';
import type { ConnectionEntity } from '../tables/connection.entity.js';
import { addsAuthHeader } from './auth-headers.js';
import type { CredentialPlan, StoredCredential } from './credential-plan.js';

// A connection's client key and client certificate: what to store, who may move them, and what is shown.

/** Adds the certificate to a plan. One that is not given stays, as long as the origin does. */
export function withCertificate(
  plan: CredentialPlan,
  given: CertificateInput | null | undefined,
  stored?: StoredCredential,
  origins = [new URL(plan.credential.url).origin],
): CredentialPlan {
  const { url, oauth } = plan.credential;
  const kept = (given === undefined && stored?.clientCertificate) || null;
  const credential = { ...plan.credential, clientCertificate: kept };
  if (!given && !kept) {
    if (oauth?.clientAuth !== 'tls_client_auth') return { ...plan, credential };
    throw new ToolgateError('credential_required', 'clientCertificate: tls_client_auth needs one.');
  }
  if (oauth?.broker)
    throw new ToolgateError('invalid_request', 'clientCertificate: Composio cannot present one.');
  if (!url.startsWith('https:'))
    throw new ToolgateError('invalid_request', 'clientCertificate: it needs an upstream with https.');
  if (given) {
    const { pair, facts } = readCertificate(given);
    return { ...plan, credential, certificate: { facts, secret: { origins, ...pair } } };
  }
  if (new URL(stored!.url).origin === new URL(url).origin) return { ...plan, credential };
  throw new ToolgateError(
    'credential_required',
    'The stored client certificate is for another origin. Give clientCertificate again, or remove it.',
  );
}

/**
 * Whoever chooses where a key's assertions or a certificate go can act as the client. Nobody has ever had a key that
 * Vault made, so having asked for it is no reason to be let move it.
 */
export function refuseMovedProof(
  { role, memberId }: Actor,
  before: ConnectionEntity,
  { credential: after, urlSecret, authSecret, certificate }: CredentialPlan,
  isRerouted: boolean,
): void {
  if (role === 'admin' || memberId === before.ownerId) return;
  const isMoved = isRerouted || urlSecret !== undefined || after.url !== before.url;
  const hasOtherIssuer = issuerOf(after) !== issuerOf(before);
  const hasOtherClient = after.oauth?.clientId !== before.oauth?.clientId;
  // Some authorization servers give the client's id only once they have its public key.
  const isNamedByMaker = memberId === before.authEnteredBy;
  if (
    hasClientKey(after) &&
    !authSecret &&
    (isMoved || hasOtherIssuer || (hasOtherClient && !isNamedByMaker))
  )
    throw new ToolgateError(
      'credential_required',
      "Only an admin can keep the client's key for another URL, client or authorization server, or for other headers. Replace the key, with auth.newKey or auth.privateKey.",
    );
  const goesToIssuer = after.oauth?.clientAuth === 'tls_client_auth' && (hasOtherIssuer || hasOtherClient);
  const hasNewHeader = before.kind === 'server' && addsAuthHeader(before, after);
  if (after.clientCertificate && !certificate && (isMoved || goesToIssuer || hasNewHeader))
    throw new ToolgateError(
      'credential_required',
      'Only an admin can keep the client certificate for another URL, client or authorization server, or for other headers. Give clientCertificate again.',
    );
}

export function certificateView({ clientCertificate }: ConnectionEntity): ServerView['clientCertificate'] {
  return clientCertificate ? certificateFactsSchema.parse(clientCertificate) : null;
}

export function clientKeyView(connection: ConnectionEntity, edgeUrl: string): ServerView['clientKey'] {
  if (!hasClientKey(connection)) return null;
  const oauth = connection.oauth!;
  return {
    publicKey: oauth.publicKey!,
    jwk: publicJwkOf(oauth),
    jwksUrl: edgeUrl + clientJwksPath(connection.id),
  };
}

function issuerOf({ authType, oauth }: StoredCredential): string {
  const { clientAuth, issuer, authorizationEndpoint, tokenEndpoint, assertionAudience } = oauth ?? {};
  return JSON.stringify([
    authType,
    clientAuth,
    issuer,
    authorizationEndpoint,
    tokenEndpoint,
    assertionAudience,
  ]);
}
