import { Injectable } from '@nestjs/common';
import type { AuditFilter, AuditItem, AuditRecord } from '#contracts/audit';
import type { Page } from '#contracts/page';
import type { Output } from '#contracts/rpc/operations';
import { Database } from '#infrastructure/postgres/database';
import { erasedAmong } from '../payloads/erasures.js';
import { FINDINGS } from '../mentions/mentions.js';
import { PayloadRepository } from '../payloads/payload.repository.js';

interface Row {
  sequence: number;
  hash: string;
  body: string;
  ending: string | null;
  sealed: string | null;
  cursor: number;
}

interface Search {
  workspace: string;
  filter: AuditFilter;
  /** Only this member's calls. */
  personId?: string;
  /** Changes that have all of these match too. */
  mentions: string[];
}

const ITSELF = 'CROSS JOIN LATERAL (SELECT found.*) first';

/** A page must fit in one NATS message; a page cut short still has its cursor. */
const MAX_PAGE_BYTES = 700 * 1024;

const conditions = {
  kind: 'first.kind =',
  connection: 'first.connection =',
  agent: 'first.agent =',
  person: 'first.person =',
  tool: 'first.tool =',
  decision: 'first.decision =',
  outcome: 'found.outcome =',
  since: 'first.time >=',
  until: 'first.time <',
} as const;

@Injectable()
export class SearchRepository {
  constructor(
    private readonly database: Database,
    private readonly payloads: PayloadRepository,
  ) {}

  /** Newest first. A call's start and end records make one item. */
  async search(search: Search): Promise<Page<AuditItem>> {
    const { workspace, filter } = search;
    const parameters: unknown[] = [workspace, filter.limit + 1];
    const selects = selectsFor(search, (value) => `$${parameters.push(value)}`);
    // "+ 0" keeps the planner on the index of ids; by sequence it would walk the whole chain.
    const rows = await this.database.inWorkspace(workspace, (manager) =>
      manager.query<Row[]>(
        `SELECT sequence, hash, body, cursor,
           (SELECT body FROM audit.records WHERE id = page.id AND phase = 'end' AND page.phase = 'start' ORDER BY sequence + 0 LIMIT 1) AS ending,
           (SELECT sealed FROM audit.payloads WHERE id = page.id) AS sealed
         FROM (${selects.join(' UNION ALL ')}) page
         ORDER BY ${isByTime(filter) ? 'time DESC, ' : ''}cursor DESC LIMIT $2`,
        parameters,
      ),
    );

    let bytes = 0;
    const items: AuditItem[] = [];
    for (const row of rows.slice(0, filter.limit)) {
      const item = toItem(row);
      if (row.sealed) item.arguments = this.payloads.openArguments(item, row.sealed);
      if ((bytes += Buffer.byteLength(JSON.stringify(item))) >= MAX_PAGE_BYTES && items.length > 0) break;
      items.push(item);
    }
    // An erasure may still be under way, and a record of format 1 has its arguments in the chain itself.
    const shown = items.filter((item) => item.person && item.arguments !== undefined);
    if (shown.length > 0)
      for (const item of await this.database.inWorkspace(workspace, (manager) => erasedAmong(manager, shown)))
        delete item.arguments;
    return { items, nextCursor: items.length < rows.length ? String(rows[items.length - 1]!.cursor) : null };
  }

  /** One call, with what is kept of it. */
  findCall(workspace: string, id: string): Promise<Output<'audit.readPayload'> | undefined> {
    return this.database.inWorkspace(workspace, async (manager) => {
      const [row] = await manager.query<(Row & { sealed_result: string | null })[]>(
        `SELECT sequence, hash, body, sealed, sealed_result,
           (SELECT body FROM audit.records WHERE id = $1 AND phase = 'end' ORDER BY sequence + 0 LIMIT 1) AS ending
         FROM audit.records LEFT JOIN audit.payloads USING (id) WHERE id = $1 AND kind = 'call' AND phase <> 'end'`,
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

function isByTime({ outcome, since, until }: AuditFilter): boolean {
  return !outcome && Boolean(since ?? until);
}

/** Each kind of filter reads its own index in order, so that a page costs the same however long the log is. */
function selectsFor({ filter, personId, mentions }: Search, bind: (value: unknown) => string): string[] {
  const matching = (some: AuditFilter): string[] =>
    Object.entries(conditions).flatMap(([field, condition]) => {
      const value = some[field as keyof typeof conditions];
      return value === undefined ? [] : `${condition} ${bind(value)}`;
    });
  const select = (source: string, sequence: string, where: string[]): string => {
    const order = isByTime(filter) ? ['found.time', sequence] : [sequence];
    if (filter.cursor) where.push(`(${order.join(', ')}) < ${placeOf(filter, bind(filter.cursor))}`);
    return `(SELECT first.sequence, first.hash, first.body, first.id, first.phase, found.time, found.sequence AS cursor
      FROM ${source} WHERE ${['found.workspace = $1', "first.phase <> 'end'", ...where].join(' AND ')}
      ORDER BY ${order.map((column) => `${column} DESC`).join(', ')} LIMIT $2)`;
  };

  const selects: string[] = [];
  if (filter.kind !== 'change' || mentions.length === 0) {
    // Toolgate wrote the body, and a quotation mark within one of its strings is escaped, so nothing else looks like this.
    const own = personId ? [`strpos(first.body, ${bind(`"personId":"${personId}"`)}) > 0`] : [];
    for (const field of ['observed', 'subject'] as const) {
      if (filter[field] === undefined) continue;
      const mention = bind(`${field}:${filter[field]}`);
      own.push(
        `first.sequence IN (SELECT sequence FROM audit.mentions WHERE workspace = $1 AND mention = ${mention})`,
      );
    }
    // Those of a result are in the call's end record, so the call is found by its id.
    if (filter.findings)
      own.push(
        `first.id IN (SELECT id FROM audit.mentions JOIN audit.records USING (workspace, sequence)
                      WHERE workspace = $1 AND mention = ${bind(FINDINGS)})`,
      );
    // The outcome is in a call's last record, and the rest in its first.
    const first = filter.outcome ? 'JOIN audit.records first USING (id)' : ITSELF;
    selects.push(select(`audit.records found ${first}`, 'found.sequence', [...matching(filter), ...own]));
  }
  if (mentions.length > 0) {
    const joins = mentions.map((_mention, at) => `JOIN audit.mentions m${at} USING (workspace, sequence)`);
    selects.push(
      select(`audit.records found ${joins.join(' ')} ${ITSELF}`, 'm0.sequence', [
        ...matching({
          ...filter,
          kind: 'change',
          person: undefined,
          agent: undefined,
          connection: undefined,
        }),
        ...mentions.map((mention, at) => `m${at}.mention = ${bind(mention)}`),
      ]),
    );
  }
  return selects;
}

/** Where the page before has ended. */
function placeOf(filter: AuditFilter, cursor: string): string {
  return isByTime(filter)
    ? `(SELECT time, sequence FROM audit.records WHERE workspace = $1 AND sequence = ${cursor} LIMIT 1)`
    : cursor;
}

function toItem({ sequence, hash, body, ending }: Row): AuditItem {
  const first = JSON.parse(body) as AuditRecord;
  const { phase, executor, result, ...facts } = {
    ...first,
    ...(JSON.parse(ending ?? '{}') as Partial<AuditRecord>),
  };
  return {
    ...facts,
    time: first.time,
    outcome: phase === 'start' ? 'running' : facts.outcome,
    sequence,
    hash,
  };
}
