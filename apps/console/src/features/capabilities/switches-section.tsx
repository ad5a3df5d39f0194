import { Badge, Switch } from '@mantine/core';
import { ToggleRight, UserRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAll, useRead } from '../../api/reading-hooks.js';
import type { Item } from '../../api/route-types.js';
import { useWrite } from '../../api/writing-hooks.js';
import { DataTable, Subject } from '../../components/data-table.js';
import { DialogButton } from '../../components/dialog-buttons.js';
import { PlaceButton } from '../../components/links.js';
import { Empty, Loaded, together } from '../../components/loaded.js';
import { Section } from '../../components/page.js';
import { TermBadge } from '../../components/terms.js';
import { someOf } from '../../text/formats.js';
import { RevealedText } from '../../text/revealed-text.js';
import { ConnectionName, StatusBadge } from '../connections/connection-controls.js';
import { GRANT_STATUSES, type GrantState, useGrantStatuses } from '../grants/grant-statuses.js';
import { NewServerForm } from '../servers/server-form.js';

type Capability = Item<'GET /people/{person}/servers'>;

const ME = { person: 'me' };
const HIDES_SHARED = {
  label: 'Hides a shared one',
  color: 'yellow',
  description: 'The workspace has a connection with the same label. Remove yours to use that one.',
};

export function SharedSection(): ReactNode {
  const capabilities = useRead('GET /people/{person}/servers', ME);
  const grantStatusOf = useGrantStatuses();
  return (
    <Section
      title="From the workspace"
      description="What you switch off is also off for every agent that acts for you."
      isFlush
    >
      <Loaded from={capabilities}>
        {({ items }) => (
          <DataTable
            noun="connections"
            rows={items.filter(({ personal }) => !personal)}
            keyOf={({ label }) => label}
            searchIn={({ name, label, description }) => `${name} ${label} ${description}`}
            empty={
              <Empty icon={ToggleRight} title="Nothing is available to you yet">
                A manager can make a server or an account available to everyone, or give it to one of your
                groups.
              </Empty>
            }
            columns={[
              {
                title: 'Name',
                cell: ({ name, description, provider }) => (
                  <Subject detail={description}>
                    <RevealedText>{name}</RevealedText>
                    {provider && (
                      <Badge color="gray" fw={500}>
                        Account
                      </Badge>
                    )}
                  </Subject>
                ),
              },
              {
                title: 'Your sign-in',
                kind: 'actions',
                cell: (capability) =>
                  capability.connectsOwn && (
                    <OwnSignIn capability={capability} status={grantStatusOf(capability)} />
                  ),
              },
              { title: 'On', kind: 'switch', cell: (capability) => <OwnSwitch capability={capability} /> },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}

function OwnSignIn({
  capability: { label, name },
  status,
}: {
  capability: Capability;
  status?: GrantState;
}): ReactNode {
  const verb =
    status === 'connected' ? 'Manage' : !status || status === 'not_connected' ? 'Connect' : 'Reconnect';
  return (
    <>
      {status && <TermBadge term={GRANT_STATUSES[status]} />}
      <PlaceButton to={`connect/${label}`} aria-label={`${verb} ${name}`} variant="subtle" size="compact-sm">
        {verb}
      </PlaceButton>
    </>
  );
}

function OwnSwitch({ capability: { label, name, on } }: { capability: Capability }): ReactNode {
  const change = useWrite('PUT /people/{person}/servers/{label}', { failed: `${name} was not switched` });
  return (
    <Switch
      aria-label={`Use ${name}`}
      aria-busy={change.isPending}
      checked={change.isPending ? change.variables.body.on : on}
      onChange={(event) => change.mutate({ ...ME, label, body: { on: event.currentTarget.checked } })}
    />
  );
}

export function PersonalSection(): ReactNode {
  const reading = together(
    useAll('GET /servers', {}),
    useAll('GET /accounts', {}),
    useRead('GET /people/{person}/servers', ME),
  );
  const workspace = useRead('GET /', {});
  const refusal = useRead('GET /people/{person}', ME).data?.whyNoPersonalConnections;
  const hosts = workspace.data?.personalHosts ?? ['*'];
  const limit = refusal ?? (hosts.includes('*') ? '' : `Their hosts must be among: ${someOf(hosts)}.`);
  const services = workspace.data?.personalCallsSentTo ?? [];
  const outside =
    services.length > 0 ? `What these calls hold is sent for inspection to ${services.join(', ')}. ` : '';
  const actions = !refusal && (
    <>
      <DialogButton label="Add server" title="Add a personal server" look="plain">
        {(close) => <NewServerForm isPersonal onClose={close} />}
      </DialogButton>
      <PlaceButton to="providers" search={{ for: 'me' }} variant="default">
        Add account
      </PlaceButton>
    </>
  );

  return (
    <Section
      title="Personal servers and accounts"
      description={`Only you can use or change these. Admins see their hosts, and can switch one off. Managers see that you call them, ${
        workspace.data?.sharePersonalArguments
          ? 'and can read the arguments that the audit log and approvals keep; admins and auditors also any results that are kept'
          : 'but not the arguments, unless a rule of the workspace asks somebody else to approve a call'
      }. ${outside}${limit}`}
      actions={actions}
      isFlush
    >
      <Loaded from={reading}>
        {([servers, accounts, { items }]) => (
          <DataTable
            noun="personal connections"
            rows={[...servers, ...accounts].filter(({ personal }) => personal)}
            keyOf={({ id }) => id}
            searchIn={({ name, label }) => `${name} ${label}`}
            empty={<Empty icon={UserRound} title="You have none" />}
            columns={[
              {
                title: 'Name',
                cell: (each) => (
                  <ConnectionName
                    connection={each}
                    detail={each.stopReason ?? ('url' in each ? each.url! : each.provider)}
                  />
                ),
              },
              {
                title: 'Status',
                kind: 'fit',
                cell: (each) =>
                  each.hidesShared ? <TermBadge term={HIDES_SHARED} /> : <StatusBadge connection={each} />,
              },
              {
                title: 'On',
                kind: 'switch',
                cell: (each) => {
                  const capability = items.find(({ label }) => label === each.label);
                  return capability && <OwnSwitch capability={capability} />;
                },
              },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}
