import { Autocomplete, Button, Checkbox, NativeSelect, Select, Text, Textarea } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import type { Effect, NewRule, Rule } from '../../api/api-types.js';
import { useConnections } from '../../api/connection-hooks.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { FieldRow, Form, type Submission } from '../../components/form.js';
import { TermSelect } from '../../components/terms.js';
import { type ConnectionChoice, useCallerNames, useTargetNames } from './choices-hooks.js';
import { FLOW_RULE } from './label-terms.js';
import { EFFECTS, EVERY_CONNECTION, RISKS } from './policy-terms.js';
import { DetailFields, detailsOf, ReviewFields, useRuleDetails } from './rule-fields.js';

const AUDIENCES = { agent: 'Agent', group: 'Group', person: 'Person' };
type Audience = keyof typeof AUDIENCES;

export interface RuleContext {
  connections: ConnectionChoice[];
  /** The rules are the person's own, and can only tighten. */
  isOwn?: boolean;
  /** A rule can also be one for the whole workspace. */
  offersAll?: boolean;
}

interface RuleFormProps extends RuleContext {
  /** Of an existing rule, the connection, the target and the audience cannot change. */
  rule?: Rule;
  submitLabel: string;
  submission: Submission;
  onSubmit(rule: NewRule): void;
  onCancel(): void;
}

export function RuleForm({
  connections: some,
  offersAll,
  isOwn,
  rule,
  onSubmit,
  ...frame
}: RuleFormProps): ReactNode {
  const { oversees } = useWorkspace();
  const all = { value: EVERY_CONNECTION, label: 'Every connection (*)' };
  const connections = offersAll ? [all, ...some] : some;
  const details = useRuleDetails(rule);
  const form = useForm({
    initialValues: {
      connection: rule?.connection ?? (connections.length === 1 ? some[0]!.value : null),
      target: rule?.target ?? '',
      effect: rule?.effect ?? ('review' as Effect),
      audience: '' as Audience | '',
      caller: null as string | null,
      when: rule?.when ?? '',
      needsOther: rule?.approver === 'other',
      force: false,
    },
  });
  const { connection, target, effect, audience, caller, when, needsOther, force } = form.values;
  const isPrompt = /^\s*prompt:/i.test(target);
  const targets = useTargetNames(rule ? '' : (connection ?? ''));
  const callers = useCallerNames();
  const named = useConnections().filter(({ id, label }) => id === connection || label === connection);
  const isPersonal = named.length > 0 && named.every(({ personal }) => personal);

  function fillInPreset(): void {
    const { connection: every, name, message, ...preset } = FLOW_RULE;
    form.setValues({ ...preset, connection: connection ?? (offersAll ? every : null) });
    details.setValues({ name: details.values.name || name, message: details.values.message || message });
  }

  function submit(): void {
    onSubmit({
      connection: connection ?? '',
      target,
      effect,
      when: when.trim() || null,
      approver: needsOther && effect === 'review' ? 'other' : 'any',
      // A blank name is refused, where a missing one would make it a rule for anyone.
      ...(audience && { [audience]: caller ?? '' }),
      own: isOwn,
      ...detailsOf(details, effect === 'review', rule),
      ...(isPrompt && { force }),
    });
  }

  return (
    <Form {...frame} isForAuditors onSubmit={submit}>
      {!rule && (
        <>
          {!when && !target && (
            <Button variant="default" size="xs" style={{ alignSelf: 'flex-start' }} onClick={fillInPreset}>
              Preset: review data flow
            </Button>
          )}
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
              description={
                connection === EVERY_CONNECTION
                  ? 'A tool, scope:NAME, operation:ID, a risk class, or * for everything.'
                  : 'A tool, a scope, operation:ID, a risk class, or * for everything.'
              }
              required
              data={[...new Set(['*', ...Object.keys(RISKS), ...targets])]}
              {...form.getInputProps('target')}
            />
          </FieldRow>
          {isPrompt && (
            <Checkbox
              label="Force it, although the server does not list this prompt yet"
              {...form.getInputProps('force', { type: 'checkbox' })}
            />
          )}
          {oversees && !isOwn && (
            <FieldRow>
              <NativeSelect
                label="Applies to"
                data={[
                  { value: '', label: 'Anyone' },
                  ...Object.entries(AUDIENCES).map(([value, label]) => ({
                    value,
                    label: `One ${label.toLowerCase()}`,
                  })),
                ]}
                value={audience}
                onChange={(event) =>
                  form.setValues({ audience: event.currentTarget.value as Audience, caller: null })
                }
              />
              {audience && (
                <Select
                  key={audience}
                  label={AUDIENCES[audience]}
                  required
                  data={callers[audience]}
                  {...form.getInputProps('caller')}
                />
              )}
            </FieldRow>
          )}
        </>
      )}
      {connection === EVERY_CONNECTION && (
        <Text size="sm" c="dimmed">
          It holds on personal connections and on later ones too. An allow counts only on shared ones that
          have no default of their own.
        </Text>
      )}
      <TermSelect
        label="Effect"
        terms={isOwn && rule?.effect !== 'allow' ? { review: EFFECTS.review, block: EFFECTS.block } : EFFECTS}
        {...form.getInputProps('effect')}
      />
      {effect === 'review' && !details.values.group && (
        <Checkbox
          label="Somebody other than the person for whom the call is made must approve"
          {...form.getInputProps('needsOther', { type: 'checkbox' })}
        />
      )}
      {effect === 'review' && oversees && !isOwn && <ReviewFields form={details} isPersonal={isPersonal} />}
      <Textarea
        label="Condition (optional)"
        description={`In CEL, on args, caller, call and now. One that cannot be evaluated never makes a call more permitted.${
          effect === 'allow'
            ? ' Calls that do not meet it are not refused: they fall under the other rules, or the default.'
            : ''
        }`}
        placeholder="args.amount > 100"
        spellCheck={false}
        styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)' } }}
        {...form.getInputProps('when')}
      />
      <DetailFields form={details} />
    </Form>
  );
}
