import { Group, Text } from '@mantine/core';
import { Fingerprint } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Identity } from '../../api/api-types.js';
import { useAll } from '../../api/reading-hooks.js';
import { request } from '../../api/workspace-client.js';
import { DataTable, Subject } from '../../components/data-table.js';
import { ConfirmButton, DialogButton } from '../../components/dialog-buttons.js';
import { Empty, Loaded } from '../../components/loaded.js';
import { Section } from '../../components/page.js';
import { RelativeTime } from '../../components/relative-time.js';
import { TermBadge } from '../../components/terms.js';
import { RevealedText } from '../../text/revealed-text.js';
import { IdentityForm, NeedsWorkspace } from './identity-form.js';
import { KEYS_POLLING, makerOf, STALE } from './key-terms.js';

export function IdentitiesSection({ agent }: { agent: string }): ReactNode {
  const add = (
    <DialogButton label="Add identity" title="Add a workload identity">
      {(close) => <IdentityForm agent={agent} onClose={close} />}
    </DialogButton>
  );
  return (
    <Section
      title="Workload identities"
      description="A Kubernetes service account or a CI job sends its own OIDC token in place of a key."
      actions={add}
      isFlush
    >
      <Loaded from={useAll('GET /agents/{name}/identities', { name: agent }, KEYS_POLLING)}>
        {(identities) => (
          <DataTable
            noun="identities"
            rows={identities}
            keyOf={({ id }) => id}
            searchIn={({ issuer, subject, audience }) => `${issuer} ${subject} ${audience}`}
            empty={<Empty icon={Fingerprint} title="No workload identities" />}
            columns={[
              {
                title: 'Subject',
                cell: ({ subject, needsWorkspace }) => (
                  <Subject detail={needsWorkspace && <NeedsWorkspace />}>
                    <RevealedText>{subject}</RevealedText>
                  </Subject>
                ),
              },
              { title: 'Issuer', cell: (identity) => <Issuer identity={identity} /> },
              { title: 'Audience', cell: ({ audience }) => <RevealedText>{audience}</RevealedText> },
              { title: 'Made by', cell: (identity) => <Maker identity={identity} /> },
              {
                title: 'Last used',
                kind: 'fit',
                cell: ({ lastUsedAt, stale }) => (
                  <>
                    {lastUsedAt ? <RelativeTime time={lastUsedAt} /> : 'None recorded'}{' '}
                    {stale && <TermBadge term={STALE} />}
                  </>
                ),
              },
              { title: 'Actions', kind: 'actions', cell: (identity) => <Actions identity={identity} /> },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}

function Issuer({ identity: { issuer, ca, jwks } }: { identity: Identity }): ReactNode {
  return (
    <>
      <RevealedText>{issuer}</RevealedText>
      {(ca ?? jwks) && (
        <Text size="xs" c="dimmed">
          {ca ? 'With its own CA' : 'With given keys'}
        </Text>
      )}
    </>
  );
}

function Maker({ identity }: { identity: Identity }): ReactNode {
  return (
    <>
      {makerOf(identity)}
      {identity.expiresAt && (
        <Text size="xs" c="dimmed">
          Expires <RelativeTime time={identity.expiresAt} />
        </Text>
      )}
    </>
  );
}

function Actions({ identity }: { identity: Identity }): ReactNode {
  const { id, agent: name, subject } = identity;
  return (
    <Group gap={0} wrap="nowrap" justify="flex-end">
      <DialogButton label="Edit" title={`Edit ${subject}`} look="row">
        {(close) => <IdentityForm agent={name} identity={identity} onClose={close} />}
      </DialogButton>
      <ConfirmButton
        label="Remove"
        title={`Remove ${subject}`}
        action={(workspace) => request(workspace, 'DELETE /agents/{name}/identities/{id}', { name, id })}
      >
        Its tokens stop working at once, and its open streams and waiting calls end.
      </ConfirmButton>
    </Group>
  );
}
