import { randomUUID } from 'node:crypto';
import type { EntityManager } from 'typeorm';
import type { NewRule } from '#admin/rule.schema';
import { ToolgateError } from '#contracts/errors';
import type { Rule } from '#contracts/state';
import { Condition } from '#policy/condition';
import { type Actor, forbidden, isManager, ownMemberId } from '../access/actor.js';
import { agentNames } from '../tables/agent.entity.js';
import { findConnection } from '../tables/connection-queries.js';
import { groupNames } from '../tables/group.entity.js';
import { findMember } from '../tables/member.entity.js';
import { parseTarget } from '../targets/written-targets.js';

/** The rule that some input stands for, if this person may write it. */
export async function buildRule(manager: EntityManager, actor: Actor, input: NewRule): Promise<Rule> {
  const { workspace } = actor;
  const { agent, group, person, own = false } = input;
  const connection = await findConnection(manager, actor, input.connection);
  const subjects = [agent, group, person].filter((name) => typeof name === 'string');
  if (subjects.length + Number(own) > 1)
    throw new ToolgateError('invalid_request', 'Give at most one of agent, group, person and own.');
  if (!connection.ownerId && !own && !isManager(actor)) {
    throw forbidden(
      'The rules of a shared server or account are written by admins and power users. With "own": true you can tighten them for yourself.',
    );
  }
  return checked({
    id: randomUUID(),
    workspace,
    connectionId: connection.id,
    target: await parseTarget(manager, connection, input.target),
    effect: input.effect,
    agentId: typeof agent === 'string' ? (await agentNames.find(manager, workspace, agent)).id : null,
    groupId: typeof group === 'string' ? (await groupNames.find(manager, workspace, group)).id : null,
    memberId: own
      ? ownMemberId(actor)
      : typeof person === 'string'
        ? (await findMember(manager, workspace, person)).id
        : null,
    isOwn: own,
    condition: input.when ?? null,
    approver: input.approver ?? 'any',
    fromApproval: input.fromApproval ?? false,
  });
}

export function checked<Checked extends Rule>(rule: Checked): Checked {
  if (rule.condition !== null) new Condition(rule.condition);
  if (rule.approver === 'other' && rule.effect !== 'review') {
    throw new ToolgateError('invalid_request', 'approver: only a rule with the effect "review" has one.');
  }
  if (rule.fromApproval && rule.effect !== 'allow')
    throw new ToolgateError('invalid_request', 'fromApproval: only a rule with the effect "allow" has it.');
  return rule;
}
