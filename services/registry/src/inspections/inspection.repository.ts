import type { EntityManager } from 'typeorm';
import { sortedJson } from '#contracts/json';
import { inspectionSchema } from '#contracts/state';
import { type Actor, forbidden, isManager } from '../access/actor.js';
import type { Unchanged, Written } from '../changes/change-log.js';
import { replaceSecrets } from '../secrets/unused-secrets.js';
import { inspectionEntry } from '../tables/inspection-views.js';
import { InspectionEntity, serviceSecretIds } from '../tables/inspection.entity.js';
import { findOrRefuse } from '../tables/queries.js';
import { visiblePlaces } from '../targets/places.js';

/** Each inspection of a call reads all of it, on executors that all workspaces share. */
const MAX_INSPECTIONS = { ofManagers: 200, ofAMember: 10 };

export async function findInspection(
  manager: EntityManager,
  actor: Actor,
  id: string,
): Promise<InspectionEntity> {
  const where = (await visiblePlaces(manager, actor)).map((some) => ({ ...some, id }));
  return findOrRefuse(manager, InspectionEntity, where, `inspection ${id} that you manage`);
}

/** Adds an inspection or changes it. One that exists already is not added again. */
export async function saveInspection(
  manager: EntityManager,
  actor: Actor,
  inspection: InspectionEntity,
): Promise<Written<InspectionEntity> | Unchanged<InspectionEntity>> {
  const all = await manager.findBy(InspectionEntity, await visiblePlaces(manager, actor));
  const earlier = all.find(({ id }) => id === inspection.id);
  const content = contentOf(inspection);
  const twin = (earlier ? [earlier] : all).find((other) => contentOf(other) === content);
  if (twin) return { unchanged: twin };
  const most = isManager(actor) ? MAX_INSPECTIONS.ofManagers : MAX_INSPECTIONS.ofAMember;
  if (!earlier && all.length >= most)
    throw forbidden(`You can have at most ${most} inspections. One can have several detectors.`);

  const secretsBefore = earlier ? serviceSecretIds(earlier) : [];
  await replaceSecrets(manager, actor.workspace, secretsBefore, serviceSecretIds(inspection));
  const action = earlier ? 'inspection.updated' : 'inspection.created';
  const entry = await inspectionEntry(manager, await manager.save(inspection), action);
  return { ...entry, value: inspection, change: { inspections: [inspectionSchema.parse(inspection)] } };
}

function contentOf(inspection: InspectionEntity): string {
  return sortedJson({ ...inspectionSchema.parse(inspection), id: null });
}
