import { setImmediate as endOfTurn } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { type AuditRecord, withoutPayload } from '#contracts/audit';
import { GENESIS_HASH, linkHash } from '#contracts/audit-chain';
import { arrayLiteral } from '#infrastructure/postgres/array-literal';
import { Database } from '#infrastructure/postgres/database';
import { countActivity } from '../activity/activity.repository.js';
import { noteMatches } from '../activity/rule-matches.js';
import { PayloadRepository } from '../payloads/payload.repository.js';
import { TermIndex } from '../terms/term-index.js';
import { type Sorted, sortOut } from './fresh-records.js';
import { searchColumns } from './record-row.js';

interface Head {
  sequence: number;
  hash: string;
  stored_at: Date;
}

/** More than the clocks of a publisher and of PostgreSQL can differ by. */
const CLOCK_MARGIN_MS = 86_400_000;
const ROWS_AT_ONCE = 400;

/** JSON text holds no line feed, so the bodies go as lines, which neither side has to escape. */
const INSERT = `
  WITH stored AS (
    INSERT INTO audit.records (workspace, sequence, stored_at, hash, body, time, ${searchColumns.join(', ')})
    SELECT $1, $2::bigint + place, $3, hash, body, time, ${searchColumns.join(', ')} FROM unnest(
      string_to_array($6, E'\\n'), string_to_array($7, E'\\n'), $8::timestamptz[],
      ${searchColumns.map((name, index) => `$${index + 9}::${name === 'id' ? 'uuid' : 'text'}[]`).join(', ')}
    ) WITH ORDINALITY given (hash, body, time, ${searchColumns.join(', ')}, place)
  ) UPDATE audit.chains SET sequence = $4, hash = $5 WHERE workspace = $1`;

@Injectable()
export class ChainRepository {
  constructor(
    private readonly database: Database,
    private readonly payloads: PayloadRepository,
    private readonly index: TermIndex,
  ) {}

  /** Appends the records that the workspace's chain does not hold yet. */
  async append(workspace: string, records: AuditRecord[]): Promise<void> {
    const { after, through } = await this.database.inWorkspace(workspace, async (manager) => {
      const head = await lockHead(manager, workspace);
      const sorted = sortOut(records, await storedPhases(manager, head, records));
      await insert(manager, workspace, head, sorted.rows);
      await trackOpenCalls(manager, workspace, sorted);
      await this.payloads.keep(manager, sorted.fresh);
      await countActivity(manager, workspace, sorted.fresh);
      await noteMatches(manager, workspace, sorted.fresh);
      return { after: head.sequence, through: head.sequence + sorted.rows.length };
    });
    this.index.noteAppended(after, through);
  }
}

/** Replicas append to one chain in turn. The setting spares this replica the trigger that checks an older release's rows. */
async function lockHead(manager: EntityManager, workspace: string): Promise<Head> {
  const [head] = await manager.query<[Head]>(
    `INSERT INTO audit.chains VALUES ($1, 0, $2, now())
     ON CONFLICT (workspace) DO UPDATE SET stored_at = greatest(chains.stored_at, now())
     RETURNING sequence, hash, stored_at, set_config('toolgate.joins_calls', 'on', true)`,
    [workspace, GENESIS_HASH],
  );
  return head;
}

/** Nothing is stored before it has happened, so the partitions of earlier months are not searched. */
function storedPhases(
  manager: EntityManager,
  head: Head,
  records: AuditRecord[],
): Promise<Pick<AuditRecord, 'id' | 'phase'>[]> {
  const earliest = records.reduce(
    (least, { time }) => (time < least ? time : least),
    head.stored_at.toISOString(),
  );
  // One look-up for each id. Given a list, the planner reads the whole of a partition that is not yet large.
  return manager.query(
    `SELECT id, phase FROM unnest($1::uuid[]) given (id), LATERAL (
       SELECT phase FROM audit.records WHERE records.id = given.id AND stored_at >= $2 AND stored_at < $3 OFFSET 0) found`,
    [
      arrayLiteral([...new Set(records.map(({ id }) => id))]),
      new Date(Math.max(0, Date.parse(earliest) - CLOCK_MARGIN_MS)),
      new Date(head.stored_at.getTime() + 1),
    ],
  );
}

/** While PostgreSQL stores one part, the next is written out and hashed. */
async function insert(
  manager: EntityManager,
  workspace: string,
  head: Head,
  rows: AuditRecord[],
): Promise<void> {
  let { sequence, hash } = head;
  let storing: Promise<unknown> | undefined;
  const valuesOf = async (part: AuditRecord[]): Promise<unknown[]> => {
    // The statement before it has to leave first.
    if (storing) await endOfTurn();
    const after = sequence;
    const bodies = part.map((record) => JSON.stringify(withoutPayload(record)));
    const hashes = bodies.map((body) => (hash = linkHash(hash, ++sequence, body)));
    return [
      ...[workspace, after, head.stored_at, sequence, hash, hashes.join('\n'), bodies.join('\n')],
      ...(['time', ...searchColumns] as const).map((name) =>
        arrayLiteral(part.map((record) => record[name])),
      ),
    ];
  };
  for (let from = 0; from < rows.length; from += ROWS_AT_ONCE) {
    const [values] = await Promise.all([valuesOf(rows.slice(from, from + ROWS_AT_ONCE)), storing]);
    storing = manager.query(INSERT, values);
  }
  await storing;
}

async function trackOpenCalls(
  manager: EntityManager,
  workspace: string,
  { opened, closed }: Sorted,
): Promise<void> {
  if (opened.length + closed.length === 0) return;
  await manager.query(
    `WITH closed AS (DELETE FROM audit.open_calls WHERE id = ANY($4))
     INSERT INTO audit.open_calls SELECT unnest($2::uuid[]), $1, unnest($3::text[])`,
    [workspace, opened.map(({ id }) => id), opened.map(({ executor }) => executor), closed],
  );
}
