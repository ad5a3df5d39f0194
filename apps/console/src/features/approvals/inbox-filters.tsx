import { Autocomplete, Button, Group, Paper, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useDidUpdate } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { useCallerNames, useConnectionLabels } from '../policy/choices-hooks.js';

const BLANK = { connection: '', tool: '', agent: '', person: '' };
const FIELD = { placeholder: 'Any', flex: '1 1 8rem' };

export type InboxFilter = Partial<typeof BLANK>;

export function inboxFilterOf(address: Record<string, string | undefined>): InboxFilter {
  return Object.fromEntries(
    Object.keys(BLANK).flatMap((name) => (address[name] ? [[name, address[name]]] : [])),
  );
}

export function InboxFilters({
  filter,
  onChange,
}: {
  filter: InboxFilter;
  onChange(filter: InboxFilter): void;
}): ReactNode {
  const form = useForm({ initialValues: { ...BLANK, ...filter } });
  // A link or the back button can change the address too.
  useDidUpdate(() => form.setValues({ ...BLANK, ...filter }), [JSON.stringify(filter)]);
  const connections = useConnectionLabels();
  const callers = useCallerNames();
  const apply = form.onSubmit((values) =>
    onChange(Object.fromEntries(Object.entries(values).map(([name, value]) => [name, value.trim()]))),
  );
  return (
    <Paper component="form" role="search" p="md" onSubmit={apply}>
      <Group gap="xs" align="end">
        <Autocomplete
          label="Connection"
          data={connections}
          {...FIELD}
          {...form.getInputProps('connection')}
        />
        <TextInput label="Tool" {...FIELD} {...form.getInputProps('tool')} />
        <Autocomplete label="Agent" data={callers.agent} {...FIELD} {...form.getInputProps('agent')} />
        <Autocomplete
          label="Person"
          data={callers.person}
          limit={100}
          {...FIELD}
          {...form.getInputProps('person')}
        />
        <Group gap="xs">
          <Button type="submit">Filter</Button>
          <Button
            variant="default"
            onClick={() => {
              form.setValues(BLANK);
              onChange(BLANK);
            }}
          >
            Clear
          </Button>
        </Group>
      </Group>
    </Paper>
  );
}
