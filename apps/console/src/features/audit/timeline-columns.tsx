import { Badge, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { AuditItem } from '../../api/api-types.js';
import type { Column } from '../../components/data-table.js';
import { TermBadge } from '../../components/terms.js';
import { callerOf } from '../../text/formats.js';
import { FindingList } from '../inspections/finding-list.js';
import { EFFECTS } from '../policy/policy-terms.js';
import { OUTCOMES } from './audit-terms.js';

export const TIMELINE_COLUMNS: Column<AuditItem>[] = [
  { title: 'By', cell: (item) => item.actor ?? (callerOf(item) || null) },
  {
    title: 'Decision',
    cell: ({ decision, ruleName, approver }) =>
      decision && (
        <>
          <TermBadge term={EFFECTS[decision]} />
          <Text size="xs" c="dimmed">
            {[ruleName, approver && `Decided by ${approver}`].filter(Boolean).join('. ')}
          </Text>
        </>
      ),
  },
  { title: 'Outcome', kind: 'fit', cell: ({ outcome }) => outcome && <TermBadge term={OUTCOMES[outcome]} /> },
  { title: 'Findings and marks', cell: notesOf },
];

function notesOf({ findings, labels, seen, marked, action }: AuditItem): ReactNode {
  if (action === 'marks.cleared') return <Badge color="teal">Marks cleared</Badge>;
  if (![findings, labels, seen, marked].some((list) => list?.length)) return null;
  return (
    <Stack gap={4}>
      {findings && <FindingList findings={findings} />}
      <Labels title="Had seen" labels={seen} color="gray" />
      <Labels title="Labelled" labels={labels} color="gray" />
      <Labels title="Marked the caller" labels={marked} color="orange" />
    </Stack>
  );
}

function Labels({ title, labels, color }: { title: string; labels?: string[]; color: string }): ReactNode {
  if (!labels?.length) return null;
  return (
    <div>
      {title}{' '}
      {labels.map((label) => (
        <Badge key={label} color={color} mr={4}>
          {label}
        </Badge>
      ))}
    </div>
  );
}
