import { Group, Stack, Text } from '@mantine/core';
import { KeyRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Key } from '../../api/api-types.js';
import { useAll } from '../../api/reading-hooks.js';
import { request } from '../../api/workspace-client.js';
import { useIsReadOnly } from '../../api/workspace-context.js';
import { DataTable, Subject } from '../../components/data-table.js';
import { ConfirmButton, DialogButton } from '../../components/dialog-buttons.js';
import { CodeName } from '../../components/facts.js';
import { Empty, Loaded, type Reading } from '../../components/loaded.js';
import { Section } from '../../components/page.js';
import { RelativeTime } from '../../components/relative-time.js';
import { TermBadge } from '../../components/terms.js';
import { RevealedText } from '../../text/revealed-text.js';
import { placeOf } from '../policy/policy-terms.js';
import { useSession } from '../session/session-context.js';
import { type KeyContext, KeyForm } from './key-form.js';
import { KeyList } from './key-list.js';
import { RotateButton, RotateDialog } from './key-rotation.js';
import { actsAs, KEY_KINDS, keyNameOf, keyStatusOf, makerOf } from './key-terms.js';

interface KeysSectionProps extends KeyContext {
  title: string;
  description: string;
  keys: Reading<Key[]>;
  only?(key: Key): boolean;
  showsCaller?: boolean;
  /** All are authorised clients. */
  isOfClients?: boolean;
  emptyTitle?: string;
}

const isActive = (key: Key): boolean => Boolean(keyStatusOf(key).isActive);

/** They end when the key is revoked, even after its overlap. */
function selfMadeSuccessors(key: Key, all: Key[]): Key[] {
  const next = key.rotatedItself && all.find(({ id }) => id === key.replacedBy);
  return next ? [next, ...selfMadeSuccessors(next, all)] : [];
}

/** Those that work come first, and of them the newest. */
function inOrder(keys: Key[]): Key[] {
  const isOver = (key: Key): number => Number(!keyStatusOf(key).isActive);
  return keys.toReversed().sort((one, other) => isOver(one) - isOver(other));
}

export function KeysSection(props: KeysSectionProps): ReactNode {
  const {
    title,
    description,
    keys,
    only = () => true,
    showsCaller = false,
    isOfClients = false,
    emptyTitle = 'No keys',
    ...context
  } = props;
  const isReadOnly = useIsReadOnly();
  const [rotating, setRotating] = useState<Key>();
  const create = context.kinds.length > 0 && (
    <DialogButton
      label="Create key"
      title="Create a key"
      isForAuditors={context.kinds.includes('management')}
    >
      {(close) => <KeyForm {...context} {...(isReadOnly && { kinds: ['management'] })} onClose={close} />}
    </DialogButton>
  );
  return (
    <Section title={title} description={description} actions={create} isFlush>
      <Loaded from={keys}>
        {(all) => (
          <DataTable
            noun="keys"
            rows={inOrder(all.filter(only))}
            keyOf={({ id }) => id}
            searchIn={(key) =>
              `${key.name} ${key.prefix} ${key.address ?? ''} ${key.id} ${KEY_KINDS[key.kind].label} ${actsAs(key)} ${makerOf(key)} ${key.owner ?? ''} ${keyStatusOf(key).label}`
            }
            empty={<Empty icon={KeyRound} title={emptyTitle} />}
            columns={[
              {
                title: 'Name',
                cell: (key) => (
                  <Subject
                    detail={
                      key.kind === 'oauth' ? (
                        <ClientAddress apiKey={key} />
                      ) : (
                        key.prefix && <CodeName>{`${key.prefix}…`}</CodeName>
                      )
                    }
                  >
                    <RevealedText>{keyNameOf(key)}</RevealedText>
                  </Subject>
                ),
              },
              !isOfClients &&
                !showsCaller && { title: 'Kind', kind: 'fit', cell: ({ kind }) => KEY_KINDS[kind].label },
              showsCaller && { title: 'Acts as', cell: (key) => <ActsAs apiKey={key} /> },
              context.kinds.length > 0 && { title: 'Made by', cell: (key) => <Maker apiKey={key} /> },
              context.kinds.length === 0 && {
                title: 'Created',
                kind: 'fit',
                cell: ({ createdAt }) => <RelativeTime time={createdAt} />,
              },
              {
                title: 'Last used',
                kind: 'fit',
                cell: ({ lastUsedAt }) => (lastUsedAt ? <RelativeTime time={lastUsedAt} /> : 'None recorded'),
              },
              // With whom it acts as, there is no room for a column of each.
              !showsCaller && {
                title: 'Expires',
                kind: 'fit',
                cell: ({ expiresAt }) => (expiresAt ? <RelativeTime time={expiresAt} /> : 'Never'),
              },
              {
                title: 'Status',
                kind: 'fit',
                cell: (key) => <Status apiKey={key} showsExpiry={showsCaller} />,
              },
              {
                title: 'Actions',
                kind: 'actions',
                cell: (key) =>
                  [key, ...selfMadeSuccessors(key, all)].some(isActive) && (
                    <Group gap={0} justify="flex-end">
                      <RotateButton apiKey={key} onClick={() => setRotating(key)} />
                      <Revoke apiKey={key} all={all} />
                    </Group>
                  ),
              },
            ]}
          />
        )}
      </Loaded>
      {rotating && <RotateDialog apiKey={rotating} onClose={() => setRotating(undefined)} />}
    </Section>
  );
}

