import { Badge, Group, Pagination, Stack, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Item } from '../../api/route-types.js';
import { Differences } from '../../components/differences.js';
import { CodeName } from '../../components/facts.js';
import { countOf, formatCount } from '../../text/formats.js';

export type Change = Item<'GET /providers/{id}/changes'>;

const PAGE_SIZE = 10;
const KINDS = {
  added: { label: 'New', color: 'indigo' },
  changed: { label: 'Changed', color: 'yellow' },
  removed: { label: 'Removed', color: 'red' },
};

/** How a document differs from its provider. */
export function ChangeList({
  changes,
  actionOf,
}: {
  changes: Change[];
  actionOf?(change: Change): ReactNode;
}): ReactNode {
  const [wantedPage, setPage] = useState(1);
  const pages = Math.ceil(changes.length / PAGE_SIZE);
  const page = Math.min(wantedPage, pages);
  const counts = Object.entries(KINDS).flatMap(([kind, { label }]) => {
    const count = changes.filter(({ change }) => change === kind).length;
    return count > 0 ? `${formatCount(count)} ${label.toLowerCase()}` : [];
  });
  return (
    <Stack>
      <Text size="sm" fw={600}>
        {countOf(changes.length, 'change')}: {counts.join(', ')}
      </Text>
      {changes.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE).map((change) => (
        <Stack key={change.id} component="section" aria-label={change.name} gap="xs">
          <Group gap="xs" justify="space-between">
            <Group gap="xs" miw={0}>
              <CodeName>{change.name}</CodeName>
              <Badge color={KINDS[change.change].color}>{KINDS[change.change].label}</Badge>
            </Group>
            {actionOf?.(change)}
          </Group>
          <Differences change={change} />
        </Stack>
      ))}
      <Pagination
        hideWithOnePage
        size="sm"
        total={pages}
        value={page}
        onChange={setPage}
        withControls={false}
      />
    </Stack>
  );
}
