// Each charge holds the running total of its pool. So the use of a window is the difference of two rows, and the moment
// at which there is room again is a third. All three are found by index, and all times are PostgreSQL's.
import type { EntityManager } from 'typeorm';

export interface Pool {
  quotaId: string;
  pool: string;
}

/** What is asked of a pool. The amount is at most the limit. */
export interface Asked extends Pool {
  window: number;
  limit: number;
  amount: number;
}

export interface Standing {
  used: number;
  /** Null if the amount fits now. */
  waitMs: number | null;
}

/** Finds a charge again. The time is text, which keeps its microseconds. */
export interface Posting extends Pool {
  chargedAt: string;
}

const GIVEN = `jsonb_to_recordset($1) AS given
  ("quotaId" uuid, pool uuid, "window" int, "limit" numeric, amount numeric, "chargedAt" timestamptz, place int)`;
const CHARGES = 'executor.quota_charges WHERE quota_id = given."quotaId" AND pool = given.pool';
const LATEST = `LATERAL (SELECT total, charged_at FROM ${CHARGES} ORDER BY charged_at DESC LIMIT 1) latest`;

const rowsOf = (pools: Pool[]): string => JSON.stringify(pools.map((pool, place) => ({ ...pool, place })));

/**
 * The planner takes a pool that is newer than its statistics for a small one, and would read and sort all of it. With
 * sorting off, a sort that cannot be avoided looks so costly that the query would be compiled.
 */
const BY_INDEX = `set_config('enable_sort', 'off', true), set_config('jit', 'off', true)`;

/** For a transaction that reads pools without locking them. */
export async function readByIndex(manager: EntityManager): Promise<void> {
  await manager.query(`SELECT ${BY_INDEX}`);
}

/** Everybody takes the locks in one order, so nobody waits in a circle. */
export async function lockPools(manager: EntityManager, pools: Pool[]): Promise<void> {
  await manager.query(
    `SELECT pg_advisory_xact_lock(name), ${BY_INDEX}
     FROM (SELECT hashtextextended(pool, 0) AS name FROM unnest($1::text[]) pool ORDER BY 1) names`,
    [pools.map(({ quotaId, pool }) => `quota ${quotaId} ${pool}`)],
  );
}

/** In the order of `asked`; now, or `at` a later time if nothing more is charged. */
export function readStandings(manager: EntityManager, asked: Asked[], at?: string): Promise<Standing[]> {
  // The bounds are worked out in steps of their own, since row-level security keeps arithmetic out of an index scan.
  return manager.query(
    `WITH windows AS MATERIALIZED (
       SELECT *, greatest(statement_timestamp(), $2) - "window" * interval '1 second' AS since FROM ${GIVEN}
     ), uses AS MATERIALIZED (
       SELECT given.*, coalesce(latest.total - oldest.before, 0) AS used,
         latest.total + amount - "limit" AS must_pass, (latest.total + amount - "limit")::float8 AS roughly
       FROM windows given LEFT JOIN ${LATEST} ON true LEFT JOIN LATERAL (
         SELECT total - amount AS before FROM ${CHARGES} AND charged_at > since ORDER BY charged_at LIMIT 1
       ) oldest ON true
     )
     SELECT used::float8, CASE WHEN used + amount > "limit" THEN (
       SELECT ceil(extract(epoch FROM charged_at - since) * 1000)::float8 FROM ${CHARGES}
       AND rough_total >= roughly AND total >= must_pass ORDER BY rough_total, charged_at LIMIT 1
     ) END AS "waitMs"
     FROM uses given ORDER BY place`,
    [rowsOf(asked), at ?? null],
  );
}

/** The pools must be locked. A clock that has been set back does not change the order of a pool's charges. */
export function post(
  manager: EntityManager,
  workspace: string,
  chargeId: string,
  asked: Asked[],
): Promise<Posting[]> {
  return manager.query(
    `INSERT INTO executor.quota_charges (quota_id, pool, charged_at, workspace, charge_id, amount, total)
     SELECT "quotaId", pool, greatest(statement_timestamp(), latest.charged_at + interval '1 microsecond'), $2, $3,
       amount, coalesce(latest.total, 0) + amount
     FROM ${GIVEN} LEFT JOIN ${LATEST} ON true
     RETURNING quota_id AS "quotaId", pool, to_json(charged_at) AS "chargedAt"`,
    [rowsOf(asked), workspace, chargeId],
  );
}

/** The pools must be locked. It rewrites only what has been charged since, and does nothing a second time. */
export async function cancel(manager: EntityManager, chargeId: string, postings: Posting[]): Promise<void> {
  for (const { quotaId, pool, chargedAt } of postings)
    await manager.query(
      `WITH gone AS (
         DELETE FROM executor.quota_charges WHERE quota_id = $1 AND pool = $2 AND charged_at = $3 AND charge_id = $4
         RETURNING amount
       )
       UPDATE executor.quota_charges SET total = total - gone.amount FROM gone
       WHERE quota_id = $1 AND pool = $2 AND charged_at > $3`,
      [quotaId, pool, chargedAt, chargeId],
    );
}

/** False if the receipt has been used before. */
export async function useReceipt(manager: EntityManager, workspace: string, id: string): Promise<boolean> {
  const rows = await manager.query<unknown[]>(
    'INSERT INTO executor.quota_receipts (id, workspace) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING id',
    [id, workspace],
  );
  return rows.length > 0;
}

export async function restoreReceipt(manager: EntityManager, id: string): Promise<void> {
  await manager.query('DELETE FROM executor.quota_receipts WHERE id = $1', [id]);
}

/** It steps from pool to pool through the index, without reading their charges. */
export function findPools(manager: EntityManager, quotaIds: string[]): Promise<Pool[]> {
  const first = 'SELECT pool FROM executor.quota_charges WHERE quota_id = id';
  return manager.query(
    `WITH RECURSIVE pools (id, found) AS (
       SELECT id, (${first} ORDER BY pool LIMIT 1) FROM unnest($1::uuid[]) id
       UNION ALL
       SELECT id, (${first} AND pool > found ORDER BY pool LIMIT 1) FROM pools WHERE found IS NOT NULL
     )
     SELECT id AS "quotaId", found AS pool FROM pools WHERE found IS NOT NULL`,
    [quotaIds],
  );
}
