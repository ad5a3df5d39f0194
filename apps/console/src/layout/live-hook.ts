import { useDocumentVisibility } from '@mantine/hooks';
import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { EventName } from '../api/api-types.js';
import { outdatedByChange, refresh, type RouteFilter } from '../api/refresh.js';
import { sessionQuery } from '../features/session/session-queries.js';

/** Events that come this close together cause one refresh. */
const GATHER_MS = 250;
const RECONNECT_MS = 3000;

const aboutCalls: RouteFilter = (route) => /^GET \/(approvals|audit$|activity|calls)/.test(route);
const aboutTools: RouteFilter = (route) => /^GET \/(servers|agents\/.*\/capabilities)/.test(route);
const aboutStatus: RouteFilter = (route) =>
  /^GET \/(grants|(servers|accounts)(\/\{label\}(\/grant)?)?)$/.test(route);

const OUTDATED_BY: Record<
  EventName | 'changed' | 'status-changed',
  (data: { action?: string }) => RouteFilter
> = {
  'approval-requested': () => aboutCalls,
  'approval-answered': () => aboutCalls,
  'approval-decided': () => aboutCalls,
  'call-finished': () => aboutCalls,
  'tool-catalog-changed': () => aboutTools,
  'status-changed': () => aboutStatus,
  // Members are not told what has changed.
  changed: ({ action }) => outdatedByChange(!action || /^(server|policy)\./.test(action)),
};

/** Keeps what is on the screen current. Returns whether the stream of events is interrupted. */
export function useLiveUpdates(workspace: string): boolean {
  const client = useQueryClient();
  // A browser has six connections to a host for all its tabs, so a hidden one lets go of its stream.
  const isVisible = useDocumentVisibility() === 'visible';
  const [isInterrupted, setInterrupted] = useState(false);

  useEffect(() => {
    if (!isVisible || document.hidden) return;
    const due: RouteFilter[] = [];
    let hasChanged = false;
    let source: EventSource;
    let gathering: number | undefined;
    let reconnecting: number | undefined;

    function outdate(filter: RouteFilter): void {
      if (due.push(filter) > 1) return;
      gathering = window.setTimeout(() => {
        const filters = due.splice(0);
        if (hasChanged) checkSession();
        hasChanged = false;
        void refresh(client, workspace, (route) => filters.some((isOutdated) => isOutdated(route)));
      }, GATHER_MS);
    }

    // The person's role or membership may be what has changed.
    const checkSession = (): void => void client.invalidateQueries(sessionQuery);

    function connect(): void {
      source = new EventSource(new URL(`api/v1/workspaces/${workspace}/live`, document.baseURI));
      source.onopen = () => {
        setInterrupted(false);
        // Events that were missed are not sent again, so everything is read anew.
        hasChanged = true;
        outdate(() => true);
      };
      // The browser would try again by itself, but not after an answer such as a proxy's 502.
      source.onerror = () => {
        source.close();
        setInterrupted(true);
        checkSession();
        reconnecting = window.setTimeout(connect, RECONNECT_MS);
      };
      source.addEventListener('changed', () => (hasChanged = true));
      for (const [event, filterOf] of Object.entries(OUTDATED_BY))
        source.addEventListener(event, ({ data }) => outdate(filterOf(JSON.parse(data))));
    }

    connect();
    return () => {
      source.close();
      clearTimeout(gathering);
      clearTimeout(reconnecting);
    };
  }, [client, workspace, isVisible]);

  return isInterrupted;
}
