import { type Finding, findingsInWords } from '#contracts/inspections';
import { type Agent, type Approvers, type Connection, type Rule, TEMPLATE } from '#contracts/state';
import type { StateIndex } from '#infrastructure/state/state-index';
import type { Decision } from '#policy/decision';
import { placeOf } from '#policy/layers';
import { type Marks, marksInWords } from './marks.js';
import { ruleMessage } from './refusal.js';

/** So that a stored call and the text for its agent stay small. */
const MAX_RULES = 8;

/** A decision on a call to a connection, with the rules that matched it. */
export interface Ruling {
  decision: Decision;
  matched: Rule[];
  connection: Connection;
  marks?: Marks;
}

/** The group's name is kept for the record, since the group can be removed. */
export interface Demand extends Approvers {
  group: string;
}

export interface AskingRule extends Pick<Rule, 'id' | 'name' | 'message'> {
  /** The requester has written it: as a limit of their own, or for their personal connection. */
  own: boolean;
  /** It is a rule of the whole workspace that keeps the requester from approving. */
  overrulesOwner: boolean;
}

/** What the rules ask of a review. */
export interface ReviewTerms {
  needsOtherApprover: boolean;
  approvers: Demand[] | null;
  rules: AskingRule[] | null;
  /** Left out if the caller has none now, so that those under which the call was made stay on record. */
  marks?: Marks | null;
}

export function reviewTerms(ruling: Ruling, state: StateIndex): ReviewTerms {
  const { needsOtherApprover = false, approvers } = ruling.decision;
  const rules = askingRules(ruling)
    .map(({ id, name, message, isOwn, connectionId, approver }) => ({
      ...{ id, name, message },
      own: isOwn || (connectionId !== null && ruling.connection.ownerId !== null),
      overrulesOwner: connectionId === null && approver === 'other',
    }))
    .filter(({ name, message, overrulesOwner }) => name ?? message ?? overrulesOwner)
    .slice(0, MAX_RULES);
  return {
    needsOtherApprover,
    approvers:
      approvers?.map((each) => ({ ...each, group: state.groups.get(each.groupId)?.name ?? '' })) ?? null,
    rules: rules.length > 0 ? rules : null,
    ...(Boolean(ruling.marks?.length) && { marks: ruling.marks }),
  };
}

/** The shortest that a rule sets, so that no rule stretches another's. Without one, the agent's. */
export function approvalTime(
  field: 'holdSeconds' | 'approvalExpirySeconds',
  ruling: Ruling,
  agent: Agent | undefined,
): number | undefined {
  const times = askingRules(ruling).flatMap((rule) => rule[field] ?? []);
  return times.length > 0 ? Math.min(...times) : (agent?.[field] ?? undefined);
}

/** What a waiting agent is told of a review, to follow Toolgate's own words. */
export function termsInWords({
  findings,
  marks,
  approvers,
  rules,
}: ReviewTerms & { findings?: Finding[] | null }): string {
  const groups = approvers?.map(
    ({ group, count }) => `${count} ${count === 1 ? 'person' : 'people'} of the group "${group}"`,
  );
  const needs = groups ? ` It needs the approval of ${groups.join(' and ')}, other than its requester.` : '';
  const found = findingsInWords(findings ?? [], 'review');
  return (
    needs +
    (found && ` An inspection has found ${found}.`) +
    marksInWords(marks) +
    [...new Set(rules?.map(ruleInWords))].join('')
  );
}

function ruleInWords({ name, message, own }: AskingRule): string {
  if (own) return message ? ` A rule that its requester wrote says: ${JSON.stringify(message)}.` : '';
  return (name ? ` The rule ${JSON.stringify(name)} asks for it.` : '') + ruleMessage(message);
}

/**
 * Every rule that asks for the review, and not only the one that has won a tie. The workspace's come first, and the
 * requester's own last. A rule does not ask if a narrower one of its layer takes its place.
 */
function askingRules({ decision, matched, connection }: Ruling): Rule[] {
  if (decision.effect !== 'review') return [];
  const inForce = matched.filter(({ mode, fromApproval }) => mode !== 'observe' && !fromApproval);
  const narrowest = new Map<string | undefined, number>();
  const layerOf = (rule: Rule): string | undefined => placeOf(rule, connection)?.layer;
  // A rule with a condition may be among the matches only because that is unknown.
  for (const rule of inForce.filter(({ condition, effect }) => condition === null || effect === 'review'))
    narrowest.set(layerOf(rule), Math.min(breadthOf(rule), narrowest.get(layerOf(rule)) ?? Infinity));
  const asks = (rule: Rule): boolean =>
    rule.id === decision.ruleId || narrowest.get(layerOf(rule)) === breadthOf(rule);
  const standing = ({ connectionId, isOwn }: Rule): number => (connectionId === null ? 0 : isOwn ? 2 : 1);
  const isPlain = ({ approver, approvers }: Rule): number => Number(approver === 'any' && !approvers);
  return inForce
    .filter((rule) => rule.effect === 'review' && asks(rule))
    .sort(
      (one, other) =>
        standing(one) - standing(other) || isPlain(one) - isPlain(other) || one.id.localeCompare(other.id),
    );
}

function breadthOf({ target }: Rule): number {
  return [TEMPLATE, 'risk:', '*'].findIndex((start) => target.startsWith(start));
}
