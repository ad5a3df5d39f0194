import type { Rule } from '#contracts/state';
import { combine, type Decision, type Possible, rank, stricter } from './decision.js';
import { labelsOf } from './labels.js';
import { layersOf, type Match, outcomesOf, placeOf } from './layers.js';
import { matchesOf, type Named, type Policy, type Situation } from './matching.js';
import { reaches, reachesTarget, riskOf } from './reach.js';
import {
  isPlainUri,
  type NamedTarget,
  OPERATION,
  partsOf,
  ruleTarget,
  type ScopeTarget,
  UNMAPPED_TARGET,
} from './target.js';

/**
 * The decisions that are possible when a condition cannot be evaluated, because it fails or the arguments are
 * not known. A call gets the strictest, and a list shows whatever the mildest does not block.
 */
export interface Judgement {
  strictest: Decision;
  mildest: Decision;
}

export const OUT_OF_REACH: Decision = { effect: 'block', decidedBy: 'reach' };
const CHANGED: Decision = { effect: 'review', decidedBy: 'changed_definition' };
const NOT_IN_MAP: Decision = { effect: 'review', decidedBy: 'unmapped' };

/** The one function behind listing, calling and explaining. */
export function judge(situation: Situation): Judgement {
  const judgement = judgeTarget(situation);
  if (!situation.inspected) return judgement;
  const { strictest, mildest } = judgement;
  const { scope, operation } = strictest;
  const demand: Decision = { effect: situation.inspected, decidedBy: 'inspection', scope, operation };
  const tighten = (decision: Decision): Decision => (rank(demand) > rank(decision) ? demand : decision);
  return { strictest: tighten(strictest), mildest: tighten(mildest) };
}

function judgeTarget(situation: Situation): Judgement {
  const { principal, connection, target } = situation;
  if (target.kind !== 'request') return judgeNamed(situation, target);

  // Without a scope, nothing is sent: an account's endpoints are being searched.
  const harmless: Decision = reaches(principal, connection)
    ? { effect: 'allow', decidedBy: 'reach' }
    : OUT_OF_REACH;
  const parts = partsOf(target, (name) => standsOut(situation, name)) as ScopeTarget[];
  const judgements = parts.map((part) => ({ part, judgement: judgeNamed(situation, part) }));
  const worst = (side: keyof Judgement): Decision =>
    judgements
      .map(({ part: { name: scope, operation }, judgement }): Decision | undefined => ({
        ...judgement[side],
        scope,
        ...(operation !== undefined && { operation }),
      }))
      .reduce(stricter, undefined) ?? harmless;
  return { strictest: worst('strictest'), mildest: worst('mildest') };
}

/** Whether an operation, as rules name it, can be decided otherwise than the rest of its scope. */
export function standsOut(policy: Policy & Pick<Situation, 'heldOperations'>, name: string): boolean {
  return (
    name in policy.connection.riskClasses ||
    isHeld(policy, name.slice(OPERATION.length)) ||
    !policy.rulesFor(name)[Symbol.iterator]().next().done
  );
}

function isHeld({ heldOperations }: Pick<Situation, 'heldOperations'>, operation?: string): boolean {
  return Boolean(heldOperations) && operation !== undefined && Object.hasOwn(heldOperations!, operation);
}

/** The decision for a call that exactly these rules match. They come by the breadth of their target, narrowest first. */
export function decideUnder(policy: Policy, target: NamedTarget, levels: Rule[][]): Decision {
  const matches = levels.flatMap((rules, level) =>
    rules.flatMap((rule): Match[] => {
      const place = placeOf(rule, policy.connection);
      return place ? [{ rule, level, holds: true, ...place }] : [];
    }),
  );
  return judgeMatches(policy, { target, exact: ruleTarget(target), isPlain: true, labels: [] }, matches)
    .strictest;
}

