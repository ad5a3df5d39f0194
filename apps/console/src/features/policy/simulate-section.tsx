import { Button, MultiSelect, NumberInput, Paper } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { useAction } from '../../api/action-hook.js';
import type { Effect, NewRule } from '../../api/api-types.js';
import { useAll } from '../../api/reading-hooks.js';
import type { Body } from '../../api/route-types.js';
import { request } from '../../api/workspace-client.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { useWrite } from '../../api/writing-hooks.js';
import { DataTable } from '../../components/data-table.js';
import { DialogButton } from '../../components/dialog-buttons.js';
import { FieldRow, Form } from '../../components/form.js';
import { Section } from '../../components/page.js';
import { TermSelect } from '../../components/terms.js';
import type { ConnectionChoice } from './choices-hooks.js';
import { EFFECTS } from './policy-terms.js';
import { describeRule, ruleColumns } from './rule-columns.js';
import { RuleForm } from './rule-form.js';
import { SimulationResult } from './simulation-result.js';

const NOTHING_SENT = { isPending: false, error: null };

export function SimulateSection({ connections }: { connections: ConnectionChoice[] }): ReactNode {
  const { id } = useWorkspace();
  const { data: rules = [] } = useAll('GET /rules', {});
  const simulate = useAction({
    mutationFn: (body: Body<'POST /policy/simulate'>) => request(id, 'POST /policy/simulate', { body }),
  });
  const form = useForm({
    initialValues: {
      addRules: [] as NewRule[],
      removeRules: [] as string[],
      defaultEffect: '' as Effect | '',
      limit: 1000,
    },
    onValuesChange: () => simulate.reset(),
  });
  const { addRules, defaultEffect } = form.values;
  const drop = (rule: NewRule): void =>
    form.setFieldValue('addRules', (all) => all.filter((other) => other !== rule));
  const propose = (
    <DialogButton label="Propose a rule" title="Propose a rule" look="plain">
      {(close) => (
        <RuleForm
          connections={connections}
          submitLabel="Add to the proposal"
          submission={NOTHING_SENT}
          onSubmit={(rule) => {
            form.insertListItem('addRules', rule);
            close();
          }}
          onCancel={close}
        />
      )}
    </DialogButton>
  );
  return (
    <>
      <Section
        title="Simulate a change"
        description="Replays the latest calls under a proposal. Nothing runs, and nothing is saved."
        actions={propose}
      >
        <Form
          submitLabel="Simulate"
          submission={simulate}
          onSubmit={() => simulate.mutate({ ...form.values, defaultEffect: defaultEffect || undefined })}
        >
          {addRules.length > 0 && (
            <Paper radius="md" style={{ overflow: 'clip' }}>
              <DataTable
                noun="proposed rules"
                rows={addRules}
                keyOf={(rule) => String(addRules.indexOf(rule))}
                empty={null}
                columns={[
                  ...ruleColumns(connections),
                  {
                    title: 'Actions',
                    kind: 'actions',
                    cell: (rule) => <ProposalActions rule={rule} onGone={() => drop(rule)} />,
                  },
                ]}
              />
            </Paper>
          )}
          <MultiSelect
            label="Rules to leave out"
            data={rules.map((rule) => ({ value: rule.id, label: describeRule(rule) }))}
            {...form.getInputProps('removeRules')}
          />
          <FieldRow>
            <TermSelect
              label="The workspace’s default"
              terms={{ '': { label: 'As it is' }, ...EFFECTS }}
              {...form.getInputProps('defaultEffect')}
            />
            <NumberInput label="Calls to replay" required max={10_000} {...form.getInputProps('limit')} />
          </FieldRow>
        </Form>
      </Section>
      {simulate.data && <SimulationResult simulation={simulate.data} />}
    </>
  );
}

function ProposalActions({ rule, onGone }: { rule: NewRule; onGone(): void }): ReactNode {
  const save = useWrite('POST /rules', {
    done: 'Rule added',
    failed: 'The rule was not added',
    onSuccess: onGone,
  });
  return (
    <>
      <Button
        variant="subtle"
        size="compact-sm"
        loading={save.isPending}
        onClick={() => save.mutate({ body: rule })}
      >
        Put into force
      </Button>
      <Button variant="subtle" color="gray" size="compact-sm" onClick={onGone}>
        Drop
      </Button>
    </>
  );
}
