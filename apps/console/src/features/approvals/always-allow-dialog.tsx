import { Radio, Stack, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Approval } from '../../api/api-types.js';
import { ConfirmationDialog } from '../../components/confirmation-dialog.js';
import { RevealedText } from '../../text/revealed-text.js';
import type { Deciding } from './approval-queries.js';

type AlwaysFor = Approval['alwaysFor'][number];

interface AlwaysAllowProps {
  approval: Approval;
  deciding: Deciding;
  opened: boolean;
  onClose(): void;
}

export function AlwaysAllowDialog({ approval, deciding, ...dialog }: AlwaysAllowProps): ReactNode {
  const { agent, person, scopes, tool, connection } = approval;
  const [alwaysFor, setAlwaysFor] = useState<AlwaysFor>('caller');
  const [scope] = scopes;
  const audiences: Record<AlwaysFor, string> = {
    caller: agent ? `${agent}${person ? `, when it acts for ${person}` : ''}` : `${person}, without an agent`,
    person: `${person}, through any of their agents`,
  };
  return (
    <ConfirmationDialog
      {...dialog}
      title="Always allow this?"
      confirmLabel="Approve and save rule"
      submission={deciding}
      onConfirm={() => deciding.mutate({ decision: 'approve', always: true, alwaysFor })}
    >
      <Text>
        This approves the call and saves a rule. From then on nobody is asked about{' '}
        {scope && 'any request of the scope '}
        <b>
          <RevealedText>{scope ?? tool}</RevealedText>
        </b>{' '}
        on <b>{connection}</b>
        {!scope && ', whatever its arguments'}.
      </Text>
      <Radio.Group label="For whom" value={alwaysFor} onChange={(value) => setAlwaysFor(value as AlwaysFor)}>
        <Stack gap="xs" mt="xs">
          {approval.alwaysFor.map((value) => (
            <Radio key={value} value={value} label={audiences[value]} />
          ))}
        </Stack>
      </Radio.Group>
    </ConfirmationDialog>
  );
}
