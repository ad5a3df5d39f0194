import { Button, Checkbox, Group, Text } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { notifications } from '@mantine/notifications';
import { type ReactNode, useState } from 'react';
import { useWrite } from '../../api/writing-hooks.js';
import { ConfirmationDialog } from '../../components/confirmation-dialog.js';
import { countOf } from '../../text/formats.js';
import { ReasonField } from './reason-field.js';

interface DenialBarProps {
  /** The pending approvals on the page, and those of them that are selected. */
  shown: string[];
  selected: string[];
  onSelect(ids: string[]): void;
}

export function DenialBar({ shown, selected, onSelect }: DenialBarProps): ReactNode {
  // The list is live, and the dialog must go on meaning the calls that it was opened for.
  const [asked, setAsked] = useState({ ids: [] as string[], isOpen: false });
  const [reason, setReason] = useInputState('');
  const close = (): void => setAsked({ ...asked, isOpen: false });
  const deny = useWrite('POST /approvals/deny', {
    onSuccess: ({ denied, skipped }) => {
      const rest = skipped.length > 0 ? ` Not denied: ${skipped.length}. ${skipped[0]!.detail}` : '';
      const message = `Denied ${countOf(denied.length, 'call')}.${rest}`;
      notifications.show({
        message,
        role: 'status',
        ...(rest ? { color: 'yellow', autoClose: 10_000 } : { color: 'teal' }),
      });
      onSelect([]);
      setReason('');
      close();
    },
  });
  const isAll = selected.length === shown.length;
  return (
    <>
      {shown.length > 0 && (
        <Group justify="space-between" px="lg" py="sm">
          <Checkbox
            label="Select this page"
            checked={isAll}
            indeterminate={selected.length > 0 && !isAll}
            onChange={() => onSelect(isAll ? [] : shown)}
          />
          <Button
            size="xs"
            variant="default"
            disabled={selected.length === 0}
            onClick={() => {
              deny.reset();
              setAsked({ ids: selected, isOpen: true });
            }}
          >
            Deny selected
          </Button>
        </Group>
      )}
      <ConfirmationDialog
        opened={asked.isOpen}
        title={`Deny ${countOf(asked.ids.length, 'call')}?`}
        confirmLabel={`Deny ${countOf(asked.ids.length, 'call')}`}
        color="red"
        submission={deny}
        onConfirm={() => deny.mutate({ body: { ids: asked.ids, reason: reason.trim() || undefined } })}
        onClose={close}
      >
        <Text>A call that is denied is not made, whoever else has approved it.</Text>
        <ReasonField value={reason} onChange={setReason} />
      </ConfirmationDialog>
    </>
  );
}
