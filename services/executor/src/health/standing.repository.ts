import { Injectable } from '@nestjs/common';
import { accessVersion, type Connection } from '#contracts/state';
import { Database } from '#infrastructure/postgres/database';
import { StateFollower } from '#infrastructure/state/state-follower';
import type { Standing } from './standing.js';

interface Row {
  id: string;
  subject: string;
  version: string;
  revision: number;
  standing: Standing;
}

/** A standing is of a subject of a connection, and lapses when the connection's URL or credential changes. */
@Injectable()
export class StandingRepository {
  constructor(
    private readonly database: Database,
    private readonly state: StateFollower,
  ) {}

  async find(
    workspace: string,
    connections: Connection[],
    subjects: string[],
  ): Promise<(connection: Connection, subject: string) => Standing> {
    const rows = await this.database.inWorkspace(workspace, (manager) =>
      manager.query<Row[]>(
        `SELECT connection_id AS id, subject, version, standing FROM executor.call_health
         WHERE connection_id = ANY($1) AND subject = ANY($2)`,
        [connections.map(({ id }) => id), subjects],
      ),
    );
    const byKey = new Map(
      rows.map(({ id, subject, version, standing }) => [id + subject + version, standing]),
    );
    return (connection, subject) => byKey.get(connection.id + subject + accessVersion(connection)) ?? {};
  }

  /** Resolves to the standing before and after. A replica whose state is behind changes nothing. */
  change(
    connection: Connection,
    subject: string,
    change: (standing: Standing) => Standing,
  ): Promise<[before: Standing, after: Standing]> {
    const { id, workspace } = connection;
    const [version, { revision }] = [accessVersion(connection), this.state.index];
    return this.database.inWorkspace(workspace, async (manager) => {
      // The update changes nothing, but locks the row and returns it.
      const [row] = await manager.query<[Row]>(
        `INSERT INTO executor.call_health VALUES ($1, $2, $3, $4, $5, '{}')
         ON CONFLICT (connection_id, subject) DO UPDATE SET subject = excluded.subject
         RETURNING version, revision, standing`,
        [id, subject, workspace, version, revision],
      );
      if (row.version !== version && Number(row.revision) > revision) return [{}, {}];
      const before = row.version === version ? row.standing : {};
      const after = change(before);
      await manager.query(
        `UPDATE executor.call_health SET version = $3, revision = greatest(revision, $4), standing = $5
         WHERE connection_id = $1 AND subject = $2`,
        [id, subject, version, revision, JSON.stringify(after)],
      );
      return [before, after];
    });
  }

  /** Removes the rows of connections and people that had gone by this replica's revision. */
  async forgetRemoved(lastingSubjects: string[]): Promise<void> {
    const { connections, members, revision, unreadable } = await this.state.current();
    // What this replica cannot read would look as if it had been removed.
    if (unreadable.size > 0) return;
    const values = [revision, [...connections.keys()], [...lastingSubjects, ...members.keys()]];
    await this.database.acrossWorkspaces((manager) =>
      manager.query(
        'DELETE FROM executor.call_health WHERE revision <= $1 AND (connection_id <> ALL($2) OR subject <> ALL($3))',
        values,
      ),
    );
  }
}
