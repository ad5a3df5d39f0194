import { Send } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead } from '../../api/reading-hooks.js';
import type { Item } from '../../api/route-types.js';
import { DataTable, Subject } from '../../components/data-table.js';
import { Empty, Loaded } from '../../components/loaded.js';
import { Card } from '../../components/page.js';
import { RelativeTime } from '../../components/relative-time.js';
import { type Term, TermBadge } from '../../components/terms.js';
import { eventTitleOf } from './webhook-terms.js';

type Delivery = Item<'GET /webhooks/{id}/deliveries'>;

const DELIVERY_STATUSES: Record<Delivery['status'], Term> = {
  pending: { label: 'Being tried', color: 'yellow' },
  delivered: { label: 'Delivered', color: 'teal' },
  failed: { label: 'Failed', color: 'red' },
};

export function DeliveriesTable({ id }: { id: string }): ReactNode {
  const deliveries = useRead('GET /webhooks/{id}/deliveries', { id }, { refetchInterval: 5000 });
  return (
    <Card>
      <Loaded from={deliveries}>
        {({ items }) => (
          <DataTable
            noun="deliveries"
            rows={items}
            keyOf={({ eventId }) => eventId}
            empty={<Empty icon={Send} title="Nothing has been sent yet" />}
            columns={[
              {
                title: 'Event',
                cell: (delivery) => (
                  <Subject detail={faultOf(delivery)}>{eventTitleOf(delivery.event)}</Subject>
                ),
              },
              {
                title: 'Status',
                kind: 'fit',
                cell: ({ status }) => <TermBadge term={DELIVERY_STATUSES[status]} />,
              },
              { title: 'Attempts', kind: 'fit', cell: ({ attempts }) => attempts },
              { title: 'When', kind: 'fit', cell: ({ createdAt }) => <RelativeTime time={createdAt} /> },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}

function faultOf({ lastError, nextAttemptAt }: Delivery): ReactNode {
  if (!lastError || !nextAttemptAt) return lastError;
  return (
    <>
      {lastError} Next attempt: <RelativeTime time={nextAttemptAt} />
    </>
  );
}
