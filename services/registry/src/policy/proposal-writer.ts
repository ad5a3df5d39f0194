import type { EntityManager } from 'typeorm';
import type { Proposal } from '#contracts/decisions';
import { connectionSchema, workspaceSchema } from '#contracts/state';
import { showKeys } from '#policy/written-target';
import { type Actor, forbidden } from '../access/actor.js';
import type { Written } from '../changes/change-log.js';
import { addQuota } from '../quotas/quota.repository.js';
import { contentOf, deleteRule, rulesOfTarget, saveRule } from '../rules/rule.repository.js';
import { ConnectionEntity } from '../tables/connection.entity.js';
import { RuleEntity } from '../tables/rule.entity.js';
import { WorkspaceEntity } from '../tables/workspace.entity.js';

type Step = Written<unknown>;

/** Writes those parts of a proposal that are not in force yet. Each is recorded as if it had been made by itself. */
export async function writeProposal(
  manager: EntityManager,
  actor: Actor,
  proposal: Proposal,
): Promise<Step[]> {
  const steps = await setWorkspaceDefault(manager, actor, proposal);
  for (const id of proposal.removeRuleIds)
    steps.push(await deleteRule(manager, await manager.findOneByOrFail(RuleEntity, { id })));
  for (const rule of proposal.addRules) {
    const exists = (await rulesOfTarget(manager, rule)).some((other) => contentOf(other) === contentOf(rule));
    if (!exists) steps.push(await saveRule(manager, manager.create(RuleEntity, rule), 'rule.created'));
  }
  for (const quota of proposal.addQuotas) {
    const added = await addQuota(manager, actor, quota);
    if (!('unchanged' in added)) steps.push(added);
  }
  for (const [id, settings] of Object.entries(proposal.connections))
    steps.push(...(await setConnection(manager, id, settings)));
  return steps;
}

/** One change of state, so that no executor decides a call under half of a proposal. */
export function changeOf(steps: Step[]): Step['change'] {
  const changes = steps.map(({ change }) => change);
  return {
    workspaces: changes.flatMap(({ workspaces = [] }) => workspaces),
    connections: changes.flatMap(({ connections = [] }) => connections),
    rules: changes.flatMap(({ rules = [] }) => rules),
    quotas: changes.flatMap(({ quotas = [] }) => quotas),
    removed: changes.flatMap(({ removed = [] }) => removed),
  };
}

async function setWorkspaceDefault(
  manager: EntityManager,
  actor: Actor,
  { defaultEffect }: Proposal,
): Promise<Step[]> {
  const workspace = await manager.findOneByOrFail(WorkspaceEntity, { id: actor.workspace });
  if (!defaultEffect || defaultEffect === workspace.defaultEffect) return [];
  if (actor.role !== 'admin') throw forbidden("Only an admin can change the workspace's default.");
  await manager.save(Object.assign(workspace, { defaultEffect }));
  const change = { workspaces: [workspaceSchema.parse(workspace)] };
  return [
    {
      value: undefined,
      change,
      action: 'workspace.updated',
      subject: workspace.id,
      details: { defaultEffect },
    },
  ];
}

async function setConnection(
  manager: EntityManager,
  id: string,
  proposed: Proposal['connections'][string],
): Promise<Step[]> {
  const connection = await manager.findOneByOrFail(ConnectionEntity, { id });
  const { kind, label } = connection;
  const { defaultEffect = connection.defaultEffect, riskClasses = connection.riskClasses } = proposed;
  const classed = Object.entries(riskClasses).filter(
    ([target, risk]) => connection.riskClasses[target] !== risk,
  );
  const records = [
    defaultEffect !== connection.defaultEffect && { action: `${kind}.updated`, details: { defaultEffect } },
    classed.length > 0 && {
      action: `${kind}.risks_set`,
      details: { risks: showKeys(Object.fromEntries(classed), label) },
    },
  ].filter((record) => record !== false);

  for (const [target] of classed) delete connection.formerRiskClasses[target];
  await manager.save(Object.assign(connection, { defaultEffect, riskClasses }));
  const change = { connections: [connectionSchema.parse(connection)] };
  return records.map((record) => ({ ...record, value: undefined, change, subject: label }));
}
