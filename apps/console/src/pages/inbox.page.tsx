import { Check, History } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ApprovalSummary } from '../api/api-types.js';
import { usePage } from '../api/reading-hooks.js';
import { PagedTable, Subject } from '../components/data-table.js';
import { CodeName } from '../components/facts.js';
import { PlaceButton, PlaceLink } from '../components/links.js';
import { Empty, Loaded } from '../components/loaded.js';
import { Card, Page, PageTabs } from '../components/page.js';
import { RelativeTime } from '../components/relative-time.js';
import { TermBadge } from '../components/terms.js';
import { termOf } from '../features/approvals/approval-terms.js';
import { callerOf, shorten } from '../text/formats.js';

const PAGE_SIZE = 25;
const POLL_MS = 15_000;

export function InboxPage(): ReactNode {
  return (
    <Page title="Approvals" description="Calls that wait for a person’s decision before they run.">
      <PageTabs
        tabs={{
          pending: { label: 'Pending', content: <Approvals status="pending" /> },
          all: { label: 'All', content: <Approvals /> },
        }}
      />
    </Page>
  );
}

function Approvals({ status }: { status?: 'pending' }): ReactNode {
  const { page, turning } = usePage('GET /approvals', { status, limit: PAGE_SIZE }, POLL_MS);
  const empty = status ? (
    <Empty icon={Check} color="teal" title="Nothing is waiting">
      New requests appear here as they come.
    </Empty>
  ) : (
    <Empty icon={History} title="No call has needed an approval yet" />
  );
  return (
    <Card>
      <Loaded from={page}>
        {({ items }) => (
          <PagedTable
            noun="approvals"
            rows={items}
            keyOf={({ id }) => id}
            turning={turning}
            empty={empty}
            columns={[
              { title: 'Call', cell: (approval) => <Call approval={approval} /> },
              { title: 'Caller', cell: callerOf },
              { title: 'Requested', kind: 'fit', cell: ({ createdAt }) => <RelativeTime time={createdAt} /> },
              !status && { title: 'Decided by', cell: ({ decidedBy }) => decidedBy },
              status
                ? {
                    title: 'Expires',
                    kind: 'fit',
                    cell: ({ expiresAt }) => <RelativeTime time={expiresAt} />,
                  }
                : {
                    title: 'Status',
                    kind: 'fit',
                    cell: (approval) => <TermBadge term={termOf(approval)} />,
                  },
              // No decision is offered here, where the arguments are not in view.
              Boolean(status) && {
                title: 'Actions',
                kind: 'actions',
                cell: ({ id }) => (
                  <PlaceButton to={`approvals/${id}`} size="xs" variant="default">
                    Review
                  </PlaceButton>
                ),
              },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}

function Call({ approval: { id, tool, connection } }: { approval: ApprovalSummary }): ReactNode {
  return (
    <Subject detail={`on ${connection}`}>
      <PlaceLink to={`approvals/${id}`}>
        <CodeName>{shorten(tool, 200)}</CodeName>
      </PlaceLink>
    </Subject>
  );
}
