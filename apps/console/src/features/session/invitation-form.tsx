import { Alert, PasswordInput, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useQueryClient } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import { useAction } from '../../api/action-hook.js';
import { api, bodyOf } from '../../api/api-client.js';
import type { Acceptance, Invitation } from '../../api/api-types.js';
import { FormCard } from '../../components/form-card.js';
import { useCodeStep } from './code-input.js';
import { ForgottenPassword, RESET_ENDS } from './forgotten-password.js';
import { replaceSession } from './session-queries.js';

const MIN_PASSWORD_LENGTH = 12;
const ROLES: Record<Invitation['role'], string> = {
  admin: 'an admin',
  auditor: 'an auditor',
  power_user: 'a power user',
  member: 'a member',
};

export function InvitationForm({ token, invitation }: { token: string; invitation: Invitation }): ReactNode {
  const { workspace, workspaceName, email, role, hasAccount: hasUser, resetsPassword } = invitation;
  const [name, setName] = useInputState('');
  const [password, setPassword] = useInputState('');
  const [wasSubmitted, setWasSubmitted] = useState(false);
  const client = useQueryClient();
  const navigate = useNavigate();
  const accept = useAction({
    mutationFn: (body: Acceptance) => bodyOf(api.POST('/api/v1/invitations/accept', { body })),
    onSuccess: async (session) => {
      await replaceSession(client, session);
      await navigate({ to: '/workspaces/$workspace', params: { workspace }, replace: true });
    },
  });
  const { code, field, submission } = useCodeStep(accept);
  const isNew = !hasUser && !resetsPassword;
  const isTooShort = !hasUser && password.length < MIN_PASSWORD_LENGTH;

  function submit(): void {
    setWasSubmitted(true);
    if (!isTooShort) accept.mutate({ token, password, code, ...(isNew && { name }) });
  }

  return (
    <FormCard
      title={resetsPassword ? 'Reset your password' : `Join ${workspaceName}`}
      introduction={
        resetsPassword
          ? `Choose a new one. You will be ${ROLES[role]} of ${workspaceName}.`
          : `You are invited as ${ROLES[role]}. ${hasUser ? 'Enter the password of your account to accept.' : 'Choose a password to accept.'}`
      }
      submitLabel={resetsPassword ? 'Reset password' : 'Accept invitation'}
      submission={submission}
      onSubmit={submit}
    >
      <TextInput label="Email" type="email" autoComplete="username" variant="filled" readOnly value={email} />
      {isNew && (
        <TextInput
          label="Your name"
          autoComplete="name"
          maxLength={100}
          autoFocus
          required
          value={name}
          onChange={setName}
        />
      )}
      <PasswordInput
        label="Password"
        description={!hasUser && `At least ${MIN_PASSWORD_LENGTH} characters.`}
        error={wasSubmitted && isTooShort && 'This password is too short.'}
        errorProps={{ role: 'alert' }}
        autoComplete={hasUser ? 'current-password' : 'new-password'}
        autoFocus={!isNew}
        required
        value={password}
        onChange={setPassword}
      />
      {field}
      {resetsPassword && (
        <Alert color="yellow" role="note">
          In every workspace, this ends your {RESET_ENDS}.
        </Alert>
      )}
      {hasUser && <ForgottenPassword />}
    </FormCard>
  );
}
