import pg from 'pg';
import type { TestWorkspace } from '#testing/test-workspace';

const UNSENT = `workspace = $1 AND status <> 'delivered'`;

/** Executors go by PostgreSQL's clock, which all tests share. This is time as one workspace's deliveries see it. */
export class DeliveryClock {
  private constructor(
    private readonly client: pg.Client,
    private readonly workspace: string,
  ) {}

  static async of({ stack, id }: TestWorkspace): Promise<DeliveryClock> {
    const client = new pg.Client(stack.internals.databaseUrl);
    await client.connect();
    return new DeliveryClock(client, id);
  }

  /** Nothing falls due until `advance`. Under this lock an executor can note an attempt, but cannot claim the next. */
  async stop(): Promise<void> {
    await this.client.query('BEGIN');
    await this.client.query(`SELECT FROM executor.deliveries WHERE ${UNSENT} FOR KEY SHARE`, [
      this.workspace,
    ]);
  }

  /** Jumps ahead, and lets the clock run. */
  async advance(seconds: number): Promise<void> {
    await this.client.query(
      `UPDATE executor.deliveries SET (created_at, attempted_at, due_at) = (created_at - span, attempted_at - span, due_at - span)
       FROM make_interval(secs => $2) span WHERE ${UNSENT}`,
      [this.workspace, seconds],
    );
    await this.client.query('COMMIT');
  }

  close(): Promise<void> {
    return this.client.end();
  }
}
