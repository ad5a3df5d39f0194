import type { ReactNode } from 'react';
import { useAll } from '../api/reading-hooks.js';
import { useWorkspace } from '../api/workspace-context.js';
import { Page, PageTabs } from '../components/page.js';
import { GroupsSection } from '../features/groups/groups-section.js';
import { KEYS_POLLING } from '../features/keys/key-terms.js';
import { KeysSection } from '../features/keys/keys-section.js';
import { PeopleTab } from '../features/people/people-tab.js';
import { SsoTab } from '../features/sso/sso-tab.js';
import { WebhooksSection } from '../features/webhooks/webhooks-section.js';
import { WorkspaceSection } from '../features/workspace/workspace-section.js';

export function SettingsPage(): ReactNode {
  const { name, isAdmin } = useWorkspace();
  return (
    <Page title="Settings" description={`Who is in ${name}, and how it works.`}>
      <PageTabs
        tabs={{
          people: { label: 'People', content: <PeopleTab /> },
          groups: { label: 'Groups', content: <GroupsSection /> },
          keys: { label: 'Keys', content: <AllKeys /> },
          webhooks: isAdmin && { label: 'Webhooks', content: <WebhooksSection /> },
          sso: isAdmin && { label: 'Single sign-on', content: <SsoTab /> },
          workspace: isAdmin && { label: 'Workspace', content: <WorkspaceSection /> },
        }}
      />
    </Page>
  );
}

function AllKeys(): ReactNode {
  const { isAdmin } = useWorkspace();
  return (
    <KeysSection
      title="Keys"
      description="Every key that you may revoke. An agent’s keys are created on its own page."
      keys={useAll('GET /keys', {}, KEYS_POLLING)}
      kinds={isAdmin ? ['platform', 'management'] : ['management']}
      showsCaller
    />
  );
}
