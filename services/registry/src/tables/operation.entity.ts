import { Column, Entity, type EntityManager, PrimaryColumn } from 'typeorm';
import type { Provider } from '#contracts/provider';
import type { Operation } from '#contracts/providers/operation';
import { builtInOperations } from '#infrastructure/providers/built-in-operations';
import { ProviderEntity } from './provider.entity.js';

/** An operation as text, since parsing all of a large API's would stall the registry. */
export interface PackedOperation {
  digest: string;
  outline: Pick<Operation, 'summary' | 'tags' | 'host'>;
  json: string;
}

/** One endpoint, as it is before or after a change. */
export interface Side {
  endpoint: string;
  name?: string;
  scope: string;
  scopeFields: Provider['scopes'][string];
  operation?: PackedOperation;
}

export type ProviderFields = Omit<Provider, 'scopes' | 'endpoints'>;

/** A difference between a provider and its document: in one endpoint, or in the provider's other fields. */
export interface ProviderChange {
  id: string;
  name: string;
  change: 'added' | 'changed' | 'removed';
  before?: Side;
  after?: Side;
  fields?: { before: ProviderFields; after: ProviderFields };
}

/** The operations that are in force. */
@Entity('operations')
export class OperationEntity implements PackedOperation {
  @PrimaryColumn('uuid') providerId!: string;
  @PrimaryColumn('text') endpoint!: string;
  @Column('text') workspace!: string;
  @Column('text') digest!: string;
  @Column('json') outline!: PackedOperation['outline'];
  @Column('text') json!: string;
}

/** The changes that wait to be accepted. */
@Entity('provider_changes')
export class ProviderChangeEntity {
  @PrimaryColumn('uuid') providerId!: string;
  @PrimaryColumn('integer') rank!: number;
  @Column('text') workspace!: string;
  @Column('json') change!: ProviderChange;
}

/** By the keys of the endpoints, for a workspace's own provider or a shipped one. */
export async function findOutlines(
  manager: EntityManager,
  workspace: string,
  slug: string,
): Promise<Map<string, PackedOperation['outline']>> {
  const own = await manager.findOne(ProviderEntity, { where: { workspace, slug }, select: { id: true } });
  if (!own) return new Map(Object.entries(await builtInOperations(slug)));
  const rows = await manager.find(OperationEntity, {
    where: { providerId: own.id },
    select: { providerId: true, endpoint: true, outline: true },
  });
  return new Map(rows.map(({ endpoint, outline }) => [endpoint, outline]));
}

/** The operation of one endpoint, if it has any. */
export async function findOperation(
  manager: EntityManager,
  workspace: string,
  slug: string,
  endpoint: string,
): Promise<Operation | undefined> {
  const own = await manager.findOne(ProviderEntity, { where: { workspace, slug }, select: { id: true } });
  if (!own) return (await builtInOperations(slug))[endpoint];
  const row = await manager.findOneBy(OperationEntity, { providerId: own.id, endpoint });
  return row ? (JSON.parse(row.json) as Operation) : undefined;
}
