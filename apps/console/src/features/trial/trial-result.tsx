import { Alert, Loader, Paper, Stack, Text } from '@mantine/core';
import { Clock } from 'lucide-react';
import type { ReactNode } from 'react';
import { ErrorAlert } from '../../components/error-alert.js';
import { JsonView } from '../../components/json/json-view.js';
import { PlaceLink } from '../../components/links.js';
import { inConsoleWords } from '../../text/field-errors.js';
import { textOf } from '../../text/formats.js';
import { RevealedProse } from '../../text/revealed-text.js';
import { type Call, isRunning } from './call-hook.js';

const WHETHER_IT_RAN: Record<NonNullable<Call['error']>['ran'], string> = {
  no: 'The tool did not run',
  yes: 'The tool ran, but the call failed',
  unknown: 'The tool may have run',
};

export function TrialResult({ call, error }: { call: Call; error: Error | null }): ReactNode {
  const said = Array.isArray(call.result?.content)
    ? call.result.content.map((block) => textOf(block?.text)).filter(Boolean)
    : [];
  return (
    <Stack>
      <ErrorAlert error={error} />
      <Status call={call} />
      {said.length > 0 && (
        <Paper component="section" aria-label="Result" p="md">
          <Text size="sm">
            <RevealedProse>{said.join('\n')}</RevealedProse>
          </Text>
        </Paper>
      )}
      {call.status === 'completed' && (
        <JsonView title="The whole answer" json={call.text} fileName={`call-${call.id}.json`} />
      )}
    </Stack>
  );
}

function Status({ call }: { call: Call }): ReactNode {
  const { approval, error, result, rpcError } = call;
  if (approval && call.status === 'pending')
    return (
      <Alert color="yellow" icon={<Clock size={18} />} title="Waiting for approval">
        <Text inherit>
          It runs as soon as it is approved, also if you close this. The result appears only here.{' '}
          <PlaceLink to={`approvals/${approval.id}`} target="_blank">
            Open the request in a new tab
          </PlaceLink>
        </Text>
      </Alert>
    );
  if (isRunning(call) || call.status === 'pending')
    return <Alert color="gray" icon={<Loader size={16} />} title="Running" />;
  if (error)
    return (
      <Alert color="red" title={WHETHER_IT_RAN[error.ran]}>
        <RevealedProse>{inConsoleWords(error.message)}</RevealedProse>
        {error.connect && (
          <PlaceLink to={`connect/${error.connect.server}`} target="_blank" c="inherit" underline="always">
            Connect it in a new tab
          </PlaceLink>
        )}
      </Alert>
    );
  const hasFailed = Boolean(rpcError ?? result?.isError);
  return (
    <Alert
      color={hasFailed ? 'red' : 'teal'}
      title={hasFailed ? 'The tool answered with an error' : 'The tool answered'}
    >
      {rpcError && <RevealedProse>{textOf(rpcError.message)}</RevealedProse>}
    </Alert>
  );
}
