import { Alert, PasswordInput, Radio, Stack, Text } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { notifications } from '@mantine/notifications';
import { useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useAction } from '../../api/action-hook.js';
import { api, bodyOf } from '../../api/api-client.js';
import { DialogButton } from '../../components/dialog-buttons.js';
import { Form } from '../../components/form.js';
import { RecoveryCodes, SecondFactorSetup } from './second-factor-setup.js';
import { useSession } from './session-context.js';
import { sessionQuery } from './session-queries.js';

/** Nothing for a person who has no password. */
export function SecondFactorButton(): ReactNode {
  if (!useSession().hasPassword) return null;
  return (
    <DialogButton label="Second factor" title="Your second factor" look="plain" isForAuditors>
      {(close) => <SecondFactorDialog onClose={close} />}
    </DialogButton>
  );
}

function SecondFactorDialog({ onClose }: { onClose(): void }): ReactNode {
  // As it was on opening, so that the recovery codes stay once there is a factor.
  const [hadOne] = useState(useSession().hasSecondFactor);
  return hadOne ? (
    <ChangeForm onClose={onClose} />
  ) : (
    <SecondFactorSetup onDone={onClose} onCancel={onClose} />
  );
}

function ChangeForm({ onClose }: { onClose(): void }): ReactNode {
  const { recoveryCodesLeft } = useSession();
  const [choice, setChoice] = useState('codes');
  const [password, setPassword] = useInputState('');
  const client = useQueryClient();
  const onSettled = (): Promise<void> => client.invalidateQueries(sessionQuery);
  const replace = useAction({
    mutationFn: () =>
      bodyOf(api.POST('/api/v1/session/second-factor/recovery-codes', { body: { password } })),
    onSettled,
  });
  const remove = useAction({
    mutationFn: () => bodyOf(api.DELETE('/api/v1/session/second-factor', { body: { password } })),
    onSuccess: () => {
      notifications.show({ message: 'Second factor removed', color: 'teal', role: 'status' });
      onClose();
    },
    onSettled,
  });
  if (replace.data) return <RecoveryCodes codes={replace.data.recoveryCodes} onDone={onClose} />;
  const isRemoval = choice === 'remove';
  const action = isRemoval ? remove : replace;
  return (
    <Form
      isForAuditors
      givesSecret={!isRemoval}
      submitLabel={isRemoval ? 'Remove second factor' : 'Replace recovery codes'}
      submission={action}
      onSubmit={() => action.mutate()}
      onCancel={onClose}
    >
      <Text size="sm">You have a second factor. Recovery codes left: {recoveryCodesLeft}.</Text>
      <Radio.Group label="What to do" value={choice} onChange={setChoice}>
        <Stack gap="xs" mt={4}>
          <Radio value="codes" label="Get new recovery codes" description="The present ones stop working." />
          <Radio
            value="remove"
            label="Remove it"
            description="Also the first step in moving to another device."
          />
        </Stack>
      </Radio.Group>
      {isRemoval && (
        <Alert color="yellow" role="note">
          Your other sessions end, and your password alone signs you in. A workspace that requires a second
          factor of you will ask for a new one.
        </Alert>
      )}
      <PasswordInput
        label="Your password"
        autoComplete="current-password"
        required
        data-autofocus
        value={password}
        onChange={setPassword}
      />
    </Form>
  );
}
