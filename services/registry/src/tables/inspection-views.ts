import { type EntityManager, IsNull } from 'typeorm';
import type { InspectionView } from '#admin/inspection.schema';
import type { JsonObject } from '#contracts/json';
import { EVERY_CONNECTION, showTarget } from '#policy/written-target';
import { sharedNames } from './connection.entity.js';
import { InspectionEntity, serviceOf } from './inspection.entity.js';
import { memberNames } from './member.entity.js';

/** What is stored of inspections, as the API and the audit log show it. */
export async function inspectionViews(
  manager: EntityManager,
  inspections: InspectionEntity[],
): Promise<Omit<InspectionView, 'matchesNothing'>[]> {
  const idsOf = (field: 'connectionId' | 'ownerId'): (string | null)[] =>
    inspections.map((each) => each[field]);
  const labels = await sharedNames.any.lookUp(manager, idsOf('connectionId'));
  const people = await memberNames.lookUp(manager, idsOf('ownerId'));
  return inspections.map((inspection) => {
    const { id, name, on, action, binary, url, madeBy, parentId, ownerId } = inspection;
    const connection = labels.one(inspection.connectionId) ?? EVERY_CONNECTION;
    const service = serviceOf(inspection);
    const detect = inspection.detect.map((detector) =>
      typeof detector === 'object' && 'secretId' in detector
        ? { url: url!, name: detector.name, timeoutMs: detector.timeoutMs }
        : detector,
    );
    return {
      ...{
        id,
        name,
        connection,
        target: showTarget(inspection.target, connection),
        on,
        detect,
        action,
        binary,
      },
      service: service
        ? { madeBy: madeBy!, madeWith: parentId, owner: people.one(ownerId), ended: !service.secretId }
        : null,
      createdAt: inspection.createdAt.toISOString(),
    };
  });
}

/** The hosts of the outside services that are sent calls to every connection, personal ones too. */
export async function hostsInspectingAll(manager: EntityManager, workspace: string): Promise<string[]> {
  const wide = await manager.findBy(InspectionEntity, { workspace, connectionId: IsNull() });
  const hosts = wide.flatMap((each) => (serviceOf(each)?.secretId ? new URL(each.url!).host : []));
  return [...new Set(hosts)].sort();
}

/** An audit record, whose subject is as in `redact secrets, card in results: * on github`. */
export async function inspectionEntry(
  manager: EntityManager,
  inspection: InspectionEntity,
  action: string,
  more: JsonObject = {},
): Promise<{ workspace: string; action: string; subject: string; details: JsonObject }> {
  const view = (await inspectionViews(manager, [inspection]))[0]!;
  const detectors = new Set(view.detect.map((each) => (typeof each === 'string' ? each : each.name)));
  const title = view.name ?? `${view.action} ${[...detectors].join(', ')} in ${view.on}`;
  const subject = `${title}: ${view.target} on ${view.connection}`;
  return { workspace: inspection.workspace, action, subject, details: { ...view, ...more } };
}
