import { ToolgateError } from '#contracts/errors';
import { BUILT_IN_LABELS, EVERY_TARGET, unionOf } from '#contracts/marks';
import { type BaseConnection, TEMPLATE } from '#contracts/state';
import { editDistance } from './spelling.js';
import { isPlainUri, type NamedTarget, ruleTarget, type Target, UNMAPPED_TARGET } from './target.js';
import { isExpansion, resemblesTemplate } from './uri-template.js';

/** Labels, of a call or of what a caller has been given. One that is in doubt restricts, and never permits. */
export interface Labelling {
  all: string[];
  /** Those of them that are beyond doubt. */
  sure: string[];
}

type Labelled = Pick<BaseConnection, 'kind' | 'labels' | 'unconfirmedLabels' | 'ownerId'>;

export const UNLABELLED: Labelling = { all: [], sure: [] };
const OUTBOUND: Labelling = { all: ['outbound'], sure: ['outbound'] };

export function labelsOf(connection: Labelled, target: NamedTarget): Labelling {
  const { kind, labels, unconfirmedLabels, ownerId } = connection;
  // Toolgate then fetches a URL of the caller's choice.
  if (kind === 'built-in' && target.name === 'add_server') return OUTBOUND;
  const shipped = shippedLabelsOf(target);
  if (!labels) return shipped.length > 0 ? { all: shipped, sure: shipped } : UNLABELLED;

  const exact = ruleTarget(target);
  const [certain, possible] = keysFor(labels, target, exact);
  const standing = labels[exact] && !ownerId ? [] : shipped;
  const of = (keys: string[]): string[] => unionOf(standing, ...keys.map((key) => labels[key]));
  return {
    all: of([...certain, ...possible]),
    sure: of(certain.filter((key) => !unconfirmedLabels?.includes(key))),
  };
}

/** What a call's result marks its caller with. Marks count everywhere, so an owner's word is in doubt here. */
export function labelsOfResult(connection: Labelled, target: Target): Labelling {
  const named = target.kind === 'request' ? target.scopes : [target];
  return joined(
    named.map((each) => {
      const labelling = labelsOf(connection, each);
      return connection.ownerId ? { ...labelling, sure: shippedLabelsOf(each) } : labelling;
    }),
  );
}

export function shippedLabelsOf(target: NamedTarget): string[] {
  return (target.kind === 'scope' && target.labels) || UNLABELLED.all;
}

export function joined(parts: Labelling[]): Labelling {
  if (parts.length === 1) return parts[0]!;
  return { all: unionOf(...parts.map(({ all }) => all)), sure: unionOf(...parts.map(({ sure }) => sure)) };
}

/** Refuses a slip for a built-in label: it would look like protection and give none. */
export function checkLabels(labels: string[]): void {
  for (const label of labels) {
    const meant = BUILT_IN_LABELS.find((builtIn) => editDistance(label, builtIn) === 1);
    if (meant) throw new ToolgateError('invalid_request', `"${label}" is too like the label "${meant}".`);
  }
}

export function isResourceKey(key: string): boolean {
  return key.startsWith('resource:') || key.startsWith(TEMPLATE);
}

/** The entries that are about a target, and those that may be. */
function keysFor(
  labels: Record<string, string[]>,
  target: NamedTarget,
  exact: string,
): [certain: string[], possible: string[]] {
  // A request that no scope covers could do what any of them does.
  if (exact === UNMAPPED_TARGET) return [[EVERY_TARGET, exact], labels[exact] ? [] : Object.keys(labels)];
  if (target.kind !== 'resource') return [[EVERY_TARGET, exact], []];

  const keys = Object.keys(labels).filter(isResourceKey);
  const uriOf = (key: string): string => key.slice(key.indexOf(':') + 1);
  // The server may read such a URI as any of its resources.
  if (!isPlainUri(target.name)) return [[EVERY_TARGET], keys];
  const alike = keys.filter((key) => resemblesTemplate(target.name, uriOf(key)));
  const expanded = alike.filter((key) => key.startsWith(TEMPLATE) && isExpansion(target.name, uriOf(key)));
  return [[EVERY_TARGET, exact, ...expanded], alike];
}
