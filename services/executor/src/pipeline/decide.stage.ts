import { Injectable } from '@nestjs/common';
import { StateFollower } from '#infrastructure/state/state-follower';
import { CredentialReader } from '#upstream/credentials/credential-reader';
import { Backends } from '../backends/backends.js';
import type { CallContext } from '../calls/call-context.js';
import { type Call, type DecidedCall, followedTask, hasBeenSent, reviewableMethods } from '../calls/call.js';
import { examinationOf } from '../calls/present-state.js';
import { refusalOf } from '../calls/refusal.js';
import type { DecidingStage } from './stage.js';

/** Asks policy, and refuses what it blocks. It also refuses what could not be made anyway, before a person is asked to approve it. */
@Injectable()
export class DecideStage implements DecidingStage<Call, DecidedCall> {
  constructor(
    private readonly state: StateFollower,
    private readonly backends: Backends,
    private readonly credentials: CredentialReader,
  ) {}

  run(call: Call, { audit }: Pick<CallContext, 'audit'>): DecidedCall | Promise<DecidedCall> {
    const { caller, connection, source, params } = call;
    const { workspaces } = this.state.index;
    const examination = examinationOf(call);
    const decision = examination.strictest;
    // A run that only follows an upstream's task is not decided: its call was, and has been sent.
    const isFollowing = followedTask(call) !== undefined;
    audit.setDecision(isFollowing ? undefined : decision);
    if (!isFollowing) audit.setRules(examination);
    audit.setLabels(call);
    if (call.isPersonal) audit.setPersonal(workspaces.get(caller.workspace)!);
    const decided = { ...call, decision, matched: examination.matched };
    if (isFollowing) return decided;

    const isRetry = params.requestState !== undefined;
    // The call has already run and the caller is fetching its stored result, so a newer block does not apply.
    if (hasBeenSent(call)) return decided;

    const isReviewable = source.kind === 'proxy' || reviewableMethods.has(call.method);
    if (decision.effect === 'block' || (decision.effect === 'review' && !isReviewable))
      throw refusalOf(call, decision);
    this.backends.of(connection).check?.(call, decision);
    this.credentials.check(connection, caller);

    const asksAPerson = decision.effect === 'review' && source.kind !== 'stored' && !isRetry;
    return asksAPerson ? this.credentials.checkConnected(connection, caller).then(() => decided) : decided;
  }
}
