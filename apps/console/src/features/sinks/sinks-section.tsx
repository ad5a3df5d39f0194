import { Text } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { RadioTower } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAll } from '../../api/reading-hooks.js';
import { request } from '../../api/workspace-client.js';
import { useIsReadOnly } from '../../api/workspace-context.js';
import { useWrite } from '../../api/writing-hooks.js';
import { DataTable, Subject } from '../../components/data-table.js';
import { ConfirmButton, DialogButton } from '../../components/dialog-buttons.js';
import { Empty, Loaded } from '../../components/loaded.js';
import { Section } from '../../components/page.js';
import { RelativeTime } from '../../components/relative-time.js';
import { TermBadge } from '../../components/terms.js';
import { TestButton } from '../../components/test-button.js';
import { countOf, formatDuration } from '../../text/formats.js';
import { EditSinkForm, NewSinkForm } from './sink-form.js';
import { type Sink, STATUSES, TYPES } from './sink-terms.js';

export function SinksSection(): ReactNode {
  const sinks = useAll('GET /audit/sinks', {}, { refetchInterval: 2000 });
  const add = (
    <DialogButton label="Add sink" title="Add a sink">
      {(close) => <NewSinkForm onClose={close} />}
    </DialogButton>
  );
  return (
    <Section
      title="Audit sinks"
      description="Each gets the audit log in order, at least once, without arguments or results."
      actions={add}
      isFlush
    >
      <Loaded from={sinks}>
        {(rows) => (
          <DataTable
            noun="sinks"
            rows={rows}
            keyOf={({ id }) => id}
            empty={
              <Empty icon={RadioTower} title="No sinks">
                Add one to stream the audit log to a SIEM.
              </Empty>
            }
            columns={[
              { title: 'Sink', cell: (sink) => <Destination sink={sink} /> },
              { title: 'Status', cell: (sink) => <Status sink={sink} /> },
              { title: 'Lag', cell: (sink) => <Lag sink={sink} /> },
              { title: 'Actions', kind: 'actions', cell: (sink) => <SinkActions sink={sink} /> },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}

function Destination({ sink: { name, url, type, owner, orphaned } }: { sink: Sink }): ReactNode {
  return (
    <>
      <Subject detail={url}>{name}</Subject>
      <Note>{[TYPES[type].label, owner && `owned by ${owner}`].filter(Boolean).join(' · ')}</Note>
      {orphaned && (
        <>
          <TermBadge term={{ label: 'Orphaned', color: 'yellow' }} />
          <Note>It still gets the log, although {orphaned}.</Note>
        </>
      )}
    </>
  );
}

function Status({ sink: { status, lastError, lastDeliveredAt } }: { sink: Sink }): ReactNode {
  return (
    <>
      <TermBadge term={STATUSES[status]} />
      <Note>{status === 'unknown' ? 'The service that sends the log does not answer.' : lastError}</Note>
      {lastDeliveredAt && (
        <Note>
          Last delivery <RelativeTime time={lastDeliveredAt} />
        </Note>
      )}
    </>
  );
}

function Lag({ sink: { lagRecords, lagSeconds, lostRecords } }: { sink: Sink }): ReactNode {
  if (lagRecords === null) return 'Unknown';
  return (
    <>
      {lagRecords === 0 ? 'Up to date' : `${countOf(lagRecords, 'record')} behind`}
      {!!lagSeconds && <Note>The oldest has waited {formatDuration(lagSeconds * 1000)}</Note>}
      {!!lostRecords && <Note>{countOf(lostRecords, 'record')} lost: rejected, or past retention</Note>}
    </>
  );
}

function Note({ children }: { children: ReactNode }): ReactNode {
  return (
    <Text size="xs" c="dimmed" mt={2}>
      {children}
    </Text>
  );
}

function SinkActions({ sink }: { sink: Sink }): ReactNode {
  const { id, name, url, orphaned } = sink;
  const isReadOnly = useIsReadOnly();
  const test = useWrite('POST /audit/sinks/{id}/test', {
    failed: `Could not test ${name}`,
    onSuccess: ({ sequence, error }) =>
      notifications.show(
        error
          ? { title: `The test of ${name} failed`, message: error, color: 'red', autoClose: 10_000 }
          : { message: `Record ${sequence} was delivered to ${name}.`, color: 'teal', role: 'status' },
      ),
  });
  return (
    <>
      {orphaned && (
        <ConfirmButton
          label="Adopt"
          title={`Adopt ${name}`}
          color="indigo"
          action={(workspace) => request(workspace, 'POST /audit/sinks/{id}/adopt', { id })}
        >
          You become its owner, and the log goes on to {url}. First check who can read it there.
        </ConfirmButton>
      )}
      {!isReadOnly && (
        <TestButton name={name} isPending={test.isPending} onClick={() => test.mutate({ id })} />
      )}
      <DialogButton label="Edit" title={`Edit ${name}`} look="row">
        {(close) => <EditSinkForm sink={sink} onClose={close} />}
      </DialogButton>
      <ConfirmButton
        label="Remove"
        title={`Remove ${name}`}
        action={(workspace) => request(workspace, 'DELETE /audit/sinks/{id}', { id })}
      >
        It gets no more records, not even those that wait for it. Its URL, headers and place in the log are
        deleted.
      </ConfirmButton>
    </>
  );
}
