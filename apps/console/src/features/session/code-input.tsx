import { TextInput, type TextInputProps } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { isRefusal } from '../../api/api-error.js';
import type { Submission } from '../../components/form.js';

export function asksForCode(error: unknown): boolean {
  return isRefusal(error) && error.code === 'second_factor_required';
}

/** For a form that learns from its first answer whether the account has a second factor. */
export function useCodeStep({ isPending, error }: Submission): {
  code?: string;
  field: ReactNode;
  submission: Submission;
  forget: () => void;
} {
  const [code, setCode] = useState<string>();
  if (asksForCode(error) && code === undefined) setCode('');
  return {
    code: code || undefined,
    field: code !== undefined && (
      <CodeInput
        description="From your authenticator app, or a recovery code. If you have lost both, an admin can reset your second factor with the operator’s key."
        autoFocus
        value={code}
        onChange={(event) => setCode(event.currentTarget.value)}
      />
    ),
    forget: () => setCode(undefined),
    submission: { isPending, error: asksForCode(error) ? null : error },
  };
}

export function CodeInput(input: TextInputProps): ReactNode {
  return (
    <TextInput
      label="Code"
      autoComplete="one-time-code"
      autoCapitalize="none"
      spellCheck={false}
      maxLength={100}
      required
      {...input}
    />
  );
}
