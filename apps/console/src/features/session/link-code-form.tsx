import { useInputState } from '@mantine/hooks';
import { useQueryClient } from '@tanstack/react-query';
import { Navigate } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useAction } from '../../api/action-hook.js';
import { api, bodyOf } from '../../api/api-client.js';
import { FormCard } from '../../components/form-card.js';
import { CodeInput } from './code-input.js';
import { replaceSession } from './session-queries.js';

export function LinkCodeForm({ token }: { token: string }): ReactNode {
  const [code, setCode] = useInputState('');
  const client = useQueryClient();
  const signIn = useAction({
    mutationFn: () => bodyOf(api.POST('/api/v1/session/link', { body: { token, code } })),
    onSuccess: (session) => replaceSession(client, session),
  });
  if (signIn.isSuccess) return <Navigate to="/" replace />;
  return (
    <FormCard
      title="Enter your code"
      introduction="This link stands for your password, and your account has a second factor."
      submitLabel="Sign in"
      submission={signIn}
      onSubmit={signIn.mutate}
    >
      <CodeInput
        description="From your authenticator app, or a recovery code. If you have lost both, run toolgate people reset-second-factor with the admin key, and get a new link."
        autoFocus
        value={code}
        onChange={setCode}
      />
    </FormCard>
  );
}
