import type { DecidedBy } from '#contracts/audit';
import type { JsonObject } from '#contracts/json';
import { type BaseConnection, type Effect, type Rule, TEMPLATE, type Workspace } from '#contracts/state';
import { conditionOf, type Verdict } from './condition.js';
import { type Principal, reaches, reachesTarget, riskOf } from './reach.js';
import {
  isPlainUri,
  type McpTarget,
  type NamedTarget,
  ruleTarget,
  type Target,
  UNMAPPED_TARGET,
} from './target.js';
import { allowsTemplate, isExpansion, resemblesTemplate } from './uri-template.js';

export interface Decision {
  effect: Effect;
  decidedBy: DecidedBy;
  ruleId?: string;
  needsOtherApprover?: boolean;
  /** Of a request to an account: the scope that decided. */
  scope?: string;
}

/** The rules, classes and defaults that govern one connection. */
export interface Policy {
  workspace: Workspace;
  connection: BaseConnection;
  /** The connection's rules with this `rulesKeyOf`. */
  rulesFor(target: string): Iterable<Rule>;
}

/** Who asks for what, under which policy. */
export interface Situation extends Policy {
  principal: Principal;
  target: Target;
  /** Missing when they are not known, as in a list. */
  args?: JsonObject;
  /** The upstream has changed the definition, and no manager has accepted that yet. */
  isChanged?: boolean;
}

/**
 * The decisions that are possible when a condition cannot be evaluated, because it fails or the arguments are
 * not known. A call gets the strictest, and a list shows whatever the mildest does not block.
 */
export interface Judgement {
  strictest: Decision;
  mildest: Decision;
}

/** A rule that applies to a call, or may. */
interface Match {
  rule: Rule;
  layer: string;
  /** How broad its target is: a name, a template, a risk class or `*`. */
  level: number;
  holds: Exclude<Verdict, false>;
}

/** What a layer can come to. Undefined stands for "no rule of it matches". */
type Possible = (Decision | undefined)[];

export const OUT_OF_REACH: Decision = { effect: 'block', decidedBy: 'reach' };
const CHANGED: Decision = { effect: 'review', decidedBy: 'changed_definition' };

const NOT_IN_MAP: Decision = { effect: 'review', decidedBy: 'unmapped' };

/** The one function behind listing, calling and explaining. */
export function judge(situation: Situation): Judgement {
  const { principal, connection, target } = situation;
  if (target.kind !== 'request') return judgeNamed(situation, target);

  // Without a scope, nothing is sent: an account's endpoints are being searched.
  const harmless: Decision = reaches(principal, connection)
    ? { effect: 'allow', decidedBy: 'reach' }
    : OUT_OF_REACH;
  const judgements = target.scopes.map((scope) => ({ scope: scope.name, ...judgeNamed(situation, scope) }));
  const worst = (side: keyof Judgement): Decision =>
    judgements
      .map((judgement): Decision => ({ ...judgement[side], scope: judgement.scope }))
      .sort((one, other) => rank(other) - rank(one))[0] ?? harmless;
  return { strictest: worst('strictest'), mildest: worst('mildest') };
}

/** The decision for a call that exactly these rules match. They come by the breadth of their target, narrowest first. */
export function decideUnder(policy: Policy, target: NamedTarget, levels: Rule[][]): Decision {
  const matches = levels.flatMap((rules, level) =>
    rules.map((rule): Match => {
      const layer = rule.isOwn ? 'own' : (rule.agentId ?? rule.memberId ?? rule.groupId ?? 'anyone');
      return { rule, layer, level, holds: true };
    }),
  );
  return judgeMatches(policy, target, ruleTarget(target), matches).strictest;
}

export function isFor(rule: Rule, principal: Principal): boolean {
  return layerOf(rule, principal) !== undefined;
}

/** A class that may not be this target's own can restrict it, and never permits it. */
function judgeNamed(situation: Situation, target: NamedTarget): Judgement {
  const { connection } = situation;
  const exact = ruleTarget(target);
  const isPlain = target.kind !== 'resource' || isPlainUri(target.name);
  const judgement = judgeInClass(situation, target, exact, isPlain);
  const present = connection.riskClasses[exact];
  const other = present ? (isPlain ? undefined : 'destructive') : connection.formerRiskClasses?.[exact];
  if (!other) return judgement;

  const reclassed = { ...situation, connection: { ...connection, riskClasses: { [exact]: other } } };
  return tightened(judgement, judgeInClass(reclassed, target, exact, isPlain));
}

function judgeInClass(situation: Situation, target: NamedTarget, exact: string, isPlain: boolean): Judgement {
  const { principal, connection, args } = situation;
  if (!reachesTarget(principal, connection, target))
    return { strictest: OUT_OF_REACH, mildest: OUT_OF_REACH };

  const hasUnreadBody = target.kind === 'scope' && args?.body === null;
  const matches: Match[] = [];
  [exact, TEMPLATE, `risk:${riskOf(connection, target)}`, '*'].forEach((name, level) => {
    if (name === TEMPLATE && target.kind !== 'resource') return;
    for (const rule of situation.rulesFor(name)) {
      const layer = layerOf(rule, principal);
      if (!layer || (name === exact && !isPlain && rule.effect === 'allow')) continue;
      const fits = name !== TEMPLATE || fitsTemplate(target as McpTarget, rule);
      const holds =
        fits && (rule.condition === null || conditionOf(rule).evaluate(principal, args, hasUnreadBody));
      if (holds)
        matches.push({ rule, layer, level, holds: holds === true ? (fits as Match['holds']) : holds });
    }
  });

  const judgement = judgeMatches(situation, target, exact, matches);
  if (!matches.some(isFromApproval)) return judgement;
  // Such a rule spares a plain review. Anything stricter is decided as if it were not there.
  const written = matches.filter((match) => !isFromApproval(match));
  return tightened(judgement, judgeMatches(situation, target, exact, written), rank(CHANGED));
}

