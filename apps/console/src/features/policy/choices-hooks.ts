// What a form about policy can offer. None of it is needed to submit, so a list that fails to load is empty.
import type { Connection } from '../../api/api-types.js';
import { hasAmbiguousLabel, useConnections } from '../../api/connection-hooks.js';
import { useCatalogue } from '../../api/definitions-hooks.js';
import { useAll, useRead } from '../../api/reading-hooks.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { isRisk } from './policy-terms.js';

export const BUILT_IN = 'toolgate';
const BUILT_IN_TOOLS = ['list_connections', 'check_call', 'add_server', 'create_agent', 'map_connection'];

/** A connection as an option of a field. */
export interface ConnectionChoice {
  /** What the API is sent: the connection's label or id. */
  value: string;
  label: string;
}

export const EVERYWHERE: ConnectionChoice = { value: '*', label: 'Every server and account' };

export const choiceOfLabel = (label: string): ConnectionChoice => ({ value: label, label });

/** The connections that the person manages, and the built-in tools. */
export function useConnectionChoices(): ConnectionChoice[] {
  const all = useConnections();
  const choiceOf = (connection: Connection): ConnectionChoice =>
    hasAmbiguousLabel(connection, all)
      ? { value: connection.id, label: `${connection.label} (${connection.personal ? 'yours' : 'shared'})` }
      : choiceOfLabel(connection.label);
  return [
    ...all.map(choiceOf).sort((one, other) => (one.label < other.label ? -1 : 1)),
    choiceOfLabel(BUILT_IN),
  ];
}

export function useConnectionLabels(): string[] {
  return [...new Set(useConnections().map(({ label }) => label))].sort().concat(BUILT_IN);
}

/** The tools or scopes of a connection, given by its label or id: all if the person manages it, else those that they can call. */
export function useTargetNames(reference: string): string[] {
  const { oversees } = useWorkspace();
  const connection = useConnections().find(({ id, label }) => id === reference || label === reference);
  const id = connection?.id ?? '';
  const isAccount = connection !== undefined && 'provider' in connection;
  const { data: catalogue } = useCatalogue(id, connection !== undefined && !isAccount);
  const { data: scopes } = useRead('GET /accounts/{label}/scopes', { label: id }, { enabled: isAccount });
  const { data: callable } = useRead(
    'GET /people/{person}/servers/{label}/tools',
    { person: 'me', label: reference },
    { enabled: !oversees && !connection && reference !== '' },
  );
  if (reference === BUILT_IN && oversees) return BUILT_IN_TOOLS;
  if (callable)
    return callable.items.map(({ kind, name }) =>
      kind === 'tool' ? writtenTool(name) : kind === 'scope' ? name : `operation:${name}`,
    );
  if (scopes) return [...new Set([...scopes.items.map(({ name }) => name), 'unmapped'])];
  return (catalogue?.tools ?? []).map(({ name }) => writtenTool(name));
}

/** Without "tool:", some names would stand for a risk class or for everything. */
function writtenTool(name: string): string {
  return isRisk(name.toLowerCase()) || /[*:]/.test(name) ? `tool:${name}` : name;
}

export function useCallerNames(): Record<'agent' | 'group' | 'person', string[]> {
  const options = { enabled: useWorkspace().oversees };
  const { data: agents = [] } = useAll('GET /agents', {}, options);
  const { data: groups = [] } = useAll('GET /groups', {}, options);
  const { data: people = [] } = useAll('GET /people', {}, options);
  return {
    agent: agents.map(({ name }) => name),
    group: groups.map(({ name }) => name),
    person: people.map(({ email }) => email),
  };
}
