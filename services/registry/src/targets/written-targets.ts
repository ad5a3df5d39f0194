import type { EntityManager } from 'typeorm';
import { accountContext, readNamedTarget, readTarget, type TargetContext } from '#policy/written-target';
import type { ConnectionEntity } from '../tables/connection.entity.js';
import { findProvider } from '../tables/provider.entity.js';

/** The stored form of a rule's target as a person writes it. */
export async function parseTarget(
  manager: EntityManager,
  connection: ConnectionEntity,
  written: string,
): Promise<string> {
  return readTarget(written, await contextOf(manager, connection));
}

/** Gives the stored form of one of the connection's tools, prompts, resources, scopes or operations. */
export async function namedTargetReader(
  manager: EntityManager,
  connection: ConnectionEntity,
): Promise<(written: string) => string> {
  const context = await contextOf(manager, connection);
  return (written) => readNamedTarget(written, context);
}

export async function contextOf(
  manager: EntityManager,
  connection: ConnectionEntity,
): Promise<TargetContext> {
  const { workspace, kind, providerId, label } = connection;
  if (kind !== 'account') return { label };
  return accountContext(label, await findProvider(manager, workspace, providerId!));
}
