import { type CelInput, celMap, type CelValue } from '@bufbuild/cel';
import type { Risk } from '#contracts/state';
import type { Principal } from './reach.js';

/** The variables that are maps of fixed fields. A condition also sees `args` and `now`. */
export const FIELDS = new Map([
  ['caller', ['agent', 'person', 'role', 'groups', 'keyKind', 'seen']],
  ['call', ['connection', 'tool', 'risk', 'labels']],
]);

/** The fields that are lists of texts. The others are texts. */
export const LIST_FIELDS = ['groups', 'seen', 'labels'];

/** What a condition sees as `call`. */
export interface CallFacts {
  connection: string;
  tool: string;
  risk: Risk;
  labels: string[];
}

/** Without `seen`, reading that field is unknown. */
export function callerValue(
  { key, agent, member, groups }: Omit<Principal, 'workspace'>,
  seen?: string[],
): CelValue {
  return mapOf({
    agent: agent?.name ?? '',
    person: member?.email ?? '',
    role: member?.role ?? '',
    groups: groups.map(({ name }) => name),
    keyKind: key.kind,
    ...(seen && { seen }),
  });
}

export function mapOf(fields: object): CelValue {
  return celMap(new Map<string, CelInput>(Object.entries(fields)));
}

export function noSuchField(variable: string, field: unknown): Error {
  return new Error(`${variable} has ${FIELDS.get(variable)!.join(', ')}, but no "${String(field)}"`);
}
