import type { ReactNode } from 'react';
import type { Connection } from '../../api/api-types.js';
import { referenceOf, useConnections } from '../../api/connection-hooks.js';
import { useRead } from '../../api/reading-hooks.js';
import { useIsReadOnly } from '../../api/workspace-context.js';
import { ErrorAlert } from '../../components/error-alert.js';
import { PlaceButton } from '../../components/links.js';
import { Section } from '../../components/page.js';
import { formatTime } from '../../components/relative-time.js';
import { GRANT_STATUSES, type GrantState, grantStateOf } from './grant-statuses.js';

const OWN_TOKEN_STATES: Partial<Record<GrantState, string>> = {
  not_connected: 'Your calls fail until you enter a token.',
  needs_reconnect: 'The service has refused your token.',
};

/** Whether a server or an account is signed in to, with the way to the page that does it. */
export function GrantSection({ connection }: { connection: Connection }): ReactNode {
  const reference = referenceOf(connection, useConnections());
  const isReadOnly = useIsReadOnly();
  const { data: grant, error } = useRead('GET /servers/{label}/grant', { label: connection.id });
  if (!grant) return <ErrorAlert error={error} />;
  const { connectedAt } = grant;
  const status = grantStateOf(grant);
  const isConnected = status === 'connected';
  const state =
    isConnected && connectedAt
      ? `${grant.takesCredential ? 'Entered' : 'Signed in'} on ${formatTime(connectedAt)}.`
      : (grant.takesCredential && OWN_TOKEN_STATES[status]) || GRANT_STATUSES[status].description;
  const whose =
    grant.grant === 'per_person' ? ' Each person connects their own account, and this is about yours.' : '';
  const button = !isReadOnly && !connection.stopReason && (
    <PlaceButton to={`connect/${reference}`} variant={isConnected ? 'default' : 'filled'}>
      {isConnected ? 'Reconnect or disconnect' : status === 'not_connected' ? 'Connect' : 'Reconnect'}
    </PlaceButton>
  );
  return <Section title={GRANT_STATUSES[status].label} description={state + whose} actions={button} />;
}
