import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import { endpointVersion } from '#contracts/state';
import { inBackground, log } from '#infrastructure/log';
import { StateFollower } from '#infrastructure/state/state-follower';
import { type CallContext, CANCELLED } from '../calls/call-context.js';
import { type ApprovedCall, type Call, type Claim, followedTask, type RoutedCall } from '../calls/call.js';
import type { Answer } from '../calls/outcome.js';
import { decisionOn, examinationOf, hasMoved } from '../calls/present-state.js';
import { refusalOf } from '../calls/refusal.js';
import { CatalogueCache } from '../catalogues/catalogue-cache.js';
import { MarkService } from '../marks/mark.service.js';
import { CallHeartbeat } from '../stored/call-heartbeat.js';
import { ClaimLog, MAY_HAVE_RUN } from '../stored/claim-log.js';
import { finished, isPassing, keepsApproval } from '../stored/endings.js';
import { StartedKeys } from '../stored/started-keys.js';
import type { StoredCall } from '../stored/stored-call.entity.js';
import type { CallChanged } from '../stored/call-changed.js';
import { StoredCallRepository } from '../stored/stored-call.repository.js';
import { askedAgain, covers, isApprovedByPerson } from './approval-rules.js';
import { ShownMeta } from './shown-meta.js';

const RETRY_MS = 2000;
/** The limit may be raised meanwhile. */
const QUOTA_RETRY_MS = 30_000;
const SETTLE_TRIES = 10;

/** Lets exactly one request run a stored call, and stores how that went. */
@Injectable()
export class ClaimService {
  constructor(
    private readonly state: StateFollower,
    private readonly catalogues: CatalogueCache,
    private readonly storedCalls: StoredCallRepository,
    private readonly shownMeta: ShownMeta,
    private readonly startedKeys: StartedKeys,
    private readonly claimLog: ClaimLog,
    private readonly heartbeat: CallHeartbeat,
    private readonly marks: MarkService,
  ) {}

  /** Reach and policy are checked again at this moment. What the approver was not asked goes before a person again. */
  async claim(call: RoutedCall, ready: StoredCall, context: CallContext): Promise<ApprovedCall | undefined> {
    if (ready.task?.upstream) return this.claimToFollow(call, ready, context);
    const shown = await this.shownMeta.putInto(call, ready.id, context.audit);
    // Answers count only if the upstream asked for them: the approver has not seen any.
    const { inputResponses, ...params } = shown.params;
    const present = await this.marks.recall(await this.asItIsNow(shown));
    context.audit.setLabels(present);
    const { strictest: decision, matched } = examinationOf(present);
    const ruled = { ...present, decision, matched };
    if (decision.effect === 'block') throw refusalOf(present, decision);
    let isClaimed = false;
    const stored = await this.storedCalls.change(ready, (now) => {
      if (now.state !== 'ready' || now.task?.upstream) return undefined;
      if (decision.effect === 'review' && !covers(now, ruled, this.state.index))
        return askedAgain(now, ruled, this.state.index);
      if (hasMoved(call)) return undefined;
      isClaimed = true;
      return { state: 'running', rounds: now.rounds + 1, touchedAt: new Date() };
    });
    return isClaimed ? this.hold({ ...shown, params, marks: present.marks }, stored, context) : undefined;
  }

  /** A 2026 upstream that asked for input is sent the same approved call again, once for each time that it asked. */
  async claimNextRound(call: RoutedCall, { id, round }: Claim, context: CallContext): Promise<ApprovedCall> {
    const shown = await this.shownMeta.putInto(call, id, context.audit);
    const decision = decisionOn(shown);
    if (shown.findings !== call.findings && decision.effect === 'block') throw refusalOf(shown, decision);
    let isClaimed = false;
    const stored = await this.storedCalls.change({ workspace: call.caller.workspace, id }, (now) => {
      isClaimed = now.state === 'finished' && now.rounds === round;
      return isClaimed ? { state: 'running', rounds: round + 1, touchedAt: new Date() } : undefined;
    });
    if (!isClaimed)
      throw new ToolgateError('invalid_request', 'This requestState has been used already.', {
        ran: 'unknown',
      });
    return this.hold(shown, stored, context);
  }

