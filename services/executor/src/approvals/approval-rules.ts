import { POLICY } from '#contracts/approvals';
import { RIGHTS } from '#contracts/roles';
import { type Connection, endpointVersion, OPERATOR } from '#contracts/state';
import type { StateIndex } from '#infrastructure/state/state-index';
import type { Decision } from '#policy/decision';
import type { Call } from '../calls/call.js';
import type { StoredCall } from '../stored/stored-call.entity.js';

/** Whether somebody is the person whom a call is for, or could have made it with its key. No member means the operator. */
export function isRequester(
  call: StoredCall,
  memberId: string | null | undefined,
  state: StateIndex,
): boolean {
  const id = memberId ?? OPERATOR;
  return id === call.memberId || (state.keyById(call.keyId)?.holderIds.includes(id) ?? false);
}

/** Whether the connection is still where it was when the approval was asked for. */
export function isAtSameUrl(stored: StoredCall, connection: Connection): boolean {
  return stored.endpointVersion
    ? stored.endpointVersion === endpointVersion(connection)
    : stored.origin === new URL(connection.url).origin;
}

export function isApprovedByPerson({ approval, decidedBy }: StoredCall): boolean {
  return approval === 'approved' && decidedBy !== POLICY;
}

/** Whether what was approved is the call as it would now run, by somebody who may approve it. */
export function covers(
  stored: StoredCall,
  { item, connection }: Call,
  { needsOtherApprover }: Decision,
  state: StateIndex,
): boolean {
  const { decidedByMemberId: approverId } = stored;
  const hasChanged = item?.changeId !== undefined && item.changeId !== stored.definitionChange;
  const approver = state.members.get(approverId);
  const mayApprove =
    approverId === null ||
    (approver?.suspended === false &&
      RIGHTS[approver.role].acts &&
      (RIGHTS[approver.role].manages || approverId === stored.memberId));
  return (
    isApprovedByPerson(stored) &&
    !hasChanged &&
    isAtSameUrl(stored, connection) &&
    mayApprove &&
    !(needsOtherApprover && isRequester(stored, approverId, state))
  );
}
