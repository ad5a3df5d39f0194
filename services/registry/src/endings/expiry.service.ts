import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { Database } from '#infrastructure/postgres/database';
import { repeat, type Repetition } from '#infrastructure/timing';
import { ChangeLog } from '../changes/change-log.js';
import { keyRecords } from '../tables/key-views.js';
import { KeyEntity } from '../tables/key.entity.js';
import { WebhookEntity } from '../tables/webhook.entity.js';
import { Cascade, webhookEntry } from './cascade.js';

interface Due {
  id: string;
  workspace: string;
  parentId: string;
}

/** Another replica has ended the webhook first. Throwing leaves no second audit record. */
class AlreadyEnded extends Error {}

/**
 * Ends the webhooks of management keys that have expired. Keys and invitations need no such sweep, since they get an
 * expiry of their own when they are made.
 */
@Injectable()
export class ExpiryService implements OnApplicationBootstrap, OnModuleDestroy {
  private sweeps?: Repetition;

  constructor(
    private readonly database: Database,
    private readonly changes: ChangeLog,
  ) {}

  onApplicationBootstrap(): void {
    this.sweeps = repeat('end the webhooks of expired keys', 1000, () => this.sweep());
  }

  async onModuleDestroy(): Promise<void> {
    await this.sweeps?.stop();
  }

  private async sweep(): Promise<void> {
    for (const due of await this.database.acrossWorkspaces(findDue)) {
      await this.end(due).catch((error: unknown) => {
        if (!(error instanceof AlreadyEnded)) throw error;
      });
    }
  }

  private end({ id, workspace, parentId }: Due): Promise<void> {
    return this.changes.write({ workspace, name: 'toolgate' }, async (manager) => {
      const webhook = await manager.findOneBy(WebhookEntity, { id, parentId });
      if (!webhook) throw new AlreadyEnded();
      const [key] = await keyRecords(manager, await manager.findBy(KeyEntity, { id: parentId }));
      const entry = webhookEntry(webhook, 'webhook.ended', {
        reason: `it came from the ${key!.subject}, which expired`,
      });
      const cascade = new Cascade(manager);
      await cascade.removeWebhook(webhook);
      return cascade.addTo({ ...entry, value: undefined, change: {} });
    });
  }
}

function findDue(manager: EntityManager): Promise<Due[]> {
  return manager.query(
    `SELECT webhook.id, webhook.workspace, webhook.parent_id AS "parentId"
     FROM registry.webhooks webhook JOIN registry.keys parent ON parent.id = webhook.parent_id
     WHERE parent.expires_at <= now()`,
  );
}
