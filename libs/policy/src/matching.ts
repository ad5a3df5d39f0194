import type { JsonObject } from '#contracts/json';
import { unionOf } from '#contracts/marks';
import { type BaseConnection, type Risk, type Rule, TEMPLATE, type Workspace } from '#contracts/state';
import type { CallFacts } from './condition-variables.js';
import { conditionOf, type Verdict } from './condition.js';
import { type Labelling, shippedLabelsOf } from './labels.js';
import { isFor, type Match, placeOf } from './layers.js';
import { type Principal, riskOf } from './reach.js';
import { type McpTarget, type NamedTarget, operationTarget, type Target } from './target.js';
import { allowsTemplate, isExpansion, resemblesTemplate } from './uri-template.js';

/** The rules, classes and defaults that govern one connection. */
export interface Policy {
  workspace: Workspace;
  connection: BaseConnection;
  /** The rules of the connection and of the whole workspace with this `rulesKeyOf`. */
  rulesFor(target: string): Iterable<Rule>;
}

/** Who asks for what, under which policy. */
export interface Situation extends Policy {
  principal: Principal;
  target: Target;
  /** Missing when they are not known, as in a list. */
  args?: JsonObject;
  now: number;
  /** A client keeps a list for any length of time, so there a condition on `now` is unknown. */
  isListing?: boolean;
  /** The upstream has changed the definition, and no manager has accepted that yet. */
  isChanged?: boolean;
  /** The same, of an account: a new import has changed these operations. */
  heldOperations?: Record<string, string> | null;
  /** What an inspection of the arguments demands. */
  inspected?: 'review' | 'block';
  /** The caller's marks. Missing when they are not known, as in a list. */
  seen?: Labelling;
  /** Is told of each rule that applies or may, observing ones too. */
  onMatch?(rule: Rule): void;
  /** An observing rule that counts as if it were in force. */
  tried?: Rule;
}

/** A target, with the name by which rules know it. */
export interface Named {
  target: NamedTarget;
  exact: string;
  /** False for a URI that the server may read as another than `exact`. */
  isPlain: boolean;
  labels: string[];
}

export function matchesOf(situation: Situation, named: Named): Match[] {
  const { connection } = situation;
  const { target, labels } = named;
  const call = { connection: connection.label, tool: target.name, risk: riskOf(connection, target), labels };
  const matches = matchesAs(situation, named, call);
  if (!connection.ownerId) return matches;

  // The name, classes and labels of a personal connection are its owner's word, so the workspace's rules must hold without them too.
  const risk = riskOf({ ...connection, riskClasses: {} }, target);
  const risks = new Set([call.risk, risk]);
  const doubts = labellingsOf(situation, named, risks)
    .flatMap((labels) => [...risks].map((risk) => ({ ...call, labels, risk })))
    .flatMap((facts) => [facts, { ...facts, connection: '' }])
    .slice(1);
  doubts.forEach((doubt, at) => matches.push(...matchesAs(situation, named, doubt, `${at} `)));
  return matches;
}

/** Of a personal connection, its owner's first. Whatever is sent to a personal server has left the workspace. */
function labellingsOf(situation: Situation, { target, exact, labels }: Named, risks: Set<Risk>): string[][] {
  const names = [
    operationTarget(target) ?? exact,
    exact,
    TEMPLATE,
    ...[...risks].map((risk) => `risk:${risk}`),
  ];
  const isAsked = [...names, '*'].some((name) =>
    [...situation.rulesFor(name)].some(
      (rule) => rule.connectionId === null && rule.condition !== null && conditionOf(rule).readsLabels,
    ),
  );
  if (!isAsked) return [labels];
  const others = target.kind === 'scope' ? [] : [['outbound'], unionOf(labels, ['outbound'])];
  return [
    ...new Map([labels, shippedLabelsOf(target), ...others].map((each) => [each.join(), each])).values(),
  ];
}

/** With a `doubt`, only the workspace's rules count, in layers of that name. */
function matchesAs(
  situation: Situation,
  { target, exact, isPlain }: Named,
  call: CallFacts,
  doubt = '',
): Match[] {
  const { principal, connection, args, now, isListing, onMatch, tried } = situation;
  const seen = situation.seen?.all;
  const hasUnreadBody = target.kind === 'scope' && args?.body === null;
  const matches: Match[] = [];
  [operationTarget(target), exact, TEMPLATE, `risk:${call.risk}`, '*'].forEach((name, level) => {
    if (name === undefined || (name === TEMPLATE && target.kind !== 'resource')) return;
    for (const rule of situation.rulesFor(name)) {
      const counts = rule.mode !== 'observe' || rule === tried;
      const place = isFor(rule, principal) && placeOf(rule, connection);
      if (!place || (doubt && rule.connectionId !== null) || !(counts || onMatch)) continue;
      if (rule.expiresAt && Date.parse(rule.expiresAt) <= now) continue;
      if (rule.effect === 'allow' && name === exact && !isPlain) continue;

      const fits = name !== TEMPLATE || fitsTemplate(target as McpTarget, rule);
      const input = { principal, call, args, seen, time: isListing ? undefined : now, hasUnreadBody };
      const verdict = fits && (rule.condition === null || conditionOf(rule).evaluate(input));
      if (!verdict) continue;
      onMatch?.(rule);
      const holds = verdict === true ? (fits as Match['holds']) : verdict;
      if (counts) matches.push({ rule, level, holds, ...place, layer: doubt + place.layer });
    }
  });
  return matches;
}

function fitsTemplate({ name, isTemplate }: McpTarget, { effect, target }: Rule): Verdict {
  const template = target.slice(TEMPLATE.length);
  if (effect !== 'allow') return resemblesTemplate(name, template);
  return isTemplate ? allowsTemplate(name, template) : isExpansion(name, template);
}
