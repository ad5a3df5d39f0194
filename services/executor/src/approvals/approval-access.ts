import { type FindOptionsWhere, JsonContains, MoreThan } from 'typeorm';
import type { Viewer } from '#contracts/approvals';
import { ToolgateError } from '#contracts/errors';
import { RIGHTS } from '#contracts/roles';
import type { StateIndex } from '#infrastructure/state/state-index';
import { groupsOf } from '../callers/caller.js';
import type { StoredCall } from '../stored/stored-call.entity.js';
import { isRequester, Quorum } from './quorum.js';

/** A member sees their own approvals, and those that a group of theirs must approve. Any one of these conditions is enough. */
export function visibleTo(viewer: Viewer, state: StateIndex): FindOptionsWhere<StoredCall>[] {
  const { isManager, isAuditor, memberId, heldSince } = viewer;
  if (isManager || isAuditor) return [{}];
  return [
    { memberId: memberId!, createdAt: MoreThan(new Date(heldSince ?? 0)) },
    ...groupsOf(state, state.members.get(memberId)).map(({ id }) => ({
      approvers: JsonContains([{ groupId: id }]),
    })),
  ];
}

/** Whether somebody sees a call, as `visibleTo` would find it. */
export function isVisible(call: StoredCall, viewer: Viewer, state: StateIndex): boolean {
  const groups = groupsOf(state, state.members.get(viewer.memberId));
  const isAsked = call.approvers?.some(({ groupId }) => groups.some(({ id }) => id === groupId));
  return viewer.isManager || viewer.isAuditor === true || isOwn(call, viewer) || isAsked === true;
}

/** Why somebody who sees a pending call may not even deny it. The role is looked up, since a platform does not know it. */
export function objectionToAnyAnswer({ memberId }: Viewer, state: StateIndex): ToolgateError | undefined {
  const role = state.members.get(memberId)?.role;
  return role && !RIGHTS[role].acts
    ? new ToolgateError('forbidden', 'An auditor decides no approval.')
    : undefined;
}

/** Why somebody who sees a pending call may not approve it. */
export function objectionTo(call: StoredCall, viewer: Viewer, state: StateIndex): ToolgateError | undefined {
  const toAny = objectionToAnyAnswer(viewer, state);
  if (toAny) return toAny;
  if (state.members.get(viewer.memberId)?.pause)
    return new ToolgateError('forbidden', 'You are paused, and approve nothing until an admin resumes you.');
  if (call.needsOtherApprover && isRequester(call, viewer.memberId, state)) {
    return new ToolgateError(
      'forbidden',
      'A rule demands that someone else approves this call: not its person, nor whoever made or holds its key.',
    );
  }
  if (!call.approvers) return undefined;
  const quorum = new Quorum(call, state);
  if (quorum.hasAnswered(viewer.memberId))
    return new ToolgateError('conflict', 'You have approved this call already. It waits for other people.');
  if (quorum.demandsOn(viewer.memberId).length > 0) return undefined;
  const groups = call.approvers.map(({ group }) => `"${group}"`).join(' or ');
  return new ToolgateError('forbidden', `Only people of the group ${groups} can approve this call.`);
}

/** Whether this person's approval would bring a pending call forward. */
export function waitsFor(call: StoredCall, viewer: Viewer, state: StateIndex): boolean {
  if (objectionTo(call, viewer, state)) return false;
  const quorum = new Quorum(call, state);
  return !call.approvers || quorum.demandsOn(viewer.memberId).some((demand) => quorum.missingOf(demand) > 0);
}

/** The arguments of a call to a personal connection are its owner's, unless the workspace shared them then and does now. */
export function isPrivate(call: StoredCall, viewer: Viewer, state: StateIndex): boolean {
  // A row of format 1 does not say that it is personal.
  const isPersonal = call.isPersonal || Boolean(state.connections.get(call.connectionId)?.ownerId);
  const isShared = call.argumentsShared && state.workspaces.get(call.workspace)!.sharePersonalArguments;
  return isPersonal && !isShared && !isOwn(call, viewer) && !isAskedToRead(call, viewer, state);
}

/** Those whom a rule asks in the owner's place must be able to read what they approve, until it is decided. */
function isAskedToRead(call: StoredCall, viewer: Viewer, state: StateIndex): boolean {
  if (call.approval !== 'pending') return false;
  if (call.approvers) return new Quorum(call, state).demandsOn(viewer.memberId).length > 0;
  return (
    call.rules?.some(({ overrulesOwner }) => overrulesOwner) === true && !objectionTo(call, viewer, state)
  );
}

function isOwn(call: StoredCall, { memberId, heldSince }: Viewer): boolean {
  return call.memberId === memberId && call.createdAt > new Date(heldSince ?? 0);
}
