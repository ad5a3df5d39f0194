import { Select, Text } from '@mantine/core';
import { Wrench } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Agent } from '../../api/api-types.js';
import { useAll, useRead } from '../../api/reading-hooks.js';
import type { Item } from '../../api/route-types.js';
import { DataTable, Subject } from '../../components/data-table.js';
import { CodeName } from '../../components/facts.js';
import { Empty, Loaded } from '../../components/loaded.js';
import { Section } from '../../components/page.js';
import { TermBadge, TermSelect } from '../../components/terms.js';
import { formatCount } from '../../text/formats.js';
import { DECIDERS, EFFECTS, RISKS } from '../policy/policy-terms.js';

type Ability = Item<'GET /agents/{name}/capabilities'>;

export function AbilitiesSection({ agent: { name, kind, servers, accounts } }: { agent: Agent }): ReactNode {
  const [person, setPerson] = useState<string | null>(null);
  const abilities = useRead('GET /agents/{name}/capabilities', {
    name,
    query: { person: person ?? undefined },
  });
  const { data: people = [] } = useAll('GET /people', {}, { enabled: kind === 'base' });
  const personChoice = kind === 'base' && (
    <Select
      aria-label="Acting for"
      placeholder="Acting for you"
      data={people.map(({ email }) => email)}
      value={person}
      onChange={setPerson}
    />
  );
  return (
    <Section
      title="What this agent can do"
      description={abilities.data && summaryOf(abilities.data.items)}
      actions={personChoice}
      isFlush
    >
      <Loaded from={abilities}>
        {({ items }) => (
          <>
            <Unlisted
              labels={[...servers, ...accounts].filter(
                (label) => !items.some(({ connection }) => connection === label),
              )}
            />
            <Abilities abilities={items} />
          </>
        )}
      </Loaded>
    </Section>
  );
}

function Unlisted({ labels }: { labels: string[] }): ReactNode {
  if (labels.length === 0) return null;
  return (
    <Text size="sm" role="note" px="lg" py="sm">
      It is given {labels.join(', ')}, but gets nothing there at present. A connection may be switched off,
      not be connected yet, or need a person’s own account, which a bound agent does not have.
    </Text>
  );
}

function summaryOf(abilities: Ability[]): string {
  const count = (effect: Ability['effect']): string =>
    formatCount(abilities.filter((each) => each.effect === effect).length);
  return `Of the tools and scopes that it reaches: ${count('allow')} allowed, ${count('review')} under review, ${count('block')} blocked.`;
}

function Abilities({ abilities }: { abilities: Ability[] }): ReactNode {
  const [only, setOnly] = useState('');
  const control = (
    <TermSelect
      aria-label="Show only"
      terms={{ '': { label: 'Any effect' }, ...EFFECTS }}
      value={only}
      onChange={(event) => setOnly(event.currentTarget.value)}
    />
  );
  return (
    <DataTable
      noun="tools and scopes"
      rows={abilities}
      keyOf={({ connection, kind, name }) => `${connection} ${kind} ${name}`}
      searchIn={({ connection, name }) => `${connection} ${name}`}
      filter={{
        control,
        passes: ({ effect, mildestEffect }) => !only || effect === only || mildestEffect === only,
      }}
      empty={<Empty icon={Wrench} title="It reaches nothing yet" />}
      columns={[
        {
          title: 'Tool or scope',
          cell: ({ name, kind, connection }) => (
            <Subject detail={`${kind === 'operation' ? 'one operation ' : ''}on ${connection}`}>
              <CodeName>{name}</CodeName>
            </Subject>
          ),
        },
        { title: 'Risk class', kind: 'fit', cell: ({ risk }) => RISKS[risk].label },
        {
          title: 'Decided by',
          kind: 'fit',
          cell: ({ decidedBy, effect, mildestEffect }) =>
            effect === mildestEffect ? DECIDERS[decidedBy] : 'The arguments',
        },
        {
          title: 'Effect',
          kind: 'fit',
          cell: ({ effect, mildestEffect }) => (
            <>
              {mildestEffect !== effect && (
                <>
                  <TermBadge term={EFFECTS[mildestEffect]} /> or{' '}
                </>
              )}
              <TermBadge term={EFFECTS[effect]} />
            </>
          ),
        },
      ]}
    />
  );
}
