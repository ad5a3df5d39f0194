import { Text } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { api, bodyOf } from '../../api/api-client.js';
import { useChange } from '../../api/writing-hooks.js';
import { Form } from '../../components/form.js';
import { ShownOnce } from '../../components/snippet.js';
import { AdminKeyInput, withAdminKey } from '../session/admin-key.js';
import { RESET_ENDS } from '../session/forgotten-password.js';

export function ResetForm({ email, onClose }: { email: string; onClose(): void }): ReactNode {
  const [key, setKey] = useInputState('');
  const reset = useChange<void, { url: string }>((workspace) =>
    withAdminKey(key, (as) =>
      bodyOf(
        api.POST('/api/v1/workspaces/{workspace}/invitations', {
          ...as,
          params: { path: { workspace } },
          body: { email, resetPassword: true },
        }),
      ),
    ),
  );
  if (reset.data)
    return (
      <ShownOnce label="Reset link" secret={reset.data.url} onDone={onClose}>
        <Text size="sm" c="dimmed">
          Toolgate sends no email, so pass it on to {email}. It works once, within a week.
        </Text>
      </ShownOnce>
    );
  return (
    <Form
      submitLabel="Create reset link"
      givesSecret
      submission={reset}
      onSubmit={reset.mutate}
      onCancel={onClose}
    >
      <Text size="sm">
        Nothing changes until the link is used. That ends their {RESET_ENDS}. One account serves all of a
        person’s workspaces, so this holds in each, and needs the operator’s key. A second factor stays, and
        the link asks for its code.
      </Text>
      <AdminKeyInput data-autofocus value={key} onChange={setKey} />
    </Form>
  );
}
