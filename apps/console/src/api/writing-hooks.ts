import { notifications } from '@mantine/notifications';
import { type UseMutationResult, useQueryClient } from '@tanstack/react-query';
import { useAction } from './action-hook.js';
import { outdatedByChange, refresh } from './refresh.js';
import type { Answer, Input, Route } from './route-types.js';
import { request } from './workspace-client.js';
import { useWorkspace } from './workspace-context.js';

export interface WriteOptions<Result> {
  /** Announced when it has worked. */
  done?: string;
  /** Announced with the error, for a control that has no room to show one. */
  failed?: string;
  /** Whether it can have changed a server's catalogue. */
  isOfServer?: boolean;
  onSuccess?(result: Result): unknown;
}

/** A change of any number of requests. It stays pending until the page shows what it did. */
export function useChange<Variables, Result>(
  change: (workspace: string, variables: Variables) => Promise<Result>,
  { done, failed, onSuccess, isOfServer = false }: WriteOptions<Result> = {},
): UseMutationResult<Result, Error, Variables> {
  const { id } = useWorkspace();
  const client = useQueryClient();
  const readAgain = (): Promise<void> => refresh(client, id, outdatedByChange(isOfServer));
  return useAction({
    mutationFn: (variables) => change(id, variables),
    onSuccess: async (result) => {
      if (done) notifications.show({ message: done, color: 'teal', role: 'status' });
      await onSuccess?.(result);
      await readAgain();
    },
    onError: ({ message }) => {
      if (failed) notifications.show({ title: failed, message, color: 'red', autoClose: 10_000 });
      // Somebody else may have been quicker, or only the answer was lost.
      void readAgain();
    },
  });
}

export function useWrite<Name extends Route>(
  route: Name,
  options?: WriteOptions<Answer<Name>>,
): UseMutationResult<Answer<Name>, Error, Input<Name>> {
  return useChange((workspace, input: Input<Name>) => request(workspace, route, input), {
    ...options,
    isOfServer: route.includes(' /servers'),
  });
}

/** Only what was edited, so that saving a form does not undo what somebody else has changed meanwhile. */
export function changedFields<Fields extends object>(before: Fields, after: Fields): Partial<Fields> {
  return Object.fromEntries(
    Object.entries(after).filter(
      ([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name as keyof Fields]),
    ),
  ) as Partial<Fields>;
}
