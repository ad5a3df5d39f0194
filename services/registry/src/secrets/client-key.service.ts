import { randomUUID } from 'node:crypto';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { clientKeyName, type KeyOrder } from '#contracts/client-keys';
import { Database } from '#infrastructure/postgres/database';
import { repeat, type Repetition } from '#infrastructure/timing';
import { createClientKey, destroyClientKey, KeysNotProvisioned } from '#infrastructure/vault/client-keys';
import { Vault } from '#infrastructure/vault/vault';
import { listNewSecret } from './unused-secrets.js';

/** The keys of OAuth clients in Vault's transit engine. Each has the id of a secret, and ends when that would. */
@Injectable()
export class ClientKeyService implements OnApplicationBootstrap, OnModuleDestroy {
  private sweeps?: Repetition;

  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
  ) {}

  onApplicationBootstrap(): void {
    this.sweeps = repeat('destroy unused client keys', 5000, () => this.sweep());
  }

  async onModuleDestroy(): Promise<void> {
    await this.sweeps?.stop();
  }

  /** Unless a write then passes the id to `replaceSecrets`, the key is destroyed. */
  async stage(workspace: string, order: KeyOrder): Promise<{ id: string; publicKey: string }> {
    const id = randomUUID();
    await this.database.inWorkspace(workspace, async (manager) => {
      await listNewSecret(manager, workspace, id, {});
      await manager.query('INSERT INTO registry.client_keys VALUES ($1, $2)', [id, workspace]);
    });
    try {
      return { id, publicKey: await createClientKey(this.vault, clientKeyName(workspace, id), order) };
    } catch (error) {
      // No key was made, and Vault would refuse every attempt to destroy it.
      if (error instanceof KeysNotProvisioned)
        await this.database.inWorkspace(workspace, (manager) =>
          manager.query('DELETE FROM registry.client_keys WHERE id = $1', [id]),
        );
      throw error;
    }
  }

  private sweep(): Promise<void> {
    return this.database.acrossWorkspaces(async (manager) => {
      const [rows] = await manager.query<[{ id: string; workspace: string }[]]>(
        `DELETE FROM registry.client_keys WHERE id IN (
           SELECT id FROM registry.client_keys WHERE destroy_at <= now() LIMIT 100 FOR UPDATE SKIP LOCKED
         ) RETURNING id, workspace`,
      );
      for (const { workspace, id } of rows) await destroyClientKey(this.vault, clientKeyName(workspace, id));
    });
  }
}
