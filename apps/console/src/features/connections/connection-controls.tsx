import { Stack, Switch } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Connection } from '../../api/api-types.js';
import { grantKindOf } from '../../api/grant-kind.js';
import { isHosted, referenceOf, useConnections } from '../../api/connection-hooks.js';
import { useAll, useRead } from '../../api/reading-hooks.js';
import { request } from '../../api/workspace-client.js';
import { useIsReadOnly, useWorkspace } from '../../api/workspace-context.js';
import { useWrite } from '../../api/writing-hooks.js';
import { type Column, Subject } from '../../components/data-table.js';
import { ConfirmButton } from '../../components/dialog-buttons.js';
import { CodeName, Fact } from '../../components/facts.js';
import { type Place, PlaceLink, useGoTo } from '../../components/links.js';
import { Loaded } from '../../components/loaded.js';
import { Section } from '../../components/page.js';
import { TermBadge } from '../../components/terms.js';
import { RevealedText } from '../../text/revealed-text.js';
import { STATUSES, STOPPED } from './connection-statuses.js';
import { AVAILABILITIES } from './connection-values.js';
import { EndedSignIns } from './sign-in-list.js';

const kindOf = (connection: Connection): 'server' | 'account' =>
  'provider' in connection ? 'account' : 'server';

/** The page of a connection. `all` are the connections that the person manages. */
export const placeOf = (connection: Connection, all: Connection[]): Place =>
  `${kindOf(connection)}s/${referenceOf(connection, all)}`;

/** The page that lists a connection. */
export function listOf(connection: Connection): { to: Place; label: string } {
  if (connection.personal) return { to: 'capabilities', label: 'My capabilities' };
  return kindOf(connection) === 'server'
    ? { to: 'servers', label: 'Servers' }
    : { to: 'accounts', label: 'Accounts' };
}

export function ConnectionName({
  connection,
  detail,
}: {
  connection: Connection;
  detail: string;
}): ReactNode {
  const all = useConnections();
  return (
    <Subject
      detail={
        <>
          <CodeName>{connection.label}</CodeName> · {detail}
        </>
      }
    >
      <PlaceLink to={placeOf(connection, all)}>
        <RevealedText>{connection.name}</RevealedText>
      </PlaceLink>
    </Subject>
  );
}

export function StatusBadge({ connection }: { connection: Connection }): ReactNode {
  const term = connection.stopReason ? STOPPED : STATUSES[connection.status];
  // An account counts as healthy from its sign-in on, which may be all that has been tried.
  const isSignedIn =
    connection.status === 'healthy' && 'provider' in connection && connection.auth.grant === 'shared';
  return <TermBadge term={isSignedIn ? { ...term, label: 'Connected' } : term} />;
}

const availabilityOf = ({ personal, availability }: Connection): string =>
  personal ? 'Only you' : AVAILABILITIES[availability].label;

export const CONNECTION_COLUMNS: Column<Connection>[] = [
  { title: 'Availability', kind: 'fit', cell: availabilityOf },
  { title: 'Enabled', kind: 'switch', cell: (connection) => <EnabledSwitch connection={connection} /> },
];

export function EnabledSwitch({
  connection,
  hasLabel,
}: {
  connection: Connection;
  hasLabel?: boolean;
}): ReactNode {
  const { id, name, enabled } = connection;
  const isReadOnly = useIsReadOnly();
  const needsAdmin = !useWorkspace().isAdmin && isHosted(connection) && !enabled;
  const change = useWrite(`PATCH /${kindOf(connection)}s/{label}`, { failed: `${name} was not switched` });
  return (
    <Switch
      label={hasLabel && 'Enabled'}
      aria-label={hasLabel ? undefined : `${name} is enabled`}
      aria-busy={change.isPending}
      description={hasLabel && needsAdmin && 'Only an admin can switch it on.'}
      disabled={isReadOnly || needsAdmin || connection.stopReason !== null}
      checked={change.isPending ? change.variables.body.enabled : enabled}
      onChange={(event) => change.mutate({ label: id, body: { enabled: event.currentTarget.checked } })}
    />
  );
}

/** Says who can use a connection. */
export function ReachFacts({ connection }: { connection: Connection }): ReactNode {
  const options = { enabled: useWorkspace().oversees && !connection.personal };
  const { data: agents } = useAll('GET /agents', {}, options);
  const { data: groups } = useAll('GET /groups', {}, options);
  const assignees = [...(agents ?? []), ...(groups ?? [])]
    .filter((assignee) => assignee[`${kindOf(connection)}s`].includes(connection.label))
    .map(({ name }) => name);
  const more = assignees.length > 4 ? ` and ${assignees.length - 4} more` : '';
  return (
    <>
      <Fact label="Availability">{availabilityOf(connection)}</Fact>
      {options.enabled && agents && groups && (
        <Fact label="Given to">
          {assignees.length > 0 ? (
            assignees.slice(0, 4).join(', ') + more
          ) : (
            <PlaceLink to="agents">No agent or group yet</PlaceLink>
          )}
        </Fact>
      )}
    </>
  );
}

function SignIns({ connection }: { connection: Connection }): ReactNode {
  const signIns = useRead(`GET /${kindOf(connection)}s/{label}/sign-ins`, { label: connection.id });
  return <Loaded from={signIns}>{({ items }) => <EndedSignIns signIns={items} />}</Loaded>;
}

export function RemoveSection({ connection }: { connection: Connection }): ReactNode {
  const goTo = useGoTo();
  const { id, name } = connection;
  if (useIsReadOnly()) return null;
  const kind = kindOf(connection);
  const consequence = `Its rules, quotas, inspections${isHosted(connection) ? ', homes' : ''} and credentials are deleted, and calls to it fail. The audit log keeps its records.`;
  const button = (
    <ConfirmButton
      label="Remove"
      title={`Remove ${name}`}
      look="plain"
      done={`${name} removed`}
      action={(workspace) => request(workspace, `DELETE /${kind}s/{label}`, { label: id })}
      onSuccess={() => goTo(listOf(connection).to)}
    >
      <Stack gap="sm">
        {consequence}
        {grantKindOf(connection) && <SignIns connection={connection} />}
      </Stack>
    </ConfirmButton>
  );
  return <Section title={`Remove this ${kind}`} description={consequence} actions={button} />;
}
