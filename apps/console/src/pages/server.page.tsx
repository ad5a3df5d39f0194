import { Alert, Badge, Button, Paper } from '@mantine/core';
import { useParams } from '@tanstack/react-router';
import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Server } from '../api/api-types.js';
import { grantKindOf } from '../api/grant-kind.js';
import { useRead } from '../api/reading-hooks.js';
import { useIsReadOnly, useWorkspace } from '../api/workspace-context.js';
import { useWrite } from '../api/writing-hooks.js';
import { CodeName, Fact, Facts } from '../components/facts.js';
import { Page, PageTabs, Section } from '../components/page.js';
import { RelativeTime } from '../components/relative-time.js';
import {
  EnabledSwitch,
  listOf,
  ReachFacts,
  RemoveSection,
  StatusBadge,
} from '../features/connections/connection-controls.js';
import { needsSignIn, STATUS_POLL } from '../features/connections/connection-statuses.js';
import { LoadedConnection } from '../features/connections/loaded-connection.js';
import { StatusAlert } from '../features/connections/status-alert.js';
import { GrantSection } from '../features/grants/grant-section.js';
import { ConnectionInspections } from '../features/inspections/inspections-section.js';
import { ConnectionRules } from '../features/policy/rules-section.js';
import { ConnectionQuotas } from '../features/quotas/quotas-section.js';
import { AUTH_TYPES } from '../features/servers/auth-fields.js';
import { ChangesTab } from '../features/servers/changes-tab.js';
import { commandLineOf, variablesOf } from '../features/servers/program-values.js';
import { SandboxTab } from '../features/servers/sandbox-tab.js';
import { EditServerForm } from '../features/servers/server-form.js';
import { ToolsTab } from '../features/servers/tools-tab.js';
import { countOf } from '../text/formats.js';

export function ServerPage(): ReactNode {
  const { label } = useParams({ from: '/signed-in/workspaces/$workspace/servers/$label' });
  const server = useRead('GET /servers/{label}', { label }, STATUS_POLL);
  return (
    <LoadedConnection label={label} from={server} noun="Server">
      {(found) => <ServerDetails server={found} />}
    </LoadedConnection>
  );
}

function ServerDetails({ server }: { server: Server }): ReactNode {
  const { id, label, auth, health } = server;
  const isReadOnly = useIsReadOnly();
  const isHosted = server.command !== null;
  const isForAdmins = !useWorkspace().seesAll && isHosted;
  const exposed = variablesOf(server).filter(({ kind }) => kind === 'exposed');
  const discover = useWrite('POST /servers/{label}/discover');
  const signsIn = grantKindOf(server) !== undefined || (auth.type === 'none' && needsSignIn(server));
  const actions = (
    <>
      <EnabledSwitch connection={server} hasLabel />
      {!isReadOnly && !server.stopReason && (
        <Button
          ml="xs"
          leftSection={<RefreshCw size={16} />}
          loading={discover.isPending}
          onClick={() => discover.mutate({ label: id })}
        >
          Connect & list tools
        </Button>
      )}
    </>
  );
  return (
    <Page
      title={server.name}
      description={server.url ?? <CodeName>{commandLineOf(server)}</CodeName>}
      back={listOf(server)}
      badges={<StatusBadge connection={server} />}
      actions={actions}
    >
      <StatusAlert connection={server} error={discover.error} />
      {discover.data && (
        <Alert
          color={health.error ? 'gray' : 'teal'}
          role="status"
          withCloseButton
          closeButtonLabel="Dismiss"
          onClose={discover.reset}
        >
          Connected over MCP {discover.data.protocolVersion}. It offers{' '}
          {countOf(discover.data.tools.length, 'tool')}, {countOf(discover.data.prompts.length, 'prompt')} and{' '}
          {countOf(discover.data.resources.length, 'resource')}.
          {health.error && ' That does not show that calls work: open a tool, and try it.'}
        </Alert>
      )}
      {signsIn && <GrantSection connection={server} />}
      <Paper p="lg">
        <Facts>
          <Fact label="Label">
            <CodeName>{label}</CodeName>
          </Fact>
          <Fact label="Authentication">
            {!isHosted &&
              AUTH_TYPES[(server.droppedAuth ?? auth).type].label + (server.droppedAuth ? ' (dropped)' : '')}
          </Fact>
          <Fact label="Hosted">
            {isHosted && (server.pinnedVersion ? `At version ${server.pinnedVersion}` : 'In a sandbox')}
          </Fact>
          <Fact label="The program holds">{exposed.map(({ name }) => name).join(', ')}</Fact>
          <ReachFacts connection={server} />
          <Fact label="Checked">{health.checkedAt && <RelativeTime time={health.checkedAt} />}</Fact>
        </Facts>
      </Paper>
      <PageTabs
        tabs={{
          tools: { label: 'Tools', content: <ToolsTab server={server} /> },
          changes: {
            label: 'Changes',
            badge: health.pendingChanges > 0 && <Badge color="yellow">{health.pendingChanges}</Badge>,
            content: <ChangesTab server={server} />,
          },
          rules: { label: 'Rules', content: <ConnectionRules connection={server} /> },
          quotas: { label: 'Quotas', content: <ConnectionQuotas connection={server} /> },
          inspections: { label: 'Inspections', content: <ConnectionInspections connection={server} /> },
          sandbox: isHosted && { label: 'Sandbox', content: <SandboxTab server={server} /> },
          settings: {
            label: 'Settings',
            content: isForAdmins ? (
              <Section
                title="Settings"
                description="Only an admin can change or remove a hosted server. You can write its rules, class and label its tools, and switch it off."
              />
            ) : (
              <>
                <Section title="Settings">
                  <EditServerForm server={server} />
                </Section>
                <RemoveSection connection={server} />
              </>
            ),
          },
        }}
      />
    </Page>
  );
}
