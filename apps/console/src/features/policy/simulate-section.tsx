import { Button, MultiSelect, NumberInput, Paper } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { useAction } from '../../api/action-hook.js';
import type { Effect, NewRule } from '../../api/api-types.js';
import { useAll } from '../../api/reading-hooks.js';
import { request } from '../../api/workspace-client.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { DataTable } from '../../components/data-table.js';
import { DialogButton } from '../../components/dialog-buttons.js';
import { FieldRow, Form } from '../../components/form.js';
import { Section } from '../../components/page.js';
import { TermSelect } from '../../components/terms.js';
import { ApplySection } from './apply-section.js';
import type { ConnectionChoice } from './choices-hooks.js';
import { EFFECTS } from './policy-terms.js';
import { isEmpty, NO_PROPOSAL, type Proposal, useProposal } from './proposal-hook.js';
import { describeRule, ruleColumns } from './rule-columns.js';
import { RuleForm } from './rule-form.js';
import { RuleWarning } from './rule-warning.js';
import { SimulationResult } from './simulation-result.js';

export function SimulateSection({ connections }: { connections: ConnectionChoice[] }): ReactNode {
  const { id } = useWorkspace();
  const { data: rules = [] } = useAll('GET /rules', {});
  const [proposal, setProposal] = useProposal();
  const [limit, setLimit] = useState<number | string>(1000);
  const simulate = useAction({
    mutationFn: (simulated: Proposal) =>
      request(id, 'POST /policy/simulate', { body: { ...simulated, limit: Number(limit) } }),
  });
  const { addRules, removeRules, defaultEffect = '' } = proposal;

  // A result must not stand beside another proposal.
  function edit(change: Partial<Proposal>): void {
    setProposal(change);
    simulate.reset();
  }

  function addAndSimulate(rule: NewRule): void {
    const longer = { ...proposal, addRules: [...addRules, rule] };
    setProposal(longer);
    simulate.mutate(longer);
  }

  const propose = (
    <DialogButton label="Propose a rule" title="Propose a rule" look="plain" isForAuditors>
      {(close) => (
        <ProposedRuleForm
          connections={connections}
          onAdd={(rule) => edit({ addRules: [...addRules, rule] })}
          onClose={close}
        />
      )}
    </DialogButton>
  );
  const dropButton = (rule: NewRule): ReactNode => (
    <Button
      variant="subtle"
      color="gray"
      size="compact-sm"
      aria-label={`Drop the proposed rule for ${rule.target}`}
      onClick={() => edit({ addRules: addRules.filter((other) => other !== rule) })}
    >
      Drop
    </Button>
  );
  return (
    <>
      <Section
        title="Simulate a change"
        description="Decides the latest calls under today’s policy and under a proposal. Nothing runs, and nothing is saved until you put it into force."
        actions={propose}
      >
        <Form
          isForAuditors
          submitLabel="Simulate"
          submission={simulate}
          onSubmit={() => simulate.mutate(proposal)}
        >
          {addRules.length > 0 && (
            <Paper radius="md" style={{ overflow: 'clip' }}>
              <DataTable
                noun="proposed rules"
                rows={addRules}
                keyOf={(rule) => JSON.stringify(rule) + addRules.indexOf(rule)}
                empty={null}
                columns={[
                  ...ruleColumns(connections),
                  { title: 'Actions', kind: 'actions', cell: dropButton },
                ]}
              />
            </Paper>
          )}
          <MultiSelect
            label="Rules to leave out"
            data={rules.map((rule) => ({ value: rule.id, label: describeRule(rule) }))}
            value={removeRules}
            onChange={(ids) => edit({ removeRules: ids })}
          />
          <FieldRow>
            <TermSelect
              label="The workspace’s default"
              terms={{ '': { label: 'As it is' }, ...EFFECTS }}
              value={defaultEffect}
              onChange={(event) =>
                edit({ defaultEffect: (event.currentTarget.value as Effect) || undefined })
              }
            />
            <NumberInput label="Calls to replay" required max={10_000} value={limit} onChange={setLimit} />
          </FieldRow>
        </Form>
      </Section>
      {simulate.isSuccess && (
        <>
          {simulate.data.warnings.map(({ index, ...warning }) => (
            <RuleWarning
              key={index}
              title={
                warning.suggestedRule
                  ? `The proposed allow of ${simulate.variables.addRules[index]!.target} stops no call`
                  : 'A proposed rule names an unknown label'
              }
              {...warning}
              onAdd={addAndSimulate}
            />
          ))}
          <SimulationResult simulation={simulate.data} />
          {!isEmpty(simulate.variables) && (
            <ApplySection
              key={simulate.submittedAt}
              proposal={simulate.variables}
              version={simulate.data.version}
              onApplied={() => edit(NO_PROPOSAL)}
            />
          )}
        </>
      )}
    </>
  );
}

interface ProposedRuleFormProps {
  connections: ConnectionChoice[];
  onAdd(rule: NewRule): void;
  onClose(): void;
}

/** The rule is tried by itself first, so that a mistake shows while it can still be corrected. */
function ProposedRuleForm({ connections, onAdd, onClose }: ProposedRuleFormProps): ReactNode {
  const { id, seesAll } = useWorkspace();
  const check = useAction({
    mutationFn: (rule: NewRule) =>
      request(id, 'POST /policy/simulate', { body: { addRules: [rule], limit: 1 } }),
  });
  const submit = (rule: NewRule): void =>
    check.mutate(rule, {
      onSuccess: () => {
        onAdd(rule);
        onClose();
      },
    });
  return (
    <RuleForm
      connections={connections}
      offersAll={seesAll}
      submitLabel="Add to the proposal"
      submission={{ isPending: check.isPending || check.isSuccess, error: check.error }}
      onSubmit={submit}
      onCancel={onClose}
    />
  );
}
