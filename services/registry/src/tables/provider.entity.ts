import { Column, Entity, type EntityManager } from 'typeorm';
import type { ProviderSource } from '#admin/provider.schema';
import { ToolgateError } from '#contracts/errors';
import { type Provider, providerFieldsSchema } from '#contracts/provider';
import type { CustomProvider } from '#contracts/state';
import { builtInProvider } from '#infrastructure/providers/built-in-providers';
import { OwnedEntity } from './owned.entity.js';

@Entity('providers')
export class ProviderEntity extends OwnedEntity implements CustomProvider {
  /** The id in the definition, by which the API knows it. */
  @Column('text') slug!: string;
  @Column('json') definition!: Provider;
  @Column('text', { nullable: true }) operationsDigest!: string | null;
  @Column('jsonb', { nullable: true }) heldOperations!: CustomProvider['heldOperations'];
  @Column('integer') operationCount!: number;
  @Column('integer') pendingChanges!: number;
  /** Null unless it was imported. */
  @Column('json', { nullable: true }) source!: ProviderSource | null;
}

/** A workspace's own provider wins over a shipped one with the same id, as it does in the executors. */
export async function findProvider(
  manager: EntityManager,
  workspace: string,
  slug: string,
): Promise<Provider> {
  const own = await manager.findOneBy(ProviderEntity, { workspace, slug });
  const provider = own ? providerFieldsSchema.parse(own.definition) : builtInProvider(slug);
  if (!provider) throw new ToolgateError('not_found', `There is no provider "${slug}".`);
  return provider;
}
