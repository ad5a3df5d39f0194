import type { EntityManager } from 'typeorm';
import { type Actor, forbidden } from '../access/actor.js';
import type { ConnectionEntity } from '../tables/connection.entity.js';
import { OwnCredentialEntity, ownVersionOf } from '../tables/own-credential.entity.js';

/**
 * For an edit of the URL or of headers that route. People's own tokens outlast one within the origin, where another
 * path can be another party's server, and they are not the editor's to give again.
 */
export async function refuseMovedOwnCredentials(
  manager: EntityManager,
  { role, memberId }: Actor,
  edited: ConnectionEntity,
): Promise<void> {
  if (role === 'admin' || !edited.authGrant) return;
  const kept = await manager.findBy(OwnCredentialEntity, {
    connectionId: edited.id,
    version: ownVersionOf(edited),
  });
  if (kept.some((each) => each.memberId !== memberId))
    throw forbidden(
      'Only an admin can change the path or these headers of a server for which people have entered their own tokens, since those go with them.',
    );
}
