import type { ConnectionStatus } from '#admin/connection.schema';
import type { CallHealth, Fault } from '#contracts/call-health';
import { type DiscoveredHealth, type Health, SHARED } from '#contracts/catalogue';
import { authorizationRequired } from '#contracts/grants';
import { type ConnectionEntity, lacksCredential } from '../tables/connection.entity.js';

export interface Condition {
  status: ConnectionStatus;
  health: Health;
}

interface Evidence {
  discovered: DiscoveredHealth;
  /** Missing while no executor answers. */
  calls?: CallHealth;
}

type Problem = [ConnectionStatus, NonNullable<Health['error']>];

const DROPPED =
  'Its credential was dropped when single sign-on took over your user, since somebody else could have entered it. Check its settings, give the credential again, and enable it.';

const STATUS_OF_CODE: Partial<Record<string, ConnectionStatus>> = {
  credential_required: 'needs_credential',
  upstream_unauthorized: 'credential_refused',
  upstream_dns: 'unreachable',
  upstream_tls: 'unreachable',
  upstream_unreachable: 'unreachable',
  upstream_timeout: 'unreachable',
  egress_refused: 'unreachable',
};

/** The one status of a connection, and its health to match. */
export function conditionOf(connection: ConnectionEntity, evidence: Evidence, adminUrl: string): Condition {
  const { discovered, calls } = evidence;
  const { recoveredAt, ...health } = discovered;
  const [problem, error] = problemOf(connection, evidence, adminUrl) ?? [];
  const works = health.status === 'healthy' || calls?.hasWorked || calls?.grant === 'connected';
  const otherwise = calls?.grant === 'needs_scope' ? 'needs_scope' : works ? 'healthy' : 'unchecked';
  return {
    status: connection.enabled || lacksCredential(connection) ? (problem ?? otherwise) : 'disabled',
    health: {
      ...health,
      status: error ? 'unhealthy' : works ? 'healthy' : 'unknown',
      error: error ? { code: error.code, message: error.message } : null,
    },
  };
}

/** Of several problems, this gives the one that must be mended first. */
function problemOf(connection: ConnectionEntity, evidence: Evidence, adminUrl: string): Problem | undefined {
  const { discovered, calls } = evidence;
  if (lacksCredential(connection))
    return ['needs_credential', { code: 'credential_required', message: DROPPED }];
  if (calls?.clientFault) return ['credential_refused', calls.clientFault];
  if (calls?.grant === 'not_connected' || calls?.grant === 'needs_reconnect') {
    const reason =
      calls.grant === 'not_connected'
        ? 'It has not been connected yet.'
        : 'Its last sign-in is no longer good.';
    return [calls.grant, authorizationRequired(adminUrl, connection, SHARED, reason)];
  }
  const error = discovered.error ?? standingFault(evidence);
  if (!error) return undefined;
  if (error.code !== 'authorization_required') return [STATUS_OF_CODE[error.code] ?? 'failing', error];
  return [connection.authType === 'oauth' ? 'needs_reconnect' : 'not_connected', error];
}

/** A server can list its tools and still refuse every call, so a discovery outweighs only a fault that it would meet too. */
function standingFault({
  discovered: { discoveredAt, recoveredAt = 0 },
  calls,
}: Evidence): Fault | undefined {
  const fault = calls?.fault;
  // One tool's wish for more scope leaves the others working.
  if (!fault || (calls.grant === 'needs_scope' && fault.code === 'authorization_required')) return undefined;
  const mendedAt = fault.kind === 'outage' && discoveredAt ? Date.parse(discoveredAt) : recoveredAt;
  return fault.at < mendedAt ? undefined : fault;
}
