import { Drawer, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { AuditItem } from '../../api/api-types.js';
import { usePage } from '../../api/reading-hooks.js';
import { type Column, PagedTable, RowOpener, Subject } from '../../components/data-table.js';
import { CodeName } from '../../components/facts.js';
import { IncompleteNotice } from '../../components/incomplete-notice.js';
import { Loaded } from '../../components/loaded.js';
import { Card } from '../../components/page.js';
import { formatTime } from '../../components/relative-time.js';
import { countOf, shorten } from '../../text/formats.js';
import { RevealedText } from '../../text/revealed-text.js';
import type { Filter } from './audit-filters.js';
import { detectorLabel } from '../inspections/inspection-terms.js';
import { headlineOf } from './audit-terms.js';
import { RecordDetails } from './record-details.js';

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

const TIME_COLUMN: Column<AuditItem> = {
  title: 'Time',
  kind: 'fit',
  cell: ({ time }) => (
    <Text component="time" inherit c="dimmed" dateTime={time} title={formatTime(time)}>
      {shortTime.format(new Date(time))}
    </Text>
  ),
};

interface RecordListProps {
  filter: Filter;
  /** Those between the record's name and its time. */
  columns: Column<AuditItem>[];
  empty: ReactNode;
  ifIncomplete: string;
}

/** The audit log a page at a time. A record's name opens its details. */
export function RecordList({ filter, columns, empty, ifIncomplete }: RecordListProps): ReactNode {
  const { page, turning } = usePage('GET /audit', { ...filter, limit: PAGE_SIZE }, POLL_MS);
  // This keeps the record and not its id, since newer ones may push it off the page while it is open.
  const [opened, setOpened] = useState<{ item?: AuditItem; isOpen: boolean }>({ isOpen: false });
  const shown = page.data?.items.find(({ id }) => id === opened.item?.id) ?? opened.item;
  const close = (): void => setOpened({ ...opened, isOpen: false });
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
  return (
    <>
      {page.data?.incomplete && <IncompleteNotice>{ifIncomplete}</IncompleteNotice>}
      <Card isBusy={page.isPlaceholderData}>
        <Loaded from={page}>
          {({ items }) => (
            <PagedTable
              noun="records"
              rows={items}
              keyOf={({ id }) => id}
              columns={[what, ...columns, TIME_COLUMN]}
              turning={turning}
              empty={empty}
            />
          )}
        </Loaded>
        <Drawer
          opened={opened.isOpen}
          onClose={close}
          title={shown && <CodeName>{headlineOf(shown)}</CodeName>}
        >
          {shown && <RecordDetails key={shown.id} item={shown} onLeave={close} />}
        </Drawer>
      </Card>
    </>
  );
}

function detailOf({ connection, subject, count, findings = [] }: AuditItem): string {
  if (count) return `${countOf(count, 'request')} refused`;
  const found = [...new Set(findings.map(({ detector }) => detectorLabel(detector)))].join(', ');
  return connection ? `on ${connection}${found && ` · Found: ${shorten(found, 80)}`}` : (subject ?? '');
}
