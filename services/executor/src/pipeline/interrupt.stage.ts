import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { StateFollower } from '#infrastructure/state/state-follower';
import { repeat, type Repetition } from '#infrastructure/timing';
import type { CallContext } from '../calls/call-context.js';
import { followedTask, type RoutedCall } from '../calls/call.js';
import { pausedError } from '../calls/refusal.js';
import type { Stage } from './stage.js';

/** Stops a call that waits or runs on this replica when its caller is paused. */
@Injectable()
export class InterruptStage implements Stage<RoutedCall, RoutedCall>, OnModuleInit, OnModuleDestroy {
  private readonly underWay = new Map<CallContext, RoutedCall>();
  private sweeps?: Repetition;

  constructor(private readonly state: StateFollower) {}

  onModuleInit(): void {
    this.state.on('change', () => this.sweep());
    // A run that takes over an upstream's task can begin during a pause.
    this.sweeps = repeat('stop the calls of paused callers', 1000, () => this.sweep());
  }

  async onModuleDestroy(): Promise<void> {
    await this.sweeps?.stop();
  }

  run(call: RoutedCall, context: CallContext): RoutedCall {
    this.underWay.set(context, call);
    context.onOutcome(() => void this.underWay.delete(context));
    stopIfPaused(call, context);
    return call;
  }

  private sweep(): void {
    this.underWay.forEach(stopIfPaused);
  }
}

function stopIfPaused(call: RoutedCall, context: CallContext): void {
  const why = call.caller.whyPaused;
  const { hasStarted } = context.audit;
  if (why && (hasStarted || !followedTask(call)))
    context.abort(pausedError(why, hasStarted ? 'unknown' : 'no'));
}
