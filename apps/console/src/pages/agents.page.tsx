import { Badge, Text } from '@mantine/core';
import { Bot } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Agent } from '../api/api-types.js';
import { useAll } from '../api/reading-hooks.js';
import { DataTable, Subject } from '../components/data-table.js';
import { DialogButton } from '../components/dialog-buttons.js';
import { PlaceLink } from '../components/links.js';
import { Empty, Loaded } from '../components/loaded.js';
import { Card, Page } from '../components/page.js';
import { RelativeTime } from '../components/relative-time.js';
import { TermBadge } from '../components/terms.js';
import { NewAgentForm } from '../features/agents/agent-form.js';
import { AGENT_KINDS } from '../features/agents/agent-terms.js';
import { AssignedLabels } from '../features/connections/assignment-fields.js';
import { pausableAgent } from '../features/pause/pausables.js';
import { PauseButton } from '../features/pause/pause-controls.js';

export function AgentsPage(): ReactNode {
  const agents = useAll('GET /agents', {});
  const add = (
    <DialogButton label="Create agent" title="Create an agent">
      {(close) => <NewAgentForm onClose={close} />}
    </DialogButton>
  );
  return (
    <Page
      title="Agents"
      description="The programs that call tools, each with its own keys and reach."
      actions={add}
    >
      <Card>
        <Loaded from={agents}>
          {(rows) => (
            <DataTable
              noun="agents"
              rows={rows}
              keyOf={({ id }) => id}
              searchIn={({ name, servers, accounts }) => [name, ...servers, ...accounts].join(' ')}
              empty={
                <Empty icon={Bot} title="No agents yet">
                  Create one, map servers and accounts to it, and give its key to your program.
                </Empty>
              }
              columns={[
                {
                  title: 'Agent',
                  cell: ({ name, paused }) => (
                    <Subject>
                      <PlaceLink to={`agents/${name}`}>{name}</PlaceLink>
                      {paused && <Badge color="yellow">Paused</Badge>}
                    </Subject>
                  ),
                },
                { title: 'Kind', kind: 'fit', cell: ({ kind }) => <TermBadge term={AGENT_KINDS[kind]} /> },
                { title: 'Uses', cell: (agent) => <Uses agent={agent} /> },
                { title: 'Created', kind: 'fit', cell: ({ createdAt }) => <RelativeTime time={createdAt} /> },
                {
                  title: 'Actions',
                  kind: 'actions',
                  cell: (agent) => !agent.owner && <PauseButton of={pausableAgent(agent)} isInRow />,
                },
              ]}
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}

function Uses({ agent }: { agent: Agent }): ReactNode {
  if (agent.kind === 'bound') return <AssignedLabels assignments={agent} />;
  return (
    <Text inherit c="dimmed">
      {agent.kind === 'base' ? 'What its person has switched on' : `The built-in tools, for ${agent.owner}`}
    </Text>
  );
}
