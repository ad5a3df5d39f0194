import { Any, type EntityManager, IsNull } from 'typeorm';
import { z } from 'zod';
import { ToolgateError } from '#contracts/errors';
import type { BaseConnection, ConnectionKind } from '#contracts/state';
import { type Actor, asOwner, forbidden, oversees } from '../access/actor.js';
import { ConnectionEntity } from './connection.entity.js';

export function noSuchConnection(label: string, kind?: ConnectionKind): ToolgateError {
  return new ToolgateError('not_found', `There is no ${kind ?? 'server or account'} "${label}".`);
}

/**
 * A shared connection, or a personal one of the person who asks. Nobody can name another's. An id, which is longer
 * than any label, can stand in for the label.
 */
export async function findConnection(
  manager: EntityManager,
  actor: Actor,
  label: string,
  kind?: ConnectionKind,
): Promise<ConnectionEntity> {
  const { workspace } = actor;
  const name = z.uuid().safeParse(label).success ? { id: label } : { label };
  const owners = [IsNull(), ...asOwner(actor)];
  const where = owners.map((ownerId) => ({ workspace, ...name, ownerId, ...(kind && { kind }) }));
  const found = await manager.findBy(ConnectionEntity, where);
  const [own, shared] = [found.find(({ ownerId }) => ownerId), found.find(({ ownerId }) => !ownerId)];
  // Guessing which one is meant could put a manager's own token on the shared server, or a block on the wrong one.
  if (own && shared && oversees(actor))
    throw new ToolgateError(
      'conflict',
      `"${label}" is the label of both a shared ${shared.kind} and a personal ${own.kind} of yours. ` +
        `Remove yours, or give an id in place of the label: ${shared.id} for the shared one, ${own.id} for yours.`,
    );
  if (!own && !shared) throw noSuchConnection(label, kind);
  return (own ?? shared)!;
}

/** The ids of those personal connections whose label a shared one has taken since. */
export async function idsHidingShared(
  manager: EntityManager,
  connections: BaseConnection[],
): Promise<Set<string>> {
  const personal = connections.filter(({ ownerId }) => ownerId);
  if (personal.length === 0) return new Set();
  const where = {
    workspace: personal[0]!.workspace,
    ownerId: IsNull(),
    label: Any(personal.map(({ label }) => label)),
  };
  const taken = new Set((await manager.findBy(ConnectionEntity, where)).map(({ label }) => label));
  return new Set(personal.filter(({ label }) => taken.has(label)).map(({ id }) => id));
}

/** For what would reach a connection's host although it is disabled, such as a sign-in. */
export function refuseStopped({ stop }: ConnectionEntity): void {
  if (stop) throw forbidden(stop.reason);
}

/** An auditor finds shared ones too. The guard has kept them from the routes that change one. */
export async function findManagedConnection(
  manager: EntityManager,
  actor: Actor,
  kind: ConnectionKind,
  label: string,
): Promise<ConnectionEntity> {
  const connection = await findConnection(manager, actor, label, kind);
  if (!connection.ownerId && !oversees(actor))
    throw forbidden(`Shared ${kind}s are managed by admins and power users.`);
  return connection;
}
