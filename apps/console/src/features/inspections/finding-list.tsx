import { List } from '@mantine/core';
import type { ReactNode } from 'react';
import type { AuditItem } from '../../api/api-types.js';
import { CodeName } from '../../components/facts.js';
import { TermBadge } from '../../components/terms.js';
import { ACTIONS, detectorLabel } from './inspection-terms.js';

type Finding = NonNullable<AuditItem['findings']>[number];

/** What inspections have found in a call. A place can hold a caller's or an upstream's own keys. */
export function FindingList({ findings }: { findings: Finding[] }): ReactNode {
  return (
    <List listStyleType="none" spacing={4} size="sm" p={0} aria-label="Findings">
      {findings.map(({ on, detector, place, count, action }, at) => (
        <List.Item key={at} style={{ overflowWrap: 'anywhere' }}>
          <TermBadge term={ACTIONS[action]} /> {detectorLabel(detector)}
          {count > 1 && ` (${count} times)`} in the {on === 'results' ? 'result' : 'arguments'}, at{' '}
          <CodeName>{place}</CodeName>
        </List.Item>
      ))}
    </List>
  );
}
