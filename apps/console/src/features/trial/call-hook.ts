import { useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import { queryKeyOf } from '../../api/refresh.js';
import type { Answer } from '../../api/route-types.js';
import { requestText } from '../../api/workspace-client.js';
import { useWorkspace } from '../../api/workspace-context.js';

/** The answer is kept as text too, so that it can be shown with every digit. */
export type Call = Answer<'GET /calls/{id}'> & { text: string };

const POLL_MS = 2000;

const callOf = (text: string): Call => ({ ...(JSON.parse(text) as Call), text });

export const isRunning = (call?: Call): boolean => call?.status === 'accepted' || call?.status === 'running';

/** Follows a call to its end. */
export function useFollowedCall(firstAnswer?: string): { call?: Call; error: Error | null } {
  const workspace = useWorkspace().id;
  const first = useMemo(() => (firstAnswer ? callOf(firstAnswer) : undefined), [firstAnswer]);
  const isOpen = (call?: Call): boolean => isRunning(call) || call?.status === 'pending';
  const { data: call = first, error } = useQuery({
    queryKey: queryKeyOf(workspace, 'GET /calls/{id}', first?.id),
    queryFn: async ({ signal }) =>
      callOf(await requestText(workspace, 'GET /calls/{id}', { id: first!.id! }, signal)),
    enabled: ({ state }) => isOpen(state.data ?? first),
    refetchInterval: POLL_MS,
    gcTime: 0,
  });
  return { call, error };
}
