import type { ReactNode } from 'react';
import { useAll, useRead } from '../api/reading-hooks.js';
import { useIsReadOnly } from '../api/workspace-context.js';
import { Page, PageTabs } from '../components/page.js';
import { ClientSetup } from '../features/capabilities/client-setup.js';
import { PersonalSection, SharedSection } from '../features/capabilities/switches-section.js';
import { KEYS_POLLING } from '../features/keys/key-terms.js';
import { KeysSection } from '../features/keys/keys-section.js';
import { MarksSection } from '../features/marks/marks-section.js';
import { BUILT_IN, choiceOfLabel } from '../features/policy/choices-hooks.js';
import { RulesSection } from '../features/policy/rules-section.js';
import { PasswordButton } from '../features/session/password-form.js';
import { SecondFactorButton } from '../features/session/second-factor-button.js';
import { useSession } from '../features/session/session-context.js';
import { OwnLinkSection } from '../features/slack/own-link-section.js';

export function CapabilitiesPage(): ReactNode {
  const hasSlack = Boolean(useRead('GET /slack', {}).data?.channel);
  if (useIsReadOnly()) return <AuditorsPage />;
  const connections = (
    <>
      <SharedSection />
      <PersonalSection />
    </>
  );
  return (
    <Page
      title="My capabilities"
      description="What your MCP clients, and the agents that act for you, can use."
      actions={
        <>
          <SecondFactorButton />
          <PasswordButton />
        </>
      }
    >
      <PageTabs
        tabs={{
          connections: { label: 'Connections', content: connections },
          clients: { label: 'Clients and keys', content: <Clients /> },
          limits: { label: 'Limits', content: <Limits /> },
          marks: { label: 'Marks', content: <MarksSection isOwn /> },
          slack: hasSlack && { label: 'Slack', content: <OwnLinkSection /> },
        }}
      />
    </Page>
  );
}

function AuditorsPage(): ReactNode {
  const { email } = useSession();
  return (
    <Page
      title="My capabilities"
      description="An auditor reads everything, changes nothing and calls no tools."
      actions={
        <>
          <SecondFactorButton />
          <PasswordButton />
        </>
      }
    >
      <KeysSection
        title="My keys"
        description="A management key is for the CLI and the API, and is as read-only as you are."
        keys={useAll('GET /keys', {}, KEYS_POLLING)}
        only={({ person }) => person === email}
        kinds={['management']}
      />
    </Page>
  );
}

function Clients(): ReactNode {
  const { email } = useSession();
  const keys = useAll('GET /keys', {}, KEYS_POLLING);
  return (
    <>
      <ClientSetup />
      <KeysSection
        title="Authorised clients"
        description="The MCP clients that you have signed in to. Revoking one ends its access at once."
        keys={keys}
        only={({ kind, person }) => person === email && kind === 'oauth'}
        kinds={[]}
        isOfClients
        emptyTitle="No client has been authorised"
      />
      <KeysSection
        title="My keys"
        description="For a client that cannot sign in, or for the CLI."
        keys={keys}
        only={({ kind, person }) => person === email && kind !== 'oauth'}
        kinds={['personal', 'management']}
      />
    </>
  );
}

function Limits(): ReactNode {
  const { data } = useRead('GET /people/{person}/servers', { person: 'me' });
  const shared = (data?.items ?? []).filter(({ personal }) => !personal).map(({ label }) => label);
  return <RulesSection connections={[...shared, BUILT_IN].map(choiceOfLabel)} isOwn />;
}
