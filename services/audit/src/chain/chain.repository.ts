import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { type AuditRecord, withoutPayload } from '#contracts/audit';
import { GENESIS_HASH, linkHash } from '#contracts/audit-chain';
import { Database } from '#infrastructure/postgres/database';
import { countActivity } from '../activity/activity.repository.js';
import { noteMatches } from '../activity/rule-matches.js';
import { addObserved, type IndexedRow } from '../mentions/mention-index.js';
import { PayloadRepository } from '../payloads/payload.repository.js';
import { addColumns } from './record-row.js';

interface Head {
  sequence: number;
  hash: string;
  stored_at: Date;
}

@Injectable()
export class ChainRepository {
  constructor(
    private readonly database: Database,
    private readonly payloads: PayloadRepository,
  ) {}

  /** Appends the records that the workspace's chain does not hold yet. */
  append(workspace: string, records: AuditRecord[]): Promise<void> {
    return this.database.inWorkspace(workspace, async (manager) => {
      const head = await lockHead(manager, workspace);
      const seen = await storedPhases(manager, records);
      // Publishers and JetStream both deliver at least once.
      const fresh = records.filter(({ id, phase }) => !seen.has(id + phase) && seen.add(id + phase));
      const storedAt = head.stored_at.toISOString();
      const rows = fresh.map((record) => {
        const body = JSON.stringify(withoutPayload(record));
        head.hash = linkHash(head.hash, ++head.sequence, body);
        return addColumns(
          { workspace, sequence: head.sequence, stored_at: storedAt, hash: head.hash, body },
          record,
        );
      });
      await manager.query(
        `WITH stored AS (INSERT INTO audit.records SELECT * FROM json_populate_recordset(NULL::audit.records, $4))
         UPDATE audit.chains SET sequence = $2, hash = $3 WHERE workspace = $1`,
        [workspace, head.sequence, head.hash, JSON.stringify(rows)],
      );
      await this.payloads.keep(manager, fresh);
      // Another replica may have stored the end before this one got to the start.
      const opened = fresh.filter(({ id, phase }) => phase === 'start' && !seen.has(`${id}end`));
      await trackOpenCalls(manager, workspace, records, opened);
      await countActivity(manager, workspace, fresh);
      await noteMatches(manager, workspace, fresh);
      await addObserved(manager, workspace, rows as unknown as IndexedRow[]);
    });
  }
}

/** Replicas append to one chain in turn. */
async function lockHead(manager: EntityManager, workspace: string): Promise<Head> {
  const [head] = await manager.query<[Head]>(
    `INSERT INTO audit.chains VALUES ($1, 0, $2, now())
     ON CONFLICT (workspace) DO UPDATE SET stored_at = greatest(chains.stored_at, now()) RETURNING sequence, hash, stored_at`,
    [workspace, GENESIS_HASH],
  );
  return head;
}

async function storedPhases(manager: EntityManager, records: AuditRecord[]): Promise<Set<string>> {
  // One look-up for each id. Given a list, the planner reads the whole of a partition that is not yet large.
  const stored = await manager.query<Pick<AuditRecord, 'id' | 'phase'>[]>(
    `SELECT id, phase FROM unnest($1::uuid[]) given (id),
       LATERAL (SELECT phase FROM audit.records WHERE records.id = given.id OFFSET 0) found`,
    [[...new Set(records.map(({ id }) => id))]],
  );
  return new Set(stored.map(({ id, phase }) => id + phase));
}

/** Most calls start and end within one batch, and need no row. */
async function trackOpenCalls(
  manager: EntityManager,
  workspace: string,
  records: AuditRecord[],
  opened: AuditRecord[],
): Promise<void> {
  const ended = new Set(records.filter(({ phase }) => phase === 'end').map(({ id }) => id));
  if (opened.length + ended.size === 0) return;
  await manager.query(
    `WITH closed AS (DELETE FROM audit.open_calls WHERE id = ANY($4))
     INSERT INTO audit.open_calls SELECT unnest($2::uuid[]), $1, unnest($3::text[])`,
    [workspace, opened.map(({ id }) => id), opened.map(({ executor }) => executor), [...ended]],
  );
}
