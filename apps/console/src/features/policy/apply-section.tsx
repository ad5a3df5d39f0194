import { Button, List, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useRead } from '../../api/reading-hooks.js';
import { useIsReadOnly, useWorkspace } from '../../api/workspace-context.js';
import { useWrite } from '../../api/writing-hooks.js';
import { ErrorAlert } from '../../components/error-alert.js';
import { Section } from '../../components/page.js';
import { countOf } from '../../text/formats.js';
import { EFFECTS } from './policy-terms.js';
import type { Proposal } from './proposal-hook.js';

interface ApplySectionProps {
  /** As it was simulated, and the version of the policy that it was compared with. */
  proposal: Proposal;
  version: string;
  onApplied(): void;
}

export function ApplySection({ proposal, version, onApplied }: ApplySectionProps): ReactNode {
  const { addRules, removeRules, defaultEffect } = proposal;
  const { isAdmin } = useWorkspace();
  const today = useRead('GET /', {}).data?.defaultEffect;
  const apply = useWrite('POST /policy/apply', { done: 'The proposal is in force', onSuccess: onApplied });
  if (useIsReadOnly()) return null;
  const changesDefault = defaultEffect !== undefined && defaultEffect !== today;
  const needsAdmin = changesDefault && !isAdmin;
  const button = (
    <Button
      disabled={needsAdmin}
      loading={apply.isPending}
      onClick={() => apply.mutate({ body: { ...proposal, version } })}
    >
      Put into force
    </Button>
  );
  return (
    <Section
      title="What was simulated"
      description="All of it comes into force at once, or none of it."
      actions={button}
    >
      <Stack gap="sm">
        <List size="sm">
          {addRules.length > 0 && <List.Item>Add {countOf(addRules.length, 'rule')}.</List.Item>}
          {removeRules.length > 0 && <List.Item>Remove {countOf(removeRules.length, 'rule')}.</List.Item>}
          {defaultEffect && (
            <List.Item>
              {changesDefault ? 'Make' : 'Keep'} “{EFFECTS[defaultEffect].label}” the workspace’s default.
            </List.Item>
          )}
        </List>
        {needsAdmin && (
          <Text size="sm">
            Only an admin can change the workspace’s default. Ask one, or simulate again with the default as
            it is.
          </Text>
        )}
        <ErrorAlert error={apply.error} />
      </Stack>
    </Section>
  );
}
