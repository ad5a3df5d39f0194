import { Alert } from '@mantine/core';
import { useParams } from '@tanstack/react-router';
import { EyeOff, ScanSearch, TriangleAlert, WifiOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Approval } from '../api/api-types.js';
import { useIsReadOnly } from '../api/workspace-context.js';
import { JsonView } from '../components/json/json-view.js';
import { LoadedPage } from '../components/loaded.js';
import { Page } from '../components/page.js';
import { TermBadge } from '../components/terms.js';
import { ApprovalFacts } from '../features/approvals/approval-facts.js';
import { ApprovalOutcome } from '../features/approvals/approval-outcome.js';
import { useApproval, useDecision } from '../features/approvals/approval-queries.js';
import { termOf } from '../features/approvals/approval-terms.js';
import { ApproversSection } from '../features/approvals/approvers-section.js';
import { DecisionPanel } from '../features/approvals/decision-panel.js';
import { RuleNotes } from '../features/approvals/rule-notes.js';
import { FindingList } from '../features/inspections/finding-list.js';
import { MarkNotes } from '../features/marks/mark-list.js';

const PARTS_NOTE = 'A decision covers all of them.';
const WITHHELD: Record<NonNullable<Approval['withheld']>, string> = {
  personal:
    'This is a call to a personal connection. Only its owner can read what it asks for, and while it waits, those whom a rule asks in the owner’s place.',
  expired: 'They have been deleted: the time for which they are kept is over, or an admin has erased them.',
};

export function ApprovalPage(): ReactNode {
  const approval = useApproval(useParams({ from: '/signed-in/workspaces/$workspace/approvals/$id' }).id);
  return (
    <LoadedPage from={approval} noun="Approval">
      {(found) => <ApprovalDetails latest={found} isStale={approval.error !== null} />}
    </LoadedPage>
  );
}

function ApprovalDetails({ latest, isStale }: { latest: Approval; isStale: boolean }): ReactNode {
  // The decision's state is kept here and not in the panel, so that a decision which came too late is still known when the panel has gone.
  const deciding = useDecision(latest.id);
  const approval = isStale && latest.status === 'pending' ? { ...latest, ...deciding.data } : latest;
  const { id, otherParams } = approval;
  const isReadOnly = useIsReadOnly();
  const isPending = approval.status === 'pending';
  return (
    <Page
      title="Approval request"
      back={{ to: 'approvals', label: 'Approvals' }}
      badges={<TermBadge term={termOf(approval)} />}
    >
      {isStale && (
        <Alert color="gray" icon={<WifiOff size={18} />}>
          Toolgate is not answering, so this page may be out of date. It keeps trying.
        </Alert>
      )}
      {!isPending && <ApprovalOutcome approval={approval} deciding={deciding} />}
      {isPending && approval.definitionChanged && (
        <Alert color="yellow" icon={<TriangleAlert size={18} />} title="This tool has changed">
          Its server has changed the tool’s definition, and no manager has accepted the change yet. It may no
          longer do what it did.
        </Alert>
      )}
      <RuleNotes rules={approval.rules} />
      {approval.findings.length > 0 && (
        <Alert role="note" color="yellow" icon={<ScanSearch size={18} />} title="Inspections have found">
          <FindingList findings={approval.findings} />
        </Alert>
      )}
      <MarkNotes {...approval} />
      <ApprovalFacts approval={approval} />
      {approval.arguments !== null && (
        <JsonView
          title={approval.scopes.length > 0 ? 'The whole request' : 'Arguments'}
          json={approval.arguments}
          fileName={`arguments-${id}.json`}
          partsNote={PARTS_NOTE}
        />
      )}
      {approval.withheld && (
        <Alert color="gray" icon={<EyeOff size={18} />} title="The arguments are not shown">
          {WITHHELD[approval.withheld]}
        </Alert>
      )}
      {otherParams !== null && (
        <JsonView
          title="Other parameters"
          json={otherParams}
          fileName={`parameters-${id}.json`}
          partsNote={PARTS_NOTE}
        />
      )}
      <ApproversSection approval={approval} />
      {isPending && !isReadOnly && <DecisionPanel approval={approval} deciding={deciding} />}
    </Page>
  );
}
