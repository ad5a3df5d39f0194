import { Alert, PasswordInput, Stack } from '@mantine/core';
import { useForm } from '@mantine/form';
import { notifications } from '@mantine/notifications';
import { useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useAction } from '../../api/action-hook.js';
import { api, bodyOf } from '../../api/api-client.js';
import { DialogButton } from '../../components/dialog-buttons.js';
import { Form } from '../../components/form.js';
import { useSession } from './session-context.js';
import { sessionQuery } from './session-queries.js';

/** Nothing for a person who cannot have a password. */
export function PasswordButton(): ReactNode {
  const { hasPassword, canSetPassword } = useSession();
  if (!hasPassword && !canSetPassword) return null;
  const [label, title] = hasPassword
    ? ['Change password', 'Change your password']
    : ['Set a password', 'Set a password'];
  return (
    <DialogButton label={label} title={title} look="plain" isForAuditors>
      {(close) => <PasswordForm onClose={close} />}
    </DialogButton>
  );
}

/** For a person whom a link has signed in, and who would otherwise need another next time. */
export function NoPasswordNotice(): ReactNode {
  const { email, hasPassword, canSetPassword } = useSession();
  if (hasPassword || !canSetPassword) return null;
  return (
    <Alert role="note" title="You have no password yet">
      <Stack gap="xs" align="start">
        Set one to sign in as {email} without a link.
        <PasswordButton />
      </Stack>
    </Alert>
  );
}

function PasswordForm({ onClose }: { onClose(): void }): ReactNode {
  const { hasPassword, canSetPassword } = useSession();
  const client = useQueryClient();
  const form = useForm({ initialValues: { password: '', newPassword: '' } });
  const change = useAction({
    mutationFn: () => bodyOf(api.PUT('/api/v1/session/password', { body: form.values })),
    onSuccess: async (session) => {
      notifications.show({
        message: hasPassword ? 'Password changed' : 'Password set',
        color: 'teal',
        role: 'status',
      });
      onClose();
      // A read under way carries the session that has just ended.
      await client.cancelQueries(sessionQuery);
      client.setQueryData(sessionQuery.queryKey, session);
    },
  });
  return (
    <Form
      isForAuditors
      submitLabel={hasPassword ? 'Change password' : 'Set password'}
      submission={change}
      onSubmit={change.mutate}
      onCancel={onClose}
    >
      {!canSetPassword && (
        <PasswordInput
          label="Present password"
          autoComplete="current-password"
          required
          data-autofocus
          {...form.getInputProps('password')}
        />
      )}
      <PasswordInput
        label="New password"
        description="At least 12 characters. Your other sessions end."
        autoComplete="new-password"
        required
        data-autofocus
        {...form.getInputProps('newPassword')}
      />
    </Form>
  );
}
