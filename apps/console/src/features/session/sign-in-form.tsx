import { Button, PasswordInput, Text, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { FormCard } from '../../components/form-card.js';
import { useCodeStep } from './code-input.js';
import { ForgottenPassword } from './forgotten-password.js';
import { signInMethodsQuery, useSignIn } from './session-queries.js';

/** The way through the identity provider, which ends on the page that is open now. */
function singleSignOnUrl(): string {
  const page = location.href.slice(document.baseURI.length - 1) || '/';
  return new URL(`oauth/sso/start?console=${encodeURIComponent(page)}`, document.baseURI).href;
}

export function SignInForm(): ReactNode {
  const [email, setEmail] = useInputState('');
  const [password, setPassword] = useInputState('');
  const signIn = useSignIn();
  const { code, field, submission, forget } = useCodeStep(signIn);
  const { data: { password: takesPassword, sso } = { password: true, sso: null } } =
    useQuery(signInMethodsQuery);
  return (
    <FormCard
      title="Sign in"
      introduction={
        sso
          ? 'No access yet? Ask an admin of your workspace.'
          : 'No account yet? Ask an admin of your workspace for an invitation.'
      }
      submitLabel={takesPassword ? 'Sign in' : undefined}
      submission={submission}
      onSubmit={() => signIn.mutate({ email, password, code })}
    >
      {sso && (
        <Button component="a" href={singleSignOnUrl()} variant={takesPassword ? 'default' : 'filled'}>
          Continue with {sso.name}
        </Button>
      )}
      {sso && takesPassword && (
        <Text size="sm" c="dimmed">
          Once you have used {sso.name}, it replaces any password that you have here.
        </Text>
      )}
      {takesPassword && (
        <>
          <TextInput
            label="Email"
            type="email"
            autoComplete="username"
            autoFocus
            required
            value={email}
            onChange={(event) => {
              setEmail(event);
              signIn.reset();
              forget();
            }}
          />
          <PasswordInput
            label="Password"
            autoComplete="current-password"
            required
            value={password}
            onChange={setPassword}
          />
          {field}
          <ForgottenPassword />
        </>
      )}
    </FormCard>
  );
}
