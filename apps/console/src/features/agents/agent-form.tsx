import { Alert, Checkbox, Fieldset, MultiSelect, NumberInput, Stack, Text, TextInput } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import { Link2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Agent } from '../../api/api-types.js';
import { grantKindOf } from '../../api/grant-kind.js';
import { useConnections } from '../../api/connection-hooks.js';
import { useAll } from '../../api/reading-hooks.js';
import type { Body } from '../../api/route-types.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { changedFields, useWrite } from '../../api/writing-hooks.js';
import { FieldRow, Form } from '../../components/form.js';
import { useGoTo } from '../../components/links.js';
import { useRebasedForm } from '../../components/rebased-form-hook.js';
import { TermSelect } from '../../components/terms.js';
import { untilOf } from '../../components/until-fields.js';
import { numberOrNull } from '../../text/formats.js';
import { AssignmentFields } from '../connections/assignment-fields.js';
import { KeyList } from '../keys/key-list.js';
import { keyStatusOf } from '../keys/key-terms.js';
import { useCallerNames } from '../policy/choices-hooks.js';
import { AGENT_KINDS, TOOL_MODES } from './agent-terms.js';

type Times = 'holdSeconds' | 'approvalExpirySeconds';
type Values = Omit<
  Agent,
  'id' | 'owner' | 'createdAt' | 'paused' | 'pauseReason' | 'rateLimitPerSecond' | Times
> &
  Record<'rate' | Times, number | string>;

function valuesOf(agent?: Agent): Values {
  const { name = '', kind = 'bound', servers = [], accounts = [], toolMode = 'all' } = agent ?? {};
  const { everyone = false, groups = [], people = [] } = agent ?? {};
  return {
    name,
    kind,
    servers,
    accounts,
    until: agent?.until ?? {},
    everyone,
    groups,
    people,
    toolMode,
    rate: agent?.rateLimitPerSecond ?? '',
    holdSeconds: agent?.holdSeconds ?? '',
    approvalExpirySeconds: agent?.approvalExpirySeconds ?? '',
  };
}

function settingsOf(values: Values): Body<'PATCH /agents/{name}'> {
  const { kind, servers, accounts, everyone, groups, people, toolMode, rate } = values;
  return {
    kind: kind === 'portable' ? undefined : kind,
    ...(kind === 'bound'
      ? { servers, accounts, until: untilOf([...servers, ...accounts], values.until) }
      : { servers: [], accounts: [] }),
    ...(kind === 'base' && { everyone, groups, people }),
    toolMode,
    rateLimitPerSecond: numberOrNull(rate),
    holdSeconds: numberOrNull(values.holdSeconds),
    approvalExpirySeconds: numberOrNull(values.approvalExpirySeconds),
  };
}

export function NewAgentForm({ onClose }: { onClose(): void }): ReactNode {
  const goTo = useGoTo();
  const form = useForm({ initialValues: valuesOf() });
  const create = useWrite('POST /agents', {
    onSuccess: ({ name }) => goTo(`agents/${name}`, { tab: 'keys' }),
  });
  const { name, kind } = form.values;
  const submit = (): void => create.mutate({ body: { ...settingsOf(form.values), name, kind } });
  return (
    <Form submitLabel="Create agent" submission={create} onSubmit={submit} onCancel={onClose}>
      <TextInput
        label="Name"
        description="It cannot be changed."
        required
        maxLength={64}
        data-autofocus
        {...form.getInputProps('name')}
      />
      <TermSelect label="Kind" terms={AGENT_KINDS} {...form.getInputProps('kind')} />
      <BindingFields form={form} />
    </Form>
  );
}

