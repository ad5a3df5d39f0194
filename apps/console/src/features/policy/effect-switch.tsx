import { ActionIcon, Group, Text } from '@mantine/core';
import { Undo2 } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import type { Effect } from '../../api/api-types.js';
import { request } from '../../api/workspace-client.js';
import { useIsReadOnly } from '../../api/workspace-context.js';
import { useChange } from '../../api/writing-hooks.js';
import { TermBadge } from '../../components/terms.js';
import { countOf } from '../../text/formats.js';
import type { CommonEffect, TargetKind } from './common-policy.js';
import { EffectChoice } from './effect-choice.js';
import { EFFECTS } from './policy-terms.js';

const SOURCES: Record<CommonEffect['source'], string> = {
  own: 'Its own rule',
  risk: 'By its risk class',
  former: 'By its former risk class',
  all: 'By the rule for everything',
  default: 'By default',
  unmapped: 'Allowed only by its own rule',
};

interface EffectSwitchProps {
  connectionId: string;
  kind: TargetKind;
  name: string;
  common: CommonEffect;
}

export function EffectSwitch({ connectionId, kind, name, common }: EffectSwitchProps): ReactNode {
  const { ownRules, source, exceptions, overruled } = common;
  const chosen = useRef<HTMLButtonElement>(null);
  const isReadOnly = useIsReadOnly();
  const change = useChange(
    async (workspace, effect: Effect | null) => {
      const kept = effect ? ownRules[0] : undefined;
      if (effect && kept) {
        const body = { effect, ...(effect !== 'review' && { approver: 'any' as const }) };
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
            if (source !== 'own' || effect !== shown) change.mutate(effect);
          }}
        />
      )}
      <Group gap={4} wrap="nowrap" mih={22} pl={4}>
        <Text size="xs" c="dimmed">
          {change.isPending ? 'Saving…' : SOURCES[source]}
          {exceptions > 0 && `, ${countOf(exceptions, 'exception')}`}
          {overruled > 0 && `, overrides ${countOf(overruled, 'rule')}`}
        </Text>
        {source === 'own' && !isReadOnly && (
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
              change.mutate(null);
            }}
          >
            <Undo2 size={14} />
          </ActionIcon>
        )}
      </Group>
    </div>
  );
}
