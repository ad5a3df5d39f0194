import { Injectable } from '@nestjs/common';
import { StateFollower } from '#infrastructure/state/state-follower';
import { localSearch } from '#inspection/search';
import type { CallContext } from '../calls/call-context.js';
import type { Call } from '../calls/call.js';
import { ArgumentInspector } from './argument-inspector.js';
import { inspectionsOf } from '../inspection/covering.js';
import { hasHook } from '../inspection/hook-search.js';
import type { DecidingStage } from './stage.js';

/** Looks into the arguments with Toolgate's own detectors. It comes before the decision, so that is about the redacted ones. */
@Injectable()
export class InspectStage implements DecidingStage<Call, Call> {
  constructor(
    private readonly state: StateFollower,
    private readonly inspector: ArgumentInspector,
  ) {}

  run(call: Call, { audit }: Pick<CallContext, 'audit'>): Call | Promise<Call> {
    const { source, caller, connection, target } = call;
    // Its arguments are those of another call.
    if (connection.kind === 'built-in' && target.name === 'check_call')
      return this.inspector.maskRecord(caller, audit).then(() => call);
    // What was redacted before the call was stored cannot be found again.
    if (source.kind === 'stored' && source.stored.findings) {
      call = { ...call, findings: source.stored.findings.filter(({ action }) => action === 'redact') };
      audit.addFindings(call.findings!);
    }
    const inspections = inspectionsOf(this.state.index, call, 'arguments');
    if (inspections.length === 0) return call;
    // The call can be refused before an outside service has said what must be masked.
    if (inspections.some(hasHook)) audit.withholdArguments();
    return localSearch(inspections).then(async (search) => ({
      ...(await this.inspector.inspect(call, audit, search)),
      inspections,
    }));
  }
}
