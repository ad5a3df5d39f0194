// The fields of a rule that say how it is put into force, beside what it matches.
import { NumberInput, Select, Textarea, TextInput } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import type { NewRule, Rule } from '../../api/api-types.js';
import { FieldRow, MoreFields } from '../../components/form.js';
import { TermSelect } from '../../components/terms.js';
import { numberOrNull } from '../../text/formats.js';
import { instantOf, localTimeOf } from '../../text/local-time.js';
import { useCallerNames } from './choices-hooks.js';
import { MODES } from './policy-terms.js';

interface Values {
  name: string;
  message: string;
  mode: NonNullable<NewRule['mode']>;
  expiry: string;
  group: string | null;
  count: number | string;
  holdSeconds: number | string;
  approvalExpirySeconds: number | string;
}
type Details = UseFormReturnType<Values>;

export function useRuleDetails(rule?: Rule): Details {
  return useForm<Values>({
    initialValues: {
      name: rule?.name ?? '',
      message: rule?.message ?? '',
      mode: rule?.mode ?? 'enforce',
      expiry: localTimeOf(rule?.expiresAt ?? ''),
      group: rule?.approvers?.group ?? null,
      count: rule?.approvers?.count ?? 1,
      holdSeconds: rule?.holdSeconds ?? '',
      approvalExpirySeconds: rule?.approvalExpirySeconds ?? '',
    },
  });
}

export function detailsOf({ values }: Details, isReview: boolean, rule?: Rule): Partial<NewRule> {
  const { name, message, mode, expiry, group, count, holdSeconds, approvalExpirySeconds } = values;
  return {
    name: name.trim() || null,
    message: message.trim() || null,
    mode,
    // The field has no seconds, so a time that was not edited stays as it is.
    expiresAt:
      expiry === localTimeOf(rule?.expiresAt ?? '') ? (rule?.expiresAt ?? null) : instantOf(expiry) || null,
    approvers: isReview && group ? { group, count: Number(count) } : null,
    holdSeconds: isReview ? numberOrNull(holdSeconds) : null,
    approvalExpirySeconds: isReview ? numberOrNull(approvalExpirySeconds) : null,
  };
}

export function ReviewFields({ form, isPersonal }: { form: Details; isPersonal: boolean }): ReactNode {
  const callers = useCallerNames();
  const seconds = { placeholder: 'As for the agent', allowDecimal: false };
  return (
    <>
      {/* A group that was chosen for another connection stays in view, so that it can be cleared. */}
      {(!isPersonal || form.values.group) && (
        <FieldRow>
          <Select
            label="Decided by the group"
            placeholder="Any approver"
            clearable
            data={callers.group}
            {...form.getInputProps('group')}
          />
          {form.values.group && (
            <NumberInput
              label="People who must approve"
              description="The requester does not count."
              required
              min={1}
              max={10}
              allowDecimal={false}
              {...form.getInputProps('count')}
            />
          )}
        </FieldRow>
      )}
      <MoreFields label="Waiting times">
        <FieldRow>
          <NumberInput
            label="Seconds that a caller is held"
            min={0}
            {...seconds}
            {...form.getInputProps('holdSeconds')}
          />
          <NumberInput
            label="Seconds until an approval expires"
            min={1}
            {...seconds}
            {...form.getInputProps('approvalExpirySeconds')}
          />
        </FieldRow>
      </MoreFields>
    </>
  );
}

export function DetailFields({ form }: { form: Details }): ReactNode {
  return (
    <>
      <TextInput label="Name (optional)" maxLength={100} {...form.getInputProps('name')} />
      <Textarea
        label="Message (optional)"
        description="Shown to the agent that it refuses, and to the approver."
        maxLength={500}
        {...form.getInputProps('message')}
      />
      <TermSelect label="Mode" terms={MODES} {...form.getInputProps('mode')} />
      <TextInput
        label="Expires (optional)"
        description="In your time zone. The rule is removed then."
        type="datetime-local"
        max="9999-12-31T23:59"
        {...form.getInputProps('expiry')}
      />
    </>
  );
}
