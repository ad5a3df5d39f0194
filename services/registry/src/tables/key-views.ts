import { Any, type EntityManager } from 'typeorm';
import type { KeyView } from '#admin/key.schema';
import type { JsonObject } from '#contracts/json';
import { OPERATOR_KEY_PREFIX } from '#contracts/keys';
import { hasLapsed } from '#contracts/state';
import { isReadOnly } from '../access/actor.js';
import { agentNames } from './agent.entity.js';
import { groupNames } from './group.entity.js';
import { type KeyEntity, keyState } from './key.entity.js';
import { MemberEntity, memberNames } from './member.entity.js';

const STALE_MS = 30 * 86_400_000;

export async function keyViews(manager: EntityManager, keys: KeyEntity[]): Promise<KeyView[]> {
  if (keys.length === 0) return [];
  const agents = await agentNames.lookUp(
    manager,
    keys.flatMap(({ agentId, agentIds }) => [agentId, ...agentIds]),
  );
  const groups = await groupNames.lookUp(
    manager,
    keys.flatMap(({ groupIds }) => groupIds),
  );
  const people = await memberNames.lookUp(
    manager,
    keys.flatMap(({ memberId, ownerId }) => [memberId, ownerId]),
  );
  const members = await manager.findBy(MemberEntity, {
    id: Any(keys.flatMap(({ memberId }) => memberId ?? [])),
  });
  const byId = new Map<string | null, MemberEntity>(members.map((member) => [member.id, member]));
  return keys.map((key) => {
    const { workspace, hash, agentId, memberId, agentIds, groupIds, holderIds, workload, firstId, ...shown } =
      keyState(key);
    const person = people.one(memberId);
    return {
      ...shown,
      name: key.name,
      prefix: key.prefix,
      agent: agents.one(agentId),
      person,
      agents: agents.all(agentIds),
      groups: groups.all(groupIds),
      // Only the person can give a consent.
      madeBy: key.kind === 'oauth' ? person : key.madeBy,
      madeWith: key.parentId,
      owner: person ?? people.one(key.ownerId),
      suspended: isIdle(key, byId.get(memberId)),
      address: key.address ?? null,
      publisher: key.publisher ?? null,
      lastUsedAt: key.lastUsedAt?.toISOString() ?? null,
      stale: isStale(key),
      rotatedItself: key.rotatedItself ?? false,
      createdAt: key.createdAt.toISOString(),
    };
  });
}

/** A consent that is not used ends by itself. */
function isStale(key: KeyEntity): boolean {
  const isUnused = Date.now() - (key.lastUsedAt ?? key.createdAt).getTime() > STALE_MS;
  return isUnused && key.kind !== 'oauth' && !key.replacedBy && !hasLapsed(keyState(key));
}

function isIdle({ kind }: KeyEntity, person?: MemberEntity): boolean {
  return person !== undefined && (person.suspended || (isReadOnly(person) && kind !== 'management'));
}

/** What the audit log calls an operator key. Names can repeat, so the prefix is part of it. */
export function operatorKeyTitle({ name, prefix }: Pick<KeyView, 'name' | 'prefix'>): string {
  return `operator key "${name}" (${prefix})`;
}

/** For the audit log, as in `agent key "CI" (tg_agent_3kTx) of deployer`. */
export function keyTitle({ kind, name, prefix, person, agent, agents }: KeyView): string {
  if (prefix.startsWith(OPERATOR_KEY_PREFIX)) return operatorKeyTitle({ name, prefix });
  const actsAs = person ?? agent ?? (agents.length > 3 ? `${agents.length} agents` : agents.join(', '));
  return [
    kind === 'oauth' ? 'consent for' : kind === 'workload' ? 'workload identity' : `${kind} key`,
    name && `"${name}"`,
    prefix && `(${prefix})`,
    actsAs && `of ${actsAs}`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** What the audit log says of each key: its title, and whom it acts as. */
export async function keyRecords(
  manager: EntityManager,
  keys: KeyEntity[],
): Promise<{ subject: string; details: JsonObject }[]> {
  return (await keyViews(manager, keys)).map((view) => {
    const { id, agent, agents, person, owner } = view;
    return { subject: keyTitle(view), details: { id, agent, agents, person, owner } };
  });
}
