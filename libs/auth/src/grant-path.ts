import { credentialPath } from '#contracts/credentials';
import { digestJson } from '#contracts/json';
import { type BaseConnection, endpointVersion } from '#contracts/state';
import { authModeOf } from './auth-modes.js';

/** Changes when what was obtained for a connection would go to another server, or belongs to another client. */
export function grantVersion(connection: BaseConnection): string {
  const { clientId, broker, issuer = broker, authorizationEndpoint, tokenEndpoint } = connection.oauth ?? {};
  const { renewal, exchangesUserToken = false } = authModeOf(connection);
  const own = (renewal === 'client_credentials' || exchangesUserToken) && [
    connection.authSecretId,
    connection.oauth,
    ...(connection.clientCertificate ? [connection.clientCertificate.secretId] : []),
  ];
  // A token is for the server's URL, so an edit of its plain headers signs nobody out.
  const server = endpointVersion({ ...connection, headers: null });
  const parts = [server, clientId, issuer, authorizationEndpoint, tokenEndpoint, own];
  return digestJson(parts.map((part) => part ?? null));
}

export type OAuthSecretKind = 'grant' | 'flow' | 'client' | 'exchange';

export function oauthSecretPath(kind: OAuthSecretKind, connection: BaseConnection, owner: string): string {
  const id = digestJson([connection.id, owner, grantVersion(connection)]);
  return credentialPath(connection.workspace, `${kind}-${id}`);
}
