import { Anchor, Paper, Stack, Text, Title } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { PageTitle } from '../../components/page-title.js';
import { PasswordButton } from './password-form.js';
import { SecondFactorSetup } from './second-factor-setup.js';
import { useSession } from './session-context.js';

const TITLE = 'Set up a second factor';

/** Stands in place of a workspace that is closed to this session. */
export function SecondFactorRequired({
  name,
  ...setup
}: {
  name: string;
  onConfirming(): void;
  onDone(): void;
}): ReactNode {
  const { hasPassword, canSetPassword, hasSecondFactor, workspaces, needsSecondFactorIn } = useSession();
  const open = hasSecondFactor ? [] : workspaces.filter(({ id }) => !needsSecondFactorIn.includes(id));
  return (
    <Paper maw={480} mx="auto" mt="4vh" p="xl" shadow="xs">
      <PageTitle>{TITLE}</PageTitle>
      <Stack>
        <div>
          <Title>{TITLE}</Title>
          <Text c="dimmed" mt={4}>
            Admins and power users of {name} must have one.
            {!hasPassword && ' It goes with a password, so set that first.'}
          </Text>
        </div>
        {hasPassword && <SecondFactorSetup {...setup} />}
        {canSetPassword && !hasSecondFactor && <PasswordButton />}
        {open.map((other) => (
          <Anchor
            key={other.id}
            size="sm"
            renderRoot={(props) => (
              <Link to="/workspaces/$workspace" params={{ workspace: other.id }} {...props} />
            )}
          >
            Go to {other.name} instead
          </Anchor>
        ))}
      </Stack>
    </Paper>
  );
}
