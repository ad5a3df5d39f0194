import { Box, Button, Drawer, Menu, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { Download, ListFilter, ScrollText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { AuditItem } from '../api/api-types.js';
import { usePage } from '../api/reading-hooks.js';
import type { Query } from '../api/route-types.js';
import { useWorkspace } from '../api/workspace-context.js';
import { useAddressQuery } from '../components/address-hook.js';
import { type Column, PagedTable, RowOpener, Subject } from '../components/data-table.js';
import { CodeName } from '../components/facts.js';
import { IncompleteNotice } from '../components/incomplete-notice.js';
import { Empty, Loaded } from '../components/loaded.js';
import { Card, Page } from '../components/page.js';
import { formatTime } from '../components/relative-time.js';
import { TermBadge } from '../components/terms.js';
import { AuditFilters, type Filter, filterOf } from '../features/audit/audit-filters.js';
import { headlineOf, OUTCOMES } from '../features/audit/audit-terms.js';
import { RecordDetails } from '../features/audit/record-details.js';
import { VerificationState } from '../features/audit/verification-state.js';
import { EFFECTS } from '../features/policy/policy-terms.js';
import { callerOf, countOf, formatDuration, shorten } from '../text/formats.js';
import { RevealedText } from '../text/revealed-text.js';

const PAGE_SIZE = 50;
/** A call that needs no approval sends no event. */
const POLL_MS = 5000;

const shortTime = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  second: '2-digit',
  hourCycle: 'h23',
});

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
const TIME_COLUMN: Column<AuditItem> = {
  title: 'Time',
  kind: 'fit',
  cell: ({ time }) => (
    <Text component="time" inherit c="dimmed" dateTime={time} title={formatTime(time)}>
      {shortTime.format(new Date(time))}
    </Text>
  ),
};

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
      <Records filter={filter} />
    </Page>
  );
}

function Records({ filter }: { filter: Filter }): ReactNode {
  const { page, turning } = usePage('GET /audit', { ...filter, limit: PAGE_SIZE }, POLL_MS);
  // This keeps the record and not its id, since newer ones may push it off the page while it is open.
  const [opened, setOpened] = useState<{ item?: AuditItem; isOpen: boolean }>({ isOpen: false });
  const shown = page.data?.items.find(({ id }) => id === opened.item?.id) ?? opened.item;
  const what: Column<AuditItem> = {
    title: 'Record',
    cell: (item) => (
      <Subject detail={<RevealedText>{detailOf(item)}</RevealedText>}>
        <RowOpener onClick={() => setOpened({ item, isOpen: true })}>
          <CodeName>{shorten(headlineOf(item), 120)}</CodeName>
        </RowOpener>
      </Subject>
    ),
  };
  const empty = (
    <Empty
      icon={ScrollText}
      title={Object.keys(filter).length > 0 ? 'No record matches' : 'Nothing has been recorded yet'}
    />
  );
  return (
    <>
      {page.data?.incomplete && (
        <IncompleteNotice>This list and an export made now may lack the latest records.</IncompleteNotice>
      )}
      <Card isBusy={page.isPlaceholderData}>
        <Loaded from={page}>
          {({ items }) => (
            <PagedTable
              noun="records"
              rows={items}
              keyOf={({ id }) => id}
              columns={[
                what,
                AUTHOR_COLUMN,
                ...((filter.kind ?? 'call') === 'call' ? CALL_COLUMNS : []),
                TIME_COLUMN,
              ]}
              turning={turning}
              empty={empty}
            />
          )}
        </Loaded>
        <Drawer
          opened={opened.isOpen}
          onClose={() => setOpened({ ...opened, isOpen: false })}
          title={shown && <CodeName>{headlineOf(shown)}</CodeName>}
        >
          {shown && <RecordDetails key={shown.id} item={shown} />}
        </Drawer>
      </Card>
    </>
  );
}

function detailOf({ connection, subject, count }: AuditItem): string {
  return count ? `${countOf(count, 'request')} refused` : connection ? `on ${connection}` : (subject ?? '');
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
