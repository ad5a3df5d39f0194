import { Text } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { api, bodyOf } from '../../api/api-client.js';
import { useChange } from '../../api/writing-hooks.js';
import { Form } from '../../components/form.js';
import { AdminKeyInput, withAdminKey } from '../session/admin-key.js';

export function FactorResetForm({ email, onClose }: { email: string; onClose(): void }): ReactNode {
  const [key, setKey] = useInputState('');
  const reset = useChange<void, unknown>(
    (workspace) =>
      withAdminKey(key, (as) =>
        bodyOf(
          api.DELETE('/api/v1/workspaces/{workspace}/people/{person}/second-factor', {
            ...as,
            params: { path: { workspace, person: email } },
          }),
        ),
      ),
    { done: 'Second factor reset', onSuccess: onClose },
  );
  return (
    <Form submitLabel="Reset second factor" submission={reset} onSubmit={reset.mutate} onCancel={onClose}>
      <Text size="sm">
        They are signed out, and their password alone then signs them in. Make sure that it is {email} who
        asks. One account serves all of a person’s workspaces, so this needs the operator’s key.
      </Text>
      <AdminKeyInput data-autofocus value={key} onChange={setKey} />
    </Form>
  );
}
