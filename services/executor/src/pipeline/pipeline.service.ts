import type { Provider } from '@nestjs/common';
import { letOthersRun, SLICE_BYTES } from '#contracts/large-json/slices';
import { AuditTrail } from '#infrastructure/audit/audit-trail';
import { AuditEntry } from '../calls/audit-entry.js';
import type { CallContext } from '../calls/call-context.js';
import type { CallRequest, DecidedCall, IncomingCall } from '../calls/call.js';
import { isOutcome, type Outcome } from '../calls/outcome.js';
import type { StoredCall } from '../stored/stored-call.entity.js';
import type { Keeping } from '../stored/call-columns.js';
import { StoredCallRepository } from '../stored/stored-call.repository.js';
import type { DecidingStage, Stage } from './stage.js';
import { decidingStages, stages } from './stages.js';

type AnyStage = Stage<object, object>;

/** Passes calls through the stages in `stages.ts`. */
export class PipelineService {
  static readonly provider: Provider = {
    provide: PipelineService,
    inject: [AuditTrail, StoredCallRepository, ...stages.types],
    useFactory: (trail: AuditTrail, storedCalls: StoredCallRepository, ...all: AnyStage[]) =>
      new PipelineService(trail, storedCalls, all),
  };

  private readonly deciding: DecidingStage<object, object>[];

  private constructor(
    private readonly trail: AuditTrail,
    private readonly storedCalls: StoredCallRepository,
    private readonly all: AnyStage[],
  ) {
    const isDeciding = (_stage: AnyStage, index: number): boolean =>
      decidingStages.types.includes(stages.types[index]!);
    this.deciding = all.filter(isDeciding) as DecidingStage<object, object>[];
  }

  /** Resolves when the client has been answered. */
  async run(call: IncomingCall, context: CallContext): Promise<void> {
    let value: object = call;
    try {
      for (const stage of this.all) {
        const next = stage.run(value, context);
        // Most stages have nothing to wait for, and should not cost a turn of the microtask queue.
        value = next instanceof Promise ? await next : next;
        if (isOutcome(value)) break;
        // Several stages hash or write the arguments, and together they would hold everybody up.
        if (call.body.size > SLICE_BYTES) await letOthersRun();
      }
    } catch (error) {
      value = { outcome: 'refused', answer: context.audit.errorOf(error) } satisfies Outcome;
    }
    await context.end(value as Outcome).finally(() => context.shares.release());
  }

  /** Decides a call and stores it. It passes every stage when it is run. */
  async store(request: CallRequest, keeping: Keeping): Promise<StoredCall> {
    const audit = new AuditEntry(this.trail);
    audit.describe(request);
    try {
      let value: object = request;
      for (const stage of this.deciding) value = await stage.run(value, { audit });
      const call = value as DecidedCall;
      const stored = await this.storedCalls.keep(call, keeping);
      audit.setStoredCall(stored);
      if (keeping.isAsync && stored.state === 'waiting') await audit.end({ outcome: 'pending' });
      return stored;
    } catch (error) {
      const answer = audit.errorOf(error);
      await audit.end({ outcome: 'refused', answer });
      throw answer;
    }
  }
}
