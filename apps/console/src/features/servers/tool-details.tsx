import { Alert, Stack, Tabs, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Connection, Server, Tool } from '../../api/api-types.js';
import { hasAmbiguousLabel, useConnections } from '../../api/connection-hooks.js';
import { useIsReadOnly } from '../../api/workspace-context.js';
import { CodeName } from '../../components/facts.js';
import { JsonView } from '../../components/json/json-view.js';
import { textOf } from '../../text/formats.js';
import { RevealedProse } from '../../text/revealed-text.js';
import { ToolShape } from '../shapes/tool-shape.js';
import { TrialForm } from '../trial/trial-form.js';

interface ToolDetailsProps {
  server: Server;
  tool: Tool;
  /** Only other people have been shown it, so there is nothing but its name. */
  isOthers: boolean;
  /** A call by its name would go to another tool. */
  isWithheld: boolean;
}

export function ToolDetails({ server, tool, isOthers, isWithheld }: ToolDetailsProps): ReactNode {
  const isReadOnly = useIsReadOnly();
  const obstacle =
    obstacleToTrying(server, tool, useConnections()) ??
    (isWithheld ? 'a shape has given its name to another tool' : undefined);
  const { exposedName, risk, suggestedRisk, shaped, ...definition } = tool;
  const shown = { ...tool, ...shaped };
  const shape = <ToolShape connection={{ ...server, kind: 'server' }} tool={tool.name} />;
  if (isOthers)
    return (
      <Stack>
        <Text size="sm">
          Clients call it as <CodeName>{exposedName}</CodeName>. To read its definition or try it, you need an
          account of your own on this server that has this tool.
        </Text>
        {shape}
      </Stack>
    );
  return (
    <Stack>
      <Text size="sm">
        <RevealedProse>{textOf(shown.description) || 'It has no description.'}</RevealedProse>
      </Text>
      <Text size="sm" c="dimmed">
        {isWithheld ? (
          'It is withheld from clients.'
        ) : (
          <>
            Clients call it as <CodeName>{exposedName}</CodeName>.
          </>
        )}
      </Text>
      <Tabs defaultValue={isReadOnly ? 'schema' : 'try'}>
        <Tabs.List mb="md">
          {!isReadOnly && <Tabs.Tab value="try">Try it</Tabs.Tab>}
          <Tabs.Tab value="schema">Schema</Tabs.Tab>
          <Tabs.Tab value="shape">Shape</Tabs.Tab>
        </Tabs.List>
        {!isReadOnly && (
          <Tabs.Panel value="try">
            {obstacle ? (
              <Alert color="yellow" role="note">
                You cannot try this tool, because {obstacle}.
              </Alert>
            ) : (
              <TrialForm key={JSON.stringify(shaped?.inputSchema)} tool={shown} />
            )}
          </Tabs.Panel>
        )}
        <Tabs.Panel value="schema">
          <Stack>
            {shaped && (
              <JsonView
                title="As models see it"
                json={JSON.stringify(shaped)}
                fileName={`${exposedName}.shaped.json`}
              />
            )}
            <JsonView
              title={shaped ? 'The server’s definition' : 'Definition'}
              json={JSON.stringify(definition)}
              fileName={`${exposedName}.json`}
            />
          </Stack>
        </Tabs.Panel>
        <Tabs.Panel value="shape">{shape}</Tabs.Panel>
      </Tabs>
    </Stack>
  );
}

function obstacleToTrying(server: Server, { name }: Tool, all: Connection[]): string | undefined {
  // A call names its tool by label, and for its owner that label means the personal connection.
  if (!server.personal && hasAmbiguousLabel(server, all))
    return 'a personal connection of yours has the same label and would get the call';
  if (!server.enabled) return 'the server is switched off';
  if (server.allowedTools?.includes(name) === false)
    return 'it is not among the tools that the server’s settings offer';
  return server.auth.type === 'forward_user_token'
    ? 'it needs the token that a platform sends for its person'
    : undefined;
}
