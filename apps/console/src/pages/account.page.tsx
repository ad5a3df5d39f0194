import { Badge, Paper, Stack, Text } from '@mantine/core';
import { useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import type { Account, Provider } from '../api/api-types.js';
import { useRead } from '../api/reading-hooks.js';
import { DialogButton } from '../components/dialog-buttons.js';
import { CodeName, Fact, Facts } from '../components/facts.js';
import { Loaded, together } from '../components/loaded.js';
import { Page, PageTabs, Section } from '../components/page.js';
import { Snippet } from '../components/snippet.js';
import { EditAccountForm } from '../features/accounts/account-form.js';
import { ACCOUNT_AUTH_TYPES } from '../features/accounts/account-values.js';
import { OperationsTab } from '../features/accounts/operations-tab.js';
import { ScopeEndpoints } from '../features/accounts/scope-endpoints.js';
import {
  EnabledSwitch,
  listOf,
  ReachFacts,
  RemoveSection,
  StatusBadge,
} from '../features/connections/connection-controls.js';
import { STATUS_POLL } from '../features/connections/connection-statuses.js';
import { LoadedConnection } from '../features/connections/loaded-connection.js';
import { StatusAlert } from '../features/connections/status-alert.js';
import { GrantSection } from '../features/grants/grant-section.js';
import { ConnectionInspections } from '../features/inspections/inspections-section.js';
import { LabelAllButton } from '../features/policy/label-editor.js';
import { ConnectionRules } from '../features/policy/rules-section.js';
import { HeldChanges } from '../features/providers/held-changes.js';
import { ConnectionQuotas } from '../features/quotas/quotas-section.js';
import { type Target, TargetsTable } from '../features/policy/targets-table.js';
import { countOf } from '../text/formats.js';

const UNMAPPED: Target = {
  name: 'unmapped',
  heading: <CodeName>unmapped</CodeName>,
  description: 'Any request that no scope covers.',
  risk: 'destructive',
  hasFixedRisk: true,
};

export function AccountPage(): ReactNode {
  const { label } = useParams({ from: '/signed-in/workspaces/$workspace/accounts/$label' });
  const reading = together(
    useRead('GET /accounts/{label}', { label }, STATUS_POLL),
    useRead('GET /providers', {}),
  );
  return (
    <LoadedConnection label={label} from={reading} noun="Account">
      {([account, { items }]) => (
        <AccountDetails account={account} provider={items.find(({ id }) => id === account.provider)} />
      )}
    </LoadedConnection>
  );
}

function AccountDetails({ account, provider }: { account: Account; provider?: Provider }): ReactNode {
  const { label, auth } = account;
  const { pendingChanges } = account.health;
  const isDropped = account.status === 'needs_credential';
  const settings = (
    <>
      {provider && (
        <Section title="Settings">
          <EditAccountForm account={account} provider={provider} />
        </Section>
      )}
      <RemoveSection connection={account} />
    </>
  );
  return (
    <Page
      title={account.name}
      description={account.tenant}
      back={listOf(account)}
      badges={<StatusBadge connection={account} />}
      actions={<EnabledSwitch connection={account} hasLabel />}
    >
      <StatusAlert connection={account} />
      {auth.grant && !isDropped && <GrantSection connection={account} />}
      <Paper p="lg">
        <Facts>
          <Fact label="Label">
            <CodeName>{label}</CodeName>
          </Fact>
          <Fact label="Provider">{provider?.name ?? account.provider}</Fact>
          <Fact label="Authentication">
            {ACCOUNT_AUTH_TYPES[auth.type].label + (isDropped ? ' (dropped)' : '')}
          </Fact>
          <ReachFacts connection={account} />
        </Facts>
      </Paper>
      <PageTabs
        tabs={{
          scopes: { label: 'Scopes', content: <Scopes account={account} /> },
          operations: { label: 'Operations', content: <OperationsTab account={account} /> },
          changes: Boolean(provider?.source) && {
            label: 'Changes',
            badge: pendingChanges > 0 && <Badge color="yellow">{pendingChanges}</Badge>,
            content: (
              <Paper p="lg">
                <HeldChanges providerId={account.provider} />
              </Paper>
            ),
          },
          proxy: { label: 'Proxy', content: <ProxyUrls account={account} /> },
          rules: { label: 'Rules', content: <ConnectionRules connection={account} /> },
          quotas: { label: 'Quotas', content: <ConnectionQuotas connection={account} /> },
          inspections: { label: 'Inspections', content: <ConnectionInspections connection={account} /> },
          settings: { label: 'Settings', content: settings },
        }}
      />
    </Page>
  );
}

function Scopes({ account }: { account: Account }): ReactNode {
  const scopes = useRead('GET /accounts/{label}/scopes', { label: account.id });
  return (
    <Section
      title="Scope policy"
      description="Each endpoint has one scope. A switch sets the rule for anyone, whatever the token could do."
      actions={<LabelAllButton connection={account} kind="scope" />}
      isFlush
    >
      <Loaded from={scopes}>
        {({ items }) => {
          const targets = items
            .filter(({ name }) => name !== UNMAPPED.name)
            .map(({ name, description = '', risk, providerRisk, providerLabels, endpointCount }) => ({
              name,
              description,
              risk,
              suggestedRisk: providerRisk,
              providerLabels,
              heading: (
                <>
                  <CodeName>{name}</CodeName>
                  <DialogButton
                    isForAuditors
                    label={countOf(endpointCount, 'endpoint')}
                    title={`${countOf(endpointCount, 'endpoint')} of ${name}`}
                    look="row"
                  >
                    {() => <ScopeEndpoints providerId={account.provider} scope={name} />}
                  </DialogButton>
                </>
              ),
            }));
          const unmapped = {
            ...UNMAPPED,
            providerLabels: [
              ...new Set(items.flatMap((scope) => [...scope.providerLabels, ...scope.labels])),
            ],
          };
          return (
            <TargetsTable connection={account} kind="scope" targets={[unmapped, ...targets]} empty={null} />
          );
        }}
      </Loaded>
    </Section>
  );
}

function ProxyUrls({ account: { label, proxyUrls } }: { account: Account }): ReactNode {
  return (
    <Section
      title="Proxy URLs"
      description="Use one as the base URL of the provider’s SDK, with a Toolgate key in place of the token."
    >
      <Stack>
        {proxyUrls.map((url) => (
          <Snippet key={url} label={url.slice(url.lastIndexOf('/') + 1)}>
            {url}
          </Snippet>
        ))}
        <Text size="sm" c="dimmed">
          Over MCP it has the tools <CodeName>{`${label}__search_endpoints`}</CodeName> and{' '}
          <CodeName>{`${label}__request`}</CodeName>, beside those of its listed operations.
        </Text>
      </Stack>
    </Section>
  );
}
