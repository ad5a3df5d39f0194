import { Group } from '@mantine/core';
import { ArrowRight, Check, History } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Answer } from '../../api/route-types.js';
import { type Column, DataTable, Subject } from '../../components/data-table.js';
import { CodeName } from '../../components/facts.js';
import { IncompleteNotice } from '../../components/incomplete-notice.js';
import { Empty } from '../../components/loaded.js';
import { Section } from '../../components/page.js';
import { RelativeTime } from '../../components/relative-time.js';
import { TermBadge } from '../../components/terms.js';
import { callerOf, countOf, formatCount } from '../../text/formats.js';
import { EFFECTS } from './policy-terms.js';

type Simulation = Answer<'POST /policy/simulate'>;
type Call = Omit<Simulation['changed'][number], 'after'>;

const CALL_COLUMNS: Column<Call>[] = [
  {
    title: 'Call',
    cell: ({ tool = '', connection }) => (
      <Subject detail={connection}>
        <CodeName>{tool}</CodeName>
      </Subject>
    ),
  },
  { title: 'Caller', cell: callerOf },
  { title: 'When', kind: 'fit', cell: ({ time }) => <RelativeTime time={time} /> },
];

const listing = {
  noun: 'calls',
  keyOf: ({ id }: Call) => id,
  searchIn: (call: Call) => `${call.tool} ${call.connection} ${callerOf(call)}`,
};

export function SimulationResult({
  simulation: { examined, changed, unjudged, incomplete },
}: {
  simulation: Simulation;
}): ReactNode {
  return (
    <>
      {incomplete && <IncompleteNotice>Simulate again later to include the latest calls.</IncompleteNotice>}
      <Section
        title={`${formatCount(changed.length)} of ${countOf(examined, 'call')} would be decided differently`}
        isFlush
      >
        <DataTable
          {...listing}
          rows={changed}
          empty={
            examined === 0 ? (
              <Empty icon={History} title="There are no calls to replay yet" />
            ) : unjudged.length > 0 ? (
              <Empty icon={History} title="None changes among those that could be judged" />
            ) : (
              <Empty icon={Check} color="teal" title="No decision changes" />
            )
          }
          columns={[
            ...CALL_COLUMNS,
            {
              title: 'Change',
              kind: 'fit',
              cell: ({ before, after }: Simulation['changed'][number]) => (
                <Group gap={6} wrap="nowrap">
                  <TermBadge term={before ? EFFECTS[before] : { label: 'By its arguments' }} />
                  <ArrowRight size={14} role="img" aria-label="becomes" />
                  <TermBadge term={EFFECTS[after]} />
                </Group>
              ),
            },
          ]}
        />
      </Section>
      {unjudged.length > 0 && (
        <Section title={`${countOf(unjudged.length, 'call')} could not be judged`} isFlush>
          <DataTable
            {...listing}
            rows={unjudged}
            empty={null}
            columns={[
              ...CALL_COLUMNS,
              { title: 'Why', cell: ({ reason }: Simulation['unjudged'][number]) => reason },
            ]}
          />
        </Section>
      )}
    </>
  );
}