  /** The call has been sent, so policy has no more say. Following its task twice would do no harm. */
  private async claimToFollow(
    call: RoutedCall,
    ready: StoredCall,
    context: CallContext,
  ): Promise<ApprovedCall | undefined> {
    if (!followedTask(call))
      throw new ToolgateError('unavailable', 'Another run has sent this call meanwhile.');
    if (ready.endpointVersion !== endpointVersion(call.connection))
      throw new ToolgateError('withdrawn', "The server's URL was changed while its task was running.");
    let isClaimed = false;
    const stored = await this.storedCalls.change(ready, (now) => {
      isClaimed = now.state === 'ready';
      return isClaimed ? { state: 'running', rounds: now.rounds + 1, touchedAt: new Date() } : undefined;
    });
    return isClaimed ? this.hold(call, stored, context) : undefined;
  }

  /** While a call is held, its server can get another URL and its tool another definition. */
  private async asItIsNow(call: Call): Promise<Call> {
    const { caller, target } = call;
    const connection = caller.current(call.connection) ?? call.connection;
    const tools =
      target.kind === 'tool' ? (await this.catalogues.known(connection, caller))?.items.tools : undefined;
    return { ...call, connection, item: tools?.get(target.name) ?? call.item };
  }

  /** Shows that the call is running until it has an outcome, and then stores that. */
  private async hold(call: RoutedCall, stored: StoredCall, context: CallContext): Promise<ApprovedCall> {
    context.isClaimed = true;
    context.audit.setStoredCall(stored);
    const onChange = ({ cancel }: CallChanged): void => void (cancel && context.abort(CANCELLED));
    this.storedCalls.changes.on(stored.id, onChange);
    this.heartbeat.running.add(stored);

    let place: number | undefined = undefined;
    context.onOutcome(async ({ outcome, answer }) => {
      this.storedCalls.changes.off(stored.id, onChange);
      this.heartbeat.running.delete(stored);
      const columns: Partial<StoredCall> =
        outcome === 'task'
          ? { state: 'ready', touchedAt: new Date() }
          : columnsAfter(stored, answer, context);
      const asksForMore =
        !(answer instanceof ToolgateError) && answer.result?.resultType === 'input_required';
      if (place && columns.state === 'finished' && !asksForMore)
        inBackground("forget a stored call's claims", this.claimLog.forget(place));
      await this.settle(stored, columns);
    });
    if (!stored.task?.upstream) {
      if ((await this.claimLog.read(stored)) >= stored.rounds) throw MAY_HAVE_RUN;
      [place] = await Promise.all([this.claimLog.write(stored), this.startedKeys.take(stored)]);
    }
    return {
      ...call,
      claim: {
        id: stored.id,
        round: stored.rounds,
        isApproved: isApprovedByPerson(stored),
        ...(stored.marks && { isApprovedWithMarks: true }),
      },
    };
  }

  /** A result must not be lost to a moment's outage of PostgreSQL. The caller gets it even if it cannot be stored. */
  private async settle(stored: StoredCall, columns: Partial<StoredCall>): Promise<void> {
    for (let tries = 1; ; tries++) {
      try {
        return void (await this.storedCalls.change(stored, (now) =>
          now.rounds === stored.rounds ? columns : undefined,
        ));
      } catch (error) {
        if (tries === SETTLE_TRIES) return log.error({ err: error }, "Could not store a call's outcome");
        await delay(RETRY_MS);
      }
    }
  }
}

function columnsAfter(stored: StoredCall, answer: Answer, context: CallContext): Partial<StoredCall> {
  // An outcome that nobody was there to take is kept for the repeat of the call.
  const isJoinable = stored.isJoinable && !stored.isAsync && context.unattended.aborted;
  const { client, inspectedBy } = context;
  if (!(answer instanceof ToolgateError))
    return { ...finished({ reply: answer, revision: client.revision, inspectedBy }), isJoinable };

  // A quota can stay full for days, so only a call that would lose its approval waits for room.
  const isOverQuota = answer.code === 'quota_exceeded';
  const pauseMs = isOverQuota ? Math.min(answer.retryAfterMs!, QUOTA_RETRY_MS) : RETRY_MS;
  const mayTryAgain =
    stored.isAsync && !isOverQuota
      ? isPassing(answer)
      : stored.approval === 'approved' && keepsApproval(answer);
  if (mayTryAgain) return { state: 'ready', touchedAt: new Date(Date.now() + pauseMs) };
  return {
    ...finished({
      failure: (stored.task?.upstream ? answer.withRan('unknown') : answer).toJSON(),
      inspectedBy,
    }),
    isJoinable: isJoinable && answer.code !== 'cancelled',
    ...(isPassing(answer) && { idempotencyKey: null }),
  };
}
