import { Any, type EntityManager, type FindOperator, IsNull } from 'typeorm';
import type { NewRule } from '#admin/rule.schema';
import type { Rule } from '#contracts/state';
import { EVERY_CONNECTION, readTarget } from '#policy/written-target';
import { type Actor, forbidden, isManager, oversees } from '../access/actor.js';
import { findConnection } from '../tables/connection-queries.js';
import { ConnectionEntity } from '../tables/connection.entity.js';
import { findIds } from '../tables/queries.js';
import { parseTarget } from './written-targets.js';

/** What a quota or an inspection covers: a target on one connection, or on all of them. */
type Place = Pick<Rule, 'connectionId' | 'target'>;
type Placed = 'quota' | 'inspection';

/** The place that some input stands for, if this person may write there. */
export async function placeOf(
  manager: EntityManager,
  actor: Actor,
  { connection: label, target }: Pick<NewRule, 'connection' | 'target'>,
  what: Placed,
): Promise<Place> {
  if (label === EVERY_CONNECTION) {
    requireAdminFor({ connectionId: null }, actor, what);
    return { connectionId: null, target: readTarget(target, { label }) };
  }
  const connection = await findConnection(manager, actor, label);
  if (!connection.ownerId && !isManager(actor))
    throw forbidden(`The ${what}s of a shared server or account are written by admins and power users.`);
  return { connectionId: connection.id, target: await parseTarget(manager, connection, target) };
}

export function requireAdminFor(
  { connectionId }: Pick<Place, 'connectionId'>,
  { role }: Actor,
  what: Placed,
): void {
  if (connectionId === null && role !== 'admin')
    throw forbidden(
      `Only an admin can write ${what === 'quota' ? 'a' : 'an'} ${what} for every server and account.`,
    );
}

/**
 * A person sees what is on their personal connections; a manager or an auditor also what is on shared ones and on the
 * whole workspace. A label, or `*`, keeps only that place.
 */
export async function visiblePlaces(
  manager: EntityManager,
  actor: Actor,
  label?: string,
): Promise<{ workspace: string; connectionId: FindOperator<string> }[]> {
  const { workspace, memberId } = actor;
  const wide = { workspace, connectionId: oversees(actor) ? IsNull() : Any<string>([]) };
  if (label === EVERY_CONNECTION) return [wide];
  const only = label === undefined ? undefined : await findConnection(manager, actor, label);
  const owners = [memberId ?? Any([]), ...(oversees(actor) ? [IsNull()] : [])];
  const connections = owners.map((ownerId) => ({ workspace, ownerId, ...(only && { id: only.id }) }));
  const connectionId = Any(await findIds(manager, ConnectionEntity, connections));
  return [{ workspace, connectionId }, ...(only ? [] : [wide])];
}
