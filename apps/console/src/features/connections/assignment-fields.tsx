import { Badge, Group, MultiSelect, Text } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import type { Agent, Connection } from '../../api/api-types.js';
import { useAll } from '../../api/reading-hooks.js';
import { ErrorAlert } from '../../components/error-alert.js';
import { UntilFields, withEnd } from '../../components/until-fields.js';

const MAX_LABELS_SHOWN = 6;

/** The labels of the connections that are assigned to an agent or a group. */
type Assignments = Pick<Agent, 'servers' | 'accounts' | 'until'>;

const choicesOf = (connections: Connection[] = []): { value: string; label: string }[] =>
  connections
    .filter(({ personal }) => !personal)
    .map(({ label, name }) => ({ value: label, label: `${name} (${label})` }));

export function AssignmentFields({
  form,
}: {
  form: Pick<UseFormReturnType<Assignments>, 'getInputProps' | 'values'>;
}): ReactNode {
  const servers = useAll('GET /servers', {});
  const accounts = useAll('GET /accounts', {});
  return (
    <>
      <MultiSelect
        label="Servers"
        placeholder="Add a server"
        data={choicesOf(servers.data)}
        {...form.getInputProps('servers')}
      />
      <MultiSelect
        label="Accounts"
        placeholder="Add an account"
        data={choicesOf(accounts.data)}
        {...form.getInputProps('accounts')}
      />
      <UntilFields
        names={[...form.values.servers, ...form.values.accounts]}
        value={form.values.until}
        onChange={form.getInputProps('until').onChange}
      />
      <ErrorAlert error={servers.error ?? accounts.error} />
    </>
  );
}

export function AssignedLabels({
  assignments: { servers, accounts, until },
}: {
  assignments: Assignments;
}): ReactNode {
  const labels = [...servers, ...accounts];
  const note =
    labels.length === 0
      ? 'Nothing mapped'
      : labels.length > MAX_LABELS_SHOWN && `and ${labels.length - MAX_LABELS_SHOWN} more`;
  return (
    <Group gap={4}>
      {labels.slice(0, MAX_LABELS_SHOWN).map((label) => (
        <Badge key={label} color="gray" fw={500}>
          {withEnd(label, until)}
        </Badge>
      ))}
      {note && (
        <Text inherit c="dimmed">
          {note}
        </Text>
      )}
    </Group>
  );
}
