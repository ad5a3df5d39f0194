import { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import { stringify } from 'csv-stringify/sync';
import { type AuditFilter, auditItemSchema, type AuditPage } from '#contracts/audit';
import type { Output } from '#contracts/rpc/operations';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { type Actor, oversees } from '../access/actor.js';
import { AuditSearchService } from './audit-search.service.js';

export type ExportFilter = Omit<AuditFilter, 'cursor' | 'limit'>;

const columns = [...new Set(['sequence', 'time', 'kind', ...Object.keys(auditItemSchema.shape)])];

/** Streams the audit log, fetching a page only when the last has been taken. */
@Injectable()
export class AuditExportService {
  constructor(
    private readonly rpc: RpcClient,
    private readonly search: AuditSearchService,
  ) {}

  /** The start is fetched here, so that a failure at the start is an error and not an empty file. */
  async export(
    actor: Actor,
    format: 'jsonl' | 'csv',
    filter: ExportFilter,
  ): Promise<{ text: Readable; incomplete: boolean }> {
    const { workspace } = actor;
    if (
      oversees(actor) &&
      format === 'jsonl' &&
      Object.values(filter).every((value) => value === undefined)
    ) {
      const opened = await this.rpc.call('audit.openChain', { workspace });
      return { text: streamOf(this.chain(workspace, opened)), incomplete: opened.incomplete };
    }
    const pageAt = (cursor?: string): Promise<AuditPage> =>
      this.search.page(actor, { ...filter, cursor, limit: 1000 });
    const first = await pageAt();
    return { text: streamOf(itemsFrom(first, pageAt, format)), incomplete: first.incomplete };
  }

  private async *chain(
    workspace: string,
    { bounds, through }: Output<'audit.openChain'>,
  ): AsyncGenerator<string> {
    yield `${JSON.stringify(bounds)}\n`;
    for (let after = bounds.start?.sequence ?? 0; ;) {
      const { lines, last } = await this.rpc.call('audit.readChain', { workspace, after, through });
      if (!lines) return;
      yield lines;
      after = last;
    }
  }
}

function streamOf(texts: AsyncGenerator<string>): Readable {
  return Readable.from(texts, { objectMode: false });
}

async function* itemsFrom(
  first: AuditPage,
  pageAt: (cursor: string) => Promise<AuditPage>,
  format: 'jsonl' | 'csv',
): AsyncGenerator<string> {
  for (let page = first; ; page = await pageAt(page.nextCursor)) {
    // The byte order mark makes Excel read UTF-8, and escaping keeps it from running what an agent wrote.
    yield format === 'csv'
      ? stringify(page.items, {
          columns,
          header: page === first,
          bom: page === first,
          escape_formulas: true,
          record_delimiter: 'windows',
          quoted_match: /[\n\r;\t]/,
        })
      : page.items.map((item) => `${JSON.stringify(item)}\n`).join('');
    if (page.nextCursor === null) return;
  }
}
