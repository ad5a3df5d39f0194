import type { Verdict, Viewer } from '#contracts/approvals';
import { ToolgateError } from '#contracts/errors';
import type { StateIndex } from '#infrastructure/state/state-index';
import { finished } from '../stored/endings.js';
import type { StoredAnswer, StoredCall } from '../stored/stored-call.entity.js';
import { Quorum, tallied } from './quorum.js';

/** The columns of a pending call once this person has answered. */
export function answered(
  call: StoredCall,
  viewer: Viewer,
  verdict: Verdict,
  state: StateIndex,
): Partial<StoredCall> {
  const decidedAt = new Date();
  const { decision } = verdict;
  const [memberId, reason] = [viewer.memberId ?? null, verdict.reason?.toWellFormed() || null];
  const answer: StoredAnswer = {
    memberId,
    person: viewer.name,
    decision,
    reason,
    answeredAt: decidedAt.toISOString(),
  };
  const answers = call.approvers && [...new Quorum(call, state).answers, answer];
  const decided = { decidedAt, decidedBy: viewer.name, decidedByMemberId: memberId, reason, answers };
  if (decision === 'approve')
    return answers
      ? tallied({ ...call, answers }, state)
      : { ...decided, approval: 'approved', state: 'ready' };

  const why = reason ? ` Their reason: ${JSON.stringify(reason)}.` : '';
  const denial = new ToolgateError(
    'approval_denied',
    `A person has denied this call.${why} Do not repeat it.`,
  );
  return {
    ...decided,
    approval: 'denied',
    ...finished({ failure: denial.toJSON() }),
    isJoinable: call.isJoinable && !call.isAsync,
  };
}
