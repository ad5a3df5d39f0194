import type { EntityManager } from 'typeorm';
import type { QuotaView } from '#admin/quota.schema';
import { sortedJson } from '#contracts/json';
import { describeLimit } from '#contracts/quota-limit';
import { type Quota, quotaSchema } from '#contracts/state';
import { EVERY_CONNECTION, showTarget } from '#policy/written-target';
import { type Actor, forbidden, isManager } from '../access/actor.js';
import type { AuditEntry, Unchanged, Written } from '../changes/change-log.js';
import { agentNames } from '../tables/agent.entity.js';
import { sharedNames } from '../tables/connection.entity.js';
import { groupNames } from '../tables/group.entity.js';
import { memberNames } from '../tables/member.entity.js';
import { findOrRefuse } from '../tables/queries.js';
import { QuotaEntity } from '../tables/quota.entity.js';
import { visiblePlaces } from '../targets/places.js';

/** Each quota of a call takes a lock in PostgreSQL, whose table of locks all workspaces share. */
const MAX_QUOTAS = { ofManagers: 500, ofAMember: 20 };

/** What is stored of a quota, as the API and the audit log show it. */
type StoredView = Omit<QuotaView, 'matchesNothing'>;

export async function findQuota(manager: EntityManager, actor: Actor, id: string): Promise<QuotaEntity> {
  const where = (await visiblePlaces(manager, actor)).map((some) => ({ ...some, id }));
  return findOrRefuse(manager, QuotaEntity, where, `quota ${id} that you manage`);
}

/** Equal for two quotas that differ in nothing but their id. */
export function contentOf(quota: Quota): string {
  return sortedJson({ ...quotaSchema.parse(quota), id: null });
}

/** One that exists already is not added again. */
export async function addQuota(
  manager: EntityManager,
  actor: Actor,
  given: Quota,
): Promise<Written<QuotaEntity> | Unchanged<QuotaEntity>> {
  const quota = manager.create(QuotaEntity, given);
  const others = await manager.findBy(QuotaEntity, await visiblePlaces(manager, actor));
  const content = contentOf(quota);
  const twin = others.find((other) => contentOf(other) === content);
  if (twin) return { unchanged: twin };
  const most = isManager(actor) ? MAX_QUOTAS.ofManagers : MAX_QUOTAS.ofAMember;
  if (others.length >= most)
    throw forbidden(`You can have at most ${most} quotas. With "per", one serves many agents or people.`);
  return saveQuota(manager, quota, 'quota.created');
}

export async function saveQuota(
  manager: EntityManager,
  quota: QuotaEntity,
  action: string,
): Promise<Written<QuotaEntity>> {
  const entry = await entryOf(manager, await manager.save(quota), action);
  return { ...entry, value: quota, change: { quotas: [quotaSchema.parse(quota)] } };
}

export async function deleteQuota(manager: EntityManager, quota: QuotaEntity): Promise<Written<undefined>> {
  const entry = await entryOf(manager, quota, 'quota.removed');
  await manager.delete(QuotaEntity, quota.id);
  return { ...entry, value: undefined, change: { removed: [quota.id] } };
}

/** Its subject is as in `50 calls per hour: send on mail for support-bot`. */
async function entryOf(manager: EntityManager, quota: QuotaEntity, action: string): Promise<AuditEntry> {
  const [details] = await toViews(manager, [quota]);
  const { name, target, connection, agent, group, person } = details!;
  const audience = agent ?? person ?? (group && `the group ${group}`);
  const subject = `${name ?? describeLimit(quota)}: ${target} on ${connection}${audience ? ` for ${audience}` : ''}`;
  return { action, subject, details };
}

export async function toViews(manager: EntityManager, quotas: QuotaEntity[]): Promise<StoredView[]> {
  const idsOf = (field: keyof Quota & `${string}Id`): (string | null)[] =>
    quotas.map((quota) => quota[field]);
  const labels = await sharedNames.any.lookUp(manager, idsOf('connectionId'));
  const agents = await agentNames.lookUp(manager, idsOf('agentId'));
  const groups = await groupNames.lookUp(manager, idsOf('groupId'));
  const people = await memberNames.lookUp(manager, idsOf('memberId'));
  return quotas.map((quota) => {
    const { id, name, limit, window, sum, per, message } = quota;
    const connection = labels.one(quota.connectionId) ?? EVERY_CONNECTION;
    return {
      ...{ id, name, connection, target: showTarget(quota.target, connection), limit, window, sum },
      agent: agents.one(quota.agentId),
      group: groups.one(quota.groupId),
      person: people.one(quota.memberId),
      per,
      message,
      mode: quota.mode ?? 'enforce',
      createdAt: quota.createdAt.toISOString(),
    };
  });
}
