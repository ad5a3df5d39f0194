import { Injectable } from '@nestjs/common';
import type { ToolgateError } from '#contracts/errors';
import { letOthersRun, SLICE_BYTES } from '#contracts/large-json/slices';
import { MemoryBudget, type Tenant } from '#infrastructure/memory-budget';
import { CallerService } from '../callers/caller.service.js';
import { RateLimiter } from '../callers/rate-limiter.js';
import type { CallContext } from '../calls/call-context.js';
import type { CallRequest, IncomingCall } from '../calls/call.js';
import { readParams } from '../calls/outlines.js';
import type { Stage } from './stage.js';

@Injectable()
export class AuthenticateStage implements Stage<IncomingCall, CallRequest> {
  constructor(
    private readonly callers: CallerService,
    private readonly rateLimiter: RateLimiter,
    private readonly budget: MemoryBudget,
  ) {}

  async run(
    { auth, isAdmitted, isRetry, body, ...given }: IncomingCall,
    context: CallContext,
  ): Promise<CallRequest> {
    const caller = await this.callers.identify(auth, given.client);
    if (!isAdmitted) {
      this.callers.admit(caller);
      context.onMoved(() => this.rateLimiter.refund(caller));
    }
    const tenant: Tenant = [caller.workspace, caller.id];
    if (isRetry) await this.budget.reserveAgain(tenant, body.size, context.shares).catch(afterEarlierRound);
    else await this.budget.reserve('requests', tenant, body.size, context.shares);
    const request = { ...given, caller, params: await readParams(await body.read()) };
    if (body.size > SLICE_BYTES) await letOthersRun();
    context.audit.describe(request);
    return request;
  }
}

function afterEarlierRound(refusal: ToolgateError): never {
  throw refusal.withRan('unknown');
}
