import { Box, Button, Checkbox, Group } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { Check, History, ListFilter, SearchX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ApprovalSummary } from '../api/api-types.js';
import { usePage } from '../api/reading-hooks.js';
import { useIsReadOnly } from '../api/workspace-context.js';
import { useAddressQuery } from '../components/address-hook.js';
import { PagedTable, Subject } from '../components/data-table.js';
import { CodeName } from '../components/facts.js';
import { PlaceButton, PlaceLink } from '../components/links.js';
import { Empty, Loaded } from '../components/loaded.js';
import { Card, Page, PageTabs } from '../components/page.js';
import { RelativeTime } from '../components/relative-time.js';
import { TermBadge } from '../components/terms.js';
import { termOf } from '../features/approvals/approval-terms.js';
import { DenialBar } from '../features/approvals/denial-bar.js';
import { type InboxFilter, inboxFilterOf, InboxFilters } from '../features/approvals/inbox-filters.js';
import { callerOf, countOf, shorten } from '../text/formats.js';

const PAGE_SIZE = 25;
const POLL_MS = 15_000;

type Query = InboxFilter & { status?: 'pending'; waitingForMe?: true };

export function InboxPage(): ReactNode {
  const [address, choose] = useAddressQuery();
  const filter = inboxFilterOf(address);
  const filterCount = Object.keys(filter).length;
  const [showsFilters, filters] = useDisclosure();
  const mayAnswer = !useIsReadOnly();
  const listOf = (query: Query): ReactNode => (
    <>
      <Box visibleFrom={showsFilters ? undefined : 'sm'}>
        <InboxFilters filter={filter} onChange={choose} />
      </Box>
      <Approvals
        query={{ ...filter, ...query }}
        isFiltered={filterCount > 0}
        mayDeny={mayAnswer && query.status === 'pending'}
      />
    </>
  );
  return (
    <Page
      title="Approvals"
      description="Calls that wait for a person’s decision before they run."
      actions={
        <Button
          hiddenFrom="sm"
          variant="default"
          leftSection={<ListFilter size={16} />}
          aria-expanded={showsFilters}
          onClick={filters.toggle}
        >
          {filterCount > 0 ? countOf(filterCount, 'filter') : 'Filters'}
        </Button>
      }
    >
      <PageTabs
        tabs={{
          pending: { label: 'Pending', content: listOf({ status: 'pending' }) },
          mine: mayAnswer && {
            label: 'Waiting for me',
            content: listOf({ status: 'pending', waitingForMe: true }),
          },
          all: { label: 'All', content: listOf({}) },
        }}
      />
    </Page>
  );
}

function Approvals({
  query,
  isFiltered,
  mayDeny,
}: {
  query: Query;
  isFiltered: boolean;
  mayDeny: boolean;
}): ReactNode {
  const { status, waitingForMe } = query;
  const { page, turning } = usePage('GET /approvals', { ...query, limit: PAGE_SIZE }, POLL_MS);
  const [chosen, choose] = useState<string[]>([]);
  const shown = page.data?.items.map(({ id }) => id) ?? [];
  // Nothing that is out of sight is denied.
  const selected = shown.filter((id) => chosen.includes(id));
  const empty = isFiltered ? (
    <Empty icon={SearchX} title="No approval matches" />
  ) : status ? (
    <Empty
      icon={Check}
      color="teal"
      title={waitingForMe ? 'Nothing is waiting for you' : 'Nothing is waiting'}
    >
      New requests appear here as they come.
    </Empty>
  ) : (
    <Empty icon={History} title="No call has needed an approval yet" />
  );
  const callOf = (approval: ApprovalSummary): ReactNode => (
    <Group gap="sm" wrap="nowrap">
      {mayDeny && (
        <Checkbox
          aria-label={`Select ${shorten(approval.tool, 200)} on ${approval.connection} for ${callerOf(approval)}`}
          checked={selected.includes(approval.id)}
          onChange={({ currentTarget: { checked } }) =>
            choose(checked ? [...selected, approval.id] : selected.filter((id) => id !== approval.id))
          }
        />
      )}
      <Box miw={0}>
        <Call approval={approval} />
      </Box>
    </Group>
  );
  return (
    <Card isBusy={page.isPlaceholderData}>
      {mayDeny && <DenialBar shown={shown} selected={selected} onSelect={choose} />}
      <Loaded from={page}>
        {({ items }) => (
          <PagedTable
            noun="approvals"
            rows={items}
            keyOf={({ id }) => id}
            turning={turning}
            empty={empty}
            columns={[
              { title: 'Call', cell: callOf },
              { title: 'Caller', cell: callerOf },
              items.some(({ approvers }) => approvers.some(({ missing }) => missing > 0)) && {
                title: 'Waits for',
                cell: waitsFor,
              },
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
              // No approval is offered here, where the arguments are not in view.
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

function waitsFor({ approvers }: ApprovalSummary): string {
  return approvers
    .filter(({ missing }) => missing > 0)
    .map(
      ({ group, missing, hasTooFewPeople }) =>
        `${missing} of ${group}${hasTooFewPeople ? ' (too few people)' : ''}`,
    )
    .join(', ');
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
