import { Injectable } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import { objectOf } from '#contracts/json';
import { Drain } from '#infrastructure/drain';
import { Settings } from '#infrastructure/settings';
import { StateFollower } from '#infrastructure/state/state-follower';
import { RESUME_TOOL } from '../backends/built-in/resume-tool.js';
import { Caller } from '../callers/caller.js';
import type { CallContext, LinkOffer } from '../calls/call-context.js';
import type { ApprovedCall, Call, RoutedCall } from '../calls/call.js';
import type { Answer, Outcome } from '../calls/outcome.js';
import { hasMoved } from '../calls/present-state.js';
import { approvalTime, reviewTerms, termsInWords } from '../calls/review-terms.js';
import { CallAnnouncer } from '../stored/call-announcer.js';
import { CallWatcher } from '../stored/call-watcher.js';
import { MAY_HAVE_RUN } from '../stored/claim-log.js';
import type { StoredCall } from '../stored/stored-call.entity.js';
import { releasedBy } from '../stored/call-columns.js';
import { StoredCallRepository } from '../stored/stored-call.repository.js';
import { StoredResults } from '../stored/stored-results.js';
import { replyFor } from '../translation/results.js';
import { ClaimService } from './claim.service.js';
import { reconsidered } from './quorum.js';

/** Holds a stored call until a person has decided. Of those who wait for it, one runs it and the others get its outcome. */
@Injectable()
export class ApprovalGate {
  constructor(
    private readonly settings: Settings,
    private readonly drain: Drain,
    private readonly state: StateFollower,
    private readonly storedCalls: StoredCallRepository,
    private readonly results: StoredResults,
    private readonly announcer: CallAnnouncer,
    private readonly watcher: CallWatcher,
    private readonly claims: ClaimService,
  ) {}

  async wait(call: RoutedCall, context: CallContext): Promise<ApprovedCall | Outcome> {
    const { source, caller } = call;
    const arrivedAt = new Date();
    let stored = await (source.kind === 'stored'
      ? this.read(caller, source.stored.id)
      : this.storedCalls.keep(call));
    if (releasedBy(call.decision, stored))
      stored = await this.storedCalls.change(stored, (now) => releasedBy(call.decision, now));
    const { index } = this.state;
    const terms = call.decision.effect === 'review' ? reviewTerms(call, index) : undefined;
    if (reconsidered(stored, terms, index))
      stored = await this.storedCalls.change(stored, (now) => reconsidered(now, terms, index));
    const holdSeconds =
      approvalTime('holdSeconds', call, caller.agent) ?? this.settings.TOOLGATE_APPROVAL_HOLD_SECONDS;
    const holdUntil = Date.now() + holdSeconds * 1000;
    // When this replica stops, those who wait are told to come back, and find their call on another.
    const leaving = AbortSignal.any([context.unattended, this.drain.signal, context.signal]);
    let isOutdated = false;
    let link: LinkOffer | undefined;

    // A call that is unchanged is not read again, so holds that begin or end together cost no query each.
    for (let hasChanged = false; ;) {
      stored = await (hasChanged ? this.read(caller, stored.id) : this.storedCalls.endIfLapsed(stored));
      context.audit.setStoredCall(stored);
      if (!context.hasLeft) context.signal.throwIfAborted();
      if (stored.state !== 'waiting') link?.complete();
      if (stored.state === 'finished') return this.replay(call, stored, context);
      // A task is made as the client that began it, so only its own run may claim it.
      const isOthersTurn =
        stored.state === 'running' || (stored.state === 'ready' && stored.task && !context.task);
      if (stored.state === 'ready' && !isOthersTurn && !context.unattended.aborted && !isOutdated) {
        // The overlap of a rotation may have ended during the hold.
        const present = Caller.goingOn(this.state.index, caller.ids, caller.userToken);
        const goingOn = present && present.key.id !== caller.key.id ? { ...call, caller: present } : call;
        const claimed = await this.claims.claim(goingOn, stored, context);
        if (claimed) return claimed;
        // This request has the old URL's catalogue and session, or the old map's scopes. Its repeat will have the new ones.
        isOutdated = hasMoved(call);
        hasChanged = true;
        continue;
      }
      if (leaving.aborted || isOutdated)
        return pending(stored.state === 'waiting' ? this.awaitsPerson(stored, call) : interrupted(stored));
      if (isOthersTurn) {
        hasChanged = await this.watcher.changes(stored, leaving);
        continue;
      }

      const message = `Review the call of "${stored.tool}" on "${stored.connection}".${termsInWords(stored)}`;
      link ??= context.offerLink(
        {
          id: stored.id,
          url: this.announcer.approvalUrl(stored),
          message,
          isRepeat: stored.createdAt < arrivedAt,
        },
        objectOf(call.params.inputResponses),
      );
      if (link.reply) return pending(link.reply);
      if (link.declined?.aborted || Date.now() >= holdUntil) return pending(this.awaitsPerson(stored, call));
      const ending = link.declined ? AbortSignal.any([leaving, link.declined]) : leaving;
      hasChanged = await this.watcher.changes(stored, ending, holdUntil);
    }
  }

  private async read({ workspace, id: callerId }: Caller, id: string): Promise<StoredCall> {
    const stored = await this.storedCalls.find(workspace, { id, callerId });
    if (!stored) throw MAY_HAVE_RUN;
    return stored;
  }

  private async replay({ client, method }: Call, stored: StoredCall, context: CallContext): Promise<Outcome> {
    const kept = await this.results.handOver(stored, context.shares, context.audit);
    // Once its caller has the outcome, the same call again is a new one.
    if (stored.isJoinable && !context.unattended.aborted)
      await this.storedCalls.change(stored, () => ({ isJoinable: false }));
    const as = stored.status === 'denied' || stored.status === 'expired' ? stored.status : 'replayed';
    if (!kept.failure)
      return {
        outcome: 'replayed',
        as,
        answer: await replyFor(client.revision, kept.revision, method, kept.reply),
      };
    // To an edge, `cancelled` means that this very client wants no answer.
    const code = kept.failure.code === 'cancelled' ? 'withdrawn' : kept.failure.code;
    return { outcome: 'replayed', as, answer: ToolgateError.from({ ...kept.failure, code }) };
  }

  private awaitsPerson(stored: StoredCall, { serverLabel, method }: Call): ToolgateError {
    const approval = {
      id: stored.id,
      url: this.announcer.approvalUrl(stored),
      expiresAt: stored.expiresAt.toISOString(),
    };
    const resume =
      serverLabel === undefined && method === 'tools/call'
        ? `call ${RESUME_TOOL} with {"id": "${stored.id}"}, or `
        : '';
    const message =
      `This call is waiting for a person's approval. Ask them to open ${approval.url} before ${approval.expiresAt}. ` +
      `Once they have decided, ${resume}repeat the call unchanged to get its result.${termsInWords(stored)}`;
    return new ToolgateError('approval_pending', message, { approval });
  }
}

function pending(answer: Answer): Outcome {
  return { outcome: 'pending', answer };
}

function interrupted({ state }: StoredCall): ToolgateError {
  return new ToolgateError(
    'unavailable',
    'The wait for this call was cut short. Repeat it unchanged to get its outcome.',
    { ran: state === 'ready' ? 'no' : 'unknown' },
  );
}
