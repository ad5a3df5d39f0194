import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { SinkProgress } from '#contracts/sinks';
import { Database } from '#infrastructure/postgres/database';
import type { StoredRecord } from './batch-body.js';
import type { Position } from './cursor.repository.js';

/** A batch takes no further record once it has this much. */
const BATCH_BYTES = 256 * 1024;

export interface Backlog {
  head: number;
  /** The chain no longer has the cursor's record at its place, as after a restore. */
  hasDiverged: boolean;
  records: StoredRecord[];
}

export interface Lag extends Omit<SinkProgress, 'lastDeliveredAt'> {
  id: string;
  lastDeliveredAt: Date | null;
}

/** Reads what sinks have yet to get. */
@Injectable()
export class BacklogRepository {
  constructor(private readonly database: Database) {}

  after(workspace: string, { sequence, hash }: Position, maxRecords: number): Promise<Backlog> {
    return this.database.inWorkspace(workspace, async (manager) => {
      const [{ head, fits }] = await manager.query<[{ head: number; fits: boolean | null }]>(
        `SELECT coalesce((SELECT sequence FROM audit.chains WHERE workspace = $1), 0) AS head,
           (SELECT bool_or(hash = $3) FROM audit.records WHERE workspace = $1 AND sequence = $2) AS fits`,
        [workspace, sequence, hash],
      );
      const records = await manager.query<StoredRecord[]>(
        `SELECT sequence, hash, body, time, stored_at AS "storedAt" FROM (
           SELECT *, sum(octet_length(body)) OVER (ORDER BY sequence) - octet_length(body) AS bytes_before FROM (
             SELECT * FROM audit.records WHERE workspace = $1 AND sequence > $2 AND sequence <= $3 ORDER BY sequence LIMIT $4
           ) page
         ) measured WHERE bytes_before < ${BATCH_BYTES} ORDER BY sequence`,
        [workspace, sequence, head, maxRecords],
      );
      return { head, hasDiverged: head < sequence || fits === false, records };
    });
  }

  /** Of one workspace's sinks, or of all. */
  lags(workspace?: string): Promise<Lag[]> {
    const read = (manager: EntityManager): Promise<Lag[]> =>
      manager.query(
        `SELECT id, last_error AS "lastError", delivered_at AS "lastDeliveredAt", lost AS "lostRecords",
           CASE WHEN last_error IS NOT NULL THEN 'failing' WHEN delivered_at IS NULL THEN 'untried' ELSE 'healthy' END AS status,
           greatest(chains.sequence - c.sequence, 0) AS "lagRecords",
           greatest((SELECT round(extract(epoch FROM now() - stored_at), 1) FROM audit.records r
             WHERE r.workspace = c.workspace AND r.sequence > c.sequence ORDER BY r.sequence LIMIT 1), 0)::float AS "lagSeconds"
         FROM audit.sink_cursors c LEFT JOIN audit.chains USING (workspace)`,
      );
    return workspace ? this.database.inWorkspace(workspace, read) : this.database.acrossWorkspaces(read);
  }
}
