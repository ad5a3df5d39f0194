import { Button } from '@mantine/core';
import type { ReactNode } from 'react';

interface TestButtonProps {
  name: string;
  isPending: boolean;
  onClick(): void;
}

/** For a table's row. A button that shows it is loading is disabled, and would drop the keyboard's focus. */
export function TestButton({ name, isPending, onClick }: TestButtonProps): ReactNode {
  return (
    <Button
      variant="subtle"
      color="gray"
      size="compact-sm"
      fw={500}
      aria-label={`Test ${name}`}
      aria-busy={isPending}
      onClick={onClick}
    >
      {isPending ? 'Testing…' : 'Test'}
    </Button>
  );
}
