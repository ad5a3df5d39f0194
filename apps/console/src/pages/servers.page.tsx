import { Badge } from '@mantine/core';
import { Server as ServerIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAll } from '../api/reading-hooks.js';
import { DataTable } from '../components/data-table.js';
import { DialogButton } from '../components/dialog-buttons.js';
import { Empty, Loaded } from '../components/loaded.js';
import { Card, Page } from '../components/page.js';
import {
  CONNECTION_COLUMNS,
  ConnectionName,
  StatusBadge,
} from '../features/connections/connection-controls.js';
import { STATUS_POLL } from '../features/connections/connection-statuses.js';
import { commandLineOf } from '../features/servers/program-values.js';
import { NewServerForm } from '../features/servers/server-form.js';
import { countOf, formatCount, shorten } from '../text/formats.js';

export function ServersPage(): ReactNode {
  const servers = useAll('GET /servers', {}, STATUS_POLL);
  const add = (
    <DialogButton label="Add server" title="Add an MCP server">
      {(close) => <NewServerForm onClose={close} />}
    </DialogButton>
  );
  return (
    <Page title="Servers" description="The MCP servers that this workspace shares." actions={add}>
      <Card>
        <Loaded from={servers}>
          {(all) => (
            <DataTable
              noun="servers"
              rows={all.filter(({ personal }) => !personal)}
              keyOf={({ id }) => id}
              searchIn={(server) => `${server.name} ${server.label} ${server.url ?? commandLineOf(server)}`}
              empty={
                <Empty icon={ServerIcon} title="No servers yet">
                  Add one by its URL, or have an admin host one by its command. Agents then use its tools
                  without ever seeing its credential.
                </Empty>
              }
              columns={[
                {
                  title: 'Server',
                  cell: (server) => (
                    <ConnectionName
                      connection={server}
                      detail={server.url ?? shorten(commandLineOf(server), 80)}
                    />
                  ),
                },
                {
                  title: 'Status',
                  kind: 'fit',
                  cell: (server) => (
                    <>
                      <StatusBadge connection={server} />{' '}
                      {server.health.pendingChanges > 0 && (
                        <Badge color="yellow">{countOf(server.health.pendingChanges, 'change')}</Badge>
                      )}
                    </>
                  ),
                },
                {
                  title: 'Tools',
                  kind: 'fit',
                  cell: ({ health: { toolCount } }) => (toolCount === null ? '–' : formatCount(toolCount)),
                },
                ...CONNECTION_COLUMNS,
              ]}
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
