import type { EntityManager } from 'typeorm';
import type { AuditFilter } from '#contracts/audit';
import { BLOCK, commonPlaces, STRETCH } from '../terms/places.js';
import { codeOf, periodOf, termsWanted } from '../terms/terms.js';

const MAX_BLOCKS_AT_ONCE = 64;

interface Block {
  block: number;
  sets: Buffer[];
  /** Missing unless the search has a time. */
  earliest?: number[];
  latest?: number[];
}

/** The sequence numbers below `before` at which the index expects a match, highest first. */
export async function* indexedSequences(
  manager: EntityManager,
  workspace: string,
  filter: AuditFilter,
  before: number,
): AsyncGenerator<number> {
  const { since, until } = periodOf(filter);
  const codes = [...new Set(termsWanted(filter).map(codeOf))];
  const hasTime = Boolean(filter.since ?? filter.until);
  let [low, high]: [number | null, number | null] = [0, Math.floor((before - 1) / BLOCK)];
  if (hasTime)
    [{ low, high }] = await manager.query<[{ low: number | null; high: number | null }]>(
      `SELECT min(block) AS low, max(block) AS high FROM audit.blocks
       WHERE workspace = $1 AND block <= $2 AND latest >= $3 AND earliest < $4`,
      [workspace, high, since, until],
    );

  for (let limit = 2; high !== null; limit = Math.min(limit * 4, MAX_BLOCKS_AT_ONCE)) {
    const parameters: unknown[] = [workspace, low, high, limit, ...codes];
    const blocks = await manager.query<Block[]>(blocksSql(codes.length, hasTime), parameters);
    for (const { block, sets, earliest, latest } of blocks) {
      for (const place of commonPlaces(sets)) {
        const stretch = Math.floor(place / STRETCH);
        if (earliest && latest && (latest[stretch]! < since || earliest[stretch]! >= until)) continue;
        if (block * BLOCK + place < before) yield block * BLOCK + place;
      }
    }
    high = blocks.length < limit ? null : blocks.at(-1)!.block - 1;
  }
}

/**
 * The newest blocks in which every two of the terms share a record. Two common terms that never meet thus cost two small
 * rows for each block. "OFFSET 0" fixes the order of the joins, which then does not depend on fresh statistics.
 */
function blocksSql(count: number, hasTime: boolean): string {
  const names = Array.from({ length: count }, (_, index) => `p${index}`);
  const lookUp = (table: string, condition: string, name: string): string =>
    `, LATERAL (SELECT * FROM audit.${table} WHERE workspace = $1 AND block = p0.block ${condition} OFFSET 0) ${name}`;
  const others = names.slice(1).map((name, index) => lookUp('postings', `AND term = $${index + 6}`, name));
  const pairs = names.flatMap((one, index) =>
    names
      .slice(index + 1)
      .map((other) => `AND (${one}.term = ANY(${other}.partners) OR ${other}.term = ANY(${one}.partners))`),
  );
  return `SELECT p0.block, ARRAY[${names.map((name) => `${name}.places`).join(', ')}] AS sets
      ${hasTime ? ', earliest_by_stretch AS earliest, latest_by_stretch AS latest' : ''}
    FROM audit.postings p0 ${others.join('')} ${hasTime ? lookUp('blocks', '', 'times') : ''}
    WHERE p0.workspace = $1 AND p0.term = $5 AND p0.block BETWEEN $2::bigint AND $3::bigint ${pairs.join(' ')}
    ORDER BY p0.block DESC LIMIT $4`;
}
