import type { BaseConnection, Rule } from '#contracts/state';
import { readsMarks, type Verdict } from './condition.js';
import { combine, decisionOf, type Possible } from './decision.js';
import type { Principal } from './reach.js';

/** A rule that applies to a call, or may. */
export interface Match {
  rule: Rule;
  layer: string;
  /** How broad its target is: an operation, a name, a template, a risk class or `*`. */
  level: number;
  holds: Exclude<Verdict, false>;
  /** Its layer comes after the default, so it can only tighten. */
  onlyTightens: boolean;
}

export function isFor(
  { agentId, groupId, memberId }: Pick<Rule, 'agentId' | 'groupId' | 'memberId'>,
  { agent, member, groups }: Pick<Principal, 'agent' | 'member' | 'groups'>,
): boolean {
  if (agentId) return agentId === agent?.id;
  if (memberId) return memberId === member?.id;
  return !groupId || groups.some(({ id }) => id === groupId);
}

/** Where a rule stands among those of a connection. Undefined if it has no say there. */
export function placeOf(
  rule: Rule,
  connection: BaseConnection,
): Pick<Match, 'layer' | 'onlyTightens'> | undefined {
  // It is about what the caller holds, so no rule for a narrower target lifts it, and it lifts nothing itself.
  if (rule.effect === 'review' && readsMarks(rule)) return { layer: rule.id, onlyTightens: true };
  if (rule.isOwn) return { layer: 'own', onlyTightens: true };
  const audience = rule.agentId ?? rule.memberId ?? rule.groupId ?? 'anyone';
  if (rule.connectionId !== null) return { layer: audience, onlyTightens: false };
  // A rule of the workspace can take the place of the workspace's default, and of no other.
  const onlyTightens =
    Boolean(connection.ownerId ?? connection.defaultEffect) || connection.kind === 'built-in';
  return onlyTightens && rule.effect === 'allow' ? undefined : { layer: `*${audience}`, onlyTightens };
}

export function layersOf(matches: Match[]): Match[][] {
  return [...Map.groupBy(matches, ({ layer }) => layer).values()];
}

/**
 * In a layer the most specific target wins, and on a tie the strictest. But a block with a condition is about what a
 * call carries, so a rule for a narrower target lifts it only if the call does not have the argument at all.
 */
export function outcomesOf(matches: Match[]): Possible {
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
