import { Autocomplete, Checkbox, Select, Stack, TagsInput, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { useAction } from '../../api/action-hook.js';
import { useAll } from '../../api/reading-hooks.js';
import type { Answer } from '../../api/route-types.js';
import { request } from '../../api/workspace-client.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { Fact, Facts } from '../../components/facts.js';
import { FieldRow, Form } from '../../components/form.js';
import { JsonField } from '../../components/json/json-field.js';
import { checkedObjectText } from '../../components/json/object-text.js';
import { Section } from '../../components/page.js';
import { TermBadge } from '../../components/terms.js';
import { instantOf } from '../../text/local-time.js';
import { type ConnectionChoice, useCallerNames, useTargetNames } from './choices-hooks.js';
import { LabelBadges } from './label-badges.js';
import { LABELS } from './label-terms.js';
import { Observations } from './observations.js';
import { DECIDERS, EFFECTS, RISKS } from './policy-terms.js';
import { QuotaRooms } from './quota-room.js';
import { describeApprovers, describeRule } from './rule-columns.js';

export function ExplainSection({ connections }: { connections: ConnectionChoice[] }): ReactNode {
  const { id } = useWorkspace();
  const explain = useAction({
    mutationFn: async () => {
      const { connection, target, agent, person, isUnattended, args, at, seen } = form.values;
      const caller = { agent: agent ?? undefined, person: person ?? undefined };
      return request(id, 'POST /policy/explain', {
        body: {
          connection: connection ?? '',
          target,
          ...caller,
          at: instantOf(at) || undefined,
          seen: seen.length > 0 ? seen : undefined,
          keyKind: isUnattended ? 'webhook' : undefined,
        },
        exactArguments: args.trim() && checkedObjectText(args),
      });
    },
  });
  const form = useForm<Question>({
    initialValues: {
      connection: null,
      target: '',
      agent: null,
      person: null,
      isUnattended: false,
      args: '',
      at: '',
      seen: [],
    },
    // An answer must not stand beside another question.
    onValuesChange: (): void => explain.reset(),
  });
  const targets = useTargetNames(form.values.connection ?? '');
  const callers = useCallerNames();
  return (
    <>
      <Section title="Explain a decision" description="Asks what would happen to a call, without making it.">
        <Form isForAuditors submitLabel="Explain" submission={explain} onSubmit={explain.mutate}>
          <FieldRow>
            <Select
              label="Server or account"
              required
              data={connections}
              {...form.getInputProps('connection')}
            />
            <Autocomplete
              label="Tool or scope"
              description="For an account also a request, such as GET /users."
              required
              data={targets}
              {...form.getInputProps('target')}
            />
            <Select label="Agent" placeholder="None" data={callers.agent} {...form.getInputProps('agent')} />
            <Select
              label="Person"
              placeholder={form.values.agent ? 'None' : 'You'}
              data={callers.person}
              {...form.getInputProps('person')}
            />
            <TextInput
              label="At (optional)"
              description="In your time zone. By default now."
              type="datetime-local"
              max="9999-12-31T23:59"
              {...form.getInputProps('at')}
            />
            <TagsInput
              label="Marks (optional)"
              description="By default those that the caller has now."
              data={[...LABELS.keys()]}
              {...form.getInputProps('seen')}
            />
          </FieldRow>
          <JsonField
            label="Arguments (optional)"
            placeholder='{ "amount": 250 }'
            {...form.getInputProps('args')}
          />
          <Checkbox
            label="With an unattended (webhook) key"
            {...form.getInputProps('isUnattended', { type: 'checkbox' })}
          />
        </Form>
      </Section>
      <div role="status">{explain.data && <Explanation explanation={explain.data} />}</div>
    </>
  );
}

interface Question {
  connection: string | null;
  target: string;
  agent: string | null;
  person: string | null;
  isUnattended: boolean;
  args: string;
  at: string;
  seen: string[];
}

function Explanation({ explanation }: { explanation: Answer<'POST /policy/explain'> }): ReactNode {
  const { effect, decidedBy, ruleId, risk, scope, isListed, dependsOnArguments, needsOtherApprover } =
    explanation;
  const { ruleName, message, approvers, observed, labels, seen } = explanation;
  const isOverQuota = explanation.quotas?.some(
    ({ mode, hasRoom }) => mode === 'enforce' && hasRoom === false,
  );
  const { data: rules } = useAll('GET /rules', {});
  const rule = rules?.find(({ id }) => id === ruleId);
  return (
    <Section
      title="Decision"
      description={
        isOverQuota
          ? 'That is what the rules say, but a quota has no room for the call.'
          : EFFECTS[effect].description
      }
      actions={<TermBadge term={EFFECTS[effect]} />}
    >
      <Stack>
        <Facts>
          <Fact label="Decided by">{DECIDERS[decidedBy]}</Fact>
          <Fact label="Risk class">{RISKS[risk].label}</Fact>
          <Fact label="Labels">{labels && <LabelBadges labels={labels} />}</Fact>
          <Fact label="The caller’s marks">
            {seen && (seen.length > 0 ? <LabelBadges labels={seen} /> : 'None')}
          </Fact>
          <Fact label="Scope">{scope}</Fact>
          <Fact label="Listed to the caller">{isListed ? 'Yes' : 'No'}</Fact>
          <Fact label="Approver">
            {approvers
              ? `${approvers.map(describeApprovers).join(' and ')}, not counting the person`
              : needsOtherApprover && 'Somebody other than the person'}
          </Fact>
          <Fact label="Rule" isWide>
            {rule
              ? describeRule(rule)
              : (ruleName ?? (ruleId && rules && 'A limit that the person has set for themselves'))}
          </Fact>
          <Fact label="Message" isWide>
            {message}
          </Fact>
          <Fact label="What only observes would decide" isWide>
            {observed && <Observations observed={observed} />}
          </Fact>
          <Fact label="Inspections find" isWide>
            {explanation.findings
              ?.map(({ detector, place, action }) => `${detector} at ${place} (${action})`)
              .join(', ')}
          </Fact>
          <Fact label="Quotas" isWide>
            {explanation.quotas && <QuotaRooms quotas={explanation.quotas} />}
          </Fact>
        </Facts>
        {dependsOnArguments && (
          <Text size="sm">It depends on the arguments. This is the strictest that a call can get.</Text>
        )}
        {decidedBy === 'reach' && effect === 'block' && (
          <Text size="sm">
            The connection is switched off or not given to this caller, or it offers nothing by this name.
          </Text>
        )}
      </Stack>
    </Section>
  );
}
