import type { EntityManager } from 'typeorm';
import type { IdentityAssertion } from '#admin/connection.schema';
import { ToolgateError } from '#contracts/errors';
import { issuerOf, JWKS_PATH } from '#contracts/identity-assertions';
import type { Settings } from '#infrastructure/settings';
import { type Actor, forbidden } from '../access/actor.js';
import type { ConnectionEntity } from '../tables/connection.entity.js';
import { ProviderEntity } from '../tables/provider.entity.js';
import { addsAuthHeader, letsPeopleNameHeaders } from './auth-headers.js';

/**
 * Whoever chooses where a connection's requests go can collect its statements, and call the server as anybody.
 * Anybody may repeat the present value, as a form or a file does.
 */
export function vetAssertionAuthor(
  { role }: Actor,
  before: ConnectionEntity,
  after: Pick<ConnectionEntity, 'assertIdentity' | 'authHeaderNames'>,
  isRerouted: boolean,
): void {
  if (role === 'admin') return;
  if (after.assertIdentity !== before.assertIdentity)
    throw forbidden('Only an admin can change assertIdentity.');
  if (!after.assertIdentity || before.kind !== 'server') return;
  if (isRerouted || addsAuthHeader(before, after))
    throw forbidden(
      'Only an admin can change the URL or the headers of a server with assertIdentity, since statements of who calls go with them.',
    );
}

/** For the connection as it is about to be saved. */
export async function vetAssertion(manager: EntityManager, connection: ConnectionEntity): Promise<void> {
  const fault = connection.assertIdentity && (await faultOf(manager, connection));
  if (fault) throw new ToolgateError('invalid_request', `assertIdentity: ${fault}.`);
}

async function faultOf(manager: EntityManager, connection: ConnectionEntity): Promise<string | undefined> {
  const { workspace, kind, ownerId, program, sessionMode, providerId, oauth } = connection;
  if (ownerId) return 'this is for shared servers and accounts, not personal ones';
  if (program) return 'a hosted server gets no HTTP requests, so there is no header to send';
  if (sessionMode === 'shared')
    return 'a session is opened in one caller\'s name, so sessionMode cannot be "shared"';
  if (kind === 'server' && letsPeopleNameHeaders(connection))
    return 'a header that people name themselves could send a statement elsewhere, so give auth.headerNames';
  if (oauth?.broker) return "Composio would see the statements, so it cannot make this account's requests";
  if (providerId && !(await manager.existsBy(ProviderEntity, { workspace, slug: providerId })))
    return "only an account of the workspace's own provider can have this";
  return undefined;
}

export function assertionView(
  { TOOLGATE_EDGE_URL: edgeUrl }: Settings,
  { assertIdentity, workspace }: ConnectionEntity,
  audience: string,
): IdentityAssertion {
  return assertIdentity && { issuer: issuerOf(edgeUrl, workspace), audience, jwksUrl: edgeUrl + JWKS_PATH };
}