/** A label or a mark that is in doubt can restrict a call, and never permits it. */
function judgeNamed(situation: Situation, target: NamedTarget): Judgement {
  const { connection, seen } = situation;
  const { all, sure } = labelsOf(connection, target);
  const judgeSeeing = (seeing: Situation): Judgement => {
    const judgement = judgeLabelled(seeing, target, all);
    return sure.length < all.length ? tightened(judgement, judgeLabelled(seeing, target, sure)) : judgement;
  };
  const judgement = judgeSeeing(situation);
  if (!seen || seen.sure.length === seen.all.length) return judgement;
  return tightened(judgement, judgeSeeing({ ...situation, seen: { ...seen, all: seen.sure } }));
}

/** So can a class that may not be this target's own. */
function judgeLabelled(situation: Situation, target: NamedTarget, labels: string[]): Judgement {
  const { connection } = situation;
  const exact = ruleTarget(target);
  const named = { target, exact, labels, isPlain: target.kind !== 'resource' || isPlainUri(target.name) };
  const judgement = judgeInClass(situation, named);
  const present = connection.riskClasses[exact];
  const other = present ? (named.isPlain ? undefined : 'destructive') : connection.formerRiskClasses?.[exact];
  if (!other) return judgement;

  const reclassed = { ...situation, connection: { ...connection, riskClasses: { [exact]: other } } };
  return tightened(judgement, judgeInClass(reclassed, named));
}

function judgeInClass(situation: Situation, named: Named): Judgement {
  if (!reachesTarget(situation.principal, situation.connection, named.target))
    return { strictest: OUT_OF_REACH, mildest: OUT_OF_REACH };

  const matches = matchesOf(situation, named);
  const judgement = judgeMatches(situation, named, matches);
  if (!matches.some(isFromApproval)) return judgement;
  // Such a rule spares a plain review. Anything stricter is decided as if it were not there.
  const written = matches.filter((match) => !isFromApproval(match));
  return tightened(judgement, judgeMatches(situation, named, written), rank(CHANGED));
}

function isFromApproval({ rule }: Match): boolean {
  return rule.fromApproval && rule.effect !== 'block';
}

/** The first judgement, tightened by what of the second ranks above `floor`. */
function tightened(one: Judgement, other: Judgement, floor = 0): Judgement {
  const of = (side: keyof Judgement): Decision => {
    const counts = rank(other[side]) > Math.max(floor, rank(one[side])) || other[side].approvers;
    return counts ? stricter(one[side], other[side]) : one[side];
  };
  return { strictest: of('strictest'), mildest: of('mildest') };
}

function judgeMatches(
  situation: Policy & Pick<Situation, 'isChanged' | 'heldOperations'>,
  { target, exact }: Named,
  matches: Match[],
): Judgement {
  const { workspace, connection } = situation;
  const layers = layersOf(matches);
  let ruled: Possible = [undefined];
  const isChanged = situation.isChanged || (target.kind === 'scope' && isHeld(situation, target.operation));
  let tightening: Possible = [isChanged ? CHANGED : undefined];
  for (const layer of layers) {
    if (layer[0]!.onlyTightens) tightening = combine(tightening, outcomesOf(layer));
    else ruled = combine(ruled, outcomesOf(layer));
  }
  const builtInDefault = riskOf(connection, target) === 'read' ? 'allow' : 'review';
  const ownDefault = connection.kind === 'built-in' ? builtInDefault : connection.defaultEffect;
  const byDefault: Decision = ownDefault
    ? { effect: ownDefault, decidedBy: 'connection_default' }
    : { effect: workspace.defaultEffect, decidedBy: 'workspace_default' };
  let possible = combine(
    ruled.map((decision) => decision ?? byDefault),
    tightening,
  ) as Decision[];
  if (exact === UNMAPPED_TARGET && !layers.some(allowsByName))
    possible = possible.map((decision) => (decision.effect === 'allow' ? NOT_IN_MAP : decision));
  return { strictest: possible.at(-1)!, mildest: possible[0]! };
}

/** Whether a manager's rule for this very target certainly allows it. */
function allowsByName(layer: Match[]): boolean {
  const byName = layer.filter(({ rule, onlyTightens }) => rule.target === UNMAPPED_TARGET && !onlyTightens);
  return outcomesOf(byName).every((outcome) => outcome?.effect === 'allow');
}
