import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Database } from '#infrastructure/postgres/database';
import { StateFollower } from '#infrastructure/state/state-follower';
import { repeat, type Repetition } from '#infrastructure/timing';

const PAUSE_MS = 10 * 60_000;
const BATCH = 10_000;
/** Longer than a `requestState` with a receipt is valid, and than this replica's state can be behind. */
const GRACE = `interval '2 hours'`;

/** Deletes the charges that have left their window, and those of quotas that are gone. No count depends on it. */
@Injectable()
export class LedgerSweeper implements OnApplicationBootstrap, OnModuleDestroy {
  private sweeps?: Repetition;

  constructor(
    private readonly database: Database,
    private readonly state: StateFollower,
  ) {}

  onApplicationBootstrap(): void {
    this.sweeps = repeat('sweep the ledger of quotas', PAUSE_MS, () => this.sweep());
  }

  async onModuleDestroy(): Promise<void> {
    await this.sweeps?.stop();
  }

  private async sweep(): Promise<void> {
    const index = await this.state.current();
    // A quota that this replica cannot read would seem to be gone.
    if (index.unreadable.size > 0) return;
    const quotas = [...index.quotas.values()];
    const [, count] = await this.database.acrossWorkspaces(async (manager) => {
      await manager.query(`DELETE FROM executor.quota_receipts WHERE used_at < now() - ${GRACE}`);
      return manager.query<[unknown, number]>(
        `DELETE FROM executor.quota_charges WHERE (quota_id, pool, charged_at) IN (
           SELECT quota_id, pool, charged_at FROM executor.quota_charges charges
           LEFT JOIN unnest($1::uuid[], $2::int[]) AS known (id, seconds) ON id = quota_id
           WHERE charged_at < now() - coalesce(seconds, 0) * interval '1 second' - ${GRACE}
           LIMIT ${BATCH} FOR UPDATE OF charges SKIP LOCKED
         )`,
        [quotas.map(({ id }) => id), quotas.map(({ window }) => window)],
      );
    });
    if (count === BATCH) this.sweeps?.hurry();
  }
}
