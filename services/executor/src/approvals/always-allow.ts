import { randomUUID } from 'node:crypto';
import type { AlwaysFor } from '#contracts/approvals';
import type { JsonObject } from '#contracts/json';
import { PLAIN_RULE, type Rule } from '#contracts/state';
import { throughAgent } from '#policy/condition';
import { judge } from '#policy/decide';
import type { Decision } from '#policy/decision';
import { UNLABELLED } from '#policy/labels';
import type { Situation } from '#policy/matching';
import {
  type RequestTarget,
  ruleTarget,
  scopeNamesOf,
  type ScopeTarget,
  UNMAPPED_TARGET,
} from '#policy/target';

/** The rules that "always allow" can save, or why there is none. */
export type AlwaysAllow = { rules: Partial<Record<AlwaysFor, Rule>>; whyNot?: string };

export const notOffered = (whyNot: string): AlwaysAllow => ({ rules: {}, whyNot });

/** A rule is offered if it would allow the call and lift nothing but a plain review. */
export function alwaysAllow(situation: Situation): AlwaysAllow {
  const { principal, connection } = situation;
  const target = situation.target.kind === 'request' ? soleScope(situation.target) : situation.target;
  if (!target) return notOffered('This request does not have one known scope that a rule could name.');
  const memberId = principal.member?.id ?? null;
  const wide: Rule = {
    ...PLAIN_RULE,
    ...{ id: randomUUID(), workspace: connection.workspace, connectionId: connection.id },
    ...{ memberId, agentId: memberId ? null : principal.agent!.id },
    ...{ target: ruleTarget(target), effect: 'allow', fromApproval: true },
  };
  // For this call the two rules are the same, so one check stands for both.
  const whyNot = objectionTo(wide, situation);
  if (whyNot) return notOffered(whyNot);
  if (!memberId) return { rules: { caller: wide } };
  return { rules: { caller: { ...wide, condition: throughAgent(principal.agent?.name) }, person: wide } };
}

function objectionTo(rule: Rule, situation: Situation): string | undefined {
  const under = (rulesFor: Situation['rulesFor'], args?: JsonObject): Decision =>
    judge({ ...situation, args, rulesFor }).strictest;
  const { args } = situation;
  // What an earlier approval has allowed for a time can be extended, or made to last.
  const rulesFor = (name: string): Rule[] =>
    [...situation.rulesFor(name)].filter(({ fromApproval, expiresAt }) => !(fromApproval && expiresAt));
  const today = under(rulesFor, args).effect;
  if (today !== 'review') return `Policy already ${today}s this call.`;
  const unmarked = judge({ ...situation, rulesFor, seen: UNLABELLED }).strictest;
  if (unmarked.effect === 'allow')
    return 'It is held for what its caller has been given lately, and each such call needs its own approval.';

  const withRule = under((name) => [...rulesFor(name), ...(name === rule.target ? [rule] : [])], args);
  if (withRule.decidedBy === 'changed_definition')
    return 'A manager must first accept the change of this tool.';
  if (withRule.decidedBy === 'inspection')
    return 'An inspection asks for this review, and no rule lifts that.';
  if (withRule.effect !== 'allow')
    return 'A rule asks for this review, and one for this caller would not lift it. Change that rule instead.';

  // The rule reads as an exception to the broader ones of its layer, and would be none to these.
  const isBroader = ({ memberId, agentId, isOwn, target }: Rule): boolean =>
    memberId === rule.memberId && agentId === rule.agentId && !isOwn && target !== rule.target;
  const { decidedBy, effect, needsOtherApprover } = under((name) => rulesFor(name).filter(isBroader));
  return decidedBy === 'rule' && (effect === 'block' || needsOtherApprover)
    ? 'With other arguments, a rule for this caller blocks the call or asks for another approver.'
    : undefined;
}

/** One request is no ground for allowing all that is unmapped. */
function soleScope(target: RequestTarget): ScopeTarget | undefined {
  const [scope] = target.scopes;
  return scopeNamesOf(target).length === 1 && ruleTarget(scope!) !== UNMAPPED_TARGET ? scope : undefined;
}
