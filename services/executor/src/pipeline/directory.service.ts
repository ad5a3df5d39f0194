import { Injectable } from '@nestjs/common';
import { Pace } from '#contracts/large-json/pace';
import { AuditTrail } from '#infrastructure/audit/audit-trail';
import type { Decision } from '#policy/decision';
import { Backends } from '../backends/backends.js';
import { builtInListed } from '../backends/built-in/built-in-catalogue.js';
import type { Caller } from '../callers/caller.js';
import { AuditEntry } from '../calls/audit-entry.js';
import type { Directory } from '../calls/backend.js';
import type { CallRequest } from '../calls/call.js';
import { decisionOn } from '../calls/present-state.js';
import type { Listed } from '../catalogues/catalogue-source.js';
import type { Item } from '../catalogues/item.js';
import { ListingService } from '../listing/listing.service.js';
import { InspectStage } from './inspect.stage.js';
import { MarkService } from '../marks/mark.service.js';
import { ResolveStage } from './resolve.stage.js';

@Injectable()
export class DirectoryService implements Directory {
  constructor(
    private readonly trail: AuditTrail,
    private readonly backends: Backends,
    private readonly listing: ListingService,
    private readonly marks: MarkService,
    private readonly resolver: ResolveStage,
    private readonly inspector: InspectStage,
  ) {}

  async toolsOf(caller: Caller): Promise<(Listed & { tools: Item[] })[]> {
    const searched = (await this.listing.connections(caller)).map(async ({ connection, catalogue }) => ({
      connection,
      catalogue: (await this.backends.of(connection).catalogues.searched?.(connection)) ?? catalogue,
    }));
    const all = [...(await Promise.all(searched)), builtInListed(caller)];
    const pace = new Pace();
    const shown: (Listed & { tools: Item[] })[] = [];
    for (const listed of all)
      shown.push({ ...listed, tools: await this.listing.visibleItems(caller, listed, 'tools', pace) });
    return shown;
  }

  async decisionOn(request: CallRequest): Promise<Decision> {
    // The entry is never ended, so it leaves no record of a call that was not made.
    const audit = new AuditEntry(this.trail);
    audit.describe(request);
    const call = await this.inspector.run(await this.resolver.run(request, { audit }), { audit });
    return decisionOn(await this.marks.recall(call));
  }
}
