import { Injectable } from '@nestjs/common';
import { localSearch } from '#inspection/search';
import type { AuditEntry } from '../calls/audit-entry.js';
import type { CallContext } from '../calls/call-context.js';
import { type Call, hasBeenSent } from '../calls/call.js';
import { decisionOn } from '../calls/present-state.js';
import { ArgumentInspector } from './argument-inspector.js';
import { HookClient } from '../inspection/hook-client.js';
import { HookSearch, subjectOf } from '../inspection/hook-search.js';
import type { DecidingStage } from './stage.js';

/** Shows the arguments to the inspections' outside services, unless the call is about to be blocked anyway. */
@Injectable()
export class ConsultStage implements DecidingStage<Call, Call> {
  constructor(
    private readonly hooks: HookClient,
    private readonly inspector: ArgumentInspector,
  ) {}

  run(call: Call, { audit }: Pick<CallContext, 'audit'>): Call | Promise<Call> {
    if (!call.inspections || hasBeenSent(call)) return call;
    const search = new HookSearch(this.hooks, subjectOf(call), call.inspections);
    if (search.inspections.length === 0) return { ...call, isConsulted: true };
    if (decisionOn(call).effect === 'block') return call;
    return this.consult(call, audit, search);
  }

  private async consult(call: Call, audit: AuditEntry, search: HookSearch): Promise<Call> {
    try {
      const local = await localSearch(call.inspections!);
      const passed = await this.inspector.inspect(call, audit, search, local);
      audit.withholdArguments(false);
      return { ...passed, isConsulted: true };
    } catch (error) {
      audit.setDecision(undefined);
      throw error;
    }
  }
}
