import { authModeOf } from '#auth/auth-modes';
import { accessVersion } from '#contracts/state';
import { type Actor, forbidden } from '../access/actor.js';
import type { ConnectionEntity } from '../tables/connection.entity.js';

/** Whoever sets up a token exchange, or says where its tokens go, can act as the people who call. */
export function guardExchange(
  { role }: Actor,
  before: ConnectionEntity,
  changes: Partial<Omit<ConnectionEntity, 'assertIdentity'>>,
): void {
  const after = { ...before, ...changes };
  if (![before, after].some((each) => each.authType && authModeOf(each).exchangesUserToken)) return;
  if (after.ownerId) throw forbidden('Token exchange is only for shared servers.');
  if (role !== 'admin' && (!before.authType || accessVersion(after) !== accessVersion(before)))
    throw forbidden(
      'Only an admin can set up token exchange, or edit the URL, headers or auth of a server that uses it.',
    );
}
