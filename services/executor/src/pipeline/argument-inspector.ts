import { Injectable } from '@nestjs/common';
import { StateFollower } from '#infrastructure/state/state-follower';
import { Inspector } from '#inspection/inspector';
import { inspectValue } from '#inspection/messages';
import { localSearch, type Search } from '#inspection/search';
import { mergeFindings, Tally } from '#inspection/tally';
import { Backends } from '../backends/backends.js';
import type { Caller } from '../callers/caller.js';
import type { AuditEntry } from '../calls/audit-entry.js';
import type { Call } from '../calls/call.js';
import { argumentsOutline } from '../calls/outlines.js';
import { possibleInspections } from '../inspection/covering.js';
import { hasHook } from '../inspection/hook-search.js';

/** Passes a call's arguments through a search. What becomes of a call with findings is left to the decision. */
@Injectable()
export class ArgumentInspector {
  constructor(
    private readonly state: StateFollower,
    private readonly backends: Backends,
  ) {}

  /** `earlier` are the searches that the call has passed already. */
  async inspect(call: Call, audit: AuditEntry, search: Search, ...earlier: Search[]): Promise<Call> {
    if (search.inspections.length === 0) return call;
    const backend = this.backends.of(call.connection);
    const tally = new Tally();
    const passed = await backend.inspect!(call, new Inspector(search, tally));

    if (passed !== call) audit.setArguments(passed.params.arguments);
    const findings = mergeFindings(call.findings, tally.findings);
    if (findings.length === 0) return passed;

    audit.addFindings(findings);
    if (findings.some(({ action }) => action !== 'redact')) {
      let masked = call;
      for (const each of [search, ...earlier]) masked = await backend.inspect!(masked, new Inspector(each));
      audit.mask(masked);
    }
    return { ...passed, findings };
  }

  /** For the record of a request that no inspection gets to see, but that holds what one would find. */
  async maskRecord(caller: Caller, audit: AuditEntry): Promise<void> {
    const inspections = possibleInspections(this.state.index, caller);
    if (inspections.length === 0) return;
    // Only an outside service could say what it would find, and it is not asked about such a request.
    if (inspections.some(hasHook)) audit.withholdArguments();
    const inspector = new Inspector(await localSearch(inspections));
    await audit.maskEach((value) => inspectValue(inspector, value, '', argumentsOutline));
  }
}
