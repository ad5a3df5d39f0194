import { NativeSelect, Text, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { useChange } from '../../api/writing-hooks.js';
import { FieldRow, Form } from '../../components/form.js';
import { ShownOnce } from '../../components/snippet.js';
import { issueOperatorKey } from './operator-key-client.js';

const LIFETIMES = [
  { value: '', label: 'Never' },
  ...['1', '30', '90', '365'].map((days) => ({
    value: days,
    label: days === '1' ? 'In a day' : `In ${days} days`,
  })),
];

export function OperatorKeyForm({ adminKey, onClose }: { adminKey: string; onClose(): void }): ReactNode {
  const [name, setName] = useInputState('');
  const [days, setDays] = useInputState('');
  const issue = useChange<void, { key: string }>(() =>
    issueOperatorKey(adminKey, {
      name,
      expiresAt: days ? new Date(Date.now() + Number(days) * 86_400_000).toISOString() : null,
    }),
  );
  if (issue.data) return <ShownOnce label="Operator key" secret={issue.data.key} onDone={onClose} />;
  return (
    <Form submitLabel="Create key" givesSecret submission={issue} onSubmit={issue.mutate} onCancel={onClose}>
      <Text size="sm">
        It manages every workspace. The keys, invitations, webhooks and outside services that are made with it
        end when it is revoked or expires.
      </Text>
      <FieldRow>
        <TextInput label="Name" required maxLength={60} data-autofocus value={name} onChange={setName} />
        <NativeSelect label="Expires" data={LIFETIMES} value={days} onChange={setDays} />
      </FieldRow>
    </Form>
  );
}