function isFromApproval({ rule }: Match): boolean {
  return rule.fromApproval && rule.effect !== 'block';
}

function fitsTemplate({ name, isTemplate }: McpTarget, { effect, target }: Rule): Verdict {
  const template = target.slice(TEMPLATE.length);
  if (effect !== 'allow') return resemblesTemplate(name, template);
  return isTemplate ? allowsTemplate(name, template) : isExpansion(name, template);
}

/** The first judgement, unless the second is stricter, and ranks above `floor`. */
function tightened(one: Judgement, other: Judgement, floor = 0): Judgement {
  const of = (side: keyof Judgement): Decision =>
    rank(other[side]) > Math.max(floor, rank(one[side])) ? other[side] : one[side];
  return { strictest: of('strictest'), mildest: of('mildest') };
}

function judgeMatches(
  situation: Policy & Pick<Situation, 'isChanged'>,
  target: NamedTarget,
  exact: string,
  matches: Match[],
): Judgement {
  const { workspace, connection } = situation;
  const layers = Map.groupBy(matches, ({ layer }) => layer);
  let ruled: Possible = [undefined];
  for (const [layer, some] of layers) if (layer !== 'own') ruled = combine(ruled, outcomesOf(some));
  const builtInDefault = riskOf(connection, target) === 'read' ? 'allow' : 'review';
  const ownDefault = connection.kind === 'built-in' ? builtInDefault : connection.defaultEffect;
  const byDefault: Decision = ownDefault
    ? { effect: ownDefault, decidedBy: 'connection_default' }
    : { effect: workspace.defaultEffect, decidedBy: 'workspace_default' };
  // Applied after the default has been, so these can only tighten.
  const tightening = combine(outcomesOf(layers.get('own') ?? []), [
    situation.isChanged ? CHANGED : undefined,
  ]);
  let possible = combine(
    ruled.map((decision) => decision ?? byDefault),
    tightening,
  ) as Decision[];
  if (exact === UNMAPPED_TARGET && !allowsByName(layers))
    possible = possible.map((decision) => (decision.effect === 'allow' ? NOT_IN_MAP : decision));
  return { strictest: possible.at(-1)!, mildest: possible[0]! };
}

/** Whether a manager's rule for this very target certainly allows it. */
function allowsByName(layers: Map<string, Match[]>): boolean {
  return [...layers].some(
    ([layer, matches]) =>
      layer !== 'own' &&
      outcomesOf(matches.filter(({ level }) => level === 0)).every((outcome) => outcome?.effect === 'allow'),
  );
}

function layerOf(
  { agentId, groupId, memberId, isOwn }: Rule,
  { agent, member, groups }: Principal,
): string | undefined {
  if (agentId) return agentId === agent?.id ? 'agent' : undefined;
  if (memberId) return memberId === member?.id ? (isOwn ? 'own' : 'person') : undefined;
  if (groupId) return groups.some(({ id }) => id === groupId) ? groupId : undefined;
  return 'anyone';
}

/**
 * In a layer the most specific target wins, and on a tie the strictest. But a block with a condition is about what a
 * call carries, so a rule for a narrower target lifts it only if the call does not have the argument at all.
 */
function outcomesOf(matches: Match[]): Possible {
  let outcomes: Possible = [undefined];
  for (const atLevel of Map.groupBy(matches, ({ level }) => level).values()) {
    if (!outcomes.includes(undefined)) break;
    outcomes = [...outcomes.filter(Boolean), ...strictestOf(atLevel)];
  }
  const standing = matches.filter(
    ({ rule, holds }) => rule.effect === 'block' && rule.condition !== null && holds !== 'absent',
  );
  return standing.length > 0 ? combine(outcomes, strictestOf(standing)) : outcomes;
}

function strictestOf(matches: Match[]): Possible {
  return matches.reduce<Possible>(
    (possible, { rule, holds }) =>
      combine(possible, holds === true ? [decisionOf(rule)] : [undefined, decisionOf(rule)]),
    [undefined],
  );
}

function decisionOf({ id, effect, approver }: Rule): Decision {
  return {
    effect,
    decidedBy: 'rule',
    ruleId: id,
    ...(effect === 'review' && approver === 'other' && { needsOtherApprover: true }),
  };
}

/** Every way in which two independent parts can come out, the stricter winning each; mildest first. */
function combine(ones: Possible, others: Possible): Possible {
  const byRank: Possible = [];
  for (const one of ones) {
    for (const other of others) {
      const winner = stricter(one, other);
      byRank[rank(winner)] = stricter(byRank[rank(winner)], winner);
    }
  }
  return Object.values(byRank);
}

function rank(decision?: Decision): number {
  if (!decision) return 0;
  return { allow: 1, review: decision.needsOtherApprover ? 3 : 2, block: 4 }[decision.effect];
}

/** Ties are settled by id, so that even the rule named in the audit log does not depend on order. */
function stricter(one?: Decision, other?: Decision): Decision | undefined {
  if (!one || !other) return one ?? other;
  const difference = rank(one) - rank(other);
  return difference > 0 ||
    (difference === 0 && (one.ruleId ?? one.decidedBy) <= (other.ruleId ?? other.decidedBy))
    ? one
    : other;
}
