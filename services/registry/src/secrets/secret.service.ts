import { randomBytes, randomUUID } from 'node:crypto';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { credentialPath, type WebhookSecret } from '#contracts/credentials';
import { hostedSecretPath } from '#contracts/hosted';
import { inBackground } from '#infrastructure/log';
import { Database } from '#infrastructure/postgres/database';
import { repeat, type Repetition } from '#infrastructure/timing';
import { Vault } from '#infrastructure/vault/vault';
import { listNewSecret, retireClientKeys, type SecretPlace } from './unused-secrets.js';

const pathOf = (workspace: string, id: string, { isHosted }: SecretPlace): string =>
  (isHosted ? hostedSecretPath : credentialPath)(workspace, id);

/**
 * Keeps Vault and Postgres in step without a transaction across them. A secret is listed as unused before it
 * is written, and is taken off that list in the transaction that starts to use it. What stays listed is destroyed.
 */
@Injectable()
export class SecretService implements OnApplicationBootstrap, OnModuleDestroy {
  private sweeps?: Repetition;

  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
  ) {}

  onApplicationBootstrap(): void {
    this.sweeps = repeat('destroy unused secrets', 1000, () => this.sweep());
  }

  async onModuleDestroy(): Promise<void> {
    await this.sweeps?.stop();
  }

  /** Writes a secret to Vault and returns its id. Unless a write then passes the id to `replaceSecrets`, it is destroyed. */
  async stage(workspace: string, secret: object, place: SecretPlace = {}): Promise<string> {
    const id = randomUUID();
    await this.database.inWorkspace(workspace, (manager) => listNewSecret(manager, workspace, id, place));
    await this.vault.create(pathOf(workspace, id, place), secret);
    return id;
  }

  /** Stages a URL together with a new key, by Standard Webhooks, that signs what is sent there. */
  async stageSigned(workspace: string, url: string): Promise<{ secretId: string; signingKey: string }> {
    const secret: WebhookSecret = { url, signingKey: `whsec_${randomBytes(32).toString('base64')}` };
    return { secretId: await this.stage(workspace, secret), signingKey: secret.signingKey };
  }

  /** Destroys secrets now instead of at their time. One that a row refers to is not listed, and so is safe. */
  async destroyIfUnused(ids: (string | null)[]): Promise<void> {
    const destroyed = this.sweep(ids);
    inBackground('destroy a secret now; it stays listed for later', destroyed);
    await Promise.allSettled([destroyed]);
  }

  private sweep(alsoIds: (string | null)[] = []): Promise<void> {
    return this.database.acrossWorkspaces(async (manager) => {
      const [rows] = await manager.query<[{ id: string; workspace: string; isHosted: boolean }[]]>(
        `DELETE FROM registry.unused_secrets WHERE id IN (
           SELECT id FROM registry.unused_secrets WHERE destroy_at <= now() OR id = ANY($1) LIMIT 100 FOR UPDATE SKIP LOCKED
         ) RETURNING id, workspace, is_hosted AS "isHosted"`,
        [alsoIds],
      );
      await retireClientKeys(manager, rows);
      for (const row of rows) await this.vault.destroy(pathOf(row.workspace, row.id, row));
    });
  }
}
