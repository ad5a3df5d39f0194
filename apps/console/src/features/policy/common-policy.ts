// What the switch beside a tool, scope or operation stands for: the rules in force for anyone that have no condition.
import type { Effect, Risk, Rule } from '../../api/api-types.js';
import type { Item } from '../../api/route-types.js';
import { EVERY_CONNECTION, isRisk } from './policy-terms.js';

export type TargetKind = 'tool' | 'scope' | 'operation';

export interface CommonEffect {
  effect: Effect;
  source: 'own' | 'scope' | 'risk' | 'former' | 'all' | 'workspace' | 'other' | 'default' | 'unmapped';
  /** When the rule that is shown expires, if it does. */
  until?: string;
  /** Those that name this very target, and that its switch changes. */
  ownRules: Rule[];
  /** How many rules for certain callers or arguments can make a call come out otherwise. */
  exceptions: number;
  /** How many such rules decide nothing, because the one that is shown wins over them. */
  overruled: number;
}

/** What the rules of a connection come to for one target, or those of the workspace. */
interface Layer {
  /** The rule for anyone that wins, and how broad its target is. */
  rule?: Rule;
  level: number;
  named: Rule[];
  /** Those for certain callers or arguments. */
  exceptions: Rule[];
  overruled: number;
}

const STRICTEST_FIRST: Effect[] = ['block', 'review', 'allow'];

const isStricter = (one: Effect, other: Effect): boolean =>
  STRICTEST_FIRST.indexOf(one) < STRICTEST_FIRST.indexOf(other);

/** The API leaves out a target's kind wherever that is not ambiguous. */
function spelledOut({ connection, target }: Rule, kind: TargetKind): string {
  if (isRisk(target)) return `risk:${target}`;
  const isWide = connection === EVERY_CONNECTION;
  if (target === '*' || (isWide && target.startsWith('scope:'))) return target;
  if ((isWide || kind !== 'tool') && target.startsWith('operation:')) return target;
  const own = isWide || kind === 'tool' ? 'tool' : 'scope';
  return own === 'tool' && /^(tool|prompt|resource):./s.test(target) ? target : `${own}:${target}`;
}

const isForAnyone = ({ agent, group, person, own }: Rule): boolean => !(agent || group || person || own);
const isCommon = (rule: Rule): boolean => isForAnyone(rule) && !rule.when;
const isInForce = ({ mode, expiresAt }: Rule): boolean =>
  mode !== 'observe' && !(Date.parse(expiresAt ?? '') <= Date.now());

/** `broaderBy` is positive if the rule's target is broader than that of the rule which gives `effect`. */
function isOverruled(rule: Rule, effect: Effect, broaderBy: number): boolean {
  if (!isForAnyone(rule) || broaderBy === 0) return isStricter(effect, rule.effect);
  return broaderBy > 0 && rule.effect !== 'block';
}

function layerOf(rules: Rule[], kind: TargetKind): (name: string, risk: Risk, scope?: string) => Layer {
  const byTarget = Map.groupBy(rules, (rule) => spelledOut(rule, kind));
  return (name, risk, scope = '') => {
    const targets = [`${kind}:${name}`, `scope:${scope}`, `risk:${risk}`, '*'];
    const levels = targets.map((target) => byTarget.get(target) ?? []);
    const common = levels.map((all) => all.filter(isCommon));
    const level = common.findIndex((some) => some.length > 0);
    const effect = STRICTEST_FIRST.find((each) => common[level]?.some((rule) => rule.effect === each));
    const winners = common[level]?.filter((rule) => rule.effect === effect) ?? [];
    const exceptions = levels.flatMap((all, at) =>
      all.filter((rule) => !isCommon(rule) && !(effect && isOverruled(rule, effect, at - level))),
    );
    const overruled = levels.flat().length - common.flat().length - exceptions.length;
    const rule = winners.find(({ expiresAt }) => !expiresAt) ?? winners[0];
    return { rule, level, named: common[0]!, exceptions, overruled };
  };
}

/** `rules` are the connection's and the workspace's. With a default of its own, the workspace's can only tighten. */
export function commonPolicy(
  rules: Rule[],
  kind: TargetKind,
  defaultEffect: Effect,
  hasOwnDefault = false,
): (name: string, risk: Risk, formerRisk?: Risk, scope?: string) => CommonEffect {
  const { own = [], wide = [] } = Object.groupBy(rules.filter(isInForce), ({ connection }) =>
    connection === EVERY_CONNECTION ? 'wide' : 'own',
  );
  const counting = wide.filter(({ effect }) => !hasOwnDefault || effect !== 'allow');
  const [ownLayer, wideLayer] = [layerOf(own, kind), layerOf(counting, kind)];
  const inClass = (name: string, risk: Risk, scope?: string): CommonEffect => {
    const [near, far] = [ownLayer(name, risk, scope), wideLayer(name, risk, scope)];
    const isOpen = !near.rule && !hasOwnDefault;
    const isByWorkspace =
      far.rule && (isOpen || isStricter(far.rule.effect, near.rule?.effect ?? defaultEffect));
    const { rule } = isByWorkspace ? far : near;
    const effect = rule?.effect ?? defaultEffect;
    const unmoved = near.exceptions.filter((each) => isByWorkspace && isStricter(effect, each.effect)).length;
    const exceptions =
      near.exceptions.length -
      unmoved +
      far.exceptions.filter((each) => isOpen || isStricter(each.effect, effect)).length;
    const found: CommonEffect = {
      effect,
      source: isByWorkspace
        ? 'workspace'
        : ((['own', 'scope', 'risk', 'all'] as const)[near.level] ?? 'default'),
      until: rule?.expiresAt ?? undefined,
      ownRules: near.named,
      exceptions,
      overruled: near.overruled + unmoved,
    };
    const isByName = near.level === 0 || (far.level === 0 && !hasOwnDefault);
    const needsOwnRule = kind === 'scope' && name === 'unmapped' && effect === 'allow' && !isByName;
    return needsOwnRule ? { ...found, effect: 'review', source: 'unmapped', until: undefined } : found;
  };
  return (name, risk, formerRisk, scope) => {
    const [now, former] = [inClass(name, risk, scope), formerRisk && inClass(name, formerRisk)];
    return former && isStricter(former.effect, now.effect) ? { ...former, source: 'former' } : now;
  };
}

/** The owner of a personal connection may not read the workspace's rules, so Toolgate says what each tool gets at the least. */
export function withDecided(
  common: CommonEffect,
  decided: Item<'GET /people/{person}/servers/{label}/tools'> | undefined,
  ownIds: Set<string>,
): CommonEffect {
  const { effect, mildestEffect, decidedBy, ruleId } = decided ?? {};
  if (!effect || !mildestEffect || decidedBy !== 'rule') return common;
  const isWide = !ownIds.has(ruleId!);
  const shown: CommonEffect = isStricter(mildestEffect, common.effect)
    ? { ...common, effect: mildestEffect, source: isWide ? 'workspace' : 'other', until: undefined }
    : common;
  return { ...shown, exceptions: shown.exceptions + Number(isWide && isStricter(effect, shown.effect)) };
}
