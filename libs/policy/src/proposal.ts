import type { Proposal } from '#contracts/decisions';
import { type Effect, rulesKeyOf } from '#contracts/state';
import { readsMarks } from './condition.js';
import { judge } from './decide.js';
import { isFor } from './layers.js';
import type { Policy, Situation } from './matching.js';

/** An effect is missing where it depends on arguments or marks that are not known. */
export interface Comparison {
  before?: Effect;
  after?: Effect;
  /** Undefined if that too depends on them. */
  differs?: boolean;
  /** A rule asks for marks that are not known. */
  lacksMarks?: boolean;
}

const MILDEST_FIRST: Effect[] = ['allow', 'review', 'block'];

export function underProposal<Today extends Policy>(today: Today, proposal: Proposal): Today {
  const { workspace, connection } = today;
  return {
    ...today,
    workspace: { ...workspace, defaultEffect: proposal.defaultEffect ?? workspace.defaultEffect },
    connection: { ...connection, ...proposal.connections[connection.id] },
    rulesFor: (key: string) => [
      ...[...today.rulesFor(key)].filter(({ id }) => !proposal.removeRuleIds.includes(id)),
      ...proposal.addRules.filter(
        (rule) => (rule.connectionId ?? connection.id) === connection.id && rulesKeyOf(rule) === key,
      ),
    ],
  };
}

/** Decides one call under today's policy and under the proposal. */
export function compare(today: Situation, proposal: Proposal): Comparison {
  const [now, then] = [trace(today), trace(underProposal(today, proposal))];
  const [before, after] = [now, then].map(({ effects }) => (effects.length === 1 ? effects[0] : undefined));
  if (now.grounds === then.grounds || (before && before === after)) return { before, after, differs: false };
  const differs = after && !now.effects.includes(after) ? true : undefined;
  return { before, after, differs, ...((now.lacksMarks || then.lacksMarks) && { lacksMarks: true }) };
}

/** The effects that a call can get, and what they rest on. On the same grounds, any arguments get the same effect. */
function trace(situation: Situation): { effects: Effect[]; grounds: string; lacksMarks: boolean } {
  const { workspace, connection, principal, args, seen } = situation;
  let lacksMarks = false;
  const ruleIds: string[] = [];
  const { strictest, mildest } = judge({
    ...situation,
    onMatch: (rule) => (lacksMarks ||= !seen && rule.mode !== 'observe' && readsMarks(rule)),
    rulesFor: (key) => {
      const rules = [...situation.rulesFor(key)].filter((rule) => isFor(rule, principal));
      ruleIds.push(...rules.map(({ id }) => id));
      return rules;
    },
  });
  const [from, to] = [args && !lacksMarks ? strictest : mildest, strictest].map(({ effect }) =>
    MILDEST_FIRST.indexOf(effect),
  );
  const effects = MILDEST_FIRST.slice(from, to! + 1);
  return {
    effects,
    lacksMarks,
    grounds: [effects, connection.defaultEffect ?? workspace.defaultEffect, ruleIds].join(),
  };
}
