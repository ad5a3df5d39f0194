import { Text } from '@mantine/core';
import { Footprints } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAll } from '../../api/reading-hooks.js';
import type { Item } from '../../api/route-types.js';
import { request } from '../../api/workspace-client.js';
import { DataTable } from '../../components/data-table.js';
import { ConfirmButton } from '../../components/dialog-buttons.js';
import { Empty, Loaded } from '../../components/loaded.js';
import { Section } from '../../components/page.js';
import { RelativeTime } from '../../components/relative-time.js';
import { MarkList } from './mark-list.js';

type MarkedCaller = Item<'GET /marks'>;

/** Calls set marks, and no event tells of that. */
const POLLING = { refetchInterval: 5000 };

const nameOf = ({ agent, person }: MarkedCaller): string => [agent, person].filter(Boolean).join(' for ');

export function MarksSection({ isOwn }: { isOwn?: boolean }): ReactNode {
  const callers = useAll('GET /marks', isOwn ? { query: { person: 'me' } } : {}, POLLING);
  return (
    <Section
      title={isOwn ? 'My marks' : 'Marks'}
      description="The labelled results that each caller has been given lately. They lapse once it has been quiet for a while."
      isFlush
    >
      <Loaded from={callers}>
        {(all) => (
          <DataTable
            noun="callers"
            rows={all}
            keyOf={nameOf}
            searchIn={(caller) => `${nameOf(caller)} ${caller.seen.join(' ')}`}
            empty={
              <Empty icon={Footprints} title="No marks">
                They are kept only while a rule reads them, and only for tools and scopes that have labels.
              </Empty>
            }
            columns={[
              { title: 'Caller', cell: nameOf },
              { title: 'Set by', cell: ({ marks }) => <MarkList marks={marks} /> },
              { title: 'Lapses', cell: ({ lapsesAt }) => <RelativeTime time={lapsesAt} /> },
              { title: 'Actions', kind: 'actions', cell: (caller) => <ClearButton caller={caller} /> },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}

function ClearButton({ caller }: { caller: MarkedCaller }): ReactNode {
  if (!caller.canClear)
    return (
      <Text size="sm" c="dimmed">
        A manager can clear them
      </Text>
    );
  const body = { agent: caller.agent, person: caller.person };
  return (
    <ConfirmButton
      label="Clear"
      title={`Clear the marks of ${nameOf(caller)}`}
      done="Marks cleared"
      action={(workspace) => request(workspace, 'POST /marks/clear', { body })}
    >
      Do this once the conversation that read these results has ended. One that goes on still holds them, and
      could then send them out without a review, also by repeating a call that is waiting now.
    </ConfirmButton>
  );
}
