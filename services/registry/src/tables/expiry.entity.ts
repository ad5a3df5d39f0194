import { Any, Column, Entity, type EntityManager, LessThanOrEqual, Not, PrimaryColumn } from 'typeorm';
import { ToolgateError } from '#contracts/errors';
import type { Names } from './names.js';
import type { OwnedEntity } from './owned.entity.js';

/** When a person leaves a group, or an agent or a group loses a connection. */
@Entity('expiries')
export class ExpiryEntity {
  @PrimaryColumn('uuid') subjectId!: string;
  @PrimaryColumn('uuid') itemId!: string;
  @Column('text') workspace!: string;
  @Column('timestamptz') expiresAt!: Date;
}

/** Times by the name of a group or the label of a connection. */
type Until = Record<string, string>;
type ItemNames = Pick<Names<OwnedEntity>, 'lookUp'>;

/** Keeps the expiries of the items that the subject still has. Given times replace them all. */
export async function saveExpiries(
  manager: EntityManager,
  { id: subjectId, workspace }: OwnedEntity,
  items: { ids: string[]; names: ItemNames; field: string },
  until?: Until,
): Promise<void> {
  await manager.delete(ExpiryEntity, { subjectId, ...(!until && { itemId: Not(Any(items.ids)) }) });
  if (!until) return;
  const names = await items.names.lookUp(manager, items.ids);
  const ids = new Map(items.ids.map((id) => [names.one(id), id]));
  for (const [name, time] of Object.entries(until)) {
    const [itemId, expiresAt] = [ids.get(name), new Date(time)];
    const fault = !itemId ? 'is not among those given' : expiresAt <= new Date() && 'must end in the future';
    if (fault) throw new ToolgateError('invalid_request', `${items.field}: "${name}" ${fault}.`);
    await manager.insert(ExpiryEntity, { workspace, subjectId, itemId, expiresAt });
  }
}

/** What these subjects will have lost by a time. */
export function endedBy(
  manager: EntityManager,
  subjectIds: string[],
  time: string,
): Promise<Pick<ExpiryEntity, 'subjectId' | 'itemId'>[]> {
  return manager.find(ExpiryEntity, {
    select: { subjectId: true, itemId: true },
    where: { subjectId: Any(subjectIds), expiresAt: LessThanOrEqual(new Date(time)) },
  });
}

/** Reads the expiries of a whole page of subjects at once. */
export async function expiryReader(
  manager: EntityManager,
  subjects: { id: string }[],
  itemNames: ItemNames,
): Promise<(subjectId: string) => Until> {
  const rows = await manager.findBy(ExpiryEntity, { subjectId: Any(subjects.map(({ id }) => id)) });
  if (rows.length === 0) return () => ({});
  const names = await itemNames.lookUp(
    manager,
    rows.map(({ itemId }) => itemId),
  );
  const bySubject = Map.groupBy(
    rows.filter(({ itemId }) => names.one(itemId)),
    ({ subjectId }) => subjectId,
  );
  return (id) =>
    Object.fromEntries(
      (bySubject.get(id) ?? []).map((row) => [names.one(row.itemId)!, row.expiresAt.toISOString()]),
    );
}
