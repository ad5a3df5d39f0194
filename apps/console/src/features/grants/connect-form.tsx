import { Alert, Button, Radio, Stack, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { type ReactNode, useState } from 'react';
import { ApiError } from '../../api/api-error.js';
import type { Grant, GrantKind } from '../../api/api-types.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { useWrite } from '../../api/writing-hooks.js';
import { ConfirmationDialog } from '../../components/confirmation-dialog.js';
import { FormCard } from '../../components/form-card.js';
import { PlaceLink } from '../../components/links.js';
import { inConsoleWords } from '../../text/field-errors.js';
import { GRANT_STATUSES, grantStateOf } from './grant-statuses.js';
import { IssuerDialog } from './issuer-dialog.js';

const consequences: Record<GrantKind, string> = {
  per_person: 'Only calls that are made for you use your account.',
  shared: 'Everybody and every agent who is given it acts as the account that you sign in with.',
};

const NOT_FOR_BOUND_AGENTS = 'A bound agent acts for nobody, so it cannot use this.';

/** `person` is whom the link is for, if it names somebody. */
export function ConnectForm({
  label,
  person,
  grant,
}: {
  label: string;
  person?: string;
  grant: Grant;
}): ReactNode {
  const [chosen, setChosen] = useState<GrantKind>('shared');
  const [isConfirming, confirmation] = useDisclosure();
  const connect = useWrite('POST /servers/{label}/connect', {
    onSuccess: ({ authorizationUrl }) => location.assign(authorizationUrl),
  });
  const disconnect = useWrite('POST /servers/{label}/disconnect', { onSuccess: confirmation.close });
  const kind = grant.grant ?? chosen;
  const notice = grant.status !== 'not_connected' && GRANT_STATUSES[grantStateOf(grant)];
  const isManaged = useWorkspace().isManager || grant.personal;
  const issuers = isManaged && connect.error instanceof ApiError && connect.error.issuers;
  const start = (): void => connect.mutate({ label, body: { grant: kind, for: person } });
  return (
    <>
      <FormCard
        title={`Connect ${grant.name}`}
        introduction={`You will sign in to the service behind ${grant.origin}. Toolgate keeps the token, and no agent sees it.`}
        submitLabel={notice ? 'Connect again' : 'Connect'}
        submission={connect}
        onSubmit={start}
      >
        {notice && (
          <Alert color={notice.color} role="status">
            {notice.description} {grant.refusal && inConsoleWords(grant.refusal)}
            {grant.scope && (
              <Text size="xs" mt={4}>
                Granted: {grant.scope}
              </Text>
            )}
            {grant.wantedScope && (
              <Text size="xs" mt={4}>
                Asked for: {grant.wantedScope}
              </Text>
            )}
          </Alert>
        )}
        {disconnect.data?.revokedUpstream === false && !notice && (
          <Alert color="yellow">
            {disconnect.data.notice ??
              'Toolgate has forgotten the token, but the service did not confirm revoking it. Remove Toolgate there too.'}
          </Alert>
        )}
        {grant.grant || grant.personal ? (
          <Text>
            {consequences[grant.personal ? 'per_person' : kind]}
            {isManaged && kind === 'per_person' && ` ${NOT_FOR_BOUND_AGENTS}`}
          </Text>
        ) : (
          <Radio.Group
            label="Whose account does it use?"
            value={chosen}
            onChange={(value) => setChosen(value as GrantKind)}
          >
            <Stack mt="xs" gap="sm">
              <Radio value="shared" label="One for the workspace" description={consequences.shared} />
              <Radio
                value="per_person"
                label="Each person's own"
                description={`${consequences.per_person} ${NOT_FOR_BOUND_AGENTS}`}
              />
            </Stack>
          </Radio.Group>
        )}
        {notice && (
          <Button variant="default" onClick={confirmation.open}>
            Disconnect
          </Button>
        )}
        <PlaceLink to={isManaged ? `${grant.kind}s/${label}` : 'capabilities'} size="sm" underline="always">
          {isManaged ? `Go to the ${grant.kind}’s page` : 'Go to my capabilities'}
        </PlaceLink>
      </FormCard>
      {issuers && (
        <IssuerDialog
          label={label}
          grant={kind}
          issuers={issuers}
          onConfirmed={start}
          onClose={connect.reset}
        />
      )}
      <ConfirmationDialog
        opened={isConfirming}
        title={`Disconnect ${grant.name}?`}
        confirmLabel="Disconnect"
        color="red"
        submission={disconnect}
        onConfirm={() => disconnect.mutate({ label })}
        onClose={confirmation.close}
      >
        <Text>
          Toolgate gives up its token, and {kind === 'shared' && !grant.personal ? 'everybody’s' : 'your'}{' '}
          calls with this account fail until it is connected again.
        </Text>
      </ConfirmationDialog>
    </>
  );
}
