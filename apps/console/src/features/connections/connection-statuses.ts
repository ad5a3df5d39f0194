import type { Connection } from '../../api/api-types.js';
import type { Term } from '../../components/terms.js';
import { inConsoleWords } from '../../text/field-errors.js';

export const STATUSES: Record<Connection['status'], Term> = {
  unchecked: { label: 'Not checked', description: 'Nothing has shown yet whether it works.' },
  healthy: { label: 'Healthy', color: 'teal' },
  disabled: { label: 'Disabled' },
  not_connected: {
    label: 'Not connected',
    color: 'yellow',
    description: 'Calls fail until somebody signs in at the service.',
  },
  needs_reconnect: {
    label: 'Needs reconnecting',
    color: 'red',
    description: 'The last sign-in is no longer good. Calls fail until it is connected again.',
  },
  needs_scope: {
    label: 'Needs permissions',
    color: 'yellow',
    description: 'It is connected, but a tool has asked for more permissions.',
  },
  needs_credential: { label: 'Needs its credential', color: 'red' },
  credential_refused: { label: 'Credential refused', color: 'red' },
  unreachable: { label: 'Not answering', color: 'red' },
  failing: { label: 'Failing', color: 'red' },
};

/** Of a personal connection that an admin or the workspace's settings keep disabled. */
export const STOPPED: Term = { label: 'Stopped', color: 'red' };

export const needsSignIn = ({ status }: Connection): boolean =>
  status === 'not_connected' || status === 'needs_reconnect' || status === 'needs_scope';

/** What is wrong with a connection, if anything is. The API's own words for a missing sign-in are meant for agents. */
export function problemOf(connection: Connection): string | undefined {
  if (needsSignIn(connection)) return STATUSES[connection.status].description;
  const { error } = connection.health;
  return error && connection.status !== 'disabled' ? inConsoleWords(error.message) : undefined;
}

/** An event tells of each change of status. This is for one that is lost, and for the time of the last check. */
export const STATUS_POLL = { refetchInterval: 15_000 };
