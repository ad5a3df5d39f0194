import { useQueries } from '@tanstack/react-query';
import type { Grant } from '../../api/api-types.js';
import { hasAmbiguousLabel, useConnections } from '../../api/connection-hooks.js';
import { grantKindOf } from '../../api/grant-kind.js';
import { useRead } from '../../api/reading-hooks.js';
import { queryKeyOf } from '../../api/refresh.js';
import { request } from '../../api/workspace-client.js';
import { useWorkspace } from '../../api/workspace-context.js';
import type { Term } from '../../components/terms.js';

export type GrantState = Grant['status'] | 'refused';

export const GRANT_STATUSES: Record<GrantState, Term> = {
  not_connected: {
    label: 'Not connected',
    color: 'yellow',
    description: 'Calls fail until it is connected.',
  },
  connected: { label: 'Connected', color: 'teal', description: 'It is connected.' },
  needs_scope: {
    label: 'Needs permissions',
    color: 'yellow',
    description: 'It is connected, but a tool has asked for more permissions.',
  },
  needs_reconnect: {
    label: 'Needs reconnecting',
    color: 'red',
    description: 'The last sign-in is no longer good: it was revoked, has expired, or was for other scopes.',
  },
  refused: {
    label: 'Refused',
    color: 'red',
    description: 'It is signed in, but the service refuses its calls.',
  },
};

export function grantStateOf({ status, refusal }: Pick<Grant, 'status' | 'refusal'>): GrantState {
  return refusal ? 'refused' : status;
}

type GrantStatusOf = (connection: { label: string; id?: string }) => GrantState | undefined;

/** Gives the status of each server or account that the person signs in to or manages. */
export function useGrantStatuses(): GrantStatusOf {
  const workspace = useWorkspace().id;
  const { data } = useRead('GET /grants', {});
  const byLabel = new Map(data?.items.map((grant) => [grant.label, grantStateOf(grant)]));
  // The list has only labels, so connections that share a label are asked about one by one.
  const all = useConnections();
  const ambiguous = all.filter((connection) => hasAmbiguousLabel(connection, all));
  const grants = useQueries({
    queries: ambiguous.map((each) => ({
      queryKey: queryKeyOf(workspace, 'GET /servers/{label}/grant', { label: each.id }),
      queryFn: () => request(workspace, 'GET /servers/{label}/grant', { label: each.id }),
      enabled: Boolean(grantKindOf(each)),
    })),
  });
  const byId = new Map(
    ambiguous.map(({ id }, index) => [id, grants[index]?.data && grantStateOf(grants[index].data)]),
  );
  return ({ label, id }) => (id && byId.has(id) ? byId.get(id) : byLabel.get(label));
}
