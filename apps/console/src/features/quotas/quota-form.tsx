import { Autocomplete, Checkbox, NativeSelect, NumberInput, Select, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import type { NewQuota, Quota } from '../../api/api-types.js';
import type { Body } from '../../api/route-types.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { changedFields, useWrite } from '../../api/writing-hooks.js';
import { FieldRow, Form } from '../../components/form.js';
import { type ConnectionChoice, useCallerNames, useTargetNames } from '../policy/choices-hooks.js';
import { RISKS } from '../policy/policy-terms.js';
import { lengthOf, type Unit, UNIT_SECONDS } from '../policy/quota-terms.js';

const AUDIENCES = { agent: 'Agent', group: 'Group', person: 'Person' };
type Audience = keyof typeof AUDIENCES;
type Settings = Required<Body<'PATCH /quotas/{id}'>>;

const POOLS = [
  { value: '', label: 'All together' },
  { value: 'agent', label: 'Each agent by itself' },
  { value: 'person', label: 'Each person by themselves' },
];

interface QuotaFormProps {
  connections: ConnectionChoice[];
  /** What and whom an existing quota covers cannot change. */
  quota?: Quota;
  onClose(): void;
}

export function QuotaForm({ connections, quota, onClose }: QuotaFormProps): ReactNode {
  const { isManager } = useWorkspace();
  const add = useWrite('POST /quotas', { done: 'Quota added', onSuccess: onClose });
  const save = useWrite('PATCH /quotas/{id}', { done: 'Quota saved', onSuccess: onClose });
  const form = useForm({
    initialValues: {
      connection: connections.length === 1 ? connections[0]!.value : null,
      target: '',
      audience: '' as Audience | '',
      caller: null as string | null,
      per: '' as NonNullable<NewQuota['per']> | '',
      ...valuesOf(quota),
    },
  });
  const { connection, target, audience, caller, per } = form.values;
  const targets = useTargetNames(quota || connection === '*' ? '' : (connection ?? ''));
  const callers = useCallerNames();

  function submit(): void {
    const settings = settingsOf(form.values);
    if (quota) {
      const body = changedFields(settingsOf(form.getInitialValues()), settings);
      return save.mutate({ id: quota.id, body });
    }
    // A blank name is refused, where a missing one would make it a quota for anyone.
    const whom = audience ? { [audience]: caller ?? '' } : {};
    add.mutate({ body: { connection: connection ?? '', target, ...whom, per: per || null, ...settings } });
  }

  return (
    <Form
      submitLabel={quota ? 'Save' : 'Add quota'}
      submission={quota ? save : add}
      onSubmit={submit}
      onCancel={onClose}
    >
      {!quota && (
        <>
          <FieldRow>
            <Select
              label="Server or account"
              required
              data={connections}
              disabled={connections.length === 1}
              {...form.getInputProps('connection')}
            />
            <Autocomplete
              label="Target"
              description="A tool, a scope, a risk class, or * for everything."
              required
              data={[...new Set(['*', ...Object.keys(RISKS), ...targets])]}
              {...form.getInputProps('target')}
            />
          </FieldRow>
          <FieldRow>
            {isManager && (
              <NativeSelect
                label="Applies to"
                data={[
                  { value: '', label: 'Anyone' },
                  ...Object.keys(AUDIENCES).map((value) => ({ value, label: `One ${value}` })),
                ]}
                value={audience}
                onChange={(event) =>
                  form.setValues({ audience: event.currentTarget.value as Audience, caller: null })
                }
              />
            )}
            {audience && (
              <Select
                key={audience}
                label={AUDIENCES[audience]}
                required
                data={callers[audience]}
                {...form.getInputProps('caller')}
              />
            )}
            <NativeSelect label="Counts" data={POOLS} {...form.getInputProps('per')} />
          </FieldRow>
        </>
      )}
      <FieldRow columns={3}>
        <NumberInput label="At most" required allowDecimal min={0} {...form.getInputProps('limit')} />
        <NumberInput label="In any" required {...form.getInputProps('length')} />
        <NativeSelect
          label="Unit"
          data={Object.keys(UNIT_SECONDS).map((value) => ({ value, label: `${value}s` }))}
          {...form.getInputProps('unit')}
        />
      </FieldRow>
      <TextInput
        label="Amount to add up (optional)"
        description={`In CEL. Without it, calls are counted. A call whose amount is negative or cannot be read is refused.${quota ? ' What has been used stays counted.' : ''}`}
        placeholder="args.amount"
        spellCheck={false}
        styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)' } }}
        {...form.getInputProps('sum')}
      />
      <TextInput label="Name (optional)" maxLength={100} {...form.getInputProps('name')} />
      <TextInput
        label="Message (optional)"
        description="Shown to the agent that it refuses."
        maxLength={500}
        {...form.getInputProps('message')}
      />
      <Checkbox
        label="Only observe: refuse nothing, and record what it would have refused"
        {...form.getInputProps('observes', { type: 'checkbox' })}
      />
    </Form>
  );
}

type Values = Record<'limit' | 'length', number | string> &
  Record<'sum' | 'name' | 'message', string> & { unit: Unit; observes: boolean };

function valuesOf(quota?: Quota): Values {
  return {
    limit: quota?.limit ?? '',
    ...lengthOf(quota?.window ?? UNIT_SECONDS.hour),
    sum: quota?.sum ?? '',
    name: quota?.name ?? '',
    message: quota?.message ?? '',
    observes: quota?.mode === 'observe',
  };
}

function settingsOf({ limit, length, unit, sum, name, message, observes }: Values): Settings {
  return {
    limit: Number(limit),
    window: Number(length) * UNIT_SECONDS[unit],
    sum: sum.trim() || null,
    name: name.trim() || null,
    message: message.trim() || null,
    mode: observes ? 'observe' : 'enforce',
  };
}
