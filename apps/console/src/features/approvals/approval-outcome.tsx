import { Alert, Stack, Text } from '@mantine/core';
import { type ReactNode, useEffect, useRef } from 'react';
import { isRefusal } from '../../api/api-error.js';
import type { Approval } from '../../api/api-types.js';
import { useAll } from '../../api/reading-hooks.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { PlaceLink } from '../../components/links.js';
import { formatTime } from '../../components/relative-time.js';
import { RevealedProse, RevealedText } from '../../text/revealed-text.js';
import { describeRule } from '../policy/rule-columns.js';
import { useSession } from '../session/session-context.js';
import type { Deciding } from './approval-queries.js';
import { consequenceOf, termOf } from './approval-terms.js';

export function ApprovalOutcome({
  approval,
  deciding,
}: {
  approval: Approval;
  deciding: Deciding;
}): ReactNode {
  const { reason, code, finishedAt, connection, tool } = approval;
  const { label, color, icon: Icon } = termOf(approval);
  // A member reads only their own calls there, and not those that they approve.
  const { email } = useSession();
  const isInTheirLog = useWorkspace().oversees || approval.person === email;
  const alert = useRef<HTMLDivElement>(null);
  const hasAnswered = !deciding.isIdle;
  // The button that had the focus is gone, and on a long page this is out of sight.
  useEffect(() => {
    if (hasAnswered) alert.current?.focus();
  }, [hasAnswered]);
  return (
    <Alert
      ref={alert}
      tabIndex={-1}
      className="mantine-focus-never"
      color={color}
      icon={<Icon size={20} />}
      title={label}
    >
      <Stack gap={4}>
        <OwnAnswer approval={approval} deciding={deciding} />
        <Text inherit>{consequenceOf(approval)}</Text>
        <Decider approval={approval} />
        {reason && (
          <Text inherit>
            <RevealedProse>{`Reason: ${reason}`}</RevealedProse>
          </Text>
        )}
        {finishedAt && approval.status === 'approved' && (
          <Text size="xs">
            Ended {formatTime(finishedAt)}
            {code && ` (${code.replaceAll('_', ' ')})`}
            {isInTheirLog && (
              <>
                {' · '}
                <PlaceLink to="audit" search={{ connection, tool, since: approval.createdAt }}>
                  Audit log
                </PlaceLink>
              </>
            )}
          </Text>
        )}
      </Stack>
    </Alert>
  );
}

/** What came of the answer that was given on this page, where the approval does not show it. */
function OwnAnswer({ approval, deciding }: { approval: Approval; deciding: Deciding }): ReactNode {
  const { variables, error } = deciding;
  if (!variables || deciding.isPending) return null;
  const wanted = variables.decision === 'approve' ? 'approved' : 'denied';
  const savesRule = variables.always === true || variables.forSeconds !== undefined;
  let text =
    savesRule &&
    (variables.always
      ? 'A new rule allows such calls from now on.'
      : 'A rule allows such calls for the time that you chose.');
  if (isRefusal(error, 409)) {
    if (approval.status !== wanted) text = 'Your answer came too late and changed nothing.';
    else text = `It had been ${wanted} already.${savesRule ? ' No rule was saved.' : ''}`;
  } else if (error && savesRule) {
    text = `The rule may not have been saved, so the next such call may be asked about again. ${error.message}`;
  }
  return (
    text && (
      <Text inherit fw={600}>
        {text}
      </Text>
    )
  );
}

function Decider({ approval: { status, decidedBy, decidedAt, ruleId } }: { approval: Approval }): ReactNode {
  const rule = useAll('GET /rules', {}, { enabled: Boolean(ruleId) }).data?.find(({ id }) => id === ruleId);
  if ((status !== 'approved' && status !== 'denied') || !decidedBy || !decidedAt) return null;
  if (decidedBy === 'policy')
    return (
      <Text inherit>
        Nobody had to decide: {ruleId ? 'a rule' : 'the default'} came to allow it while it waited.
        {rule && <> That rule is now: {describeRule(rule)}</>}
      </Text>
    );
  return (
    <Text inherit>
      {status === 'approved' ? 'Approved' : 'Denied'} by <RevealedText>{decidedBy}</RevealedText>,{' '}
      {formatTime(decidedAt)}.
    </Text>
  );
}
