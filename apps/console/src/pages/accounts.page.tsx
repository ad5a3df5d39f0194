import { Badge, Group } from '@mantine/core';
import { Plug, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAll } from '../api/reading-hooks.js';
import { useIsReadOnly } from '../api/workspace-context.js';
import { DataTable } from '../components/data-table.js';
import { PlaceButton } from '../components/links.js';
import { Empty, Loaded } from '../components/loaded.js';
import { Card, Page } from '../components/page.js';
import { ACCOUNT_AUTH_TYPES } from '../features/accounts/account-values.js';
import {
  CONNECTION_COLUMNS,
  ConnectionName,
  StatusBadge,
} from '../features/connections/connection-controls.js';
import { STATUS_POLL } from '../features/connections/connection-statuses.js';
import { countOf } from '../text/formats.js';

export function AccountsPage(): ReactNode {
  const accounts = useAll('GET /accounts', {}, STATUS_POLL);
  const add = !useIsReadOnly() && (
    <PlaceButton to="providers" leftSection={<Plus size={16} />}>
      Add account
    </PlaceButton>
  );

  return (
    <Page
      title="Accounts"
      description="Sign-ins at SaaS providers, whose own APIs agents call through Toolgate."
      actions={add}
    >
      <Card>
        <Loaded from={accounts}>
          {(all) => (
            <DataTable
              noun="accounts"
              rows={all.filter(({ personal }) => !personal)}
              keyOf={({ id }) => id}
              searchIn={({ name, label, provider }) => `${name} ${label} ${provider}`}
              empty={
                <Empty icon={Plug} title="No accounts yet">
                  Connect Gmail, GitHub, Slack or another provider, and set a policy for each of its scopes.
                </Empty>
              }
              columns={[
                {
                  title: 'Account',
                  cell: (account) => (
                    <ConnectionName connection={account} detail={account.tenant ?? account.provider} />
                  ),
                },
                {
                  title: 'Status',
                  kind: 'fit',
                  cell: (account) => (
                    <Group gap={6} wrap="nowrap">
                      <StatusBadge connection={account} />
                      {account.health.pendingChanges > 0 && (
                        <Badge color="yellow">{countOf(account.health.pendingChanges, 'change')}</Badge>
                      )}
                    </Group>
                  ),
                },
                {
                  title: 'Authentication',
                  kind: 'fit',
                  cell: ({ auth }) =>
                    ACCOUNT_AUTH_TYPES[auth.type].label +
                    (auth.grant === 'per_person' ? ', each person’s own' : ''),
                },
                ...CONNECTION_COLUMNS,
              ]}
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
