import { PasswordInput, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useQueryClient } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import { useAction } from '../../api/action-hook.js';
import { api, bodyOf } from '../../api/api-client.js';
import type { Acceptance, Invitation } from '../../api/api-types.js';
import { FormCard } from '../../components/form-card.js';
import { replaceSession } from './session-queries.js';

const MIN_PASSWORD_LENGTH = 12;
const ROLES: Record<Invitation['role'], string> = {
  admin: 'an admin',
  power_user: 'a power user',
  member: 'a member',
};

export function InvitationForm({ token, invitation }: { token: string; invitation: Invitation }): ReactNode {
  const { workspace, workspaceName, email, role, hasAccount: hasUser } = invitation;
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
  const isTooShort = !hasUser && password.length < MIN_PASSWORD_LENGTH;

  function submit(): void {
    setWasSubmitted(true);
    if (!isTooShort) accept.mutate({ token, password, ...(!hasUser && { name }) });
  }

  return (
    <FormCard
      title={`Join ${workspaceName}`}
      introduction={`You are invited as ${ROLES[role]}. ${hasUser ? 'Enter the password of your account to accept.' : 'Choose a password to accept.'}`}
      submitLabel="Accept invitation"
      submission={accept}
      onSubmit={submit}
    >
      <TextInput label="Email" type="email" autoComplete="username" variant="filled" readOnly value={email} />
      {!hasUser && (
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
        autoFocus={hasUser}
        required
        value={password}
        onChange={setPassword}
      />
    </FormCard>
  );
}
