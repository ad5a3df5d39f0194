import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { isRefusal } from '../api/api-error.js';
import { sessionQuery } from '../features/session/session-queries.js';

/**
 * A 401 may also mean a wrong password for an invitation, so the server is asked whether the session ended. A 403 may
 * mean that the workspace has come to require a second factor.
 */
function checkSession(error: Error): void {
  if (isRefusal(error, 401, 403) && queryClient.getQueryData(sessionQuery.queryKey))
    void queryClient.invalidateQueries(sessionQuery);
}

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError: checkSession }),
  mutationCache: new MutationCache({ onError: checkSession }),
  defaultOptions: {
    // The gateway may be on this machine, and so within reach of a browser that calls itself offline.
    queries: { networkMode: 'always', retry: (failures, error) => failures < 1 && !isRefusal(error) },
    // A decision must fail now, not be sent whenever the network returns.
    // Without `gcTime` the cache would keep passwords, tokens and new keys for minutes.
    mutations: { networkMode: 'always', gcTime: 0 },
  },
});
