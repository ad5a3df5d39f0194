import { useMutation, type UseMutationOptions, type UseMutationResult } from '@tanstack/react-query';
import { useCallback, useRef } from 'react';

/**
 * A mutation that is safe to ask for twice: while one is under way, the same again joins it. `isPending` cannot do
 * that, since it is true only from the next render on.
 */
export function useAction<Result, Variables = void>(
  options: UseMutationOptions<Result, Error, Variables>,
): UseMutationResult<Result, Error, Variables> {
  // eslint-disable-next-line no-restricted-syntax
  const mutation = useMutation(options);
  const send = mutation.mutateAsync;
  const latest = useRef<{ asked: string; result: Promise<Result> }>(undefined);
  const mutateAsync = useCallback<typeof send>(
    (...request) => {
      const asked = JSON.stringify([request[0]]);
      if (latest.current?.asked === asked) return latest.current.result;
      const result = send(...request).finally(() => {
        if (latest.current?.result === result) latest.current = undefined;
      });
      latest.current = { asked, result };
      return result;
    },
    [send],
  );
  // The error is in the mutation's state.
  const mutate = useCallback<typeof mutation.mutate>(
    (...request) => void mutateAsync(...request).catch(() => undefined),
    [mutateAsync],
  );
  const forget = mutation.reset;
  // After a reset nothing shows the answer that is under way, so nothing may join it.
  const reset = useCallback(() => {
    latest.current = undefined;
    forget();
  }, [forget]);
  return { ...mutation, mutate, mutateAsync, reset };
}
