import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { log } from '#infrastructure/log';
import { Database } from '#infrastructure/postgres/database';
import { repeat, type Repetition } from '#infrastructure/timing';
import { BlockBuilder } from './block-builder.js';
import { OTHER, type PairedRow } from './paired-row.js';
import { BLOCK, encodePlaces } from './places.js';

const TICK_MS = 5000;
const READ_AT_ONCE = 1024;

/** For a row of `chains`: its first block that is not in the index. Retention may have dropped those before it. */
export const NEXT_BLOCK = `greatest(
  (SELECT max(block) + 1 FROM audit.blocks WHERE workspace = chains.workspace AND block < (chains.sequence + 1) / ${BLOCK}),
  (SELECT (max(sequence) + 1) / ${BLOCK} FROM audit.checkpoints WHERE workspace = chains.workspace AND kind = 'start'), 0)`;
const IS_FULL = `${NEXT_BLOCK} < (chains.sequence + 1) / ${BLOCK}`;

/**
 * Indexes each block of a chain once the block is full. It follows the chains, so it covers records of any age and no
 * append waits for it. A block adds a row for each of its terms, where PostgreSQL's indexes would add several for each record.
 */
@Injectable()
export class TermIndex implements OnApplicationBootstrap, OnModuleDestroy {
  private loop?: Repetition;

  constructor(private readonly database: Database) {}

  onApplicationBootstrap(): void {
    this.loop = repeat('index the audit log', TICK_MS, async () => {
      // One workspace's failure must not keep those after it waiting.
      const failures: unknown[] = [];
      for (const workspace of await this.behind())
        if (await this.advance(workspace).catch((error: unknown) => void failures.push(error)))
          this.loop?.hurry();
      if (failures.length > 0) throw failures[0];
    });
  }

  async onModuleDestroy(): Promise<void> {
    await this.loop?.stop();
  }

  /** Has a block that these records have filled indexed at once, so that searches scan little. */
  noteAppended(after: number, through: number): void {
    if (Math.floor((after + 1) / BLOCK) < Math.floor((through + 1) / BLOCK)) this.loop?.hurry();
  }

  /**
   * Builds again the blocks that end in this part of a chain. No hash covers the index, so the check of a chain restores it.
   * Retention has dropped the records up to `start`, which rightly changes the block that it has cut.
   */
  async mend(
    workspace: string,
    { start, after, through }: Record<'start' | 'after' | 'through', number>,
  ): Promise<void> {
    for (let block = Math.floor((after + 1) / BLOCK); (block + 1) * BLOCK - 1 <= through; block++) {
      const wasWrong = await this.database.inWorkspace(workspace, async (manager) => {
        await manager.query('SELECT pg_advisory_xact_lock(hashtext($1))', [lockOf(workspace)]);
        const [chain] = await manager.query<{ next: number }[]>(
          `SELECT ${NEXT_BLOCK} AS next FROM audit.chains WHERE workspace = $1`,
          [workspace],
        );
        return block < (chain?.next ?? 0) && indexBlock(manager, workspace, block);
      });
      if (wasWrong && (start === 0 || block * BLOCK > start))
        log.warn({ workspace, block }, 'The search index did not fit the audit log, and has been rebuilt');
    }
  }

  private async behind(): Promise<string[]> {
    const rows = await this.database.acrossWorkspaces((manager) =>
      manager.query<{ workspace: string }[]>(
        `SELECT workspace FROM audit.chains WHERE sequence + 1 >= ${BLOCK} AND ${IS_FULL}`,
      ),
    );
    return rows.map(({ workspace }) => workspace);
  }

  /** Resolves to false if there is no full block to index, or another replica is at it. */
  private advance(workspace: string): Promise<boolean> {
    return this.database.inWorkspace(workspace, async (manager) => {
      const [{ isOurs }] = await manager.query<[{ isOurs: boolean }]>(
        'SELECT pg_try_advisory_xact_lock(hashtext($1)) AS "isOurs"',
        [lockOf(workspace)],
      );
      if (!isOurs) return false;
      const [chain] = await manager.query<{ next: number }[]>(
        `SELECT ${NEXT_BLOCK} AS next FROM audit.chains WHERE workspace = $1 AND ${IS_FULL}`,
        [workspace],
      );
      return chain !== undefined && indexBlock(manager, workspace, chain.next);
    });
  }
}

/** Drops the blocks whose records retention drops. */
export async function dropBlocks(manager: EntityManager, workspace: string, through: number): Promise<void> {
  for (const table of ['postings', 'blocks'])
    await manager.query(`DELETE FROM audit.${table} WHERE workspace = $1 AND block < $2`, [
      workspace,
      Math.floor((through + 1) / BLOCK),
    ]);
}

const lockOf = (workspace: string): string => `toolgate.terms.${workspace}`;

/** Resolves to whether it has changed the index. A posting that should not be there hides nothing, and may stay. */
async function indexBlock(manager: EntityManager, workspace: string, block: number): Promise<boolean> {
  const builder = new BlockBuilder();
  for (let from = block * BLOCK; from < (block + 1) * BLOCK; from += READ_AT_ONCE) {
    const rows = await manager.query<Omit<PairedRow, 'hash'>[]>(
      `SELECT sequence, body, ${OTHER} FROM audit.records found
       WHERE workspace = $1 AND sequence >= $2 AND sequence < $3 ORDER BY sequence`,
      [workspace, from, from + READ_AT_ONCE],
    );
    for (const row of rows) builder.add(row);
  }
  const postings = builder.postings();
  const [{ hasChanged }] = await manager.query<[{ hasChanged: boolean }]>(
    `WITH times AS (
       INSERT INTO audit.blocks AS known VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (workspace, block) DO UPDATE
       SET (earliest, latest, earliest_by_stretch, latest_by_stretch) = ($3, $4, $5, $6) WHERE known <> excluded RETURNING 1
     ), terms AS (
       INSERT INTO audit.postings AS known
       SELECT $1, term, $2, partners::int[], places FROM unnest($7::int[], $8::text[], $9::bytea[]) given (term, partners, places)
       ON CONFLICT (workspace, term, block) DO UPDATE
       SET partners = excluded.partners, places = excluded.places WHERE known <> excluded RETURNING 1
     ) SELECT EXISTS (TABLE times) OR EXISTS (TABLE terms) AS "hasChanged"`,
    [
      ...[workspace, block, Math.min(...builder.earliest), Math.max(...builder.latest)],
      ...[builder.earliest, builder.latest],
      postings.map(({ term }) => term),
      postings.map(({ partners }) => `{${[...partners].join()}}`),
      postings.map(({ places }) => encodePlaces(places)),
    ],
  );
  return hasChanged;
}
