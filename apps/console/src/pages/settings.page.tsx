import type { ReactNode } from 'react';
import { useAll } from '../api/reading-hooks.js';
import { useWorkspace } from '../api/workspace-context.js';
import { Page, PageTabs } from '../components/page.js';
import { GroupsSection } from '../features/groups/groups-section.js';
import { KEYS_POLLING } from '../features/keys/key-terms.js';
import { KeysSection } from '../features/keys/keys-section.js';
import { OperatorKeysTab } from '../features/operator-keys/operator-keys-tab.js';
import { PeopleTab } from '../features/people/people-tab.js';
import { SinksSection } from '../features/sinks/sinks-section.js';
import { SlackTab } from '../features/slack/slack-tab.js';
import { SsoTab } from '../features/sso/sso-tab.js';
import { WebhooksSection } from '../features/webhooks/webhooks-section.js';
import { PersonalTab } from '../features/workspace/personal-tab.js';
import { WorkspaceSection } from '../features/workspace/workspace-section.js';

export function SettingsPage(): ReactNode {
  const { name, isAdmin, seesAll } = useWorkspace();
  return (
    <Page title="Settings" description={`Who is in ${name}, and how it works.`}>
      <PageTabs
        tabs={{
          people: { label: 'People', content: <PeopleTab /> },
          groups: { label: 'Groups', content: <GroupsSection /> },
          keys: { label: 'Keys', content: <AllKeys /> },
          personal: seesAll && { label: 'Personal connections', content: <PersonalTab /> },
          webhooks: seesAll && { label: 'Webhooks', content: <WebhooksSection /> },
          sinks: seesAll && { label: 'Audit sinks', content: <SinksSection /> },
          slack: seesAll && { label: 'Slack', content: <SlackTab /> },
          sso: isAdmin && { label: 'Single sign-on', content: <SsoTab /> },
          operator: isAdmin && { label: 'Operator', content: <OperatorKeysTab /> },
          workspace: seesAll && { label: 'Workspace', content: <WorkspaceSection /> },
        }}
      />
    </Page>
  );
}

function AllKeys(): ReactNode {
  const { isAdmin, isManager } = useWorkspace();
  return (
    <KeysSection
      title="Keys"
      description={
        isManager
          ? 'Every key that you may revoke. An agent’s keys are created on its own page.'
          : 'Every key of the workspace.'
      }
      keys={useAll('GET /keys', {}, KEYS_POLLING)}
      kinds={isAdmin ? ['platform', 'management'] : ['management']}
      showsCaller
    />
  );
}
