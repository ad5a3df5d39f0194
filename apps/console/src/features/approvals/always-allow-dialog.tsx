import { Radio, Stack, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Approval } from '../../api/api-types.js';
import { ConfirmationDialog } from '../../components/confirmation-dialog.js';
import { RevealedText } from '../../text/revealed-text.js';
import type { Deciding } from './approval-queries.js';

type AlwaysFor = Approval['alwaysFor'][number];

const SPANS = { '15 minutes': 900, '1 hour': 3600, '8 hours': 28_800, '1 day': 86_400, '1 week': 604_800 };

interface AllowProps {
  approval: Approval;
  deciding: Deciding;
  opened: boolean;
  onClose(): void;
}

export function AlwaysAllowDialog({ approval, deciding, ...dialog }: AllowProps): ReactNode {
  const [alwaysFor, setAlwaysFor] = useState<AlwaysFor>('caller');
  const audiences: Record<AlwaysFor, string> = {
    caller: audienceOf(approval),
    person: `${approval.person}, through any of their agents`,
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
        <Allowed approval={approval} />.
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

export function AllowForDialog({ approval, deciding, ...dialog }: AllowProps): ReactNode {
  const [seconds, setSeconds] = useState(String(SPANS['1 hour']));
  return (
    <ConfirmationDialog
      {...dialog}
      title="Allow this for a time?"
      confirmLabel="Approve and save rule"
      submission={deciding}
      onConfirm={() => deciding.mutate({ decision: 'approve', forSeconds: Number(seconds) })}
    >
      <Text>
        This approves the call and saves a rule for {audienceOf(approval)}. Until it expires nobody is asked
        about <Allowed approval={approval} />.
      </Text>
      <Radio.Group label="For how long" value={seconds} onChange={setSeconds}>
        <Stack gap="xs" mt="xs">
          {Object.entries(SPANS).map(([label, value]) => (
            <Radio key={value} value={String(value)} label={label} />
          ))}
        </Stack>
      </Radio.Group>
    </ConfirmationDialog>
  );
}

function audienceOf({ agent, person }: Approval): string {
  return agent ? `${agent}${person ? `, when it acts for ${person}` : ''}` : `${person}, without an agent`;
}

function Allowed({ approval: { scopes, tool, connection } }: { approval: Approval }): ReactNode {
  const [scope] = scopes;
  return (
    <>
      {scope && 'any request of the scope '}
      <b>
        <RevealedText>{scope ?? tool}</RevealedText>
      </b>{' '}
      on <b>{connection}</b>
      {!scope && ', whatever its arguments'}
    </>
  );
}
