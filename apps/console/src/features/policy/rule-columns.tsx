import { Badge, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { NewRule } from '../../api/api-types.js';
import { type Column, Subject } from '../../components/data-table.js';
import { CodeName } from '../../components/facts.js';
import { formatTime, RelativeTime } from '../../components/relative-time.js';
import { TermBadge } from '../../components/terms.js';
import { RevealedText } from '../../text/revealed-text.js';
import type { ConnectionChoice } from './choices-hooks.js';
import { EFFECTS, EVERY_CONNECTION, isRisk, MODES } from './policy-terms.js';

function audienceOf({ agent, group, person, own }: NewRule): string {
  if (own) return 'Only you';
  return agent ? `Agent ${agent}` : group ? `Group ${group}` : (person ?? 'Anyone');
}

export function describeRule(rule: NewRule): string {
  const { name, effect, approver, approvers, target, connection, when, expiresAt, mode } = rule;
  const details = [
    audienceOf(rule),
    approvers ? `by ${describeApprovers(approvers)}` : approver === 'other' && 'by somebody else',
    expiresAt && `until ${formatTime(expiresAt).replace(/\s/g, ' ')}`,
    mode === 'observe' && 'observing',
  ].filter(Boolean);
  return `${name ? `${name}: ` : ''}${EFFECTS[effect].label} ${target} on ${placeOf(connection)} (${details.join(', ')})${when ? ` when ${when}` : ''}`;
}

export const describeApprovers = ({ group, count = 1 }: NonNullable<NewRule['approvers']>): string =>
  `${count} of ${group}`;

export const placeOf = (connection: string): string =>
  connection === EVERY_CONNECTION ? 'every connection' : connection;

/** A proposed rule may name its connection by id, for which `choices` has the label. */
export const ruleColumns = (
  choices: ConnectionChoice[] = [],
): Column<NewRule & { matchesNothing?: boolean; warning?: string | null; suggestedRule?: unknown }>[] => [
  {
    title: 'Target',
    cell: ({ name, target, when, matchesNothing }) => (
      <Subject
        detail={
          when && (
            <>
              when <CodeName>{when.replace(/[\t\r\n]+/g, ' ')}</CodeName>
            </>
          )
        }
      >
        {name && (
          <Text fw={600} w="100%" inherit>
            <RevealedText>{name}</RevealedText>
          </Text>
        )}
        <TargetName target={target} />{' '}
        {matchesNothing && (
          <Badge color="yellow" title="Its server or account does not list this name at present">
            Matches nothing
          </Badge>
        )}
      </Subject>
    ),
  },
  {
    title: 'On',
    cell: ({ connection }) =>
      connection === EVERY_CONNECTION ? (
        <span style={{ whiteSpace: 'nowrap' }}>Every connection</span>
      ) : (
        <CodeName>{choices.find(({ value }) => value === connection)?.label ?? connection}</CodeName>
      ),
  },
  { title: 'Applies to', cell: audienceOf },
  {
    title: 'Effect',
    cell: ({ effect, approver, approvers, mode, expiresAt, fromApproval, warning, suggestedRule }) => (
      <Group gap={4}>
        <TermBadge term={EFFECTS[effect]} />
        {mode === 'observe' && (
          <Badge color="indigo" title={MODES.observe.description}>
            Observing
          </Badge>
        )}
        {approver === 'other' && !approvers && <Badge color="gray">By somebody else</Badge>}
        {warning && (
          <Badge color="yellow" title={warning}>
            {suggestedRule ? 'Restricts nothing' : 'Unknown label'}
          </Badge>
        )}
        {fromApproval && (
          <Badge color="gray" title="Saved by “Always allow”. It never lifts a block">
            From an approval
          </Badge>
        )}
        {approvers && (
          <Text size="xs" c="dimmed" w="100%">
            By {describeApprovers(approvers)}
          </Text>
        )}
        {expiresAt && (
          <Text size="xs" c="dimmed" w="100%">
            Expires <RelativeTime time={expiresAt} />
          </Text>
        )}
      </Group>
    ),
  },
];

function TargetName({ target }: { target: string }): ReactNode {
  if (target === '*') return 'Everything';
  return isRisk(target) ? `All that is classed ${target}` : <CodeName>{target}</CodeName>;
}
