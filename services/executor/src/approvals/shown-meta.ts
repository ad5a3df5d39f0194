import { Injectable } from '@nestjs/common';
import { objectOf, sortedJson } from '#contracts/json';
import { Inspector } from '#inspection/inspector';
import { localSearch } from '#inspection/search';
import { mergeFindings, Tally } from '#inspection/tally';
import { inspectParams } from '../backends/mcp/inspect-params.js';
import type { AuditEntry } from '../calls/audit-entry.js';
import { splitMeta } from '../calls/call-identity.js';
import type { Call } from '../calls/call.js';
import { HookClient } from '../inspection/hook-client.js';
import { HookSearch, subjectOf } from '../inspection/hook-search.js';
import { CallPayloads } from '../stored/call-payloads.js';

/** What goes upstream is the `_meta` that the approver was shown, whatever came with the request that runs the call. */
@Injectable()
export class ShownMeta {
  constructor(
    private readonly payloads: CallPayloads,
    private readonly hooks: HookClient,
  ) {}

  async putInto<Given extends Call>(call: Given, id: string, audit: AuditEntry): Promise<Given> {
    const { caller, params, target, inspections } = call;
    // The request already has room for params of this size, and a second share could wait for the first.
    const stored = await this.payloads.params(
      { workspace: caller.workspace, id, callerId: caller.id },
      undefined,
    );
    const { ofRequest, ofCall } = splitMeta(params);
    const tally = new Tally();
    let shown = objectOf(stored._meta);
    // An inspection can be newer than the call, and has seen only this request. An account is sent no `_meta`.
    const isUnseen = Object.keys(shown).length > 0 && sortedJson(shown) !== sortedJson(ofCall);
    if (inspections && isUnseen && target.kind !== 'request') {
      const searches = [
        await localSearch(inspections),
        new HookSearch(this.hooks, subjectOf(call), inspections),
      ];
      for (const search of searches.filter((each) => each.inspections.length > 0))
        shown = objectOf((await inspectParams(new Inspector(search, tally), { _meta: shown }))._meta);
    }
    const _meta = { ...shown, ...ofRequest };
    const sent = { ...call, params: { ...params, _meta: Object.keys(_meta).length > 0 ? _meta : undefined } };
    if (tally.findings.length === 0) return sent;
    const findings = mergeFindings(call.findings, tally.findings);
    audit.addFindings(findings);
    return { ...sent, findings };
  }
}
