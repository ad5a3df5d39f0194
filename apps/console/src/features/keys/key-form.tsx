import { Checkbox, MultiSelect, NativeSelect, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { instanceQuery } from '../../api/instance-query.js';
import { useRead } from '../../api/reading-hooks.js';
import type { Body } from '../../api/route-types.js';
import { useWrite } from '../../api/writing-hooks.js';
import { CodeName } from '../../components/facts.js';
import { FieldRow, Form } from '../../components/form.js';
import { ShownOnce, Snippet } from '../../components/snippet.js';
import { TermSelect } from '../../components/terms.js';
import { useCallerNames } from '../policy/choices-hooks.js';
import { type IssuableKind, KEY_KINDS } from './key-terms.js';

const LIFETIMES = [
  { value: '', label: 'Never' },
  ...[7, 30, 90, 365].map((days) => ({ value: String(days), label: `In ${days} days` })),
];

export interface KeyContext {
  kinds: IssuableKind[];
  /** Whom the key acts as, for the kinds that take an agent. */
  agent?: string;
}

interface Values {
  kind: IssuableKind;
  name: string;
  days: string;
  /** The agent that a personal key acts through, if any. */
  through: string;
  allowTools: boolean;
  agents: string[];
  groups: string[];
  canDecide: boolean;
}

function newKeyOf(
  { kind, name, days, through, allowTools, agents, groups, canDecide }: Values,
  agent?: string,
): Body<'POST /keys'> {
  const common = {
    name,
    expiresAt: days ? new Date(Date.now() + Number(days) * 86_400_000).toISOString() : null,
  };
  switch (kind) {
    case 'agent':
      return { ...common, kind, agent: agent! };
    case 'webhook':
      return { ...common, kind, agent: agent!, allowTools };
    case 'personal':
      return { ...common, kind, agent: agent ?? (through || undefined) };
    case 'management':
      return { ...common, kind };
    case 'platform':
      return { ...common, kind, agents, groups, canDecide };
  }
}

export function KeyForm({ kinds, agent, onClose }: KeyContext & { onClose(): void }): ReactNode {
  const form = useForm<Values>({
    initialValues: {
      kind: kinds[0]!,
      name: '',
      days: '',
      through: '',
      allowTools: false,
      agents: [],
      groups: [],
      canDecide: false,
    },
  });
  const callers = useCallerNames();
  const issue = useWrite('POST /keys');
  const { kind } = form.values;
  const picksAgent = kind === 'personal' && !agent;
  const { data: open } = useRead('GET /people/{person}/agents', { person: 'me' }, { enabled: picksAgent });
  if (issue.data)
    return (
      <ShownOnce label="Key" secret={issue.data.key} onDone={onClose}>
        <KeyUse kind={kind} />
      </ShownOnce>
    );
  return (
    <Form
      isForAuditors
      submitLabel="Create key"
      givesSecret
      submission={issue}
      onSubmit={() => issue.mutate({ body: newKeyOf(form.values, agent) })}
      onCancel={onClose}
    >
      <FieldRow>
        <TextInput
          label="Name (optional)"
          placeholder="Where it is used"
          maxLength={100}
          data-autofocus
          {...form.getInputProps('name')}
        />
        <NativeSelect label="Expires" data={LIFETIMES} {...form.getInputProps('days')} />
      </FieldRow>
      <TermSelect
        label="Kind"
        terms={Object.fromEntries(kinds.map((each) => [each, KEY_KINDS[each]]))}
        {...form.getInputProps('kind')}
      />
      {picksAgent && open && open.items.length > 0 && (
        <NativeSelect
          label="Through an agent"
          description="The agent’s rules then apply too."
          data={[{ value: '', label: 'None' }, ...open.items.map(({ name }) => name)]}
          {...form.getInputProps('through')}
        />
      )}
      {kind === 'webhook' && (
        <Checkbox
          label="Let it also reach tools that write or destroy"
          {...form.getInputProps('allowTools', { type: 'checkbox' })}
        />
      )}
      {kind === 'platform' && (
        <>
          <MultiSelect
            label="Agents that it may act as"
            data={callers.agent}
            {...form.getInputProps('agents')}
          />
          <MultiSelect
            label="Groups whose people it may act for"
            data={callers.group}
            {...form.getInputProps('groups')}
          />
          <Checkbox
            label="It may pass on a person’s decision about their own call"
            {...form.getInputProps('canDecide', { type: 'checkbox' })}
          />
        </>
      )}
    </Form>
  );
}

export function KeyUse({ kind }: { kind: string }): ReactNode {
  const { data: instance } = useQuery(instanceQuery);
  return (
    <>
      {instance && (
        <Snippet label={kind === 'management' ? 'Admin API' : 'MCP endpoint'}>
          {kind === 'management' ? `${instance.adminUrl}/api/v1` : `${instance.edgeUrl}/mcp`}
        </Snippet>
      )}
      <Text size="sm" c="dimmed">
        Send it with each request, as <CodeName>Authorization: Bearer KEY</CodeName>.
      </Text>
    </>
  );
}
