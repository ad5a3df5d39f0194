import { randomUUID } from 'node:crypto';
import { type EntityManager, IsNull, Not } from 'typeorm';
import type { NewRule, RulePatch } from '#admin/rule.schema';
import { ToolgateError } from '#contracts/errors';
import { PLAIN_RULE, type Rule } from '#contracts/state';
import { Condition } from '#policy/condition';
import { EVERY_CONNECTION, readTarget } from '#policy/written-target';
import { type Actor, forbidden, isManager, ownMemberId } from '../access/actor.js';
import { agentNames } from '../tables/agent.entity.js';
import { findConnection } from '../tables/connection-queries.js';
import { ConnectionEntity } from '../tables/connection.entity.js';
import { groupNames } from '../tables/group.entity.js';
import { findMember } from '../tables/member.entity.js';
import { parseTarget } from '../targets/written-targets.js';

const REVIEW_FIELDS = ['approvers', 'holdSeconds', 'approvalExpirySeconds'] as const;

const invalid = (message: string): ToolgateError => new ToolgateError('invalid_request', message);

/** The rule that some input stands for, if this person may write it. */
export async function buildRule(manager: EntityManager, actor: Actor, input: NewRule): Promise<Rule> {
  const { workspace } = actor;
  const {
    connection,
    target,
    agent,
    group,
    person,
    own = false,
    fromApproval = false,
    force,
    ...settings
  } = input;
  const place = await placeOf(manager, actor, input);
  if ([agent, group, person].filter((name) => typeof name === 'string').length + Number(own) > 1)
    throw invalid('Give at most one of agent, group, person and own.');
  const rule: Rule = {
    ...PLAIN_RULE,
    ...{ id: randomUUID(), workspace, ...place, effect: settings.effect, isOwn: own, fromApproval },
    agentId: typeof agent === 'string' ? (await agentNames.find(manager, workspace, agent)).id : null,
    groupId: typeof group === 'string' ? (await groupNames.find(manager, workspace, group)).id : null,
    memberId: own
      ? ownMemberId(actor)
      : typeof person === 'string'
        ? (await findMember(manager, workspace, person)).id
        : null,
  };
  return checked(manager, Object.assign(rule, await settingsOf(manager, actor, settings)), actor);
}

export function requireAdminFor({ connectionId }: Pick<Rule, 'connectionId'>, { role }: Actor): void {
  if (connectionId === null && role !== 'admin')
    throw forbidden('Only an admin can write a rule for every server and account.');
}

async function placeOf(
  manager: EntityManager,
  actor: Actor,
  { connection: label, target, own, fromApproval }: NewRule,
): Promise<Pick<Rule, 'connectionId' | 'target'>> {
  if (label === EVERY_CONNECTION) {
    requireAdminFor({ connectionId: null }, actor);
    if (own || fromApproval)
      throw invalid(`${own ? 'own' : 'fromApproval'}: such a rule is for one connection.`);
    return { connectionId: null, target: readTarget(target, { label }) };
  }
  const connection = await findConnection(manager, actor, label);
  if (!connection.ownerId && !own && !isManager(actor)) {
    throw forbidden(
      'The rules of a shared server or account are written by admins and power users. With "own": true you can tighten them for yourself.',
    );
  }
  return { connectionId: connection.id, target: await parseTarget(manager, connection, target) };
}

/** The stored form of those fields that are given. */
export async function settingsOf(
  manager: EntityManager,
  { workspace }: Actor,
  { when, mode, expiresAt, approvers, ...plain }: RulePatch,
): Promise<Partial<Rule>> {
  if (expiresAt && Date.parse(expiresAt) <= Date.now()) throw invalid('expiresAt: must be in the future.');
  const settings: Partial<Rule> = {
    ...plain,
    condition: when,
    mode: mode === 'enforce' ? null : mode,
    expiresAt: expiresAt && new Date(expiresAt).toISOString(),
    approvers: approvers && {
      groupId: (await groupNames.find(manager, workspace, approvers.group)).id,
      count: approvers.count ?? 1,
    },
  };
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}

export async function checked<Checked extends Rule>(
  manager: EntityManager,
  rule: Checked,
  actor: Actor,
): Promise<Checked> {
  if (rule.condition !== null) new Condition(rule.condition);
  const ofReview = REVIEW_FIELDS.find((field) => rule[field] !== null);
  const misplaced = rule.approver === 'other' ? 'approver' : ofReview;
  if (misplaced && rule.effect !== 'review')
    throw invalid(`${misplaced}: only a rule with the effect "review" has one.`);
  // These would change a review that a manager has asked for, or send a member's calls to a group's inbox.
  if (ofReview && (!isManager(actor) || rule.isOwn))
    throw forbidden(`${ofReview}: only admins and power users set it, and not in a limit of their own.`);
  // The group would take the place of the managers whom a rule of the workspace asks.
  if (rule.approvers && (await isOfPersonalConnection(manager, rule)))
    throw forbidden(
      'approvers: for a personal server or account, only a rule of the whole workspace names them.',
    );
  if (rule.fromApproval && rule.effect !== 'allow')
    throw invalid('fromApproval: only a rule with the effect "allow" has it.');
  return rule;
}

async function isOfPersonalConnection(manager: EntityManager, { connectionId: id }: Rule): Promise<boolean> {
  return id !== null && manager.existsBy(ConnectionEntity, { id, ownerId: Not(IsNull()) });
}
