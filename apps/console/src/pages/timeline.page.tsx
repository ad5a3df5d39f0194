import { Switch } from '@mantine/core';
import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { useWorkspace } from '../api/workspace-context.js';
import { useAddressQuery } from '../components/address-hook.js';
import { PlaceButton } from '../components/links.js';
import { Empty } from '../components/loaded.js';
import { Denied } from '../components/page-states.js';
import { Card, Page } from '../components/page.js';
import { RecordList } from '../features/audit/record-list.js';
import { TIMELINE_COLUMNS } from '../features/audit/timeline-columns.js';
import { EraseButton } from '../features/people/erase-button.js';
import { useSession } from '../features/session/session-context.js';
import { callerOf } from '../text/formats.js';

/** It asks only the audit log, so it also works for an agent or a person who has been removed. */
export function TimelinePage(): ReactNode {
  const { oversees, isAdmin } = useWorkspace();
  const { email } = useSession();
  const [{ agent, person = oversees ? undefined : email, kind }, choose] = useAddressQuery();
  if (!oversees && person?.toLowerCase() !== email)
    return <Denied title="You cannot see this timeline">Members see only their own calls.</Denied>;
  if (!agent && !person) return <NobodyChosen />;

  const caller = { ...(agent && { agent }), ...(person && { person }) };
  const isCallsOnly = kind === 'call' || !oversees;
  return (
    <Page
      title={`Timeline of ${callerOf(caller)}`}
      description={`Call by call, newest first${isCallsOnly ? '' : ', with the changes that concern them'}. A name opens the details and the payload.`}
      actions={
        <>
          <PlaceButton to="audit" search={caller} variant="default">
            Filter or export
          </PlaceButton>
          {isAdmin && person && !agent && <EraseButton email={person} />}
        </>
      }
    >
      {oversees && (
        <Switch
          label="Only calls"
          checked={isCallsOnly}
          onChange={({ currentTarget }) => choose({ kind: currentTarget.checked ? 'call' : '' })}
        />
      )}
      <RecordList
        // Another caller's rows must not stay under this title while the next ones load.
        key={JSON.stringify(caller)}
        filter={{ ...caller, kind: isCallsOnly ? 'call' : undefined }}
        columns={TIMELINE_COLUMNS}
        empty={<Empty icon={History} title="No calls are recorded" />}
        ifIncomplete="The latest calls will follow."
      />
    </Page>
  );
}

function NobodyChosen(): ReactNode {
  const places = (
    <>
      <PlaceButton to="agents" variant="default">
        Agents
      </PlaceButton>
      <PlaceButton to="settings" search={{ tab: 'people' }} variant="default">
        People
      </PlaceButton>
    </>
  );
  return (
    <Page title="Timeline">
      <Card>
        <Empty icon={History} title="Choose an agent or a person" action={places} />
      </Card>
    </Page>
  );
}
