import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { Database } from '#infrastructure/postgres/database';
import { repeat, type Repetition } from '#infrastructure/timing';
import { ChangeLog } from '../changes/change-log.js';
import { InspectionEntity } from '../tables/inspection.entity.js';
import { keyRecords } from '../tables/key-views.js';
import { KeyEntity } from '../tables/key.entity.js';
import { WebhookEntity } from '../tables/webhook.entity.js';
import { Cascade, webhookEntry } from './cascade.js';

interface Due {
  id: string;
  workspace: string;
  parentId: string;
  kind: 'webhook' | 'inspection';
}

/** Another replica has ended the webhook first. Throwing leaves no second audit record. */
class AlreadyEnded extends Error {}

/**
 * Ends the webhooks and outside services of management keys that have expired. Keys and invitations need no such
 * sweep, since they get an expiry of their own when they are made.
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
      await (due.kind === 'webhook' ? this.end(due) : this.endOutsideService(due)).catch((error: unknown) => {
        if (!(error instanceof AlreadyEnded)) throw error;
      });
    }
  }

  private end({ id, workspace, parentId }: Due): Promise<void> {
    return this.changes.write({ workspace, name: 'toolgate' }, async (manager) => {
      const webhook = await manager.findOneBy(WebhookEntity, { id, parentId });
      if (!webhook) throw new AlreadyEnded();
      const entry = webhookEntry(webhook, 'webhook.ended', { reason: await reasonFor(manager, parentId) });
      const cascade = new Cascade(manager);
      await cascade.removeWebhook(webhook);
      return cascade.addTo({ ...entry, value: undefined, change: {} });
    });
  }

  private endOutsideService({ id, workspace, parentId }: Due): Promise<void> {
    return this.changes.write({ workspace, name: 'toolgate' }, async (manager) => {
      const inspection = await manager.findOneBy(InspectionEntity, { id, parentId });
      if (!inspection) throw new AlreadyEnded();
      const cascade = new Cascade(manager);
      const entry = await cascade.endOutsideService(inspection, await reasonFor(manager, parentId));
      return cascade.addTo({ ...entry, value: undefined, change: {} });
    });
  }
}

async function reasonFor(manager: EntityManager, keyId: string): Promise<string> {
  const [key] = await keyRecords(manager, await manager.findBy(KeyEntity, { id: keyId }));
  return `it came from the ${key!.subject}, which expired`;
}

function findDue(manager: EntityManager): Promise<Due[]> {
  return manager.query(
    `SELECT made.id, made.workspace, made.parent_id AS "parentId", made.kind
     FROM (SELECT id, workspace, parent_id, 'webhook' AS kind FROM registry.webhooks
           UNION ALL SELECT id, workspace, parent_id, 'inspection' FROM registry.inspections) made
     JOIN registry.keys parent ON parent.id = made.parent_id
     WHERE parent.expires_at <= now()`,
  );
}
