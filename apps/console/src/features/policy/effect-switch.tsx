import { ActionIcon, Group, Text } from '@mantine/core';
import { Undo2 } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import type { Effect, Rule } from '../../api/api-types.js';
import { request } from '../../api/workspace-client.js';
import { useIsReadOnly } from '../../api/workspace-context.js';
import { useChange } from '../../api/writing-hooks.js';
import { ConfirmationDialog } from '../../components/confirmation-dialog.js';
import { formatTime } from '../../components/relative-time.js';
import { TermBadge } from '../../components/terms.js';
import { countOf } from '../../text/formats.js';
import { RevealedText } from '../../text/revealed-text.js';
import type { CommonEffect, TargetKind } from './common-policy.js';
import { EffectChoice } from './effect-choice.js';
import { EFFECTS } from './policy-terms.js';
import { describeRule } from './rule-columns.js';

const SOURCES: Record<CommonEffect['source'], string> = {
  own: 'Its own rule',
  scope: 'By its scope',
  risk: 'By its risk class',
  former: 'By its former risk class',
  all: 'By the rule for everything',
  workspace: 'By a rule for the whole workspace',
  other: 'By a stricter rule for you',
  default: 'By default',
  unmapped: 'Allowed only by its own rule',
};

const ORDINARY = { approvers: null, holdSeconds: null, approvalExpirySeconds: null, expiresAt: null };

/** A click must not drop what somebody has written into a rule. */
const hasDetails = (rule: Rule): boolean =>
  Boolean(rule.name ?? rule.message) ||
  (Object.keys(ORDINARY) as (keyof typeof ORDINARY)[]).some((field) => rule[field] !== null);

interface EffectSwitchProps {
  connectionId: string;
  kind: TargetKind;
  name: string;
  common: CommonEffect;
}

export function EffectSwitch({ connectionId, kind, name, common }: EffectSwitchProps): ReactNode {
  const { ownRules, source, until, exceptions, overruled } = common;
  const [asked, ask] = useState<{ effect: Effect | null }>();
  const chosen = useRef<HTMLButtonElement>(null);
  const isReadOnly = useIsReadOnly();
  const change = useChange(
    async (workspace, effect: Effect | null) => {
      const kept = effect ? ownRules[0] : undefined;
      if (effect && kept) {
        const body = { effect, ...ORDINARY, ...(effect !== 'review' && { approver: 'any' as const }) };
        await request(workspace, 'PATCH /rules/{id}', { id: kept.id, body });
      } else if (effect) {
        await request(workspace, 'POST /rules', {
          body: { connection: connectionId, target: `${kind}:${name}`, effect },
        });
      }
      for (const { id } of ownRules.filter((rule) => rule !== kept))
        await request(workspace, 'DELETE /rules/{id}', { id });
    },
    { failed: 'The policy was not changed' },
  );
  const choose = (effect: Effect | null): void =>
    ownRules.some(hasDetails) ? ask({ effect }) : change.mutate(effect);
  const isOverridden = source !== 'own' && ownRules.length > 0;
  const shown = (change.isPending && change.variables) || common.effect;
  return (
    <div aria-busy={change.isPending}>
      {isReadOnly ? (
        <TermBadge term={EFFECTS[shown]} />
      ) : (
        <EffectChoice
          ref={chosen}
          label={`Policy for ${name}`}
          value={shown}
          // Until the list has the new rule, a second choice would add another rule for the same target.
          isBusy={change.isPending}
          onChoose={(effect) => {
            // An effect that is only inherited is saved too, so that it outlasts a change of the default.
            if (source !== 'own' || effect !== shown) choose(effect);
          }}
        />
      )}
      <Group gap={4} wrap="nowrap" mih={22} pl={4}>
        <Text size="xs" c="dimmed">
          {change.isPending ? 'Saving…' : SOURCES[source]}
          {until && !change.isPending && `, until ${formatTime(until)}`}
          {isOverridden && `, over its own rule (${ownRules.map(({ effect }) => effect).join(', ')})`}
          {exceptions > 0 && `, ${countOf(exceptions, 'exception')}`}
          {overruled > 0 && `, overrides ${countOf(overruled, 'rule')}`}
        </Text>
        {ownRules.length > 0 && !isReadOnly && (
          <ActionIcon
            variant="subtle"
            color="gray"
            size="sm"
            aria-label={`Remove the rule for ${name}`}
            title="Remove its own rule"
            disabled={change.isPending}
            onClick={() => {
              // This button goes with the rule, and would take the focus along.
              chosen.current?.focus();
              choose(null);
            }}
          >
            <Undo2 size={14} />
          </ActionIcon>
        )}
      </Group>
      {asked && (
        <ConfirmationDialog
          opened
          title={`${asked.effect ? 'Replace' : 'Remove'} the rule for ${name}`}
          confirmLabel={asked.effect ? 'Replace' : 'Remove'}
          submission={change}
          onConfirm={() => change.mutate(asked.effect, { onSuccess: () => ask(undefined) })}
          onClose={() => ask(undefined)}
        >
          {ownRules.map((rule) => (
            <div key={rule.id}>
              <RevealedText>{describeRule(rule)}</RevealedText>
            </div>
          ))}
          {asked.effect
            ? `In its place comes a plain “${asked.effect}” that does not expire and names no approvers.`
            : 'Its calls then fall under the other rules, or the default.'}
        </ConfirmationDialog>
      )}
    </div>
  );
}
