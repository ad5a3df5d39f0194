import { Any, type EntityManager, type FindOptionsWhere, IsNull } from 'typeorm';
import type { RuleView, RuleWarning } from '#admin/rule.schema';
import { sortedJson } from '#contracts/json';
import { type Rule, ruleSchema } from '#contracts/state';
import { EVERY_CONNECTION, showTarget } from '#policy/written-target';
import { type Actor, asOwner, oversees } from '../access/actor.js';
import type { Written } from '../changes/change-log.js';
import { agentNames } from '../tables/agent.entity.js';
import { ConnectionEntity, sharedNames } from '../tables/connection.entity.js';
import { groupNames } from '../tables/group.entity.js';
import { memberNames } from '../tables/member.entity.js';
import { findIds, findOrRefuse } from '../tables/queries.js';
import { RuleEntity } from '../tables/rule.entity.js';
import { requireAdminFor } from './rule-builder.js';

/** What is stored of a rule, as the API and the audit log show it. */
type StoredView = Omit<RuleView, 'matchesNothing' | keyof RuleWarning>;

/**
 * A person sees and changes their own rules and those of their personal servers; a manager also the shared servers'.
 * Managers see those of the whole workspace too, and an auditor sees what a manager does.
 */
export async function writable(
  manager: EntityManager,
  actor: Actor,
  only?: { id: string | null },
): Promise<FindOptionsWhere<RuleEntity>[]> {
  const { workspace, memberId } = actor;
  const wide = { workspace, connectionId: oversees(actor) ? IsNull() : Any([]) };
  if (only?.id === null) return [wide];
  const owners = [...asOwner(actor), ...(oversees(actor) ? [IsNull()] : [])];
  const some = only && { id: only.id! };
  const connectionIds = await findIds(
    manager,
    ConnectionEntity,
    owners.map((ownerId) => ({ workspace, ownerId, ...some })),
  );
  const own = { workspace, isOwn: true, memberId, ...(only && { connectionId: only.id! }) };
  return [
    { workspace, isOwn: false, connectionId: Any(connectionIds) },
    ...(memberId ? [own] : []),
    ...(only ? [] : [wide]),
  ];
}

export async function findRule(manager: EntityManager, actor: Actor, id: string): Promise<RuleEntity> {
  const what = `rule ${id} that you can change`;
  const { connectionId } = await findOrRefuse(manager, RuleEntity, { workspace: actor.workspace, id }, what);
  const where = (await writable(manager, actor, { id: connectionId })).map((some) => ({ ...some, id }));
  const rule = await findOrRefuse(manager, RuleEntity, where, what);
  requireAdminFor(rule, actor);
  return rule;
}

export function rulesOfTarget(
  manager: EntityManager,
  { workspace, connectionId, target }: Rule,
): Promise<RuleEntity[]> {
  return manager.find(RuleEntity, {
    where: { workspace, connectionId: connectionId ?? IsNull(), target },
    order: { position: 'ASC' },
  });
}

/** Equal for two rules that differ in nothing but their id. */
export function contentOf(rule: Rule): string {
  return sortedJson({ ...ruleSchema.parse(rule), id: null });
}

export async function deleteRule(
  manager: EntityManager,
  rule: RuleEntity,
  action = 'rule.removed',
): Promise<Written<undefined>> {
  const [details] = await toViews(manager, [rule]);
  await manager.delete(RuleEntity, rule.id);
  return {
    value: undefined,
    change: { removed: [rule.id] },
    action,
    subject: ruleTitle(details!),
    details,
  };
}

export async function saveRule(
  manager: EntityManager,
  rule: RuleEntity,
  action: string,
): Promise<Written<RuleEntity>> {
  const [details] = await toViews(manager, [await manager.save(rule)]);
  return {
    value: rule,
    change: { rules: [ruleSchema.parse(rule)] },
    action,
    subject: ruleTitle(details!),
    details,
  };
}

/** For the audit log, as in `review send on mail for support-bot`. */
function ruleTitle({ name, effect, target, connection, agent, group, person }: StoredView): string {
  const audience = agent ?? person ?? (group && `the group ${group}`);
  return `${name ? `${name}: ` : ''}${effect} ${target} on ${connection}${audience ? ` for ${audience}` : ''}`;
}

export async function toViews(manager: EntityManager, rules: RuleEntity[]): Promise<StoredView[]> {
  const labels = await sharedNames.any.lookUp(
    manager,
    rules.map((rule) => rule.connectionId),
  );
  const agents = await agentNames.lookUp(
    manager,
    rules.map((rule) => rule.agentId),
  );
  const groups = await groupNames.lookUp(
    manager,
    rules.flatMap((rule) => [rule.groupId, rule.approvers?.groupId ?? null]),
  );
  const people = await memberNames.lookUp(
    manager,
    rules.map((rule) => rule.memberId),
  );
  const labelOf = ({ connectionId }: Rule): string => labels.one(connectionId) ?? EVERY_CONNECTION;
  return rules.map((rule) => ({
    id: rule.id,
    name: rule.name,
    connection: labelOf(rule),
    target: showTarget(rule.target, labelOf(rule)),
    effect: rule.effect,
    agent: agents.one(rule.agentId),
    group: groups.one(rule.groupId),
    person: people.one(rule.memberId),
    own: rule.isOwn,
    when: rule.condition,
    approver: rule.approver,
    approvers: rule.approvers && { group: groups.one(rule.approvers.groupId)!, count: rule.approvers.count },
    holdSeconds: rule.holdSeconds,
    approvalExpirySeconds: rule.approvalExpirySeconds,
    message: rule.message,
    expiresAt: rule.expiresAt,
    mode: rule.mode ?? 'enforce',
    fromApproval: rule.fromApproval,
    createdAt: rule.createdAt.toISOString(),
  }));
}
