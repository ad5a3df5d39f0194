import type { Viewer } from '#contracts/approvals';
import { ToolgateError } from '#contracts/errors';
import type { Rule } from '#contracts/state';
import type { StateIndex } from '#infrastructure/state/state-index';
import { readsMarks } from '#policy/condition';
import { isFor } from '#policy/layers';
import { groupsOf } from '../callers/caller.js';
import type { Holder } from './mark.repository.js';

/** Why somebody who sees a caller's marks may not clear them. */
export function objectionToClearing(
  holder: Holder,
  viewer: Viewer,
  state: StateIndex,
): ToolgateError | undefined {
  if (viewer.isAuditor) return new ToolgateError('forbidden', 'An auditor clears no marks.');
  if (state.members.get(viewer.memberId)?.pause)
    return new ToolgateError('forbidden', 'You are paused, and clear no marks until an admin resumes you.');
  if (viewer.isManager) return undefined;

  const member = state.members.get(holder.memberId);
  const caller = { agent: state.agents.get(holder.agentId), member, groups: groupsOf(state, member) };
  const isOthers = ({ isOwn, connectionId }: Rule): boolean =>
    !isOwn && !state.connections.get(connectionId)?.ownerId;
  const isBinding = (rule: Rule): boolean =>
    isInForce(rule) && isFor(rule, caller) && isOthers(rule) && readsMarks(rule);
  if (state.rulesOf(holder.workspace).filter(isBinding).every(canApproveAlone)) return undefined;
  return new ToolgateError(
    'forbidden',
    'A rule that reads these marks does more than ask for your own approval, so only a manager can clear them.',
  );
}

function isInForce({ mode, expiresAt }: Rule): boolean {
  return mode !== 'observe' && !(expiresAt && Date.parse(expiresAt) <= Date.now());
}

/** A person who could approve the call anyway gains nothing by clearing. An allow may be all that lifts a block. */
function canApproveAlone({ effect, approver, approvers }: Rule): boolean {
  return effect === 'review' && approver === 'any' && !approvers;
}
