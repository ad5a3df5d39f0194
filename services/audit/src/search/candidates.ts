import type { EntityManager } from 'typeorm';
import type { AuditFilter } from '#contracts/audit';
import { OTHER, type PairedRow } from '../terms/paired-row.js';
import { BLOCK } from '../terms/places.js';
import { NEXT_BLOCK } from '../terms/term-index.js';
import { indexedSequences } from './indexed-sequences.js';
import { scanCondition } from './scan-condition.js';

export interface Candidate extends PairedRow {
  sealed: string | null;
}

const COLUMNS = `sequence, hash, body, ${OTHER}, (SELECT sealed FROM audit.payloads WHERE id = found.id) AS sealed`;
/** A search with a small limit may still have to pass over many rows. */
const MIN_BATCH = 20;

/** The rows that may match a filter, newest first: those that the index has yet to reach, and then those that it names. */
export async function* candidatesFor(
  manager: EntityManager,
  workspace: string,
  filter: AuditFilter,
): AsyncGenerator<Candidate> {
  const [chain] = await manager.query<{ next: number }[]>(
    `SELECT ${NEXT_BLOCK} AS next FROM audit.chains WHERE workspace = $1`,
    [workspace],
  );
  const unindexed = (chain?.next ?? 0) * BLOCK;
  const cursor = Number(filter.cursor ?? Number.MAX_SAFE_INTEGER);
  const size = Math.max(filter.limit + 1, MIN_BATCH);

  for (let before = cursor; before > unindexed;) {
    const parameters: unknown[] = [workspace, unindexed, before, size];
    const condition = scanCondition(filter, (value) => `$${parameters.push(value)}`);
    const rows = await manager.query<Candidate[]>(
      `SELECT ${COLUMNS} FROM audit.records found
       WHERE workspace = $1 AND sequence >= $2 AND sequence < $3 AND ${condition} ORDER BY sequence DESC LIMIT $4`,
      parameters,
    );
    yield* rows;
    before = rows.length < size ? unindexed : rows.at(-1)!.sequence;
  }
  if (unindexed === 0) return;

  const sequences: number[] = [];
  for await (const sequence of indexedSequences(manager, workspace, filter, Math.min(cursor, unindexed)))
    if (sequences.push(sequence) === size) yield* await rowsAt(manager, workspace, sequences.splice(0));
  if (sequences.length > 0) yield* await rowsAt(manager, workspace, sequences);
}

function rowsAt(manager: EntityManager, workspace: string, sequences: number[]): Promise<Candidate[]> {
  return manager.query(
    `SELECT ${COLUMNS} FROM unnest($2::bigint[]) given (place),
       LATERAL (SELECT * FROM audit.records WHERE workspace = $1 AND sequence = place OFFSET 0) found
     ORDER BY sequence DESC`,
    [workspace, sequences],
  );
}
