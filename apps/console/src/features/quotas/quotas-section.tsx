import { Badge } from '@mantine/core';
import { Gauge } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Connection, Quota } from '../../api/api-types.js';
import { useAll } from '../../api/reading-hooks.js';
import { request } from '../../api/workspace-client.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { DataTable, Subject } from '../../components/data-table.js';
import { ConfirmButton, DialogButton } from '../../components/dialog-buttons.js';
import { CodeName } from '../../components/facts.js';
import { PlaceLink } from '../../components/links.js';
import { Empty, Loaded } from '../../components/loaded.js';
import { Section } from '../../components/page.js';
import { countOf } from '../../text/formats.js';
import { RevealedText } from '../../text/revealed-text.js';
import { type ConnectionChoice, EVERYWHERE } from '../policy/choices-hooks.js';
import { placeOf } from '../policy/policy-terms.js';
import { describeLimit } from '../policy/quota-terms.js';
import { QuotaForm } from './quota-form.js';
import { QuotaUse } from './quota-use.js';

/** A charge sends no event. */
const POLL_MS = 5000;

export function ConnectionQuotas({ connection: { id, label } }: { connection: Connection }): ReactNode {
  return <QuotasSection only={id} connections={[{ value: id, label }]} />;
}

/** With `only`, it has the quotas of the connection with that id. */
export function QuotasSection({
  only,
  connections,
}: {
  only?: string;
  connections: ConnectionChoice[];
}): ReactNode {
  const { isAdmin } = useWorkspace();
  const quotas = useAll('GET /quotas', only ? { query: { connection: only } } : {}, {
    refetchInterval: POLL_MS,
  });
  const choices = [
    ...(isAdmin && !only ? [EVERYWHERE] : []),
    ...connections.filter(({ value }) => value !== '*'),
  ];
  const add = (
    <DialogButton label="Add quota" title="Add a quota" look="add">
      {(close) => <QuotaForm connections={choices} onClose={close} />}
    </DialogButton>
  );
  return (
    <Section
      title="Quotas"
      description="How many calls may run, or how much they may add up to, in any stretch of time. A call needs room in every quota that covers it."
      actions={add}
      isFlush
    >
      <Loaded from={quotas}>
        {(all) => (
          <DataTable
            noun="quotas"
            rows={all}
            keyOf={({ id }) => id}
            searchIn={(quota) => `${quota.name ?? ''} ${describeQuota(quota)} ${quota.id}`}
            empty={
              <Empty icon={Gauge} title="No quotas">
                {only
                  ? 'Those of the whole workspace, if it has any, still hold here.'
                  : 'A quota can hold an agent to 50 mails an hour, or to refunds of 2,000 a day.'}
              </Empty>
            }
            columns={[
              { title: 'Quota', cell: (quota) => <QuotaSubject quota={quota} /> },
              {
                title: 'On',
                cell: ({ target, connection }) => <CodeName>{placeOf({ target, connection })}</CodeName>,
              },
              { title: 'Applies to', cell: audienceOf },
              { title: 'Used', cell: (quota) => <QuotaUse quota={quota} /> },
              {
                title: 'Actions',
                kind: 'actions',
                cell: (quota) => (isAdmin || quota.connection !== '*') && <QuotaActions quota={quota} />,
              },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}

function audienceOf({ agent, group, person, per }: Quota): string {
  const whom = agent ? `Agent ${agent}` : group ? `Group ${group}` : (person ?? 'Anyone');
  return whom + (per ? `, per ${per}` : (agent ?? person) ? '' : ', all together');
}

function describeQuota(quota: Quota): string {
  return `${describeLimit(quota)}: ${placeOf(quota)} (${audienceOf(quota)})`;
}

function QuotaSubject({ quota }: { quota: Quota }): ReactNode {
  const { name, mode, observedCalls, matchesNothing } = quota;
  const observes = mode === 'observe';
  const detail = (name ?? observes) && (
    <>
      {name && <RevealedText>{describeLimit(quota)}</RevealedText>}
      {observes && observedCalls !== undefined && (
        <PlaceLink to="audit" search={{ observed: quota.id }} size="xs" display="block">
          Would have refused {countOf(observedCalls, 'call')}
        </PlaceLink>
      )}
    </>
  );
  return (
    <Subject detail={detail}>
      <RevealedText>{name ?? describeLimit(quota)}</RevealedText>{' '}
      {observes && <Badge color="gray">Only observes</Badge>}{' '}
      {matchesNothing && (
        <Badge color="yellow" title="Its server or account does not list this name at present">
          Matches nothing
        </Badge>
      )}
    </Subject>
  );
}

function QuotaActions({ quota }: { quota: Quota }): ReactNode {
  const about = `the quota ${quota.name ?? `for ${placeOf(quota)}`}`;
  return (
    <>
      <DialogButton label="Edit" title={`Edit ${about}`} look="row">
        {(close) => <QuotaForm connections={[]} quota={quota} onClose={close} />}
      </DialogButton>
      <ConfirmButton
        label="Remove"
        title={`Remove ${about}`}
        action={(workspace) => request(workspace, 'DELETE /quotas/{id}', { id: quota.id })}
      >
        <p>
          <RevealedText>{describeQuota(quota)}</RevealedText>
        </p>
        What it has counted is lost, so a new quota would start from nothing.
      </ConfirmButton>
    </>
  );
}
