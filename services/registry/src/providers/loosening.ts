import { Any, type EntityManager, IsNull, Not } from 'typeorm';
import { type Provider, UNMAPPED } from '#contracts/provider';
import type { Agent, BaseConnection, Group, Member, Rule, Workspace } from '#contracts/state';
import { conditionOf } from '#policy/condition';
import { judge } from '#policy/decide';
import type { Decision } from '#policy/decision';
import { labelsOfResult } from '#policy/labels';
import type { Principal } from '#policy/reach';
import { OPERATION, type ScopeTarget } from '#policy/target';
import type { ConnectionEntity } from '../tables/connection.entity.js';
import { KeyEntity } from '../tables/key.entity.js';
import { RuleEntity } from '../tables/rule.entity.js';
import { WorkspaceEntity } from '../tables/workspace.entity.js';
import { type Move, movesBetween } from './moved-requests.js';

export interface Replacement {
  before: Provider;
  after: Provider;
  /** An admin accepts the changes of an import. */
  isAcceptance?: boolean;
}

/** Says in words how an account would permit more under the new definition of its provider, if one would. */
export async function findLoosening(
  manager: EntityManager,
  workspaceId: string,
  accounts: ConnectionEntity[],
  { before, after, isAcceptance }: Replacement,
): Promise<string | undefined> {
  const workspace = await manager.findOneByOrFail(WorkspaceEntity, { id: workspaceId });
  const rules = await manager.findBy(RuleEntity, [
    { connectionId: Any(accounts.map(({ id }) => id)) },
    { workspace: workspaceId, connectionId: IsNull() },
  ]);
  const named = new Set([
    ...rules.map(({ target }) => target),
    ...accounts.flatMap(({ riskClasses }) => Object.keys(riskClasses)),
  ]);
  const moves = movesBetween(withNamed(before, named), withNamed(after, named));
  if (!moves) return 'Too many endpoints change to tell whether an account would permit more';

  const rulesOf = Map.groupBy(rules, ({ connectionId }) => connectionId);
  const hasReadOnlyKeys = await manager.existsBy(KeyEntity, {
    workspace: workspaceId,
    kind: 'webhook',
    allowTools: false,
    revokedAt: IsNull(),
  });
  const conditional = await manager.findBy(RuleEntity, { workspace: workspaceId, condition: Not(IsNull()) });
  const countsLabels = conditional.map(conditionOf).some((each) => each.readsLabels || each.readsMarks);
  for (const account of accounts) {
    const whose = account.ownerId ? 'a personal account' : `the account "${account.label}"`;
    for (const move of moves) {
      // To accept a new operation is to end what it had for being unmapped, such as the block of all that is destructive.
      if (isAcceptance && move.from.every(({ name }) => name === UNMAPPED)) continue;
      const lost = countsLabels && lostLabelOf(move, account);
      if (lost) return `On ${whose}, ${move.example} would lose the label "${lost}"`;
      const change = looseningOf(move, {
        workspace,
        account,
        rules: [account.id, null].flatMap((id) => rulesOf.get(id) ?? []),
        hasReadOnlyKeys,
      });
      if (change) return `On ${whose}, ${move.example} would go from ${change} for some callers`;
    }
  }
  return undefined;
}

/** An operation that no rule or class names is decided as its scope is, so its id makes no difference. */
function withNamed(provider: Provider, named: Set<string>): Provider {
  const endpoints = Object.entries(provider.endpoints).map(([key, { scope, name }]) => [
    key,
    named.has(OPERATION + name) ? { scope, name } : { scope },
  ]);
  return { ...provider, endpoints: Object.fromEntries(endpoints) as Provider['endpoints'] };
}

/** Adding an endpoint is meant to end what it has for being unmapped. */
function lostLabelOf({ example, from, to }: Move, account: BaseConnection): string | undefined {
  const labelsOf = (scopes: ScopeTarget[]): string[] =>
    labelsOfResult(account, { kind: 'request', name: example, scopes }).all;
  const kept = labelsOf(to);
  return labelsOf(from.filter(({ name }) => name !== UNMAPPED)).find((label) => !kept.includes(label));
}

interface Policy {
  workspace: Workspace;
  account: BaseConnection;
  rules: Rule[];
  hasReadOnlyKeys: boolean;
}

/** Decides the request for the audience of each rule in turn, taking that rule's condition as the only one that holds. */
function looseningOf(
  { example, from, to }: Move,
  { workspace, account, rules, hasReadOnlyKeys }: Policy,
): string | undefined {
  const certain = Map.groupBy(
    rules.filter(({ condition }) => condition === null),
    ({ target }) => target,
  );
  const names = new Set(
    [...from, ...to].flatMap(({ name, operation }) => [`scope:${name}`, OPERATION + operation]),
  );
  const cases: { rule?: Rule; isReadOnly?: boolean }[] = [
    {},
    ...(hasReadOnlyKeys && !account.ownerId ? [{ isReadOnly: true }] : []),
    ...rules
      .filter(({ target }) => names.has(target) || !/^(scope|operation):/.test(target))
      .map((rule) => ({ rule })),
  ];
  for (const { rule, isReadOnly } of cases) {
    // A strict default can hide a block that matters to a caller whom another rule allows.
    for (const defaultEffect of new Set([
      account.defaultEffect ?? workspace.defaultEffect,
      'allow' as const,
    ])) {
      const decide = (scopes: ScopeTarget[]): Decision =>
        judge({
          workspace,
          now: Date.now(),
          principal: principalOf(workspace.id, rule, isReadOnly),
          connection: { ...account, defaultEffect, enabled: true, ownerId: null, availability: 'everyone' },
          target: { kind: 'request', name: example, scopes },
          rulesFor: (target) => [
            ...(certain.get(target) ?? []),
            ...(rule?.target === target ? [{ ...rule, condition: null }] : []),
          ],
        }).strictest;
      const [old, fresh] = [decide(from), decide(to)];
      // Adding an endpoint is meant to end the review that it gets for being unmapped.
      const isNewlyMapped = from.every(({ name }) => name === UNMAPPED) && old.decidedBy !== 'rule';
      if (strictnessOf(fresh) < strictnessOf(old) && !isNewlyMapped)
        return `${wordsOf(old)} to ${wordsOf(fresh)}`;
    }
  }
  return undefined;
}

/** This stand-in has only the fields that a decision without conditions reads. */
function principalOf(workspace: string, rule?: Rule, isReadOnly = false): Principal {
  return {
    workspace,
    key: { kind: isReadOnly ? 'webhook' : 'platform', allowTools: false },
    agent: { id: rule?.agentId ?? '', kind: 'bound' } as Agent,
    member: { id: rule?.memberId ?? '', role: 'member', switches: {} } as Member,
    groups: rule?.groupId ? [{ id: rule.groupId } as Group] : [],
  };
}

function strictnessOf({ effect, needsOtherApprover }: Decision): number {
  return { allow: 0, review: needsOtherApprover ? 2 : 1, block: 3 }[effect];
}

function wordsOf({ effect, needsOtherApprover }: Decision): string {
  return needsOtherApprover ? 'review by another' : effect;
}
