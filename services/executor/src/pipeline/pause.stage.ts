import { Injectable } from '@nestjs/common';
import { PAUSED } from '#policy/pause';
import type { CallContext } from '../calls/call-context.js';
import { type Call, followedTask } from '../calls/call.js';
import { pausedError } from '../calls/refusal.js';
import type { DecidingStage } from './stage.js';

/** Refuses the calls of a paused agent, person or workspace. An upstream's task must be reached to be cancelled, so its run passes. */
@Injectable()
export class PauseStage implements DecidingStage<Call, Call> {
  run(call: Call, { audit }: Pick<CallContext, 'audit'>): Call {
    const why = call.caller.whyPaused;
    if (!why || followedTask(call)) return call;
    audit.setDecision(PAUSED);
    throw pausedError(why, 'no');
  }
}
