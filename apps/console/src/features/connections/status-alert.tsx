import { Alert, Group } from '@mantine/core';
import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Connection } from '../../api/api-types.js';
import { isHosted, useConnections } from '../../api/connection-hooks.js';
import { useIsReadOnly, useWorkspace } from '../../api/workspace-context.js';
import { PlaceLink } from '../../components/links.js';
import { RevealedProse } from '../../text/revealed-text.js';
import { placeOf } from './connection-controls.js';
import { needsSignIn, problemOf, STATUSES, STOPPED } from './connection-statuses.js';

const LINK = { c: 'inherit', underline: 'always', size: 'sm' } as const;

/** Why a connection does not work, with the way to mend it. A missing sign-in has a section of its own. */
export function StatusAlert({
  connection,
  error,
}: {
  connection: Connection;
  error?: Error | null;
}): ReactNode {
  const all = useConnections();
  const isReadOnly = useIsReadOnly();
  const { isAdmin } = useWorkspace();
  if (connection.stopReason)
    return (
      <Alert color="red" icon={<CircleAlert size={18} />} title={STOPPED.label}>
        {connection.stopReason}
      </Alert>
    );
  const problem = needsSignIn(connection) ? undefined : problemOf(connection);
  const message = error?.message ?? problem;
  if (!message) return null;
  const { status, label } = connection;
  const isMissing = status === 'needs_credential';
  return (
    <Alert
      color="red"
      icon={<CircleAlert size={18} />}
      title={problem ? STATUSES[status].label : 'That did not work'}
    >
      <RevealedProse>{message}</RevealedProse>
      {problem && !isMissing && <div>This clears when it works again.</div>}
      <Group gap="md" mt={4}>
        {isHosted(connection) && isAdmin && (
          <PlaceLink to={placeOf(connection, all)} search={{ tab: 'sandbox' }} {...LINK}>
            See its log
          </PlaceLink>
        )}
        {!isReadOnly && !isHosted(connection) && (
          <PlaceLink to={placeOf(connection, all)} search={{ tab: 'settings' }} {...LINK}>
            {isMissing ? 'Give it again' : `Change its ${'url' in connection ? 'URL or ' : ''}credential`}
          </PlaceLink>
        )}
        {!isMissing && (
          <PlaceLink to="audit" search={{ connection: label }} {...LINK}>
            See its calls
          </PlaceLink>
        )}
      </Group>
    </Alert>
  );
}
