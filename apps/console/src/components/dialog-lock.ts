import { createContext, use, useEffect } from 'react';

export const DialogLock = createContext<(isLocked: boolean) => void>(() => undefined);

/** Keeps the dialog around this component from being dismissed. */
export function useDialogLock(isLocked: boolean): void {
  const setLocked = use(DialogLock);
  useEffect(() => {
    if (!isLocked) return;
    setLocked(true);
    return () => setLocked(false);
  }, [isLocked, setLocked]);
}
