import { Injectable } from '@nestjs/common';
import { type AuditItem, type AuditRecord, joinCall } from '#contracts/audit';
import type { Page } from '#contracts/page';
import type { Input, Output } from '#contracts/rpc/operations';
import { Database } from '#infrastructure/postgres/database';
import { erasedAmong } from '../payloads/erasures.js';
import { PayloadRepository } from '../payloads/payload.repository.js';
import { knownAt, OTHER, type PairedRow } from '../terms/paired-row.js';
import { periodOf, termsOf, termsWanted } from '../terms/terms.js';
import { type Candidate, candidatesFor } from './candidates.js';

type Search = Input<'audit.search'>;

/** A page must fit in one NATS message; a page cut short still has its cursor. */
const MAX_PAGE_BYTES = 700 * 1024;

@Injectable()
export class SearchRepository {
  constructor(
    private readonly database: Database,
    private readonly payloads: PayloadRepository,
  ) {}

  /** In the chain's order, newest first. A call's start and end records make one item. */
  search(search: Search): Promise<Page<AuditItem>> {
    const { workspace, filter } = search;
    const isMatch = matcherOf(search);
    return this.database.inWorkspace(workspace, async (manager) => {
      const items: AuditItem[] = [];
      let [bytes, last, hasMore] = [0, 0, false];
      for await (const row of candidatesFor(manager, workspace, filter)) {
        // An item stands at the first of its rows at which it is known to match, so it is found once.
        const { now, before } = knownAt(row);
        if (!isMatch(now) || isMatch(before)) continue;
        const item = toItem(row);
        if (row.sealed) item.arguments = this.payloads.openArguments(item, row.sealed);
        bytes += Buffer.byteLength(JSON.stringify(item));
        hasMore = items.length === filter.limit || (bytes >= MAX_PAGE_BYTES && items.length > 0);
        if (hasMore) break;
        items.push(item);
        last = row.sequence;
      }
      // An erasure may still be under way, and a record of format 1 has its arguments in the chain itself.
      const shown = items.filter((item) => item.arguments !== undefined);
      for (const item of await erasedAmong(manager, shown)) delete item.arguments;
      return { items, nextCursor: hasMore ? String(last) : null };
    });
  }

  /** One call, with what is kept of it. */
  findCall(workspace: string, id: string): Promise<Output<'audit.readPayload'> | undefined> {
    return this.database.inWorkspace(workspace, async (manager) => {
      const [row] = await manager.query<(Candidate & { sealed_result: string | null })[]>(
        `SELECT sequence, hash, body, sealed, sealed_result, ${OTHER}
         FROM audit.records found LEFT JOIN audit.payloads USING (id) WHERE id = $1 AND kind = 'call' AND phase <> 'end'`,
        [id],
      );
      if (!row) return undefined;
      const item = toItem(row);
      if ((await erasedAmong(manager, [item])).size > 0)
        return { item: { ...item, arguments: undefined }, isErased: true };
      if (row.sealed) item.arguments = this.payloads.openArguments(item, row.sealed);
      const result = row.sealed_result ? this.payloads.openResult(item, row.sealed_result) : undefined;
      return { item, result, isErased: false };
    });
  }
}

/** With `personId`, only that member's calls match. */
function matcherOf({ filter, personId }: Search): (record?: AuditRecord) => boolean {
  const [wanted, { since, until }] = [termsWanted(filter), periodOf(filter)];
  return (record) => {
    if (!record || (personId && record.personId !== personId)) return false;
    const [terms, time] = [termsOf(record), Date.parse(record.time)];
    return time >= since && time < until && wanted.every((term) => terms.includes(term));
  };
}

function toItem(row: PairedRow): AuditItem {
  const own = JSON.parse(row.body) as AuditRecord;
  const other = row.other && (JSON.parse(row.other.body) as AuditRecord);
  const isEnd = own.phase === 'end';
  const record = !other ? own : isEnd ? joinCall(other, own) : joinCall(own, other);
  const { phase, executor, result, ...facts } = record;
  const { sequence, hash } = isEnd ? row.other! : row;
  return { ...facts, outcome: phase === 'start' ? 'running' : facts.outcome, sequence, hash };
}
