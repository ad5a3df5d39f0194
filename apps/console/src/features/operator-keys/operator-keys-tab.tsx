import { Box, Button, Stack } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { KeyRound, Lock } from 'lucide-react';
import { type ReactNode, useId, useState } from 'react';
import { useAction } from '../../api/action-hook.js';
import type { OperatorKey } from '../../api/api-types.js';
import { DataTable, Subject } from '../../components/data-table.js';
import { ConfirmButton, DialogButton } from '../../components/dialog-buttons.js';
import { Form } from '../../components/form.js';
import { Empty, Loaded } from '../../components/loaded.js';
import { Section } from '../../components/page.js';
import { RelativeTime } from '../../components/relative-time.js';
import { type Term, TermBadge } from '../../components/terms.js';
import { AdminKeyInput } from '../session/admin-key.js';
import { listOperatorKeys, revokeOperatorKey } from './operator-key-client.js';
import { OperatorKeyForm } from './operator-key-form.js';

const TITLE = 'Operator keys';
const PURPOSE =
  'Named keys that do what the admin key does, so that it can stay in a safe. Only the admin key makes one.';
const ACTIVE: Term = { label: 'Active', color: 'teal' };

/** The admin key lives in this component's state, and so goes when the person leaves the tab. */
export function OperatorKeysTab(): ReactNode {
  const [key, setKey] = useState<string>();
  return key ? (
    <KeyList adminKey={key} onLock={() => setKey(undefined)} />
  ) : (
    <UnlockSection onUnlock={setKey} />
  );
}

function UnlockSection({ onUnlock }: { onUnlock(key: string): void }): ReactNode {
  const [key, setKey] = useInputState('');
  const check = useAction({ mutationFn: () => listOperatorKeys(key), onSuccess: () => onUnlock(key.trim()) });
  return (
    <Section title={TITLE} description={PURPOSE}>
      <Box maw="32rem">
        <Form submitLabel="Continue" submission={check} onSubmit={check.mutate}>
          <AdminKeyInput value={key} onChange={setKey} />
        </Form>
      </Box>
    </Section>
  );
}

function KeyList({ adminKey, onLock }: { adminKey: string; onLock(): void }): ReactNode {
  const keys = useQuery({
    queryKey: ['operator-keys', useId()],
    queryFn: () => listOperatorKeys(adminKey),
    gcTime: 0,
    refetchInterval: 3000,
  });
  const actions = (
    <>
      <Button variant="default" leftSection={<Lock size={16} />} onClick={onLock}>
        Forget the key
      </Button>
      {!adminKey.startsWith('tg_operator_') && (
        <DialogButton label="Create key" title="Create an operator key">
          {(close) => (
            <OperatorKeyForm
              adminKey={adminKey}
              onClose={() => {
                close();
                void keys.refetch();
              }}
            />
          )}
        </DialogButton>
      )}
    </>
  );
  return (
    <Section title={TITLE} description={PURPOSE} actions={actions} isFlush>
      <Loaded from={keys}>
        {(rows) => (
          <DataTable
            noun="operator keys"
            rows={rows}
            keyOf={({ id }) => id}
            searchIn={({ name, prefix }) => `${name} ${prefix}`}
            empty={<Empty icon={KeyRound} title="No operator keys yet" />}
            columns={[
              { title: 'Key', cell: ({ name, prefix }) => <Subject detail={`${prefix}…`}>{name}</Subject> },
              {
                title: 'Last used',
                cell: ({ lastUsedAt }) => (lastUsedAt ? <RelativeTime time={lastUsedAt} /> : 'Never'),
              },
              {
                title: 'Expires',
                cell: ({ expiresAt }) => (expiresAt ? <RelativeTime time={expiresAt} /> : 'Never'),
              },
              { title: 'Status', kind: 'fit', cell: (key) => <TermBadge term={statusOf(key)} /> },
              {
                title: 'Actions',
                kind: 'actions',
                cell: (key) =>
                  statusOf(key) === ACTIVE && (
                    <ConfirmButton
                      label="Revoke"
                      title={`Revoke ${key.name}`}
                      done="Operator key revoked"
                      action={() => revokeOperatorKey(adminKey, key.id)}
                      onSuccess={() => (adminKey.startsWith(key.prefix) ? onLock() : keys.refetch())}
                    >
                      <Losses {...key.dependents} />
                    </ConfirmButton>
                  ),
              },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}

function Losses({ keys, invitations, webhooks, outsideServices }: OperatorKey['dependents']): ReactNode {
  return (
    <Stack gap="sm">
      <span>
        It stops working at once. In every workspace, what was made with it ends too: keys ({keys}),
        invitations ({invitations}), webhooks ({webhooks}), Slack links, and sign-in links with their
        sessions.
      </span>
      {outsideServices > 0 && (
        <span>
          So do the outside services of inspections ({outsideServices}). The calls that those cover then fail
          until an admin gives a URL again.
        </span>
      )}
    </Stack>
  );
}

function statusOf({ revokedAt, expiresAt }: OperatorKey): Term {
  if (revokedAt) return { label: 'Revoked' };
  return expiresAt && Date.parse(expiresAt) <= Date.now() ? { label: 'Expired' } : ACTIVE;
}
