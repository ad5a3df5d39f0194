import { Alert, Button, Group, Paper, Stack, Text, Title } from '@mantine/core';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAction } from '../../api/action-hook.js';
import type { AuditItem } from '../../api/api-types.js';
import type { Answer } from '../../api/route-types.js';
import { request } from '../../api/workspace-client.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { ErrorAlert } from '../../components/error-alert.js';
import { download, JsonView } from '../../components/json/json-view.js';
import { countOf, formatCount } from '../../text/formats.js';
import { MAX_PROSE_CHARACTERS, RevealedProse } from '../../text/revealed-text.js';

type Payload = Answer<'GET /audit/{id}/payload'>;

const WITHHELD: Record<NonNullable<Payload['withheld']>, string> = {
  personal: 'This is a call to a personal connection, so its arguments and result are its owner’s.',
  erased: 'Its arguments and result have been erased.',
  expired: 'The time for which its result is kept is over.',
};

/** A call's arguments, and on request its result. */
export function PayloadSection({ item }: { item: AuditItem }): ReactNode {
  const { id: workspace, seesAll } = useWorkspace();
  const { id, resultDigest } = item;
  // A query would be repeated unasked, and each reading is recorded.
  const reading = useAction({
    mutationFn: () => request(workspace, 'GET /audit/{id}/payload', { id }),
    gcTime: 0,
  });
  const payload = reading.data;
  return (
    <>
      {item.arguments ? (
        <JsonView title="Arguments" json={item.arguments} fileName={`arguments-${id}.json`} />
      ) : (
        <Note>
          Arguments of up to 64 KiB are kept for a time: for reviewed calls, and for others if the workspace
          or the connection asks.
        </Note>
      )}
      {!resultDigest && <Note>No result is kept of this call.</Note>}
      {resultDigest && !seesAll && <Note>Only admins and auditors can read its result.</Note>}
      {resultDigest && seesAll && !payload && (
        <Group gap="sm">
          <Button variant="default" loading={reading.isPending} onClick={() => reading.mutate()}>
            Show the result
          </Button>
          <Note>Your reading is recorded in the audit log.</Note>
        </Group>
      )}
      <ErrorAlert error={reading.error} />
      {payload && <Result payload={payload} />}
    </>
  );
}

function Note({ children }: { children: ReactNode }): ReactNode {
  return (
    <Text size="sm" c="dimmed">
      {children}
    </Text>
  );
}

function Result({ payload }: { payload: Payload }): ReactNode {
  const { id, withheld, result, resultKind, resultEncoding, resultCut, resultBytes = 0 } = payload;
  if (result === null)
    return (
      <Alert color="gray" role="status">
        {WITHHELD[withheld ?? 'expired']}
      </Alert>
    );
  const title = resultKind === 'error' ? 'The upstream’s error' : 'Result';
  const isText = resultEncoding === 'utf8';
  if (isText && !resultCut && isJson(result))
    return <JsonView title={title} json={result} fileName={`result-${id}.json`} />;
  const save = (): void =>
    isText
      ? download(result, `result-${id}.txt`)
      : download(
          Uint8Array.from(atob(result), (character) => character.charCodeAt(0)),
          `result-${id}.bin`,
        );
  return (
    <Paper component="section" aria-label={title} p="lg">
      <Stack gap="sm">
        <Group justify="space-between">
          <Title order={2}>{title}</Title>
          <Button variant="default" size="xs" leftSection={<Download size={14} />} onClick={save}>
            Download
          </Button>
        </Group>
        {resultCut && (
          <Alert color="yellow" role="status">
            It is cut: only the beginning of {countOf(resultBytes, 'byte')} is kept.
          </Alert>
        )}
        {!isText && <Note>It is not text.</Note>}
        {result === '' && <Note>It is empty.</Note>}
        {isText && result.length > MAX_PROSE_CHARACTERS && (
          <Note>
            These are its first {formatCount(MAX_PROSE_CHARACTERS)} characters. The download has all that is
            kept.
          </Note>
        )}
        {isText && (
          <Text component="div" size="sm" ff="monospace" style={{ overflowWrap: 'anywhere' }}>
            <RevealedProse>{result}</RevealedProse>
          </Text>
        )}
      </Stack>
    </Paper>
  );
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
