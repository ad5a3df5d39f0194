import { Stack, TextInput } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { type ReactNode, useState } from 'react';
import { request } from '../../api/workspace-client.js';
import { ConfirmButton } from '../../components/dialog-buttons.js';
import { countOf } from '../../text/formats.js';

/** Without `email` it asks for an address, since a removed person is in no list. */
export function EraseButton({ email }: { email?: string }): ReactNode {
  const [typed, setTyped] = useState('');
  const person = email ?? typed.trim();
  const erase = async (workspace: string): Promise<void> => {
    const erased = await request(workspace, 'DELETE /people/{person}/payloads', { person });
    const { records, storedCalls, unfinishedCalls } = erased;
    const left = ` Not erased: ${countOf(unfinishedCalls, 'unfinished call')}. Erase again after the end.`;
    notifications.show({
      title: `Payloads of ${erased.person} erased`,
      message: `Of ${countOf(records, 'audit record')} and ${countOf(storedCalls, 'stored call')}.${unfinishedCalls > 0 ? left : ''}`,
      color: unfinishedCalls > 0 ? 'yellow' : 'teal',
      autoClose: unfinishedCalls > 0 ? false : 10_000,
      role: 'status',
    });
    setTyped('');
  };
  return (
    <ConfirmButton
      label="Erase payloads"
      title={`Erase the payloads of ${email ?? 'a person'}`}
      look="plain"
      isBlocked={!person.includes('@')}
      action={erase}
    >
      <Stack gap="sm">
        {!email && (
          <TextInput
            type="email"
            label="Email address"
            description="Also that of somebody who has been removed."
            data-autofocus
            value={typed}
            onChange={(event) => setTyped(event.currentTarget.value)}
          />
        )}
        <span>
          The arguments and results of all their calls so far are deleted for good, from the audit log and
          from finished approvals and tasks. Their audit records stay, and the log still verifies.
        </span>
        <span>
          Backups keep their copies, and so does the chain’s export for records that release 0.1.0 wrote.
        </span>
      </Stack>
    </ConfirmButton>
  );
}
