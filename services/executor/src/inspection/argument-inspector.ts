import { Injectable } from '@nestjs/common';
import { Inspector } from '#inspection/inspector';
import type { Search } from '#inspection/search';
import { mergeFindings, Tally } from '#inspection/tally';
import { Backends } from '../backends/backends.js';
import type { AuditEntry } from '../calls/audit-entry.js';
import type { Call } from '../calls/call.js';

/** Passes a call's arguments through a search. What becomes of a call with findings is left to the decision. */
@Injectable()
export class ArgumentInspector {
  constructor(private readonly backends: Backends) {}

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
}
