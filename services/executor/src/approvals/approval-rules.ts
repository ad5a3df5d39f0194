import { POLICY } from '#contracts/approvals';
import type { Finding } from '#contracts/inspections';
import { RIGHTS } from '#contracts/roles';
import { type Connection, endpointVersion, originOf } from '#contracts/state';
import type { StateIndex } from '#infrastructure/state/state-index';
import type { Call } from '../calls/call.js';
import { heldChangeOf } from '../calls/present-state.js';
import { reviewTerms, type Ruling } from '../calls/review-terms.js';
import type { StoredCall } from '../stored/stored-call.entity.js';
import { underReview } from '../stored/call-columns.js';
import { canApprove, isRequester, Quorum, tallied } from './quorum.js';

/** Whether the connection is still where it was when the approval was asked for. */
export function isAtSameUrl(stored: StoredCall, connection: Connection): boolean {
  return stored.endpointVersion
    ? stored.endpointVersion === endpointVersion(connection)
    : stored.origin === originOf(connection);
}

export function isApprovedByPerson({ approval, decidedBy }: StoredCall): boolean {
  return approval === 'approved' && decidedBy !== POLICY;
}

/** Whether what was approved is the call as it would now run, by those who may approve it. */
export function covers(stored: StoredCall, call: Call & Ruling, state: StateIndex): boolean {
  if (!isApprovedByPerson(stored) || !isAsShown(stored, call)) return false;
  const terms = reviewTerms(call, state);
  if (terms.approvers) return new Quorum({ ...stored, ...terms }, state).isMet;

  const { decidedByMemberId: approverId } = stored;
  const approver = state.members.get(approverId);
  const mayApprove =
    approverId === null ||
    (approver !== undefined &&
      canApprove(approver) &&
      (RIGHTS[approver.role].manages || approverId === stored.memberId));
  return mayApprove && !(terms.needsOtherApprover && isRequester(stored, approverId, state));
}

/** The columns that put a call before people again. Those who have approved this very call, and still count, are not asked twice. */
export function askedAgain(stored: StoredCall, call: Call & Ruling, state: StateIndex): Partial<StoredCall> {
  const columns = underReview(call, state);
  if (!isApprovedByPerson(stored) || !isAsShown(stored, call)) return columns;
  return { ...columns, ...tallied({ ...stored, ...columns, answers: stored.answers }, state) };
}

function isAsShown(stored: StoredCall, call: Call): boolean {
  const { connection, findings = [] } = call;
  const change = heldChangeOf(call);
  const hasChanged = change !== undefined && change !== stored.definitionChange;
  const wasShown = ({ inspectionId, detector, action }: Finding): boolean =>
    action === 'flag' ||
    (stored.findings ?? []).some(
      (shown) => shown.inspectionId === inspectionId && shown.detector === detector,
    );
  return !hasChanged && findings.every(wasShown) && isAtSameUrl(stored, connection);
}
