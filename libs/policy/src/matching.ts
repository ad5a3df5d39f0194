import type { JsonObject } from '#contracts/json';
import { type BaseConnection, type Rule, TEMPLATE, type Workspace } from '#contracts/state';
import type { CallFacts } from './condition-variables.js';
import { conditionOf, type Verdict } from './condition.js';
import { isFor, type Match, placeOf } from './layers.js';
import { type Principal, riskOf } from './reach.js';
import type { McpTarget, NamedTarget, Target } from './target.js';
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
  /** What an inspection of the arguments demands. */
  inspected?: 'review' | 'block';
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
}

export function matchesOf(situation: Situation, named: Named): Match[] {
  const { connection } = situation;
  const { target } = named;
  const call = { connection: connection.label, tool: target.name, risk: riskOf(connection, target) };
  const matches = matchesAs(situation, named, call);
  if (!connection.ownerId) return matches;

  // The label and the classes of a personal connection are its owner's word, so the workspace's rules must hold without them too.
  const risk = riskOf({ ...connection, riskClasses: {} }, target);
  const doubts = [{ connection: '' }, ...(risk === call.risk ? [] : [{ risk }, { risk, connection: '' }])];
  doubts.forEach((doubt, at) => matches.push(...matchesAs(situation, named, { ...call, ...doubt }, `${at}`)));
  return matches;
}

/** With a `doubt`, only the workspace's rules count, in layers of that name. */
function matchesAs(
  situation: Situation,
  { target, exact, isPlain }: Named,
  call: CallFacts,
  doubt = '',
): Match[] {
  const { principal, connection, args, now, isListing, onMatch, tried } = situation;
  const hasUnreadBody = target.kind === 'scope' && args?.body === null;
  const matches: Match[] = [];
  [exact, TEMPLATE, `risk:${call.risk}`, '*'].forEach((name, level) => {
    if (name === TEMPLATE && target.kind !== 'resource') return;
    for (const rule of situation.rulesFor(name)) {
      const counts = rule.mode !== 'observe' || rule === tried;
      const place = isFor(rule, principal) && placeOf(rule, connection);
      if (!place || (doubt && rule.connectionId !== null) || !(counts || onMatch)) continue;
      if (rule.expiresAt && Date.parse(rule.expiresAt) <= now) continue;
      if (rule.effect === 'allow' && name === exact && !isPlain) continue;

      const fits = name !== TEMPLATE || fitsTemplate(target as McpTarget, rule);
      const input = { principal, call, args, time: isListing ? undefined : now, hasUnreadBody };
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
