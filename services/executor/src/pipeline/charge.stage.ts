import { Injectable } from '@nestjs/common';
import type { CallContext } from '../calls/call-context.js';
import type { ApprovedCall } from '../calls/call.js';
import { QuotaGate } from '../quotas/quota-gate.js';
import type { Stage } from './stage.js';

/** Charges the call's quotas. It comes after approval, so that a call which waits, moves or is replayed takes nothing. */
@Injectable()
export class ChargeStage implements Stage<ApprovedCall, ApprovedCall> {
  constructor(private readonly quotas: QuotaGate) {}

  run(call: ApprovedCall, context: CallContext): ApprovedCall | Promise<ApprovedCall> {
    // Its first round was charged, and its claim lets each later one run only once.
    if (call.handling.kind === 'continued') return call;
    const demands = this.quotas.demandsOf(call);
    return demands.length === 0 ? call : this.quotas.charge(call, demands, context);
  }
}
