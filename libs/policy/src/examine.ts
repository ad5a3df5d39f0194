import type { Observation } from '#contracts/audit';
import type { Rule } from '#contracts/state';
import { readsMarks } from './condition.js';
import { judge, type Judgement } from './decide.js';
import type { Situation } from './matching.js';

export interface Examination extends Judgement {
  /** The rules that applied or may have, whether or not they decided. */
  matched: Rule[];
  /** What each observing rule would have made of the call, if that is another effect or another demand. */
  observed: Observation[];
}

/** Of a call that was examined without its caller's marks: whether they could make a difference. */
export function turnsOnMarks({ matched }: Pick<Examination, 'matched'>): boolean {
  return matched.some(readsMarks);
}

/** A judgement with all that is recorded of it. */
export function examine(situation: Situation): Examination {
  const found = new Set<Rule>();
  const { strictest, mildest } = judge({ ...situation, onMatch: (rule) => found.add(rule) });
  const matched = [...found];
  const observed = matched.flatMap((tried): Observation[] => {
    if (tried.mode !== 'observe') return [];
    const { effect, ruleId } = judge({ ...situation, tried }).strictest;
    return ruleId === tried.id || effect !== strictest.effect ? [{ ruleId: tried.id, effect }] : [];
  });
  return { strictest, mildest, matched, observed };
}
