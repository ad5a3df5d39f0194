import type { Connection } from './api-types.js';
import { useAll } from './reading-hooks.js';

/** The servers and accounts that the person manages. A list that has not loaded is empty. */
export function useConnections(): Connection[] {
  const { data: servers = [] } = useAll('GET /servers', {});
  const { data: accounts = [] } = useAll('GET /accounts', {});
  return [...servers, ...accounts];
}

/**
 * A personal connection can have the same label as a shared one. The API refuses such a label from a manager, who could
 * mean either, and takes the connection's id in its place.
 */
export function hasAmbiguousLabel(connection: Connection, all: Connection[]): boolean {
  return (
    connection.hidesShared || all.some(({ id, label }) => label === connection.label && id !== connection.id)
  );
}

export const isHosted = (connection: Connection): boolean =>
  'command' in connection && connection.command !== null;

/** What names a connection in an address or a form: its label, or its id if the label is ambiguous. */
export function referenceOf(connection: Connection, all: Connection[]): string {
  return hasAmbiguousLabel(connection, all) ? connection.id : connection.label;
}
