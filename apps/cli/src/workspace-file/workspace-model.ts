import type { ProviderSource } from '#admin/provider.schema';
import type { NewRule, RulePatch } from '#admin/rule.schema';
import type { WorkspaceView } from '#admin/workspace.schema';
import { digestJson } from '#contracts/json';
import { EVERY_TARGET } from '#contracts/marks';
import type { ProviderDefinition } from '#contracts/provider';
import type { Risk } from '#contracts/state';
import { isForcedClass } from '#policy/listed-targets';
import { audienceOf } from '../api/rule-audience.js';
import type { Entry } from './file.schema.js';
import type { IdentityEntry } from './identity.schema.js';
import type { Shape } from './shape.schema.js';

export type Connection = Omit<Entry<'server'> | Entry<'account'>, 'risks' | 'labels' | 'shapes'> &
  Partial<Omit<Entry<'server'> & Entry<'account'>, 'risks' | 'labels' | 'shapes'>> & {
    kind: 'server' | 'account';
    risks: Record<string, Risk>;
    labels: Record<string, string[]>;
    /** The names whose classes and labels must be accepted even if the server does not list them. */
    forcedNames?: string[];
    shapes?: Record<string, Shape>;
    /** The tools whose shapes must be accepted even if they name what the upstream lacks. */
    forcedShapes?: string[];
  };

export type Rule = Entry<'rule'> & {
  /** The id of a rule that exists already. */
  id?: string;
  /** The position of a rule that is in the file. */
  index?: number;
};

export type Quota = Entry<'quota'> & {
  /** The id of the quota that it is already, or that it is to replace with the count kept. */
  id?: string;
  /** The position of a quota that is in the file. */
  index?: number;
};

export type Sink = Entry<'sink'> & {
  /** The id of a sink that exists already. */
  id?: string;
};

export type Inspection = Entry<'inspection'> & {
  /** The id of the inspection that it is already, or that it is to change. */
  id?: string;
  /** The position of an inspection that is in the file. */
  index?: number;
  /** Its outside service has ended with its maker. */
  hasEnded?: boolean;
};

interface PendingImport {
  request: object;
  /** In words. */
  effect: string;
}

/** What an entry with `openapi` comes to. */
export interface ImportedEntry {
  definition: ProviderDefinition;
  pending?: PendingImport;
  note?: string;
}

/** What a rule, a quota or an inspection is about, and whom it is for. */
export type Aim = Pick<Rule, 'connection' | 'target' | 'agent' | 'group' | 'person' | 'force'>;

/** A workspace as it is or as it should be, spelled so that equal things compare equal. */
export type Identity = IdentityEntry & { agent: string; id?: string };

export interface Workspace {
  settings: Pick<WorkspaceView, keyof Entry<'workspace'>>;
  /** The providers that the workspace has added, without the shipped ones. */
  providers: Map<string, ProviderDefinition>;
  /** Of the workspace as it is: the providers that their URL and settings describe in full. */
  sources?: Map<string, ProviderSource>;
  /** Of the workspace as it should be: the imports that bring it about. */
  imports?: Map<string, PendingImport>;
  connections: Map<string, Connection>;
  groups: Map<string, Entry<'group'>>;
  agents: Map<string, Entry<'agent'>>;
  identities?: Identity[];
  rules: Rule[];
  quotas: Quota[];
  inspections: Inspection[];
  /** Missing where they cannot be read: only admins and auditors see them. */
  sinks?: Map<string, Sink>;
}

/**
 * Rules with the same identity match the same calls for the same time, and the strictest makes the others pointless.
 * A rule from an approval has another identity, since it never matches a blocked call.
 */
export function identityOf(rule: Rule): string {
  const { when, fromApproval, expiresAt, approvers } = rule;
  return JSON.stringify([
    subjectOfRule(rule),
    when,
    fromApproval,
    observes(rule),
    expiresAt,
    approvers?.group,
  ]);
}

export const observes = ({ mode }: Rule): boolean => mode === 'observe';

export const hasExpired = ({ expiresAt }: Pick<NewRule, 'expiresAt'>): boolean =>
  Date.parse(expiresAt ?? '') <= Date.now();

/** The fields of a rule that can be changed, with null for those that it lacks. */
export function settingsOfRule(rule: Rule): Required<RulePatch> {
  const { effect, approver, mode, name = null, when = null, message = null, expiresAt = null } = rule;
  const { approvers = null, holdSeconds = null, approvalExpirySeconds = null } = rule;
  return {
    effect,
    approver,
    approvers,
    holdSeconds,
    approvalExpirySeconds,
    name,
    message,
    when,
    mode,
    expiresAt,
  };
}

/** What a rule is about, and whom it is for. */
export function subjectOfRule({ connection, target, agent, group, person }: Rule): string {
  return JSON.stringify([connection, target, agent, group, person]);
}

export function strictnessOf({
  effect,
  approver,
  approvers,
}: Pick<NewRule, 'effect' | 'approver' | 'approvers'>): number {
  const review = approvers ? 2 + (approvers.count ?? 1) : approver === 'other' ? 2 : 1;
  return { allow: 0, review, block: 100 }[effect];
}

/** The API permits rules that differ only in their effect. Of those, the strictest decides, whatever their order. */
export function decidingRules(rules: Rule[]): Map<string, Rule> {
  const textOf = (rule: Rule): string => JSON.stringify(settingsOfRule(rule));
  const mildestFirst = rules.toSorted(
    (one, other) =>
      strictnessOf(one) - strictnessOf(other) ||
      Number(textOf(one) > textOf(other)) - Number(textOf(one) < textOf(other)),
  );
  return new Map(mildestFirst.map((rule) => [identityOf(rule), rule]));
}

export function describeRule(rule: Rule): string {
  const { connection, target, when, expiresAt, approvers, fromApproval } = rule;
  return [
    `${connection} ${target} for ${audienceOf(rule)}`,
    when && `when ${when}`,
    expiresAt && `until ${expiresAt}`,
    approvers && `(approved by ${approvers.count} of ${approvers.group})`,
    observes(rule) && '(observing)',
    fromApproval && '(from an approval)',
  ]
    .filter(Boolean)
    .join(' ');
}

/** The fields of `after` whose values differ from those in `before`. */
export function differences<Value extends object>(before: Value, after: Value): Partial<Value> {
  return Object.fromEntries(
    Object.entries(after).filter(([name, value]) => !isSame(value, before[name as keyof Value])),
  ) as Partial<Value>;
}

export const isSame = (one: unknown, other: unknown): boolean => digestJson(one) === digestJson(other);

/** Classes or labels as they are written and sent, with "tool:" before the forced names. */
export function withForcedNames<Value>(
  risks: Record<string, Value>,
  forced: string[] = [],
): Record<string, Value> {
  return Object.fromEntries(
    Object.entries(risks).map(([name, risk]) => [
      forced.includes(name) && name !== EVERY_TARGET && !isForcedClass(name) ? `tool:${name}` : name,
      risk,
    ]),
  );
}
