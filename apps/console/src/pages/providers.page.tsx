import { Avatar, Badge, Group, Modal, Stack, Text, TextInput, UnstyledButton } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { Search, SearchX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Provider } from '../api/api-types.js';
import { useRead } from '../api/reading-hooks.js';
import { useIsReadOnly, useWorkspace } from '../api/workspace-context.js';
import { useAddressQuery } from '../components/address-hook.js';
import { DialogButton } from '../components/dialog-buttons.js';
import { Empty, Loaded } from '../components/loaded.js';
import { Page } from '../components/page.js';
import { NewAccountForm } from '../features/accounts/account-form.js';
import { HeldChanges } from '../features/providers/held-changes.js';
import { ImportForm } from '../features/providers/import-form.js';
import { RemoveProvider } from '../features/providers/remove-provider.js';
import { countOf, matchesSearch } from '../text/formats.js';
import classes from './providers.module.css';

export function ProvidersPage(): ReactNode {
  const { isManager, isAdmin } = useWorkspace();
  const isReadOnly = useIsReadOnly();
  const isPersonal = (useAddressQuery()[0].for === 'me' || !isManager) && !isReadOnly;
  const providers = useRead('GET /providers', {});
  const [search, setSearch] = useInputState('');
  const [chosen, choose] = useState<{ provider?: Provider; isOpen: boolean }>({ isOpen: false });
  const close = (): void => choose({ ...chosen, isOpen: false });
  return (
    <Page
      title={isReadOnly ? 'Providers' : isPersonal ? 'Add a personal account' : 'Add an account'}
      description={`${isReadOnly ? 'For each provider,' : 'Choose a provider.'} Toolgate knows which scope governs each of its endpoints.`}
      back={
        isPersonal ? { to: 'capabilities', label: 'My capabilities' } : { to: 'accounts', label: 'Accounts' }
      }
      actions={
        isAdmin && (
          <DialogButton
            isWide
            label="Import OpenAPI"
            title="Add a provider from an OpenAPI document"
            look="plain"
          >
            {(closeImport) => <ImportForm onClose={closeImport} />}
          </DialogButton>
        )
      }
    >
      <TextInput
        type="search"
        aria-label="Search providers"
        placeholder="Search providers"
        leftSection={<Search size={16} />}
        value={search}
        onChange={setSearch}
      />
      <Loaded from={providers}>
        {({ items }) => {
          const found = items.filter(({ name, description = '', hosts }) =>
            matchesSearch(`${name} ${description} ${hosts.join(' ')}`, search),
          );
          if (found.length === 0)
            return (
              <Empty icon={SearchX} title="No such provider">
                An admin can add any HTTP API from its OpenAPI document.
              </Empty>
            );
          return (
            <ul className={classes.gallery}>
              {found.map((provider) => (
                <ProviderCard
                  key={provider.id}
                  provider={provider}
                  onChoose={() => choose({ provider, isOpen: true })}
                />
              ))}
            </ul>
          );
        }}
      </Loaded>
      <Modal
        opened={chosen.isOpen}
        onClose={close}
        title={`Add a ${chosen.provider?.name} account`}
        size="lg"
      >
        {chosen.provider && (
          <NewAccountForm
            key={chosen.provider.id}
            provider={chosen.provider}
            startsPersonal={isPersonal}
            onClose={close}
          />
        )}
      </Modal>
    </Page>
  );
}

function ProviderCard({ provider, onChoose }: { provider: Provider; onChoose(): void }): ReactNode {
  const { name, description, hosts, endpointCount, custom, pendingChanges = 0 } = provider;
  const { isAdmin } = useWorkspace();
  const isReadOnly = useIsReadOnly();
  return (
    <li className={classes.card}>
      <Group gap="sm" wrap="nowrap">
        <Avatar name={name} color="indigo" radius="md" aria-hidden />
        <div>
          {isReadOnly ? (
            <Text fw={600}>{name}</Text>
          ) : (
            <UnstyledButton className={classes.choose} aria-haspopup="dialog" onClick={onChoose}>
              {name}
            </UnstyledButton>
          )}
          <Text size="xs" c="dimmed">
            {countOf(endpointCount, 'endpoint')}
          </Text>
        </div>
      </Group>
      <Text size="sm" c="dimmed" lineClamp={2}>
        {description ?? hosts.join(', ')}
      </Text>
      {custom && (
        <Stack gap={4} mt="auto" align="flex-start">
          <Group gap={6}>
            <Badge color="gray">This workspace’s</Badge>
            {pendingChanges > 0 && <Badge color="yellow">{countOf(pendingChanges, 'change')}</Badge>}
          </Group>
          <Group gap={0}>
            {isAdmin && (
              <DialogButton isWide label="Import again" title={`Import again: ${name}`} look="row">
                {(close) => <ImportForm provider={provider} onClose={close} />}
              </DialogButton>
            )}
            {pendingChanges > 0 && (
              <DialogButton isForAuditors isWide label="Changes" title={`Changes to ${name}`} look="row">
                {() => <HeldChanges providerId={provider.id} />}
              </DialogButton>
            )}
            {isAdmin && <RemoveProvider provider={provider} />}
          </Group>
        </Stack>
      )}
    </li>
  );
}
