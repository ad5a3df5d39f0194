import { Button, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAction } from '../../api/action-hook.js';
import type { SsoInput } from '../../api/api-types.js';
import { ErrorAlert } from '../../components/error-alert.js';
import { testSso } from './operator-client.js';

/** The sign-in is a link, since a browser may block a tab that opens only after an answer has come. */
export function TestControls({ adminKey, settings }: { adminKey: string; settings: SsoInput }): ReactNode {
  const test = useAction({ mutationFn: (tested: SsoInput) => testSso(adminKey, tested) });
  const isCurrent = JSON.stringify(test.variables) === JSON.stringify(settings);
  return (
    <Stack gap="xs">
      <Group gap="xs">
        <Button
          variant="default"
          loading={test.isPending}
          onClick={({ currentTarget }) => currentTarget.form!.reportValidity() && test.mutate(settings)}
        >
          Test these settings
        </Button>
        {isCurrent && test.data && (
          <Button
            component="a"
            href={test.data.url}
            target="_blank"
            rel="noreferrer"
            variant="light"
            ref={focus}
          >
            Sign in as a test
          </Button>
        )}
      </Group>
      <Text size="sm" c="dimmed">
        You sign in at the provider in a new tab, and see what Toolgate would make of it. Nothing is saved,
        and nobody is affected. Each test takes one sign-in.
      </Text>
      {isCurrent && <ErrorAlert error={test.error} />}
    </Stack>
  );
}

const focus = (link: HTMLElement | null): void => link?.focus();
