import { Button, Group, Modal, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { ErrorAlert } from './error-alert.js';

interface ConfirmationDialogProps {
  opened: boolean;
  title: string;
  confirmLabel: string;
  color?: string;
  /** While what follows from it is not known yet, or rules it out. */
  isBlocked?: boolean;
  submission: { isPending: boolean; error: Error | null };
  onConfirm(): void;
  onClose(): void;
  children: ReactNode;
}

export function ConfirmationDialog({
  confirmLabel,
  color,
  isBlocked,
  submission,
  onConfirm,
  children,
  ...modal
}: ConfirmationDialogProps): ReactNode {
  return (
    <Modal {...modal}>
      <Stack>
        {children}
        <ErrorAlert error={submission.error} />
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={modal.onClose}>
            Cancel
          </Button>
          <Button color={color} disabled={isBlocked} loading={submission.isPending} onClick={onConfirm}>
            {confirmLabel}
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
