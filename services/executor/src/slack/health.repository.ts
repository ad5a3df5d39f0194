import { Injectable } from '@nestjs/common';
import type { SlackHealth } from '#contracts/slack';
import type { SlackApp } from '#contracts/state';
import { Bus } from '#infrastructure/nats/bus';
import { Database } from '#infrastructure/postgres/database';

export const REPORT_MS = 5000;

type AppRef = Pick<SlackApp, 'workspace' | 'id'>;
type Report = { error: string | null };

/** Each replica reports on its own socket, so any of them can tell the status. */
@Injectable()
export class HealthRepository {
  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
  ) {}

  /** Without a report, this replica is neither connected nor failing. */
  async reportSocket({ workspace, id }: AppRef, report?: Report): Promise<void> {
    await this.database.inWorkspace(workspace, (manager) =>
      report
        ? manager.query(
            `INSERT INTO executor.slack_sockets VALUES ($1, $2, $3, $4, now())
             ON CONFLICT (app_id, replica) DO UPDATE SET error = $4, seen_at = now()`,
            [workspace, id, this.bus.replica, report.error],
          )
        : manager.query('DELETE FROM executor.slack_sockets WHERE app_id = $1 AND replica = $2', [
            id,
            this.bus.replica,
          ]),
    );
  }

  read({ workspace, id }: AppRef): Promise<SlackHealth> {
    return this.database.inWorkspace(workspace, async (manager) => {
      // One open socket is enough.
      const [socket] = await manager.query<Report[]>(
        `SELECT error FROM executor.slack_sockets WHERE app_id = $1 AND seen_at > now() - make_interval(secs => $2)
         ORDER BY error NULLS FIRST LIMIT 1`,
        [id, (3 * REPORT_MS) / 1000],
      );
      const [posting] = await manager.query<Report[]>(
        'SELECT error FROM executor.slack_turns WHERE app_id = $1',
        [id],
      );
      const lastError = socket?.error ?? posting?.error ?? null;
      return { status: lastError ? 'failing' : socket ? 'connected' : 'connecting', lastError };
    });
  }

  async forgetOld(): Promise<void> {
    await this.database.acrossWorkspaces((manager) =>
      manager.query(`DELETE FROM executor.slack_sockets WHERE seen_at < now() - interval '1 hour'`),
    );
  }
}
