import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { AuditRecord } from '#contracts/audit';
import { Database } from '#infrastructure/postgres/database';
import { repeat, type Repetition } from '#infrastructure/timing';
import { mentionsOf } from './mentions.js';

const BATCH = 500;
const SEARCH_WAIT_MS = 1000;

export interface IndexedRow {
  sequence: number;
  body: string;
}

/**
 * Finds the changes that concern a person, an agent or a connection. It follows each chain by a cursor, so it covers
 * records of any age, and appending to a chain does not wait for it.
 */
@Injectable()
export class MentionIndex implements OnApplicationBootstrap, OnModuleDestroy {
  private loop?: Repetition;

  constructor(private readonly database: Database) {}

  onApplicationBootstrap(): void {
    this.loop = repeat('index the changes in the audit log', 60_000, async () => {
      for (const workspace of await this.behind()) if (!(await this.catchUp(workspace))) this.loop?.hurry();
    });
  }

  async onModuleDestroy(): Promise<void> {
    await this.loop?.stop();
  }

  /** Resolves to false if a moment was not enough. */
  async catchUp(workspace: string): Promise<boolean> {
    const deadline = Date.now() + SEARCH_WAIT_MS;
    do {
      if ((await this.database.inWorkspace(workspace, (manager) => advance(manager, workspace))) < BATCH)
        return true;
    } while (Date.now() < deadline);
    return false;
  }

  /** Adds whatever of these records is missing. No hash covers the index, so the check of a chain restores it. */
  async mend(workspace: string, rows: (IndexedRow & { kind: string | null })[]): Promise<void> {
    const indexed = rows.filter((row) => row.kind === 'change' || isObserved(row));
    if (indexed.length > 0)
      await this.database.inWorkspace(workspace, (manager) => add(manager, workspace, indexed));
  }

  private async behind(): Promise<string[]> {
    const rows = await this.database.acrossWorkspaces((manager) =>
      manager.query<{ workspace: string }[]>(
        `SELECT workspace FROM audit.chains LEFT JOIN audit.mention_cursors done USING (workspace)
         WHERE chains.sequence > coalesce(done.sequence, 0)`,
      ),
    );
    return rows.map(({ workspace }) => workspace);
  }
}

/** The cursor passes over calls, so those that were observed, have findings or are a workload's are added as they are stored. */
export async function addObserved(
  manager: EntityManager,
  workspace: string,
  rows: IndexedRow[],
): Promise<void> {
  const observed = rows.filter(isObserved);
  if (observed.length > 0) await add(manager, workspace, observed);
}

function isObserved({ body }: IndexedRow): boolean {
  const isOfWorkload = body.includes('"subject":') && body.includes('"kind":"call"');
  return isOfWorkload || body.includes('"observed":[') || body.includes('"findings":[');
}

/** Names must not outlast the records that they came from. */
export async function dropMentions(
  manager: EntityManager,
  workspace: string,
  through: number,
): Promise<void> {
  await manager.query('DELETE FROM audit.mentions WHERE workspace = $1 AND sequence <= $2', [
    workspace,
    through,
  ]);
}

/** Indexes the next changes, and resolves to their number. */
async function advance(manager: EntityManager, workspace: string): Promise<number> {
  // This also locks the cursor, so that replicas take turns.
  const [{ done, head }] = await manager.query<[{ done: number; head: number | null }]>(
    `INSERT INTO audit.mention_cursors VALUES ($1, 0) ON CONFLICT (workspace) DO UPDATE SET workspace = $1
     RETURNING sequence AS done, (SELECT sequence FROM audit.chains WHERE workspace = $1) AS head`,
    [workspace],
  );
  if (head === null || head <= done) return 0;
  const rows = await manager.query<IndexedRow[]>(
    `SELECT sequence, body FROM audit.records
     WHERE workspace = $1 AND kind = 'change' AND sequence > $2 AND sequence <= $3 ORDER BY sequence LIMIT ${BATCH}`,
    [workspace, done, head],
  );
  await add(manager, workspace, rows);
  await manager.query('UPDATE audit.mention_cursors SET sequence = $2 WHERE workspace = $1', [
    workspace,
    rows.length < BATCH ? head : rows.at(-1)!.sequence,
  ]);
  return rows.length;
}

async function add(manager: EntityManager, workspace: string, rows: IndexedRow[]): Promise<void> {
  const found = rows.flatMap(({ sequence, body }) =>
    mentionsIn(body).map((mention) => ({ mention, sequence })),
  );
  await manager.query(
    'INSERT INTO audit.mentions SELECT $1, unnest($2::text[]), unnest($3::bigint[]) ON CONFLICT DO NOTHING',
    [workspace, found.map(({ mention }) => mention), found.map(({ sequence }) => sequence)],
  );
}

function mentionsIn(body: string): string[] {
  try {
    return mentionsOf(JSON.parse(body) as AuditRecord);
  } catch {
    // A record that has been tampered with must not stop the search, or the check that reports it.
    return [];
  }
}
