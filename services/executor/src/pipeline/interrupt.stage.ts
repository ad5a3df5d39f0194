import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Slab } from '#infrastructure/slab';
import { StateFollower } from '#infrastructure/state/state-follower';
import { repeat, type Repetition } from '#infrastructure/timing';
import type { CallContext } from '../calls/call-context.js';
import { followedTask, type RoutedCall } from '../calls/call.js';
import { pausedError } from '../calls/refusal.js';
import type { Stage } from './stage.js';

/** Stops a call that waits or runs on this replica when its caller is paused. */
@Injectable()
export class InterruptStage implements Stage<RoutedCall, RoutedCall>, OnModuleInit, OnModuleDestroy {
  private readonly underWay = new Slab<[RoutedCall, CallContext]>();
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
    const place = this.underWay.add([call, context]);
    context.onOutcome(() => this.underWay.remove(place));
    stopIfPaused(call, context);
    return call;
  }

  private sweep(): void {
    for (const [call, context] of this.underWay.values()) stopIfPaused(call, context);
  }
}

function stopIfPaused(call: RoutedCall, context: CallContext): void {
  const why = call.caller.whyPaused;
  const { hasStarted } = context.audit;
  if (why && (hasStarted || !followedTask(call)))
    context.abort(pausedError(why, hasStarted ? 'unknown' : 'no'));
}
