import { type Risk, type Rule, rulesKeyOf, TEMPLATE } from '#contracts/state';
import { decideUnder } from './decide.js';
import type { Policy } from './matching.js';
import { riskOf } from './reach.js';
import { type NamedTarget, OPERATION, ruleTarget, type ScopeTarget, targetOf } from './target.js';
import { resemblesTemplate } from './uri-template.js';

/** The condition of a rule from an approval only says whom it spares a review. */
export function isConditionalAllow({ effect, condition, fromApproval }: Rule): boolean {
  return effect === 'allow' && condition !== null && !fromApproval;
}

/**
 * Whether a rule reads as "only when", although the calls that fail its condition are allowed as well. `scope` is the
 * provider's scope or operation that the rule names.
 */
export function restrictsNothing(rule: Rule, policy: Policy, scope?: ScopeTarget): boolean {
  if (!isConditionalAllow(rule)) return false;
  const rulesFor = (key: string): Rule[] =>
    [...policy.rulesFor(key)].filter(
      (other) => !other.fromApproval && !other.mode && coversCallersOf(other, rule),
    );
  const same = rulesFor(rulesKeyOf(rule)).filter(({ target }) => target === rule.target);
  // Such a rule is taken for the one that stops the other calls.
  if (same.some(({ effect, condition }) => effect !== 'allow' && condition !== null)) return false;

  const target = scope ?? exampleOf(rule.target);
  const templates = target.kind === 'resource' ? rulesFor(TEMPLATE) : [];
  const levels = [
    same,
    scope?.operation === undefined ? [] : rulesFor(ruleTarget(scope)),
    templates.filter((other) => resemblesTemplate(target.name, other.target.slice(TEMPLATE.length))),
    rule.target === '*' ? [] : rulesFor(`risk:${riskOf(policy.connection, target)}`),
    rulesFor('*'),
  ];
  const unconditional = levels.map((rules) => rules.filter(({ condition }) => condition === null));
  return decideUnder(policy, target, unconditional).effect === 'allow';
}

function coversCallersOf(wide: Rule, narrow: Rule): boolean {
  return (['agentId', 'groupId', 'memberId', 'isOwn'] as const).every(
    (field) => !wide[field] || wide[field] === narrow[field],
  );
}

/** A class or `*` is stood for by a nameless target, which no rule names. */
function exampleOf(stored: string): NamedTarget {
  const target = targetOf(stored);
  if (stored === '*' || stored.startsWith(OPERATION)) return { kind: 'scope', name: '', risk: 'destructive' };
  if (stored.startsWith('risk:')) return { kind: 'scope', name: '', risk: target.name as Risk };
  if (stored.startsWith('scope:')) return { kind: 'scope', name: target.name, risk: 'destructive' };
  return stored.startsWith(TEMPLATE) ? { kind: 'resource', name: target.name } : target;
}
