import { Button, type ButtonProps, Modal, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useIsReadOnly } from '../api/workspace-context.js';
import { useChange, type WriteOptions } from '../api/writing-hooks.js';
import { ConfirmationDialog } from './confirmation-dialog.js';
import { DialogLock } from './dialog-lock.js';

/** `row` is the quiet button of a table's row, where the dialog's title tells it from its neighbours. */
export const LOOKS = {
  add: { leftSection: <Plus size={16} /> },
  plain: { variant: 'default' },
  row: { variant: 'subtle', color: 'gray', size: 'compact-sm', fw: 500 },
} satisfies Record<string, ButtonProps>;

interface Opener {
  label: string;
  title: string;
  look?: keyof typeof LOOKS;
  /** Without this, an auditor is not shown the button. */
  isForAuditors?: boolean;
}

export function OpenButton({
  label,
  title,
  look = 'add',
  isForAuditors,
  onClick,
}: Opener & { onClick(): void }): ReactNode {
  if (useIsReadOnly() && !isForAuditors) return null;
  return (
    <Button {...LOOKS[look]} aria-label={look === 'row' ? title : undefined} onClick={onClick}>
      {label}
    </Button>
  );
}

/** A button with the dialog that it opens. What is in the dialog starts anew each time. */
export function DialogButton({
  children,
  isWide,
  ...opener
}: Opener & { isWide?: boolean; children(close: () => void): ReactNode }): ReactNode {
  const [opened, { open, close }] = useDisclosure();
  const [isLocked, setLocked] = useState(false);
  return (
    <>
      <OpenButton {...opener} onClick={open} />
      <Modal
        opened={opened}
        onClose={() => isLocked || close()}
        title={opener.title}
        size={isWide ? '56rem' : 'lg'}
      >
        <DialogLock value={setLocked}>{children(close)}</DialogLock>
      </Modal>
    </>
  );
}

interface ConfirmButtonProps extends Opener, WriteOptions<unknown> {
  action(workspace: string): Promise<unknown>;
  color?: string;
  isBlocked?: boolean;
  /** What follows from it. */
  children: ReactNode;
}

/** For what cannot be undone, or needs a second look. */
export function ConfirmButton({
  action,
  done,
  onSuccess,
  isOfServer,
  color = 'red',
  isBlocked,
  children,
  ...opener
}: ConfirmButtonProps): ReactNode {
  const [opened, { open, close }] = useDisclosure();
  const change = useChange<void, unknown>(action, {
    done,
    isOfServer,
    onSuccess: (result) => {
      close();
      return onSuccess?.(result);
    },
  });
  return (
    <>
      <OpenButton
        look="row"
        {...opener}
        onClick={() => {
          change.reset();
          open();
        }}
      />
      <ConfirmationDialog
        opened={opened}
        title={`${opener.title}?`}
        confirmLabel={opener.label}
        color={color}
        isBlocked={isBlocked}
        submission={change}
        onConfirm={() => change.mutate()}
        onClose={close}
      >
        <Text size="sm" component="div">
          {children}
        </Text>
      </ConfirmationDialog>
    </>
  );
}
