import { Autocomplete, Button, Paper, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useDidUpdate } from '@mantine/hooks';
import type { ReactNode } from 'react';
import type { Query } from '../../api/route-types.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { TermSelect } from '../../components/terms.js';
import { instantOf, localTimeOf } from '../../text/local-time.js';
import { useCallerNames, useConnectionLabels } from '../policy/choices-hooks.js';
import { EFFECTS } from '../policy/policy-terms.js';
import { OUTCOMES, RECORD_KINDS } from './audit-terms.js';
import classes from './audit.module.css';
import { ObservedSelect } from './observed-select.js';

export type Filter = Omit<Query<'GET /audit'>, 'cursor' | 'limit'>;
type Values = Record<keyof Filter, string>;

const BLANK: Values = {
  kind: '',
  connection: '',
  tool: '',
  agent: '',
  person: '',
  subject: '',
  decision: '',
  outcome: '',
  observed: '',
  findings: '',
  since: '',
  until: '',
};
const NAMES = Object.keys(BLANK) as (keyof Filter)[];
const ANY = { '': { label: 'Any' } };
const { running, ...ENDED } = OUTCOMES;

/** Reads the filter from the address. The values are not checked here, because the API says what is wrong with one. */
export function filterOf(address: Record<string, string | undefined>): Filter {
  return Object.fromEntries(NAMES.filter((name) => address[name]).map((name) => [name, address[name]]));
}

const valuesOf = (filter: Filter): Values => ({ ...BLANK, ...filter });

function formValuesOf(filter: Filter): Values {
  const values = valuesOf(filter);
  return { ...values, since: localTimeOf(values.since), until: localTimeOf(values.until) };
}

/** Applied by its button, since a search of a long log is too costly for each keystroke. */
export function AuditFilters({
  filter,
  onChange,
}: {
  filter: Filter;
  onChange(values: Values): void;
}): ReactNode {
  const { oversees } = useWorkspace();
  const form = useForm({ initialValues: formValuesOf(filter) });
  // A link or the back button can change the address too.
  useDidUpdate(() => form.setValues(formValuesOf(filter)), [JSON.stringify(filter)]);
  const connections = useConnectionLabels();
  const callers = useCallerNames();
  const apply = form.onSubmit(({ since, until, ...others }) => {
    const trimmed = Object.fromEntries(Object.entries(others).map(([name, value]) => [name, value.trim()]));
    onChange({ ...others, ...trimmed, since: instantOf(since), until: instantOf(until) });
  });
  const time = { type: 'datetime-local', max: '9999-12-31T23:59', className: classes.time };
  return (
    <Paper component="form" role="search" p="md" className={classes.filters} onSubmit={apply}>
      {oversees && (
        <TermSelect label="Kind" terms={{ ...ANY, ...RECORD_KINDS }} {...form.getInputProps('kind')} />
      )}
      <Autocomplete
        label="Connection"
        placeholder="Any"
        data={connections}
        {...form.getInputProps('connection')}
      />
      <TextInput label="Tool" placeholder="Any" {...form.getInputProps('tool')} />
      <Autocomplete label="Agent" placeholder="Any" data={callers.agent} {...form.getInputProps('agent')} />
      {oversees && (
        <Autocomplete
          label="Person"
          placeholder="Any"
          data={callers.person}
          {...form.getInputProps('person')}
        />
      )}
      {oversees && (
        <TextInput label="Workload" placeholder="Any subject" {...form.getInputProps('subject')} />
      )}
      <TermSelect
        label="Decision"
        description={null}
        terms={{ ...ANY, ...EFFECTS }}
        {...form.getInputProps('decision')}
      />
      <TermSelect
        label="Outcome"
        description={null}
        terms={{ ...ANY, ...ENDED }}
        {...form.getInputProps('outcome')}
      />
      <TermSelect
        label="Findings"
        terms={{ ...ANY, true: { label: 'With findings' } }}
        {...form.getInputProps('findings')}
      />
      <ObservedSelect {...form.getInputProps('observed')} />
      <TextInput label="From" {...time} {...form.getInputProps('since')} />
      <TextInput label="Until" {...time} {...form.getInputProps('until')} />
      <div className={classes.buttons}>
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
      </div>
    </Paper>
  );
}
