import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { ErasedCounts, Erasure } from '#contracts/payloads';
import { Database } from '#infrastructure/postgres/database';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { repeat, type Repetition } from '#infrastructure/timing';
import { noteErasure } from './erasures.js';
import { PayloadRepository } from './payload.repository.js';

const SWEEP_MS = 5000;

/** Carries out erasures, here and at the executors. One that is interrupted, or restored after a failover, is taken up again. */
@Injectable()
export class ErasureService implements OnApplicationBootstrap, OnModuleDestroy {
  private sweeps?: Repetition;

  constructor(
    private readonly rpc: RpcClient,
    private readonly database: Database,
    private readonly payloads: PayloadRepository,
  ) {}

  onApplicationBootstrap(): void {
    this.sweeps = repeat('finish erasures', SWEEP_MS, () => this.finishLeftOver());
  }

  onModuleDestroy(): void {
    // An erasure can take long, and another replica takes it up again.
    void this.sweeps?.stop();
  }

  async erase(erasure: Erasure): Promise<ErasedCounts> {
    await this.database.inWorkspace(erasure.workspace, async (manager) => {
      // With the chain's lock, an append has either committed or will see the erasure.
      await manager.query('SELECT FROM audit.chains WHERE workspace = $1 FOR UPDATE', [erasure.workspace]);
      await noteErasure(manager, erasure);
    });
    return this.finish(erasure);
  }

  private async finish(erasure: Erasure): Promise<ErasedCounts> {
    const { workspace, person, until } = erasure;
    const records = await this.payloads.erase(erasure);
    const stored = await this.rpc.call('executor.erasePayloads', erasure);
    await this.database.inWorkspace(workspace, (manager) =>
      manager.query(
        'UPDATE audit.erasures SET is_finished = true WHERE (workspace, person, until) = ($1, $2, $3)',
        [workspace, person, until],
      ),
    );
    return { records, ...stored };
  }

  /** A new one is left to the request that made it, so that its answer has the true counts. */
  private async finishLeftOver(): Promise<void> {
    const rows = await this.database.acrossWorkspaces((manager) =>
      manager.query<(Omit<Erasure, 'until'> & { until: Date })[]>(
        `SELECT workspace, person, until FROM audit.erasures
         WHERE NOT is_finished AND until < now() - interval '5 seconds' ORDER BY random()`,
      ),
    );
    for (const row of rows) await this.finish({ ...row, until: row.until.toISOString() });
  }
}
