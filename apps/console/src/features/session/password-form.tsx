import { PasswordInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { notifications } from '@mantine/notifications';
import type { ReactNode } from 'react';
import { useAction } from '../../api/action-hook.js';
import { api, bodyOf } from '../../api/api-client.js';
import { Form } from '../../components/form.js';

export function PasswordForm({ onClose }: { onClose(): void }): ReactNode {
  const form = useForm({ initialValues: { password: '', newPassword: '' } });
  const change = useAction({
    mutationFn: () => bodyOf(api.PUT('/api/v1/session/password', { body: form.values })),
    onSuccess: () => {
      notifications.show({ message: 'Password changed', color: 'teal', role: 'status' });
      onClose();
    },
  });
  return (
    <Form submitLabel="Change password" submission={change} onSubmit={change.mutate} onCancel={onClose}>
      <PasswordInput
        label="Present password"
        autoComplete="current-password"
        required
        data-autofocus
        {...form.getInputProps('password')}
      />
      <PasswordInput
        label="New password"
        description="At least 12 characters. Your other sessions end."
        autoComplete="new-password"
        required
        {...form.getInputProps('newPassword')}
      />
    </Form>
  );
}
