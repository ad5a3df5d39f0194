import type { AuditRecord } from '#contracts/audit';

type Party = 'person' | 'agent' | 'connection';

/** What the subject is, by the first word of the action or of a refused request's path. */
const SUBJECTS = new Map<string, Party>([
  ['agent', 'agent'],
  ['server', 'connection'],
  ['account', 'connection'],
]);

/** The details that name agents and connections, singly or in a list. */
const DETAILS = new Map<string, Party>([
  ...['agent', 'agents'].map((name) => [name, 'agent'] as const),
  ...['connection', 'server', 'servers', 'accounts', 'unassigned'].map(
    (name) => [name, 'connection'] as const,
  ),
]);

/** A rule can name its agent in its condition, as "always allow" does. */
const AGENT_IN_CONDITION = /\bcaller\.agent\s*==\s*["']([^"']+)["']/g;

/** Longer than any name or address. */
const MAX_NAME_LENGTH = 256;

/** Whom and what a change concerns. People are known by their address, wherever it stands. */
export function mentionsOf({ actor = '', action = '', subject = '', details = {} }: AuditRecord): string[] {
  const [, resource, name] = /^\w+ \/(\w+)s\/([^/]+)/.exec(subject) ?? [];
  const named: [Party | undefined, unknown][] = [
    action === 'request.refused'
      ? [SUBJECTS.get(resource!), name]
      : [SUBJECTS.get(action.split('.')[0]!), subject],
  ];
  for (const [field, value] of Object.entries(details))
    for (const each of [value].flat()) named.push([DETAILS.get(field), each]);
  if (typeof details.when === 'string')
    for (const [, agent] of details.when.matchAll(AGENT_IN_CONDITION)) named.push(['agent', agent]);
  for (const text of [actor, subject, ...Object.values(details).flat()])
    if (typeof text === 'string') for (const address of addressesIn(text)) named.push(['person', address]);

  const fits = (value: unknown): value is string =>
    typeof value === 'string' &&
    value.length <= MAX_NAME_LENGTH &&
    value.isWellFormed() &&
    !value.includes('\0');
  return [...new Set(named.flatMap(([party, value]) => (party && fits(value) ? `${party}:${value}` : [])))];
}

function addressesIn(text: string): string[] {
  const words = text.toLowerCase().split(/[\s"(),:;<>[\]]/);
  // An address can hold a slash, but one that stands in a path does not.
  const parts = words.flatMap((word) => (word.startsWith('/') ? word.split('/') : word));
  return parts.filter((part) => part.indexOf('@') > 0).map((part) => part.replace(/\.$/, ''));
}
