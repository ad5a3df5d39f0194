import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useRead } from '../../api/reading-hooks.js';
import { DataTable, Subject } from '../../components/data-table.js';
import { CodeName } from '../../components/facts.js';
import { Loaded } from '../../components/loaded.js';
import { RevealedText } from '../../text/revealed-text.js';

/** The requests that one scope of a provider governs. */
export function ScopeEndpoints({ providerId, scope }: { providerId: string; scope: string }): ReactNode {
  return (
    <Loaded from={useRead('GET /providers/{id}', { id: providerId, query: { operations: 'false' } })}>
      {({ endpoints, escalations }) => (
        <Stack>
          <DataTable
            noun="endpoints"
            rows={Object.entries(endpoints).filter(([, endpoint]) => endpoint.scope === scope)}
            keyOf={([request]) => request}
            searchIn={([request, { name = '' }]) => `${request} ${name}`}
            empty={<Text size="sm">No endpoint has this scope as its own.</Text>}
            columns={[
              {
                title: 'Endpoint',
                cell: ([request, { name }]) => (
                  <Subject detail={name && <RevealedText>{name}</RevealedText>}>
                    <CodeName>{request}</CodeName>
                  </Subject>
                ),
              },
            ]}
          />
          {escalations
            .filter((escalation) => escalation.scope === scope)
            .map(({ path, word }) => (
              <Text key={path + word} size="sm">
                It also covers a write to <CodeName>{path}</CodeName> that has the word{' '}
                <CodeName>{word}</CodeName>.
              </Text>
            ))}
        </Stack>
      )}
    </Loaded>
  );
}
