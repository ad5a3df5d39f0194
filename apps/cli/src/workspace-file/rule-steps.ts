import { randomUUID } from 'node:crypto';
import { EVERY_CONNECTION } from '#policy/written-target';
import { audienceOf } from '../api/rule-audience.js';
import { RuleHandle } from './rule-handle.js';
import type { Step } from './step.js';
import {
  decidingRules,
  identityOf,
  isSame,
  observes,
  type Rule,
  settingsOfRule,
  strictnessOf,
  subjectOfRule,
  type Workspace,
} from './workspace-model.js';

/** A rule as it is and as it is to be. One of them is missing if it comes or goes. */
type Move = [old: Rule | undefined, fresh: Rule | undefined];

const BROAD_TARGET = /^(\*$|risk:|resource:.*\{)/;

/**
 * Adding a block or removing an allow can only tighten, and the reverse only loosen. A review rule can do both, since it
 * may stand in the way of a broader block. Where it might, it passes through being a block on its way in or out.
 * A new condition can do both too, so it is set in one step only where nothing else of that kind happens to the connection.
 * A rule that only observes counts as none.
 */
export function ruleSteps(
  live: Workspace,
  wanted: Workspace,
  isOff: (label: string) => boolean,
  hasOtherTwoWayChange: (label: string) => boolean,
): Record<'tightening' | 'twoWay' | 'loosening', Step[]> {
  const tightening: Step[] = [];
  const loosening: Step[] = [];
  // These come first, because once a rule's successor exists, a later apply could not tell that the rule was to go.
  const withdrawals: Step[] = [];
  const mayLoosen = overridingReviews(live, wanted);

  const existing = Map.groupBy(live.rules, identityOf);
  const deciding = decidingRules(wanted.rules);
  const fresh = [...deciding].flatMap(([identity, rule]) => (existing.has(identity) ? [] : [rule]));
  const isTakenAlong = ({ connection, agent }: Rule): boolean =>
    (live.connections.has(connection) && !wanted.connections.has(connection)) ||
    (agent !== undefined && !wanted.agents.has(agent));
  const gone = live.rules.filter((each) => !deciding.has(identityOf(each)) && !isTakenAlong(each));
  const edits = soleEdits(gone, fresh).filter(([{ connection }]) => !hasOtherTwoWayChange(connection));
  const edited = new Set(edits.flat());
  const moves = [
    ...[...deciding].flatMap(([identity, rule]) => changesTo(rule, existing.get(identity) ?? [])),
    ...comingAndGoing(
      gone.filter((rule) => !edited.has(rule)),
      fresh.filter((rule) => !edited.has(rule)),
    ),
  ];

  for (const [old, rule] of moves) {
    const subject = (rule ?? old)!;
    const handle = new RuleHandle(old, subject);
    const [from, to] = [old, rule].map((each) => (each && !observes(each) ? each : undefined));
    const early = to || !from ? tightening : withdrawals;
    // On some connections an allow of the workspace counts as no rule at all.
    const counts = (each?: Rule): boolean =>
      each !== undefined && (each.effect !== 'allow' || each.connection !== EVERY_CONNECTION);
    if (!from && isOff(subject.connection)) early.push(handle.become(rule));
    else if ((to && !counts(from) && mayLoosen(to)) || (from && !counts(to) && mayLoosen(from))) {
      early.push(handle.become(standInFor((to ?? from)!)));
      loosening.push(handle.become(rule));
    } else (onlyTightens(from, to) ? early : loosening).push(handle.become(rule));
  }
  return {
    tightening: [...withdrawals, ...tightening],
    twoWay: edits.map(([old, rule]) => new RuleHandle(old, rule).become(rule)),
    loosening,
  };
}

function onlyTightens(from?: Rule, to?: Rule): boolean {
  if (from && to) return strictnessOf(to) >= strictnessOf(from);
  return from ? from.effect === 'allow' : to?.effect !== 'allow';
}

/** Its name is new, because the API would answer with an equal rule that exists, and later steps would change that one. */
function standInFor(rule: Rule): Rule {
  const ofReview = { approvers: undefined, holdSeconds: undefined, approvalExpirySeconds: undefined };
  const name = `While a file is applied (${randomUUID().slice(0, 8)})`;
  return { ...rule, ...ofReview, name, effect: 'block', approver: 'any' };
}

/** Tells the reviews that may stand in the way of a stricter default, or of a broader rule that demands more. */
function overridingReviews(live: Workspace, wanted: Workspace): (rule: Rule) => boolean {
  const broad = [...live.rules, ...wanted.rules].filter(
    (rule) => BROAD_TARGET.test(rule.target) && !observes(rule),
  );
  const blocksByDefault = (label: string): boolean =>
    [live, wanted].some(
      ({ connections, settings }) =>
        (connections.get(label)?.defaultEffect ?? settings.defaultEffect) === 'block',
    );
  const demandsMore = (other: Rule, rule: Rule): boolean =>
    strictnessOf(other) > strictnessOf(rule) ||
    (other.approvers !== undefined && other.approvers.group !== rule.approvers?.group);
  return (rule) =>
    rule.effect === 'review' &&
    (blocksByDefault(rule.connection) ||
      broad.some(
        (other) =>
          other.connection === rule.connection &&
          audienceOf(other) === audienceOf(rule) &&
          other.target !== rule.target &&
          demandsMore(other, rule),
      ));
}

/** What becomes of the existing rules that have this one's identity. */
function changesTo(rule: Rule, duplicates: Rule[]): Move[] {
  const [strictest] = decidingRules(duplicates).values();
  if (!strictest || isSame(settingsOfRule(strictest), settingsOfRule(rule))) return [];
  return duplicates
    .filter((each) => !isSame(settingsOfRule(each), settingsOfRule(rule)))
    .map((each) => [each, rule]);
}

/** A rule that observes, before or afterwards, is changed in place, so that it keeps its id and with that its calls. */
function comingAndGoing(gone: Rule[], fresh: Rule[]): Move[] {
  const left = new Set(gone);
  const coming = fresh.map((rule): Move => {
    const fitting = [...left].filter((old) => canBecome(old, rule) && (observes(old) || observes(rule)));
    const old = fitting.find(({ when }) => when === rule.when) ?? fitting[0];
    if (old) left.delete(old);
    return [old, rule];
  });
  return [...coming, ...[...left].map((old): Move => [old, undefined])];
}

function canBecome(old: Rule, rule: Rule): boolean {
  return subjectOfRule(old) === subjectOfRule(rule) && !rule.fromApproval && !old.fromApproval;
}

/**
 * Pairs a rule that goes with the new one for the same target and audience. Each connection gets at most one pair, and the
 * workspace, whose rules hold on all of them, gets one only if none of them does.
 */
function soleEdits(gone: Rule[], fresh: Rule[]): [old: Rule, fresh: Rule][] {
  const successors = new Map(
    fresh.filter((rule) => !observes(rule)).map((rule) => [subjectOfRule(rule), rule]),
  );
  const edits = gone.flatMap((old): [Rule, Rule][] => {
    const rule = successors.get(subjectOfRule(old));
    return rule && !observes(old) && canBecome(old, rule) ? [[old, rule]] : [];
  });
  const byConnection = new Map(edits.map((edit) => [edit[0].connection, edit]));
  if (byConnection.size > 1) byConnection.delete(EVERY_CONNECTION);
  return [...byConnection.values()];
}
