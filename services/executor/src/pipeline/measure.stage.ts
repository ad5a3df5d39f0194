import { Injectable } from '@nestjs/common';
import type { CallContext } from '../calls/call-context.js';
import type { DecidedCall } from '../calls/call.js';
import { QuotaGate } from '../quotas/quota-gate.js';
import type { DecidingStage } from './stage.js';

/** Refuses an amount that no quota could ever take, before the call is stored or a person is asked to approve it. */
@Injectable()
export class MeasureStage implements DecidingStage<DecidedCall, DecidedCall> {
  constructor(private readonly quotas: QuotaGate) {}

  run(call: DecidedCall, { audit }: Pick<CallContext, 'audit'>): DecidedCall {
    const { source, params } = call;
    // A call that has started was measured then, and its caller must still get the outcome.
    const hasStarted =
      params.requestState !== undefined ||
      (source.kind === 'stored' && (source.stored.state === 'running' || source.stored.state === 'finished'));
    if (!hasStarted) this.quotas.requireFit(call, this.quotas.demandsOf(call), audit);
    return call;
  }
}
