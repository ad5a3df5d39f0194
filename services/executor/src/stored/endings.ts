import type { Approval } from '#contracts/approvals';
import { type ErrorCode, errorStatus, type Failure, ToolgateError } from '#contracts/errors';
import { writeJson } from '#contracts/json-text';
import type { RpcReply } from '#contracts/mcp/protocol';
import type { CallView } from '#contracts/platform-api';
import { hasLapsed } from '#contracts/state';
import type { StateIndex } from '#infrastructure/state/state-index';
import { keyToGoOn } from '../callers/caller.js';
import { TASK_LIMIT_SECONDS } from '../calls/task.js';
import type { StoredCall } from './stored-call.entity.js';

/** Stands as the decider of an approval that no person has ended. */
export const TOOLGATE = 'toolgate';

export const MAY_BE_STORED = new ToolgateError(
  'unavailable',
  'PostgreSQL gave no answer, so the call may be stored and still run. Repeating it is safe only if it has an idempotency key.',
  { ran: 'unknown' },
);
export const CANCELLED_UNRUN = new ToolgateError('cancelled', 'The call was cancelled before it started.');
export const TASK_TOO_LONG = 'Its task did not end within a day.';

/** How much longer the upstream's task of a call is followed. The wait for an approval, which can take days, does not count. */
export function secondsLeft({ createdAt, decidedAt }: StoredCall): number {
  return TASK_LIMIT_SECONDS - (Date.now() - (decidedAt ?? createdAt).getTime()) / 1000;
}

/** A reply as a client of `revision` got it, or one of Toolgate's failures. */
export type StoredOutcome = (
  { reply: RpcReply; revision: string; failure?: undefined } | { failure: Failure }
) & {
  /** The versions of the inspections that it has passed. */
  inspectedBy?: string[];
};

const statusByCode: Partial<Record<ErrorCode, CallView['status']>> = {
  approval_pending: 'pending',
  approval_denied: 'denied',
  expired: 'expired',
  cancelled: 'cancelled',
  withdrawn: 'cancelled',
  result_withheld: 'failed',
};

export function statusOf({ failure }: Pick<StoredOutcome, 'failure'>): CallView['status'] {
  if (!failure) return 'completed';
  const { code, ran } = failure;
  return (
    statusByCode[code] ?? (ran === 'unknown' ? 'unknown' : errorStatus[code] < 500 ? 'refused' : 'failed')
  );
}

/** The columns of a call that has ended. */
export function finished(outcome: StoredOutcome): Partial<StoredCall> {
  const { failure } = outcome;
  const asksForMore = !failure && outcome.reply.result?.resultType === 'input_required';
  return {
    ran: failure?.ran ?? (asksForMore ? 'unknown' : 'yes'),
    code: failure?.code ?? (asksForMore ? 'input_required' : null),
    state: 'finished',
    touchedAt: new Date(),
    outcome: writeJson(outcome),
    status: statusOf(outcome),
    isError: Boolean(outcome.failure ?? outcome.reply.error ?? outcome.reply.result.isError === true),
  };
}

/** How a call has ended, in the words of the audit log. */
export function endingOf(call: StoredCall): Pick<Approval, 'outcome' | 'ran' | 'code' | 'finishedAt'> {
  if (call.state !== 'finished') return { outcome: null, ran: null, code: null, finishedAt: null };
  const status = call.status as Exclude<CallView['status'], 'pending' | 'accepted' | 'running'>;
  const finishedAt = call.touchedAt.toISOString();
  if (call.code === 'input_required') return { outcome: call.code, ran: call.ran, code: null, finishedAt };
  // Of a row of format 1, only the status is known.
  const answered = call.isError === null ? 'answered' : call.isError ? 'error' : 'success';
  const ran = call.ran ?? (status === 'completed' ? 'yes' : call.rounds > 0 ? 'unknown' : 'no');
  return { outcome: status === 'completed' ? answered : status, ran, code: call.code, finishedAt };
}

/** For a call that has not started. A repeat of it then asks anew. */
export function endedUnrun(call: StoredCall, error: ToolgateError): Partial<StoredCall> {
  const approval =
    call.approval === 'pending' ? (error.code === 'expired' ? 'expired' : 'cancelled') : call.approval;
  // A task that waits for a replica to follow it has been sent.
  const failure = (call.task?.upstream ? error.withRan('unknown') : error).toJSON();
  return { ...finished({ failure }), approval, isJoinable: false };
}

/** The columns that end a call which has not started and no longer can. */
export function lapseOf(call: StoredCall, state: StateIndex): Partial<StoredCall> | undefined {
  if (call.state !== 'waiting' && call.state !== 'ready') return undefined;
  if (call.task?.upstream)
    return secondsLeft(call) > 0
      ? undefined
      : endedUnrun(call, new ToolgateError('upstream_timeout', TASK_TOO_LONG));
  if (call.task?.isCancelled) return endedUnrun(call, CANCELLED_UNRUN);
  if (call.expiresAt.getTime() <= Date.now()) return endedUnrun(call, expiry(call));
  const isKnown = call.revision <= state.revision && state.understands(call.workspace);
  const reason = call.approval && isKnown ? removalOf(call, state) : undefined;
  if (!reason) return undefined;
  return cancelled(call, new ToolgateError('withdrawn', `${reason} The call was not made.`), reason);
}

/** For a call that Toolgate itself ends. Whoever looks at its approval is given the reason. */
export function cancelled(call: StoredCall, error: ToolgateError, reason: string): Partial<StoredCall> {
  const decided = { decidedAt: new Date(), decidedBy: TOOLGATE, decidedByMemberId: null, reason };
  return { ...endedUnrun(call, error), ...(call.approval && { approval: 'cancelled', ...decided }) };
}

export type Parties = Pick<StoredCall, 'connectionId' | 'memberId' | 'agentId' | 'keyId'>;

/** What of a call is gone for good. What can come back, such as a suspended person, is checked when the call runs. */
export function removalOf(
  { connectionId, memberId, agentId, keyId }: Parties,
  state: StateIndex,
): string | undefined {
  if (!state.connections.get(connectionId)) return 'Its server or account was removed.';
  if (memberId && !state.members.get(memberId)) return 'Its person was removed.';
  if (agentId && !state.agents.get(agentId)) return 'Its agent was removed.';
  const key = keyToGoOn(state, keyId);
  if (!key || key.revokedAt) return 'Its key was revoked.';
  return hasLapsed(key) ? 'Its key has expired.' : undefined;
}

function expiry({ approval }: StoredCall): ToolgateError {
  const reason =
    approval === 'pending'
      ? 'Nobody decided on this call before its approval expired.'
      : 'The call was not started before it expired.';
  return new ToolgateError('expired', `${reason} That is not a denial: make the call again to ask anew.`);
}

/** A call that provably did not run, and not for Toolgate's policy, has not used up its approval. */
export function keepsApproval(failure: Failure): boolean {
  return (
    failure.ran === 'no' &&
    (errorStatus[failure.code] >= 500 ||
      isPassing(failure) ||
      Boolean(failure.connect) ||
      failure.code === 'authorization_required' ||
      failure.code === 'paused')
  );
}

/** A failure after which the call provably has not run, and may well run a little later. */
export function isPassing({ code, ran }: Failure): boolean {
  return ran === 'no' && (errorStatus[code] === 503 || errorStatus[code] === 429);
}
