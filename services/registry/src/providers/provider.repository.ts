import { Any, type EntityManager } from 'typeorm';
import { digestJson, type JsonObject } from '#contracts/json';
import { providerFieldsSchema } from '#contracts/provider';
import { customProviderSchema } from '#contracts/state';
import type { Written } from '../changes/change-log.js';
import { OperationEntity, type ProviderChange, ProviderChangeEntity } from '../tables/operation.entity.js';
import { ProviderEntity } from '../tables/provider.entity.js';
import { findOrRefuse } from '../tables/queries.js';
import type { PackedDefinition } from './packed-definition.js';
import { summaryOfOwn } from './provider-summary.js';

/** Others run between two statements. */
const ROWS_AT_ONCE = 100;

export function findOwn(manager: EntityManager, workspace: string, slug: string): Promise<ProviderEntity> {
  return findOrRefuse(
    manager,
    ProviderEntity,
    { workspace, slug },
    `provider "${slug}" of this workspace's own`,
  );
}

export async function readDefinition(manager: EntityManager, row: ProviderEntity): Promise<PackedDefinition> {
  const rows = await manager.findBy(OperationEntity, { providerId: row.id });
  return {
    provider: providerFieldsSchema.parse(row.definition),
    operations: new Map(
      rows.map(({ endpoint, digest, outline, json }) => [endpoint, { digest, outline, json }]),
    ),
  };
}

export async function readChanges(manager: EntityManager, { id }: ProviderEntity): Promise<ProviderChange[]> {
  const rows = await manager.find(ProviderChangeEntity, {
    where: { providerId: id },
    order: { rank: 'ASC' },
  });
  return rows.map(({ change }) => change);
}

/** Stores what is in force and what waits. */
export async function saveProvider(
  manager: EntityManager,
  row: ProviderEntity,
  { provider, operations }: PackedDefinition,
  waiting: ProviderChange[],
  { action, details }: { action: string; details?: JsonObject },
): Promise<Written<undefined>> {
  const held = waiting.flatMap(({ id, change, before }) =>
    change === 'changed' && before?.name ? [[before.name, id]] : [],
  );
  const digests = [...operations].map(([key, { digest }]) => `${key} ${digest}`).sort();
  await manager.save(
    Object.assign(row, {
      definition: provider,
      operationsDigest: operations.size > 0 ? digestJson(digests) : null,
      operationCount: operations.size,
      heldOperations: held.length > 0 ? (Object.fromEntries(held) as Record<string, string>) : null,
      pendingChanges: waiting.length,
    }),
  );
  await saveOperations(manager, row, operations);
  const owner = { providerId: row.id, workspace: row.workspace };
  await manager.delete(ProviderChangeEntity, owner);
  await insert(
    manager,
    ProviderChangeEntity,
    waiting.map((change, rank) => ({ ...owner, rank, change })),
  );

  const { source, ...summary } = summaryOfOwn(row);
  return {
    value: undefined,
    change: { providers: [customProviderSchema.parse(row)] },
    action,
    subject: row.slug,
    details: { ...summary, digest: digestJson(provider), operationsDigest: row.operationsDigest, ...details },
  };
}

async function saveOperations(
  manager: EntityManager,
  { id: providerId, workspace }: ProviderEntity,
  operations: PackedDefinition['operations'],
): Promise<void> {
  const stored = await manager.find(OperationEntity, {
    where: { providerId },
    select: { providerId: true, endpoint: true, digest: true },
  });
  const keys = stored.map(({ endpoint }) => endpoint);
  const kept = new Set(keys.filter((key, at) => operations.get(key)?.digest === stored[at]!.digest));
  await manager.delete(OperationEntity, { providerId, endpoint: Any(keys.filter((key) => !kept.has(key))) });
  const fresh = [...operations].filter(([key]) => !kept.has(key));
  await insert(
    manager,
    OperationEntity,
    fresh.map(([endpoint, operation]) => ({ providerId, workspace, endpoint, ...operation })),
  );
}

async function insert<Row extends object>(
  manager: EntityManager,
  entity: new () => Row,
  rows: Row[],
): Promise<void> {
  for (let at = 0; at < rows.length; at += ROWS_AT_ONCE)
    await manager.insert<object>(entity, rows.slice(at, at + ROWS_AT_ONCE));
}