export function EditAgentForm({ agent }: { agent: Agent }): ReactNode {
  const form = useRebasedForm(valuesOf(agent));
  const save = useWrite('PATCH /agents/{name}', {
    done: 'Agent saved',
    onSuccess: (saved) => {
      form.setInitialValues(valuesOf(saved));
      form.reset();
    },
  });
  const { portable, ...changeable } = AGENT_KINDS;
  const isPortable = agent.kind === 'portable';
  const body = changedFields(settingsOf(form.getInitialValues()), settingsOf(form.values));
  return (
    <Form submitLabel="Save" submission={save} onSubmit={() => save.mutate({ name: agent.name, body })}>
      <TermSelect
        label="Kind"
        terms={isPortable ? { portable } : changeable}
        disabled={isPortable}
        {...form.getInputProps('kind')}
      />
      <BindingFields form={form} />
      {agent.kind !== form.values.kind && <KindWarning agent={agent} />}
      <FieldRow>
        <TermSelect label="What it is shown" terms={TOOL_MODES} {...form.getInputProps('toolMode')} />
        <NumberInput
          label="Calls a second, for each key"
          placeholder="Default"
          {...form.getInputProps('rate')}
        />
      </FieldRow>
      <FieldRow>
        <NumberInput
          label="Seconds that a caller is held"
          min={0}
          description="For a decision, unless a rule says otherwise."
          placeholder="Default"
          {...form.getInputProps('holdSeconds')}
        />
        <NumberInput
          label="Seconds until an approval expires"
          description="Unless a rule says otherwise."
          placeholder="Default"
          {...form.getInputProps('approvalExpirySeconds')}
        />
      </FieldRow>
    </Form>
  );
}

function KindWarning({ agent: { name, kind } }: { agent: Agent }): ReactNode {
  const { data: keys = [] } = useAll('GET /keys', {});
  return (
    <Alert color="yellow">
      <Stack gap="xs">
        <span>
          {kind === 'bound' && 'A base agent loses the servers and accounts that are mapped to it. '}
          {kind === 'base' && 'A bound agent loses the list of those who may act through it. '}A change of
          kind revokes every key of this agent, and takes it out of every platform key.
        </span>
        <KeyList keys={keys.filter((key) => key.agent === name && keyStatusOf(key).isActive)}>
          Of the keys that you manage, these stop:
        </KeyList>
      </Stack>
    </Alert>
  );
}

function PeopleFields({ form }: { form: UseFormReturnType<Values> }): ReactNode {
  const callers = useCallerNames();
  return (
    <Fieldset legend="Who may act through it" miw={0}>
      <Stack gap="sm">
        <Text size="sm" c="dimmed">
          Their personal keys can get this agent’s rules. Admins and power users always may. Taking somebody
          off stops their key at once.
        </Text>
        <Checkbox label="Every member" {...form.getInputProps('everyone', { type: 'checkbox' })} />
        {!form.values.everyone && (
          <FieldRow>
            <MultiSelect label="Groups" data={callers.group} searchable {...form.getInputProps('groups')} />
            <MultiSelect
              label="People"
              data={callers.person}
              searchable
              limit={100}
              {...form.getInputProps('people')}
            />
          </FieldRow>
        )}
      </Stack>
    </Fieldset>
  );
}

function BindingFields({ form }: { form: UseFormReturnType<Values> }): ReactNode {
  const workspace = useWorkspace();
  if (form.values.kind === 'base') return <PeopleFields form={form} />;
  if (form.values.kind !== 'bound') return null;
  return (
    <>
      <Alert color="yellow" role="note" icon={<Link2 size={18} />}>
        Binding ties this agent to the workspace {workspace.name}. It cannot be used in another, and whoever
        holds its key uses these connections with the workspace’s credentials.
      </Alert>
      <AssignmentFields form={form} />
      <PerPersonWarning labels={[...form.values.servers, ...form.values.accounts]} />
    </>
  );
}

function PerPersonWarning({ labels }: { labels: string[] }): ReactNode {
  const unusable = useConnections().filter(
    (each) =>
      !each.personal &&
      labels.includes(each.label) &&
      (grantKindOf(each) === 'per_person' ||
        ['forward_user_token', 'token_exchange'].includes(each.auth.type)),
  );
  if (unusable.length === 0) return null;
  return (
    <Alert color="yellow" role="status">
      A bound agent acts for nobody, so it cannot use {unusable.map(({ label }) => label).join(', ')}, where
      each person has their own sign-in. A base agent can.
    </Alert>
  );
}
