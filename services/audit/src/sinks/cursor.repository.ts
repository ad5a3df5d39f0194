import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { Output } from '#contracts/rpc/operations';
import { SINK_TIMEOUT_SECONDS } from '#contracts/sinks';
import type { Sink } from '#contracts/state';
import { Database } from '#infrastructure/postgres/database';

/** It outlasts the request that its holder may have begun, so that two batches of one sink are never on their way. */
const LEASE = `interval '${SINK_TIMEOUT_SECONDS + 10} seconds'`;
const IS_DUE = 'coalesce(greatest(leased_until, retry_at) <= now(), true)';
const COLUMNS = `id, workspace, type, since, destination, sequence, hash, lease, failures,
  batch_records AS "batchRecords", delivered_at AS "deliveredAt"`;

export type SinkRef = Pick<Sink, 'id' | 'workspace'>;

export interface Position {
  sequence: number;
  /** Null where the log no longer has that record. */
  hash: string | null;
}

export interface Cursor extends SinkRef, Position, Pick<Sink, 'type'> {
  since: Date | null;
  destination: string;
  lease: string | null;
  failures: number;
  /** Set once the receiver has refused a batch as too large. */
  batchRecords: number | null;
  deliveredAt: Date | null;
}

/** What a turn has come to. */
export interface Turn {
  to?: Position;
  lost?: number;
  batchRecords?: number;
  /** Missing if nothing was sent, or if the answer says nothing about the receiver's health. */
  attempt?: { error: string | null; waitSeconds?: number };
}

/** Where each sink is in its chain, and who is sending to it. */
@Injectable()
export class CursorRepository {
  constructor(private readonly database: Database) {}

  /** Makes the cursors those of the listed sinks. A list that is older than a cursor leaves it alone. */
  follow({ revision, sinks }: Output<'executor.listSinks'>): Promise<void> {
    return this.database.acrossWorkspaces(async (manager) => {
      const rows = await manager.query<Pick<Cursor, 'id' | 'destination'>[]>(
        'SELECT id, destination FROM audit.sink_cursors',
      );
      const unlisted = new Map(rows.map(({ id, destination }) => [id, destination]));
      // Replicas take the rows' locks in one order.
      for (const { id, workspace, type, since, urlSecretId, headersSecretId } of sinks.toSorted(
        (one, other) => (one.id < other.id ? -1 : 1),
      )) {
        const [known, destination] = [unlisted.get(id), `${urlSecretId} ${headersSecretId}`];
        unlisted.delete(id);
        if (known === destination) continue;
        const { sequence, hash } = await startOf(manager, workspace, since);
        await manager.query(
          `INSERT INTO audit.sink_cursors (id, workspace, type, since, destination, revision, sequence, hash)
           VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
           ON CONFLICT (id) DO UPDATE SET destination = $5, revision = $6, retry_at = NULL, failures = 0, batch_records = NULL
           WHERE sink_cursors.revision < $6`,
          [id, workspace, type, since, destination, revision, sequence, hash],
        );
      }
      if (unlisted.size > 0)
        await manager.query('DELETE FROM audit.sink_cursors WHERE id = ANY($1) AND revision < $2', [
          [...unlisted.keys()],
          revision,
        ]);
    });
  }

  /** The sinks that have something to get, and neither wait nor are being sent to. */
  due(): Promise<SinkRef[]> {
    return this.database.acrossWorkspaces((manager) =>
      manager.query(
        `SELECT id, workspace FROM audit.sink_cursors c JOIN audit.chains USING (workspace)
         WHERE c.sequence <> chains.sequence AND ${IS_DUE} ORDER BY greatest(retry_at, delivered_at) NULLS FIRST`,
      ),
    );
  }

  async find({ id, workspace }: SinkRef): Promise<Cursor | undefined> {
    const [cursor] = await this.database.inWorkspace(workspace, (manager) =>
      manager.query<Cursor[]>(`SELECT ${COLUMNS} FROM audit.sink_cursors WHERE id = $1`, [id]),
    );
    return cursor;
  }

  /** Takes the sink for one turn, unless another replica has. */
  async lease({ id, workspace }: SinkRef): Promise<Cursor | undefined> {
    const [[cursor]] = await this.database.inWorkspace(workspace, (manager) =>
      manager.query<[Cursor[]]>(
        `UPDATE audit.sink_cursors SET lease = gen_random_uuid(), leased_until = now() + ${LEASE}
         WHERE id = $1 AND ${IS_DUE} RETURNING ${COLUMNS}`,
        [id],
      ),
    );
    return cursor;
  }

  /** Whether the lease still holds. Reading a batch can take long, so this comes just before it is sent. */
  async renew({ id, workspace, lease }: Cursor): Promise<boolean> {
    const [, count] = await this.database.inWorkspace(workspace, (manager) =>
      manager.query<[unknown, number]>(
        `UPDATE audit.sink_cursors SET leased_until = now() + ${LEASE} WHERE id = $1 AND lease = $2`,
        [id, lease],
      ),
    );
    return count > 0;
  }

  /** Ends a turn. Nothing is noted if the sink has been removed, or another replica has taken it over. */
  release(
    { id, workspace, lease, destination }: Cursor,
    { to, lost = 0, batchRecords, attempt }: Turn,
  ): Promise<void> {
    return this.database.inWorkspace(workspace, async (manager) => {
      const update = (changes: string, values: unknown[], condition = 'true'): Promise<unknown> =>
        manager.query(
          `UPDATE audit.sink_cursors SET ${changes} WHERE id = $1 AND lease = $2 AND ${condition}`,
          [id, lease, ...values],
        );
      // A failover may have taken the records that were sent, and put others under their numbers.
      if (to)
        await update(
          'sequence = $3, hash = $4, lost = lost + $5, delivered_at = CASE WHEN $7 THEN now() ELSE delivered_at END',
          [to.sequence, to.hash, lost, workspace, attempt !== undefined],
          '($4::text IS NULL OR EXISTS (SELECT FROM audit.records r WHERE (r.workspace, r.sequence, r.hash) = ($6, $3, $4)))',
        );
      if (batchRecords) await update('batch_records = $3', [batchRecords]);
      // What the receiver before an edit has answered must not delay the new one.
      if (attempt)
        await update(
          `last_error = $3, retry_at = now() + make_interval(secs => $4), failures = CASE WHEN $4 IS NULL THEN 0 ELSE failures + 1 END`,
          [attempt.error, attempt.waitSeconds, destination],
          'destination = $5',
        );
      await update('lease = NULL, leased_until = NULL', []);
    });
  }

  async endWait({ id, workspace }: SinkRef): Promise<void> {
    await this.database.inWorkspace(workspace, (manager) =>
      manager.query('UPDATE audit.sink_cursors SET retry_at = NULL WHERE id = $1', [id]),
    );
  }

  start({ workspace, since }: Cursor): Promise<Position> {
    return this.database.inWorkspace(workspace, (manager) => startOf(manager, workspace, since));
  }
}

/** The place before a sink's first record. What retention dropped before that is no loss of the sink's. */
async function startOf(
  manager: EntityManager,
  workspace: string,
  since: Date | string | null,
): Promise<Position> {
  const [position] = await manager.query<Position[]>(
    `(SELECT sequence, hash FROM audit.records WHERE workspace = $1 AND stored_at < $2 ORDER BY sequence DESC LIMIT 1)
     UNION ALL SELECT sequence, NULL FROM audit.checkpoints WHERE workspace = $1 AND kind = 'start'
     ORDER BY sequence DESC LIMIT 1`,
    [workspace, since],
  );
  return position ?? { sequence: 0, hash: null };
}
