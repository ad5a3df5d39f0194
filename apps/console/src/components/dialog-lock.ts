import { createContext, use, useLayoutEffect } from 'react';

export const DialogLock = createContext<(isLocked: boolean) => void>(() => undefined);

/** Keeps the dialog around this component from being dismissed. */
export function useDialogLock(isLocked: boolean): void {
  const setLocked = use(DialogLock);
  // A later effect would leave a moment in which the form is busy and Escape still works.
  useLayoutEffect(() => {
    if (!isLocked) return;
    setLocked(true);
    return () => setLocked(false);
  }, [isLocked, setLocked]);
}
