import type { EntityManager } from 'typeorm';
import type { WrittenProposal } from '#admin/proposal.schema';
import type { Proposal } from '#contracts/decisions';
import { ToolgateError } from '#contracts/errors';
import type { Actor } from '../access/actor.js';
import { buildQuota } from '../quotas/quota-builder.js';
import { buildRule } from '../rules/rule-builder.js';
import { findRule } from '../rules/rule.repository.js';
import { sharedNames } from '../tables/connection.entity.js';
import { namedTargetReader } from '../targets/written-targets.js';

/** Simulating and applying both start from this, so that they cannot read one proposal in two ways. */
export async function readProposal(
  manager: EntityManager,
  actor: Actor,
  written: WrittenProposal,
): Promise<Proposal> {
  const proposal: Proposal = {
    addRules: [],
    addQuotas: [],
    removeRuleIds: [],
    defaultEffect: written.defaultEffect,
    connections: {},
  };
  for (const rule of written.addRules) proposal.addRules.push(await buildRule(manager, actor, rule));
  for (const quota of written.addQuotas) proposal.addQuotas.push(await buildQuota(manager, actor, quota));
  for (const id of new Set(written.removeRules))
    proposal.removeRuleIds.push((await findRule(manager, actor, id)).id);
  for (const [label, { risks = {}, ...settings }] of Object.entries(written.servers)) {
    const connection = await sharedNames.any.find(manager, actor.workspace, label);
    if (connection.kind === 'built-in')
      throw new ToolgateError(
        'invalid_request',
        'The built-in tools have fixed defaults and classes. Add a rule instead.',
      );
    const targetOf = await namedTargetReader(manager, connection);
    const changed = Object.fromEntries(Object.entries(risks).map(([name, risk]) => [targetOf(name), risk]));
    proposal.connections[connection.id] = {
      ...settings,
      riskClasses: { ...connection.riskClasses, ...changed },
    };
  }
  return proposal;
}
