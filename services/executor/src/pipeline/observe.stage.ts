import { Injectable } from '@nestjs/common';
import type { CallContext } from '../calls/call-context.js';
import type { ApprovedCall } from '../calls/call.js';
import { HealthRecorder } from '../health/health-recorder.js';
import { signOfError } from '../health/symptoms.js';
import type { Stage } from './stage.js';

/** Notes a call that gets no answer in its connection's health. What an answer shows, only its backend can tell. */
@Injectable()
export class ObserveStage implements Stage<ApprovedCall, ApprovedCall> {
  constructor(private readonly health: HealthRecorder) {}

  run(call: ApprovedCall, context: CallContext): ApprovedCall {
    context.onOutcome((ended) => {
      if (ended.outcome === 'failed') this.health.noteCall(call, signOfError(ended.cause));
    });
    return call;
  }
}
