import {
  Button,
  Fieldset,
  Group,
  PasswordInput,
  type PasswordInputProps,
  SimpleGrid,
  Stack,
} from '@mantine/core';
import type { ReactNode } from 'react';
import { useIsReadOnly } from '../api/workspace-context.js';
import { useDialogLock } from './dialog-lock.js';
import { ErrorAlert } from './error-alert.js';
import classes from './form.module.css';

export interface Submission {
  isPending: boolean;
  error: Error | null;
}

interface FormProps {
  submitLabel: string;
  submission: Submission;
  onSubmit(): void;
  onCancel?(): void;
  /** Its answer is shown only once, so its dialog stays open until that has come. */
  givesSecret?: boolean;
  /** Without this, an auditor is only shown its values. */
  isForAuditors?: boolean;
  children?: ReactNode;
}

export function Form({
  submitLabel,
  submission,
  onSubmit,
  onCancel,
  givesSecret = false,
  isForAuditors,
  children,
}: FormProps): ReactNode {
  const isLocked = givesSecret && submission.isPending;
  useDialogLock(isLocked);
  if (useIsReadOnly() && !isForAuditors)
    return (
      <Fieldset variant="unstyled" disabled className={classes.readOnly}>
        <Stack>{children}</Stack>
      </Fieldset>
    );
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        // React passes events on through a dialog's portal, to any form that holds its button.
        event.stopPropagation();
        if (!submission.isPending) onSubmit();
      }}
    >
      <Stack>
        {children}
        <ErrorAlert error={submission.error} />
        <Group justify="flex-end" gap="xs">
          {onCancel && (
            <Button variant="default" disabled={isLocked} onClick={onCancel}>
              Cancel
            </Button>
          )}
          <Button type="submit" loading={submission.isPending}>
            {submitLabel}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

/** Side by side where there is room. */
export function FieldRow({ children, columns = 2 }: { children: ReactNode; columns?: number }): ReactNode {
  return <SimpleGrid cols={{ base: 1, xs: columns }}>{children}</SimpleGrid>;
}

/** Fields that few people need. */
export function MoreFields({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <details className={classes.more}>
      <summary className="mantine-focus-auto">{label}</summary>
      <Stack mt="sm">{children}</Stack>
    </details>
  );
}

/** Write-only: what is stored is never sent back, and a blank keeps it. */
export function SecretInput({ isStored, ...input }: PasswordInputProps & { isStored?: boolean }): ReactNode {
  return (
    <PasswordInput
      // Otherwise the browser would fill in the person's own password, and Toolgate would send it to the server.
      autoComplete="new-password"
      required={!isStored}
      placeholder={isStored ? 'Stored. Leave blank to keep it' : undefined}
      description="Kept in Vault, and never shown again."
      {...input}
    />
  );
}
