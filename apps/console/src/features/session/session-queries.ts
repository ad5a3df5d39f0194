import {
  type QueryClient,
  queryOptions,
  type UseMutationResult,
  useQueryClient,
} from '@tanstack/react-query';
import { useAction } from '../../api/action-hook.js';
import { api, bodyOf } from '../../api/api-client.js';
import { isRefusal } from '../../api/api-error.js';
import type { Credentials, Session, SignInMethods } from '../../api/api-types.js';

/** Null when nobody is signed in. */
export const sessionQuery = queryOptions({
  queryKey: ['session'],
  staleTime: 10_000,
  queryFn: (): Promise<Session | null> =>
    bodyOf(api.GET('/api/v1/session')).catch((error: unknown) => {
      if (isRefusal(error, 401)) return null;
      throw error;
    }),
});

export const signInMethodsQuery = queryOptions({
  queryKey: ['sign-in-methods'],
  queryFn: (): Promise<SignInMethods> => bodyOf(api.GET('/api/v1/session/methods')),
});

/** Also forgets what was fetched for the previous person, so that the next one is never shown it. */
export async function replaceSession(client: QueryClient, session: Session | null): Promise<void> {
  await client.cancelQueries(sessionQuery);
  client.removeQueries({ queryKey: ['workspaces'] });
  client.setQueryData(sessionQuery.queryKey, session);
}

export function useSignIn(): UseMutationResult<Session, Error, Credentials> {
  const client = useQueryClient();
  return useAction({
    mutationFn: (body) => bodyOf(api.POST('/api/v1/session', { body })),
    onSuccess: (session) => replaceSession(client, session),
  });
}

export function useSignOut(): UseMutationResult<unknown, Error, void> {
  const client = useQueryClient();
  return useAction({
    mutationFn: () => bodyOf(api.DELETE('/api/v1/session')),
    onSuccess: () => replaceSession(client, null),
  });
}
