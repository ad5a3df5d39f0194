import { type CelInput, celMap, type CelValue } from '@bufbuild/cel';
import type { Risk } from '#contracts/state';
import type { Principal } from './reach.js';

/** The variables that are maps of fixed fields. A condition also sees `args` and `now`. */
export const FIELDS = new Map([
  ['caller', ['agent', 'person', 'role', 'groups', 'keyKind']],
  ['call', ['connection', 'tool', 'risk']],
]);

/** What a condition sees as `call`. */
export interface CallFacts {
  connection: string;
  tool: string;
  risk: Risk;
}

export function callerValue({ key, agent, member, groups }: Omit<Principal, 'workspace'>): CelValue {
  return mapOf({
    agent: agent?.name ?? '',
    person: member?.email ?? '',
    role: member?.role ?? '',
    groups: groups.map(({ name }) => name),
    keyKind: key.kind,
  });
}

export function mapOf(fields: object): CelValue {
  return celMap(new Map<string, CelInput>(Object.entries(fields)));
}

export function noSuchField(variable: string, field: unknown): Error {
  return new Error(`${variable} has ${FIELDS.get(variable)!.join(', ')}, but no "${String(field)}"`);
}