function ClientAddress({ apiKey: { address, publisher } }: { apiKey: Key }): ReactNode {
  if (!address) return 'Its address was not recorded';
  return (
    <>
      <CodeName>{address}</CodeName>
      {publisher && `, published by ${publisher}`}
    </>
  );
}

function ActsAs({ apiKey }: { apiKey: Key }): ReactNode {
  return (
    <>
      <div>{actsAs(apiKey)}</div>
      <Text size="xs" c="dimmed" style={{ whiteSpace: 'nowrap' }}>
        {KEY_KINDS[apiKey.kind].label}
      </Text>
    </>
  );
}

function Status({ apiKey, showsExpiry }: { apiKey: Key; showsExpiry: boolean }): ReactNode {
  const { expiresAt, revokedAt } = apiKey;
  return (
    <>
      <TermBadge term={keyStatusOf(apiKey)} />
      {showsExpiry && expiresAt && !revokedAt && (
        <Text size="xs" c="dimmed">
          {isActive(apiKey) && 'Ends '}
          <RelativeTime time={expiresAt} />
        </Text>
      )}
    </>
  );
}

function Maker({ apiKey }: { apiKey: Key }): ReactNode {
  const { owner, person, madeBy, createdAt } = apiKey;
  return (
    <>
      {makerOf(apiKey)}
      <Text size="xs" c="dimmed">
        <RelativeTime time={createdAt} />
      </Text>
      {owner && !person && owner !== madeBy && (
        <Text size="xs" c="dimmed">
          Handed to {owner}
        </Text>
      )}
    </>
  );
}

function Revoke({ apiKey, all }: { apiKey: Key; all: Key[] }): ReactNode {
  const { email } = useSession();
  const successors = selfMadeSuccessors(apiKey, all);
  const { replacedBy } = successors.at(-1) ?? apiKey;
  return (
    <ConfirmButton
      isForAuditors={apiKey.person === email}
      label="Revoke"
      title={`Revoke ${keyNameOf(apiKey)}`}
      action={(workspace) => request(workspace, 'DELETE /keys/{id}', { id: apiKey.id })}
    >
      <Stack gap="sm">
        <span>
          It stops working at once, and cannot be brought back.
          {apiKey.kind === 'management' && ' Open invitations and webhooks that were made with it end too.'}
        </span>
        <KeyList keys={successors.filter(isActive)}>
          It rotated itself, which a thief could have done. So what replaced it stops too:
        </KeyList>
        <MadeWith ending={[apiKey, ...successors]} all={all} />
        <KeyList keys={all.filter((key) => key.id === replacedBy && isActive(key))}>
          This key has replaced it, and goes on with what it made before:
        </KeyList>
      </Stack>
    </ConfirmButton>
  );
}

function MadeWith({ ending, all }: { ending: Key[]; all: Key[] }): ReactNode {
  const ids = new Set<string | null>(ending.map(({ id }) => id));
  for (const id of ids) for (const key of all) if (key.madeWith === id) ids.add(key.id);
  const made = all.filter((key) => ids.has(key.madeWith) && isActive(key));
  return (
    <>
      {ending[0]!.kind === 'management' && <EndingServices keyIds={ids} />}
      <KeyList keys={made}>These keys came from it, and stop with it:</KeyList>
    </>
  );
}

function EndingServices({ keyIds }: { keyIds: Set<string | null> }): ReactNode {
  return (
    <Loaded from={useAll('GET /inspections', {})}>
      {(all) => {
        const ending = all.filter(({ service }) => service?.madeWith && keyIds.has(service.madeWith));
        return (
          ending.length > 0 && (
            <Text size="sm" fw={600}>
              An inspection’s outside service ends with it. Until an admin gives its URL again, these calls
              fail: {[...new Set(ending.map(placeOf))].join(', ')}.
            </Text>
          )
        );
      }}
    </Loaded>
  );
}
