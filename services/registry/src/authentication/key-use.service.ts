import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { type KeyUse, KeyUses } from '#infrastructure/key-uses';
import { Database } from '#infrastructure/postgres/database';
import { RpcServer } from '#infrastructure/rpc/rpc-server';

/** Stores when keys were last used: management keys here, and the others at executors. */
@Injectable()
export class KeyUseService implements OnModuleDestroy {
  readonly uses = new KeyUses((uses) => this.store(uses));

  constructor(
    private readonly database: Database,
    rpc: RpcServer,
  ) {
    rpc.handle('registry.keysUsed', ({ uses }) => this.store(uses));
  }

  onModuleDestroy(): Promise<void> {
    return this.uses.stop();
  }

  /** It skips a key that is being changed. Waiting for it could deadlock with a write that revokes several. */
  private async store(uses: KeyUse[]): Promise<void> {
    await this.database.acrossWorkspaces((manager) =>
      manager.query(
        `UPDATE registry.keys SET last_used_at = greatest(last_used_at, used.at)
         FROM unnest($1::uuid[], $2::timestamptz[]) used (key_id, at)
         WHERE id = key_id AND id IN (SELECT id FROM registry.keys WHERE id = ANY($1) FOR NO KEY UPDATE SKIP LOCKED)`,
        [uses.map(([keyId]) => keyId), uses.map(([, time]) => new Date(time))],
      ),
    );
  }
}
