import { Text } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { Webhook as WebhookIcon } from 'lucide-react';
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
import { DeliveriesTable } from './deliveries-table.js';
import { EditWebhookForm, NewWebhookForm } from './webhook-form.js';
import { eventTitleOf, FORMATS, STATUSES, type Webhook } from './webhook-terms.js';

export function WebhooksSection(): ReactNode {
  const webhooks = useAll('GET /webhooks', {}, { refetchInterval: 5000 });
  const add = (
    <DialogButton label="Add webhook" title="Add a webhook">
      {(close) => <NewWebhookForm onClose={close} />}
    </DialogButton>
  );
  return (
    <Section
      title="Webhooks"
      description="Signed events, posted to a URL. They hold no arguments or results."
      actions={add}
      isFlush
    >
      <Loaded from={webhooks}>
        {(rows) => (
          <DataTable
            noun="webhooks"
            rows={rows}
            keyOf={({ id }) => id}
            empty={
              <Empty icon={WebhookIcon} title="No webhooks">
                Add one to hear of approvals in Slack, or in a system of your own.
              </Empty>
            }
            columns={[
              {
                title: 'Webhook',
                cell: ({ name, url, madeBy }) => (
                  <>
                    <Subject detail={url}>{name}</Subject>
                    {madeBy && <Note>Made by {madeBy}</Note>}
                  </>
                ),
              },
              { title: 'Status', cell: (webhook) => <Status webhook={webhook} /> },
              {
                title: 'Sends',
                cell: ({ format, events }) => (
                  <>
                    {FORMATS[format].label}
                    <Note>{events.map(eventTitleOf).join(' · ')}</Note>
                  </>
                ),
              },
              { title: 'Actions', kind: 'actions', cell: (webhook) => <WebhookActions webhook={webhook} /> },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}

function Status({ webhook: { status, lastError, lastAttemptAt } }: { webhook: Webhook }): ReactNode {
  return (
    <>
      <TermBadge term={STATUSES[status]} />
      <Note>{status === 'unknown' ? 'The service that sends events does not answer.' : lastError}</Note>
      {lastAttemptAt && (
        <Note>
          Tried <RelativeTime time={lastAttemptAt} />
        </Note>
      )}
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

function WebhookActions({ webhook }: { webhook: Webhook }): ReactNode {
  const { id, name } = webhook;
  const isReadOnly = useIsReadOnly();
  return (
    <>
      {!isReadOnly && <WebhookTest webhook={webhook} />}
      <DialogButton isForAuditors label="Deliveries" title={`Deliveries to ${name}`} look="row">
        {() => <DeliveriesTable id={id} />}
      </DialogButton>
      <DialogButton label="Edit" title={`Edit ${name}`} look="row">
        {(close) => <EditWebhookForm webhook={webhook} onClose={close} />}
      </DialogButton>
      <ConfirmButton
        label="Remove"
        title={`Remove ${name}`}
        action={(workspace) => request(workspace, 'DELETE /webhooks/{id}', { id })}
      >
        No more events are sent to it, not even those that wait for another attempt. Its URL and signing
        secret are deleted.
      </ConfirmButton>
    </>
  );
}

function WebhookTest({ webhook: { id, name } }: { webhook: Webhook }): ReactNode {
  const test = useWrite('POST /webhooks/{id}/test', {
    failed: `Could not test ${name}`,
    onSuccess: ({ lastError }) =>
      notifications.show(
        lastError
          ? { title: `The test of ${name} failed`, message: lastError, color: 'red', autoClose: 10_000 }
          : { message: `The test was delivered to ${name}.`, color: 'teal', role: 'status' },
      ),
  });
  return <TestButton name={name} isPending={test.isPending} onClick={() => test.mutate({ id })} />;
}
