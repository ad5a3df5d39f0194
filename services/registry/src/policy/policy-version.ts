import { type EntityManager, IsNull } from 'typeorm';
import { digestJson } from '#contracts/json';
import type { Actor } from '../access/actor.js';
import { contentOf, writable } from '../rules/rule.repository.js';
import { ConnectionEntity } from '../tables/connection.entity.js';
import { RuleEntity } from '../tables/rule.entity.js';
import { WorkspaceEntity } from '../tables/workspace.entity.js';

/**
 * A digest of the policy that a manager can see. What other people set for themselves is left out: it is private, and a
 * member could otherwise keep every proposal from being applied.
 */
export async function policyVersion(manager: EntityManager, actor: Actor): Promise<string> {
  const { workspace, memberId } = actor;
  const order = { position: 'ASC' } as const;
  const { defaultEffect } = await manager.findOneByOrFail(WorkspaceEntity, { id: workspace });
  const where = [IsNull(), ...(memberId ? [memberId] : [])].map((ownerId) => ({ workspace, ownerId }));
  const connections = await manager.find(ConnectionEntity, { where, order });
  const rules = await manager.find(RuleEntity, { where: await writable(manager, actor), order });
  return digestJson([
    defaultEffect,
    connections.map((each) => [each.id, each.defaultEffect, each.riskClasses, each.formerRiskClasses]),
    ...connections.flatMap(({ id, labels, unconfirmedLabels }) =>
      labels ? [[id, labels, unconfirmedLabels]] : [],
    ),
    rules.map(contentOf),
  ]);
}
