// What the switch beside a tool or scope stands for: the rules for anyone that have no condition.
import type { Effect, Risk, Rule } from '../../api/api-types.js';
import { isRisk } from './policy-terms.js';

export type TargetKind = 'tool' | 'scope';

export interface CommonEffect {
  effect: Effect;
  source: 'own' | 'risk' | 'former' | 'all' | 'default' | 'unmapped';
  /** Those that name this very target, and that its switch changes. */
  ownRules: Rule[];
  /** How many rules for certain callers or arguments can make a call come out otherwise. */
  exceptions: number;
  /** How many such rules decide nothing, because the one that is shown wins over them. */
  overruled: number;
}

const STRICTEST_FIRST: Effect[] = ['block', 'review', 'allow'];

/** The API leaves out a target's kind wherever that is not ambiguous. */
function spelledOut(target: string, kind: TargetKind): string {
  if (isRisk(target)) return `risk:${target}`;
  const isSpelledOut = target === '*' || (kind === 'tool' && /^(tool|prompt|resource):./s.test(target));
  return isSpelledOut ? target : `${kind}:${target}`;
}

const isForAnyone = ({ agent, group, person, own }: Rule): boolean => !(agent || group || person || own);
const isCommon = (rule: Rule): boolean => isForAnyone(rule) && !rule.when;

/** `broaderBy` is positive if the rule's target is broader than that of the rule which gives `effect`. */
function isOverruled(rule: Rule, effect: Effect, broaderBy: number): boolean {
  const isMilder = STRICTEST_FIRST.indexOf(rule.effect) > STRICTEST_FIRST.indexOf(effect);
  if (!isForAnyone(rule) || broaderBy === 0) return isMilder;
  return broaderBy > 0 && rule.effect !== 'block';
}

export function commonPolicy(
  rules: Rule[],
  kind: TargetKind,
  defaultEffect: Effect,
): (name: string, risk: Risk, formerRisk?: Risk) => CommonEffect {
  const byTarget = Map.groupBy(rules, ({ target }) => spelledOut(target, kind));
  const inClass = (name: string, risk: Risk): CommonEffect => {
    const levels = [`${kind}:${name}`, `risk:${risk}`, '*'].map((target) => byTarget.get(target) ?? []);
    const common = levels.map((level) => level.filter(isCommon));
    const winner = common.findIndex((level) => level.length > 0);
    const effect = STRICTEST_FIRST.find((each) => common[winner]?.some((rule) => rule.effect === each));
    const overruled = levels.flatMap((all, level) =>
      all.filter((rule) => effect && !isCommon(rule) && isOverruled(rule, effect, level - winner)),
    ).length;
    const found: CommonEffect = {
      effect: effect ?? defaultEffect,
      source: (['own', 'risk', 'all'] as const)[winner] ?? 'default',
      ownRules: common[0]!,
      exceptions: levels.flat().length - common.flat().length - overruled,
      overruled,
    };
    const needsOwnRule = kind === 'scope' && name === 'unmapped' && found.effect === 'allow' && winner !== 0;
    return needsOwnRule ? { ...found, effect: 'review', source: 'unmapped' } : found;
  };
  return (name, risk, formerRisk) => {
    const [now, former] = [inClass(name, risk), formerRisk && inClass(name, formerRisk)];
    const isStricter = former && STRICTEST_FIRST.indexOf(former.effect) < STRICTEST_FIRST.indexOf(now.effect);
    return isStricter ? { ...former, source: 'former' } : now;
  };
}
