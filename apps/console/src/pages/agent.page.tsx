import { useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import type { Agent } from '../api/api-types.js';
import { useAll, useRead } from '../api/reading-hooks.js';
import { request } from '../api/workspace-client.js';
import { useIsReadOnly } from '../api/workspace-context.js';
import { ConfirmButton } from '../components/dialog-buttons.js';
import { PlaceButton, useGoTo } from '../components/links.js';
import { LoadedPage } from '../components/loaded.js';
import { Page, PageTabs, Section } from '../components/page.js';
import { TermBadge } from '../components/terms.js';
import { AbilitiesSection } from '../features/agents/abilities-section.js';
import { EditAgentForm } from '../features/agents/agent-form.js';
import { AGENT_KINDS } from '../features/agents/agent-terms.js';
import { IdentitiesSection } from '../features/keys/identities-section.js';
import { KeysSection } from '../features/keys/keys-section.js';
import { pausableAgent } from '../features/pause/pausables.js';
import { PauseButton, PauseNotice } from '../features/pause/pause-controls.js';
import { useSession } from '../features/session/session-context.js';

export function AgentPage(): ReactNode {
  const { name } = useParams({ from: '/signed-in/workspaces/$workspace/agents/$name' });
  const { email } = useSession();
  const isOwn = ({ owner }: Agent): boolean => owner === null || owner === email;
  return (
    <LoadedPage from={useRead('GET /agents/{name}', { name })} noun="Agent">
      {(agent) => (
        <Page
          title={agent.name}
          description={AGENT_KINDS[agent.kind].description}
          back={{ to: 'agents', label: 'Agents' }}
          badges={<TermBadge term={AGENT_KINDS[agent.kind]} />}
          actions={
            <>
              <PlaceButton to="timeline" search={{ agent: agent.name }} variant="default">
                Timeline
              </PlaceButton>
              <PlaceButton to="audit" search={{ agent: agent.name }} variant="default">
                See its calls
              </PlaceButton>
              {isOwn(agent) && <PauseButton of={pausableAgent(agent)} />}
            </>
          }
        >
          <PauseNotice of={pausableAgent(agent)} mayChange={isOwn(agent)} />
          <PageTabs
            tabs={{
              setup: { label: 'Set-up', content: <Setup agent={agent} /> },
              keys: { label: 'Keys', content: <AgentKeys agent={agent} /> },
              ...(agent.kind === 'bound' && {
                identities: { label: 'Identities', content: <IdentitiesSection agent={agent.name} /> },
              }),
              abilities: { label: 'What it can do', content: <AbilitiesSection agent={agent} /> },
            }}
          />
        </Page>
      )}
    </LoadedPage>
  );
}

function useIsAnothers({ owner }: Agent): boolean {
  const { email } = useSession();
  return owner !== null && owner !== email;
}

function Setup({ agent }: { agent: Agent }): ReactNode {
  const goTo = useGoTo();
  const { name, owner } = agent;
  const isReadOnly = useIsReadOnly();
  if (useIsAnothers(agent))
    return (
      <Section
        title="Set-up"
        description={`This portable agent belongs to ${owner}. Only they can change or remove it.`}
      />
    );
  const consequence =
    'Its keys and workload identities stop working at once, and its rules and quotas are deleted.';
  const remove = (
    <ConfirmButton
      label="Remove"
      title={`Remove ${name}`}
      look="plain"
      done={`${name} removed`}
      action={(workspace) => request(workspace, 'DELETE /agents/{name}', { name })}
      onSuccess={() => goTo('agents')}
    >
      {consequence}
    </ConfirmButton>
  );
  return (
    <>
      <Section
        title={agent.kind === 'bound' ? 'Servers, accounts and limits' : 'Access and limits'}
        description={agent.kind === 'bound' && 'A bound agent also has what is available to everyone.'}
      >
        <EditAgentForm agent={agent} />
      </Section>
      {!isReadOnly && <Section title="Remove this agent" description={consequence} actions={remove} />}
    </>
  );
}

function AgentKeys({ agent }: { agent: Agent }): ReactNode {
  const { name, kind } = agent;
  const isAnothers = useIsAnothers(agent);
  const isBound = kind === 'bound';
  return (
    <KeysSection
      title="Keys"
      description={
        isBound
          ? 'A key is shown once. Toolgate keeps only its hash.'
          : 'This agent acts for a person, so a key that you make for it acts as you.'
      }
      keys={useAll('GET /agents/{name}/keys', { name })}
      kinds={isBound ? ['agent', 'webhook'] : isAnothers ? [] : ['personal']}
      showsCaller={!isBound}
      agent={name}
    />
  );
}
