import { Box, Button, Menu, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { Download, ListFilter, ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AuditItem } from '../api/api-types.js';
import type { Query } from '../api/route-types.js';
import { useWorkspace } from '../api/workspace-context.js';
import { useAddressQuery } from '../components/address-hook.js';
import type { Column } from '../components/data-table.js';
import { Empty } from '../components/loaded.js';
import { Page } from '../components/page.js';
import { TermBadge } from '../components/terms.js';
import { AuditFilters, type Filter, filterOf } from '../features/audit/audit-filters.js';
import { OUTCOMES } from '../features/audit/audit-terms.js';
import { RecordList } from '../features/audit/record-list.js';
import { VerificationState } from '../features/audit/verification-state.js';
import { EFFECTS } from '../features/policy/policy-terms.js';
import { callerOf, countOf, formatDuration } from '../text/formats.js';

const AUTHOR_COLUMN: Column<AuditItem> = {
  title: 'By',
  cell: (item) => item.actor ?? (callerOf(item) || null),
};
const CALL_COLUMNS: Column<AuditItem>[] = [
  {
    title: 'Decision',
    kind: 'fit',
    cell: ({ decision, observed }) =>
      decision && (
        <>
          <TermBadge term={EFFECTS[decision]} />
          {observed && (
            <Text size="xs" c="dimmed">
              Observed: {[...new Set(observed.map(({ effect }) => effect))].join(', ')}
            </Text>
          )}
        </>
      ),
  },
  { title: 'Approver', cell: ({ approver }) => approver },
  { title: 'Outcome', kind: 'fit', cell: ({ outcome }) => outcome && <TermBadge term={OUTCOMES[outcome]} /> },
  {
    title: 'Took',
    kind: 'fit',
    cell: ({ durationMs }) => durationMs !== undefined && formatDuration(durationMs),
  },
];

export function AuditPage(): ReactNode {
  const { oversees } = useWorkspace();
  const [address, choose] = useAddressQuery();
  const filter = filterOf(address);
  const filterCount = Object.keys(filter).length;
  const [showsFilters, filters] = useDisclosure();
  const actions = (
    <>
      <Button
        hiddenFrom="sm"
        variant="default"
        leftSection={<ListFilter size={16} />}
        aria-expanded={showsFilters}
        onClick={filters.toggle}
      >
        {filterCount > 0 ? countOf(filterCount, 'filter') : 'Filters'}
      </Button>
      <ExportMenu filter={filter} isWhole={oversees && filterCount === 0} />
    </>
  );
  return (
    <Page
      title={oversees ? 'Audit' : 'My calls'}
      description={
        oversees
          ? 'Every call, refusal and change, newest first.'
          : 'Every call that was made for you, newest first.'
      }
      actions={actions}
    >
      {oversees && <VerificationState />}
      <Box visibleFrom={showsFilters ? undefined : 'sm'}>
        <AuditFilters filter={filter} onChange={choose} />
      </Box>
      <RecordList
        filter={filter}
        columns={[AUTHOR_COLUMN, ...((filter.kind ?? 'call') === 'call' ? CALL_COLUMNS : [])]}
        empty={
          <Empty
            icon={ScrollText}
            title={filterCount > 0 ? 'No record matches' : 'Nothing has been recorded yet'}
          />
        }
        ifIncomplete="This list and an export made now may lack the latest records."
      />
    </Page>
  );
}

/** Plain links, so that the browser streams a long log to a file. */
function ExportMenu({ filter, isWhole }: { filter: Filter; isWhole: boolean }): ReactNode {
  const { id } = useWorkspace();
  const linkTo = (format: NonNullable<Query<'GET /audit/export'>['format']>): object => ({
    href: `api/v1/workspaces/${id}/audit/export?${new URLSearchParams({ ...filter, format })}`,
    download: true,
  });
  return (
    <Menu position="bottom-end" shadow="md" withInitialFocusPlaceholder={false}>
      <Menu.Target>
        <Button variant="default" leftSection={<Download size={16} />}>
          Export
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item component="a" {...linkTo('csv')}>
          CSV, for a spreadsheet
        </Menu.Item>
        <Menu.Item component="a" {...linkTo('jsonl')}>
          {isWhole ? 'JSON Lines, which can be verified' : 'JSON Lines'}
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
