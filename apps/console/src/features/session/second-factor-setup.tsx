import { PasswordInput, Text } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useAction } from '../../api/action-hook.js';
import { api, bodyOf } from '../../api/api-client.js';
import { Form } from '../../components/form.js';
import { ShownOnce, Snippet } from '../../components/snippet.js';
import { CodeInput } from './code-input.js';
import { sessionQuery } from './session-queries.js';

interface SetupProps {
  /** From then on the session may have a factor, and this must stay on the page until the recovery codes are saved. */
  onConfirming?(): void;
  onDone(): void;
  onCancel?(): void;
}

/** The password, then the secret and a code to confirm it, and then the recovery codes. */
export function SecondFactorSetup({ onConfirming, onDone, onCancel }: SetupProps): ReactNode {
  const [password, setPassword] = useInputState('');
  const [code, setCode] = useInputState('');
  const client = useQueryClient();
  const begin = useAction({
    mutationFn: () => bodyOf(api.POST('/api/v1/session/second-factor', { body: { password } })),
  });
  const confirm = useAction({
    mutationFn: () => bodyOf(api.POST('/api/v1/session/second-factor/confirm', { body: { code } })),
    onMutate: onConfirming,
    onSettled: () => client.invalidateQueries(sessionQuery),
  });
  if (confirm.data) return <RecoveryCodes codes={confirm.data.recoveryCodes} onDone={onDone} />;
  if (!begin.data)
    return (
      <Form
        isForAuditors
        submitLabel="Continue"
        submission={begin}
        onSubmit={begin.mutate}
        onCancel={onCancel}
      >
        <Text size="sm">
          Signing in will then also take a code from an authenticator app, for all of your workspaces.
        </Text>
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
  return (
    <Form
      isForAuditors
      givesSecret
      submitLabel="Confirm"
      submission={confirm}
      onSubmit={confirm.mutate}
      onCancel={onCancel}
    >
      <Text size="sm">Scan this with your authenticator app, or type the secret into it.</Text>
      <img
        src={begin.data.qrCode}
        alt="QR code of the secret"
        width={200}
        height={200}
        style={{ alignSelf: 'center' }}
      />
      <Snippet label="Secret">{begin.data.secret}</Snippet>
      <CodeInput
        description="The six digits that the app now shows. Confirming ends your other sessions."
        inputMode="numeric"
        autoFocus
        value={code}
        onChange={setCode}
      />
    </Form>
  );
}

export function RecoveryCodes({ codes, onDone }: { codes: string[]; onDone(): void }): ReactNode {
  return (
    <ShownOnce label="Recovery codes" secret={codes.join('\n')} onDone={onDone}>
      <Text size="sm" c="dimmed">
        Each stands for your app’s code once. Keep them apart from the device that has the app.
      </Text>
    </ShownOnce>
  );
}
