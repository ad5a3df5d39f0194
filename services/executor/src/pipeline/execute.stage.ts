import { Injectable } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import { StateFollower } from '#infrastructure/state/state-follower';
import { asToolgateError } from '#infrastructure/log';
import { hasQuote } from '#upstream/egress/quote';
import { Backends } from '../backends/backends.js';
import { ABANDONED, type CallContext } from '../calls/call-context.js';
import type { ApprovedCall, Call, ExecutedCall, RecordedCall } from '../calls/call.js';
import { fixedAnew, hasOtherFixedArguments } from '../calls/fixed-arguments.js';
import { failure, type Outcome, withheld } from '../calls/outcome.js';
import { hasMoved, isStillAllowed } from '../calls/present-state.js';
import { screenedQuote } from '../calls/screens.js';
import { DirectoryService } from './directory.service.js';
import type { Stage } from './stage.js';

@Injectable()
export class ExecuteStage implements Stage<RecordedCall, ExecutedCall> {
  constructor(
    private readonly state: StateFollower,
    private readonly backends: Backends,
    private readonly directory: DirectoryService,
  ) {}

  async run({ credential, ...call }: RecordedCall, context: CallContext): Promise<ExecutedCall | Outcome> {
    const beforeSend = (): void => this.checkAgain(call, context);
    const execution = { credential, context, beforeSend, directory: this.directory };
    try {
      const reply = await this.backends.of(call.connection).execute(call, execution);
      return 'upstreamTask' in reply ? { ...call, ...reply } : { ...call, reply };
    } catch (error) {
      return screenedFailure(call, error, context);
    }
  }

  /**
   * Between a call's decision and its first byte lie the audit stream, Vault, a handshake and a connection. Meanwhile its
   * caller can go, a block can arrive and its server can move.
   */
  private checkAgain(call: ApprovedCall, context: CallContext): void {
    if (context.hasLeft && !context.isClaimed) throw ABANDONED;
    if (this.state.index.revision !== call.revision) {
      if (!isStillAllowed(call)) throw new ToolgateError('blocked', 'It is no longer allowed.');
      if (hasOtherFixedArguments(call)) throw fixedAnew();
      if (hasMoved(call))
        throw new ToolgateError(
          'unavailable',
          'Its URL, headers or provider were changed before the call had started. Try again.',
        );
    }
    context.stopsIfLeft = false;
  }
}

/** A failure can quote the upstream. */
async function screenedFailure(call: Call, thrown: unknown, { screens }: CallContext): Promise<Outcome> {
  const error = asToolgateError(thrown);
  if (error.code === 'result_withheld') return withheld(error);
  if (!hasQuote(error.message) || !screens.sees('message')) return failure(call, error);
  const message = await screenedQuote(error.message, (params) => screens.pass('message', params));
  return failure(call, ToolgateError.from({ ...error.toJSON(), message }));
}
