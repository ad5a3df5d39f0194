import { Badge } from '@mantine/core';
import type { ReactNode } from 'react';
import type { NewRule } from '../../api/api-types.js';
import { type Column, Subject } from '../../components/data-table.js';
import { CodeName } from '../../components/facts.js';
import { TermBadge } from '../../components/terms.js';
import type { ConnectionChoice } from './choices-hooks.js';
import { EFFECTS, isRisk } from './policy-terms.js';

function audienceOf({ agent, group, person, own }: NewRule): string {
  if (own) return 'Only you';
  return agent ? `Agent ${agent}` : group ? `Group ${group}` : (person ?? 'Anyone');
}

export function describeRule(rule: NewRule): string {
  const { effect, approver, target, connection, when } = rule;
  const by = approver === 'other' ? ', by somebody else' : '';
  return `${EFFECTS[effect].label} ${target} on ${connection} (${audienceOf(rule)}${by})${when ? ` when ${when}` : ''}`;
}

/** A proposed rule may name its connection by id, for which `choices` has the label. */
export const ruleColumns = (
  choices: ConnectionChoice[] = [],
): Column<NewRule & { matchesNothing?: boolean; warning?: string | null }>[] => [
  {
    title: 'Target',
    cell: ({ target, when, matchesNothing }) => (
      <Subject
        detail={
          when && (
            <>
              when <CodeName>{when.replace(/[\t\r\n]+/g, ' ')}</CodeName>
            </>
          )
        }
      >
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
    cell: ({ connection }) => (
      <CodeName>{choices.find(({ value }) => value === connection)?.label ?? connection}</CodeName>
    ),
  },
  { title: 'Applies to', cell: audienceOf },
  {
    title: 'Effect',
    kind: 'fit',
    cell: ({ effect, approver, fromApproval, warning }) => (
      <>
        <TermBadge term={EFFECTS[effect]} />{' '}
        {approver === 'other' && <Badge color="gray">By somebody else</Badge>}
        {warning && (
          <Badge color="yellow" title={warning}>
            Restricts nothing
          </Badge>
        )}
        {fromApproval && (
          <Badge color="gray" title="Saved by “Always allow”. It never lifts a block">
            From an approval
          </Badge>
        )}
      </>
    ),
  },
];

function TargetName({ target }: { target: string }): ReactNode {
  if (target === '*') return 'Everything';
  return isRisk(target) ? `All that is classed ${target}` : <CodeName>{target}</CodeName>;
}
