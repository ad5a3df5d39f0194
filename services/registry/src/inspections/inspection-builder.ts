import { randomUUID } from 'node:crypto';
import type { EntityManager } from 'typeorm';
import type {
  InspectionPatch,
  NewInspection,
  WrittenDetector,
  WrittenService,
} from '#admin/inspection.schema';
import { maskUrl, URL_MASK } from '#contracts/credentials';
import { ToolgateError } from '#contracts/errors';
import { checkSettings } from '#inspection/settings-check';
import { type Actor, forbidden } from '../access/actor.js';
import { ConnectionEntity } from '../tables/connection.entity.js';
import { InspectionEntity, serviceOf } from '../tables/inspection.entity.js';
import { placeOf, requireAdminFor } from '../targets/places.js';

const NO_SERVICE = { url: null, madeBy: null, parentId: null, ownerId: null };

const invalid = (message: string): ToolgateError => new ToolgateError('invalid_request', message);
const isService = (detector: WrittenDetector): detector is WrittenService =>
  typeof detector === 'object' && 'url' in detector;

/** An inspection in the place that some input names, if this person may write there. It has no detectors yet. */
export async function blankInspection(
  manager: EntityManager,
  actor: Actor,
  input: NewInspection,
): Promise<InspectionEntity> {
  const place = await placeOf(manager, actor, input, 'inspection');
  const blank = { id: randomUUID(), workspace: actor.workspace, name: null, detect: [] };
  return manager.create(InspectionEntity, { ...blank, ...place, ...NO_SERVICE });
}

/** An outside service is sent what calls hold, so nobody but an admin may touch an inspection that has one. */
export function requireRightTo(
  inspection: InspectionEntity,
  actor: Actor,
  detect: WrittenDetector[] = [],
): void {
  requireAdminFor(inspection, actor, 'inspection');
  if ((serviceOf(inspection) || detect.some(isService)) && actor.role !== 'admin')
    throw forbidden('Only an admin can add, change or remove an inspection that has an outside service.');
}

/**
 * Sets the fields that are given, and throws if the inspection could not work with them. If they name a new outside
 * service, it gets `secretId`, and the answer is its URL.
 */
export async function applySettings(
  manager: EntityManager,
  actor: Actor,
  inspection: InspectionEntity,
  { name, on, action, binary, detect }: InspectionPatch,
  secretId: string | null,
): Promise<string | undefined> {
  requireRightTo(inspection, actor, detect);
  const given = Object.entries({ name, on, action, binary }).filter(([, value]) => value !== undefined);
  Object.assign(inspection, Object.fromEntries(given));
  const { connectionId: id } = inspection;
  const connection = id ? await manager.findOneByOrFail(ConnectionEntity, { id }) : undefined;
  checkSettings({ ...inspection, connection: connection?.label, detect: detect ?? [] });
  const url = detect?.find(isService)?.url;
  // No other admin could see such an inspection, or take it over.
  if (url && connection?.ownerId)
    throw invalid('detect: an outside service is for a shared server or account, or for "*".');
  if (!detect) return undefined;

  const earlier = serviceOf(inspection)?.secretId ?? null;
  // A URL with nothing to hide equals its masked form, and giving it again must bring an ended service back.
  const isKept = url === inspection.url && (earlier !== null || url.includes(URL_MASK));
  inspection.detect = detect.map((each) =>
    isService(each)
      ? { name: each.name, timeoutMs: each.timeoutMs, secretId: isKept ? earlier : secretId }
      : each,
  );
  if (isKept) return undefined;
  if (url?.includes(URL_MASK)) throw invalid(`detect: the URL is masked with ${URL_MASK}. Give all of it.`);
  const origin = { madeBy: actor.name, parentId: actor.keyId ?? null, ownerId: actor.memberId ?? null };
  Object.assign(inspection, url ? { url: maskUrl(new URL(url)), ...origin } : NO_SERVICE);
  return url;
}
