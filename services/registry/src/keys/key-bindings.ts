import { Any, type EntityManager, Not } from 'typeorm';
import type { NewKey } from '#admin/key.schema';
import { ToolgateError } from '#contracts/errors';
import { mayActThrough } from '#policy/reach';
import { type Actor, forbidden, isManager, isReadOnly, ownMemberId } from '../access/actor.js';
import { AgentEntity, agentNames, portableAgentsOf } from '../tables/agent.entity.js';
import { groupNames } from '../tables/group.entity.js';
import type { KeyEntity } from '../tables/key.entity.js';
import { findMember, type MemberEntity } from '../tables/member.entity.js';

const USED_THROUGH = {
  bound: 'an agent or webhook key',
  base: 'a personal or platform key',
  portable: "its person's personal key",
};

/** Whom a new key acts as. Throws if its maker may not give that. */
export async function bindingsOf(
  manager: EntityManager,
  actor: Actor,
  input: NewKey,
): Promise<Partial<KeyEntity>> {
  const { workspace } = actor;
  if (isReadOnly(actor) && input.kind !== 'management')
    throw forbidden('An auditor can make only a management key, which is as read-only as they are.');
  switch (input.kind) {
    case 'agent':
    case 'webhook':
      if (!isManager(actor)) throw forbidden("An agent's keys are made by admins and power users.");
      return {
        agentId: (await agentOfKind(manager, workspace, input.agent, 'bound')).id,
        allowTools: input.kind === 'webhook' && input.allowTools,
      };
    case 'personal': {
      const member = await personOf(manager, actor, input.person);
      if (isReadOnly(member)) throw forbidden(`${member.email} is an auditor, and calls no tools.`);
      const agent = input.agent ? await agentFor(manager, actor, member, input.agent) : undefined;
      return { memberId: member.id, agentId: agent?.id ?? null };
    }
    case 'management':
      if (actor.isOperator && input.person === undefined) return {};
      return { memberId: (await personOf(manager, actor, input.person)).id };
    case 'platform': {
      if (actor.role !== 'admin') throw forbidden('Platform keys are made by admins.');
      const agentIds = await agentNames.idsOf(manager, workspace, input.agents);
      const anothers = await manager.findOneBy(AgentEntity, {
        id: Any(agentIds),
        kind: 'portable',
        ...(actor.memberId && { ownerId: Not(actor.memberId) }),
      });
      if (anothers && !actor.isOperator)
        throw forbidden(`"${anothers.name}" is another person's portable agent.`);
      return {
        agentIds,
        groupIds: await groupNames.idsOf(manager, workspace, input.groups),
        canDecide: input.canDecide,
      };
    }
  }
}

/** A key in somebody else's name could use their personal servers and decide as them. */
function personOf(manager: EntityManager, actor: Actor, person?: string): Promise<MemberEntity> {
  if (person !== undefined && !actor.isOperator)
    throw forbidden("Only the admin key can make a key in another person's name.");
  return findMember(manager, actor.workspace, person ?? ownMemberId(actor));
}

async function agentFor(
  manager: EntityManager,
  actor: Actor,
  member: MemberEntity,
  name: string,
): Promise<AgentEntity> {
  const own = actor.isOperator ? [] : await portableAgentsOf(manager, member);
  const portable = own.find((agent) => agent.name === name);
  if (portable) return portable;
  const agent = await agentOfKind(manager, actor.workspace, name, 'base');
  if (!actor.isOperator && !mayActThrough(agent, member))
    throw forbidden(`You may not act through "${name}". An admin or a power user can add you to it.`);
  return agent;
}

export async function agentOfKind(
  manager: EntityManager,
  workspace: string,
  name: string,
  kind: AgentEntity['kind'],
): Promise<AgentEntity> {
  const agent = await agentNames.find(manager, workspace, name);
  if (agent.kind === kind) return agent;
  throw new ToolgateError(
    'invalid_request',
    `"${name}" is a ${agent.kind} agent, which is used through ${USED_THROUGH[agent.kind]}.`,
  );
}
