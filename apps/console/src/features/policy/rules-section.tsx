import { Text } from '@mantine/core';
import { ShieldCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Connection, Rule } from '../../api/api-types.js';
import { useAll } from '../../api/reading-hooks.js';
import { request } from '../../api/workspace-client.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { changedFields, useWrite } from '../../api/writing-hooks.js';
import { DataTable } from '../../components/data-table.js';
import { ConfirmButton, DialogButton } from '../../components/dialog-buttons.js';
import { PlaceLink } from '../../components/links.js';
import { Empty, Loaded } from '../../components/loaded.js';
import { Section } from '../../components/page.js';
import { RelativeTime } from '../../components/relative-time.js';
import { countOf } from '../../text/formats.js';
import { RevealedText } from '../../text/revealed-text.js';
import { choiceOfLabel } from './choices-hooks.js';
import { EVERY_CONNECTION } from './policy-terms.js';
import { describeRule, placeOf, ruleColumns } from './rule-columns.js';
import { type RuleContext, RuleForm } from './rule-form.js';
import { SavedRuleWarning } from './rule-warning.js';

const OWN = {
  title: 'My limits',
  description: 'Rules for calls that are made for you. They can only be stricter than the workspace’s.',
};
const SHARED = {
  title: 'Rules',
  description:
    'Among the rules for the same callers, the most specific target wins, except over a block with a condition or a review that reads marks. Between those for anyone, a group, an agent and a person, the strictest wins. No rule of a connection lifts one for every connection.',
};

export function ConnectionRules({ connection: { id, label } }: { connection: Connection }): ReactNode {
  return <RulesSection only={id} connections={[{ value: id, label }]} />;
}

/** With `only`, it has the rules of the connection with that id. */
export function RulesSection({ only, ...context }: RuleContext & { only?: string }): ReactNode {
  const rules = useAll('GET /rules', only ? { query: { connection: only } } : {});
  const { isAdmin } = useWorkspace();
  const add = (
    <DialogButton label="Add rule" title="Add a rule" look={context.isOwn ? 'plain' : 'add'}>
      {(close) => <NewRuleForm {...context} offersAll={isAdmin && !only && !context.isOwn} onClose={close} />}
    </DialogButton>
  );
  return (
    <Section {...(context.isOwn ? OWN : SHARED)} actions={add} isFlush>
      <Loaded from={rules}>
        {(all) => (
          <DataTable
            noun="rules"
            rows={context.isOwn ? all.filter(({ own }) => own) : all}
            keyOf={({ id }) => id}
            searchIn={(rule) =>
              `${describeRule(rule)} ${rule.id}${rule.matchesNothing ? ' matches nothing' : ''}${rule.suggestedRule ? ' restricts nothing' : ''}`
            }
            empty={
              <Empty icon={ShieldCheck} title="No rules">
                {context.isOwn
                  ? 'The workspace’s policy applies as it is.'
                  : only
                    ? 'Calls get the default effect, unless a rule for the whole workspace says otherwise.'
                    : 'Every call gets the default effect.'}
              </Empty>
            }
            columns={[
              ...ruleColumns(),
              { title: 'Last match', cell: (rule) => <LastMatch rule={rule} /> },
              { title: 'Actions', kind: 'actions', cell: (rule) => <RuleActions rule={rule} /> },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}

/** Neither is known while the audit service is away. */
function LastMatch({ rule: { id, lastMatchedAt, observedCalls = 0 } }: { rule: Rule }): ReactNode {
  if (!lastMatchedAt) return lastMatchedAt === null ? 'Never' : 'Unknown';
  return (
    <>
      <RelativeTime time={lastMatchedAt} />
      {observedCalls > 0 && (
        <PlaceLink to="audit" search={{ observed: id }} size="xs" display="block">
          {countOf(observedCalls, 'observed call')}
        </PlaceLink>
      )}
    </>
  );
}

function NewRuleForm({ onClose, ...context }: RuleContext & { onClose(): void }): ReactNode {
  const add = useWrite('POST /rules', {
    done: 'Rule added',
    onSuccess: ({ warning }) => warning ?? onClose(),
  });
  if (add.data?.warning) return <Warning rule={add.data} onClose={onClose} />;
  return (
    <RuleForm
      {...context}
      submitLabel="Add rule"
      submission={add}
      onSubmit={(body) => add.mutate({ body })}
      onCancel={onClose}
    />
  );
}

function Warning({ rule: { warning, suggestedRule }, onClose }: { rule: Rule; onClose(): void }): ReactNode {
  if (!warning) return null;
  const title = suggestedRule
    ? 'The rule is saved, but stops no call'
    : 'The rule is saved, but check its labels';
  return <SavedRuleWarning {...{ title, warning, suggestedRule, onClose }} />;
}

function RuleActions({ rule }: { rule: Rule }): ReactNode {
  const about = `the rule for ${rule.target} on ${placeOf(rule.connection)}`;
  const { isAdmin, isManager } = useWorkspace();
  if (rule.connection === EVERY_CONNECTION && isManager && !isAdmin)
    return (
      <Text size="xs" c="dimmed">
        Admins only
      </Text>
    );
  return (
    <>
      {rule.suggestedRule && (
        <DialogButton label="Fix" title={`Fix ${about}`} look="row">
          {(close) => <Warning rule={rule} onClose={close} />}
        </DialogButton>
      )}
      <DialogButton label="Edit" title={`Edit ${about}`} look="row">
        {(close) => <EditRuleForm rule={rule} onClose={close} />}
      </DialogButton>
      <ConfirmButton
        label="Remove"
        title={`Remove ${about}`}
        action={(workspace) => request(workspace, 'DELETE /rules/{id}', { id: rule.id })}
      >
        <p>
          <RevealedText>{describeRule(rule).replace(/[\t\r\n]+/g, ' ')}</RevealedText>
        </p>
        {rule.mode === 'observe'
          ? 'It only observes, so no call is decided differently.'
          : 'The calls that it matches then fall under the other rules, or the default.'}
      </ConfirmButton>
    </>
  );
}

function EditRuleForm({ rule: present, onClose }: { rule: Rule; onClose(): void }): ReactNode {
  // Edits are told from the rule as the form first showed it.
  const [rule] = useState(present);
  const save = useWrite('PATCH /rules/{id}', {
    done: 'Rule saved',
    onSuccess: ({ warning }) => warning ?? onClose(),
  });
  if (save.data?.warning) return <Warning rule={save.data} onClose={onClose} />;
  return (
    <RuleForm
      connections={[choiceOfLabel(rule.connection)]}
      isOwn={rule.own}
      rule={rule}
      submitLabel="Save"
      submission={save}
      onSubmit={({ connection, target, own, force, ...fields }) =>
        save.mutate({ id: rule.id, body: changedFields<typeof fields>(rule, fields) })
      }
      onCancel={onClose}
    />
  );
}
