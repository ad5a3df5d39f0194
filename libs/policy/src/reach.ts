import { builtInTools, isBuiltInTool } from '#contracts/built-in';
import { RIGHTS } from '#contracts/roles';
import type { Agent, BaseConnection, Group, Key, Member, Risk } from '#contracts/state';
import { type NamedTarget, operationTarget, ruleTarget } from './target.js';

/** Who is calling, as far as policy cares. */
export interface Principal {
  workspace: string;
  key: Pick<Key, 'kind' | 'allowTools'>;
  agent?: Agent;
  member?: Member;
  groups: Group[];
}

export function reaches(
  { workspace, key, agent, member, groups }: Principal,
  connection: BaseConnection,
): boolean {
  const { id, ownerId, availability } = connection;
  if (member && !RIGHTS[member.role].acts) return false;
  if (connection.kind === 'built-in') return connection.workspace === workspace;
  if (!connection.enabled || connection.workspace !== workspace || member?.switches[id] === false)
    return false;
  if (agent?.kind === 'portable') return false;
  if (agent?.kind === 'bound')
    return !ownerId && (availability === 'everyone' || asSet(agent.connectionIds).has(id));

  // A person, directly or through a base agent.
  if (!member) return false;
  if (ownerId) return ownerId === member.id;
  // Managers try what they manage. They could give it to themselves anyway.
  if (key.kind === 'console' && RIGHTS[member.role].manages) return true;
  if (availability === 'granted') return groups.some((group) => asSet(group.connectionIds).has(id));
  return availability === 'everyone' || member.switches[id] === true;
}

/** Whether a person's own key may act through a base agent. Managers could choose themselves anyway. */
export function mayActThrough(
  { everyone, groupIds, memberIds }: Pick<Agent, 'everyone' | 'groupIds' | 'memberIds'>,
  member: Member,
): boolean {
  const { acts, manages } = RIGHTS[member.role];
  if (!acts) return false;
  return (
    everyone ||
    manages ||
    asSet(memberIds).has(member.id) ||
    member.groupIds.some((id) => asSet(groupIds).has(id))
  );
}

/**
 * The shared connections that `reaches` can admit, besides those for everyone, so that a list need not look at the
 * whole workspace. Undefined if it can admit any.
 */
export function givenConnectionIds({ key, agent, member, groups }: Principal): string[] | undefined {
  if (key.kind === 'console') return undefined;
  const lists = [agent, ...groups].map((assignee) => assignee?.connectionIds ?? []);
  return [...lists.flat(), ...Object.keys(member?.switches ?? {})];
}

export function reachesTarget(
  principal: Principal,
  connection: BaseConnection,
  target: NamedTarget,
): boolean {
  const { allowedTools } = connection;
  const isLeftOut = target.kind === 'tool' && allowedTools !== null && !asSet(allowedTools).has(target.name);
  const isGated =
    principal.key.kind === 'webhook' && !principal.key.allowTools && riskOf(connection, target) !== 'read';
  const isForManagers = connection.kind === 'built-in' && riskOf(connection, target) !== 'read';
  if (isForManagers && !RIGHTS[principal.member?.role ?? 'member'].manages) return false;
  return !isLeftOut && !isGated && reaches(principal, connection);
}

/** An upstream's own hints are only a suggestion: what no manager has classed counts as destructive. */
export function riskOf(connection: BaseConnection, target: NamedTarget): Risk {
  if (connection.kind === 'built-in' && isBuiltInTool(target.name)) return builtInTools[target.name].risk;
  const { riskClasses } = connection;
  if (target.kind !== 'scope') return riskClasses[ruleTarget(target)] ?? 'destructive';
  return riskClasses[operationTarget(target) ?? ''] ?? riskClasses[ruleTarget(target)] ?? target.risk;
}

// These lists are replaced, never edited, so a set made from one stays true.
const sets = new WeakMap<string[], Set<string>>();

function asSet(list: string[]): Set<string> {
  let set = sets.get(list);
  if (!set) sets.set(list, (set = new Set(list)));
  return set;
}
