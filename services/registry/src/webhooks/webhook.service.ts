import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { PageQuery } from '#admin/common.schema';
import type {
  CreatedWebhook,
  NewWebhook,
  WebhookHealth,
  WebhookPatch,
  WebhookView,
} from '#admin/webhook.schema';
import { maskUrl } from '#contracts/credentials';
import type { Delivery, LatestAttempt } from '#contracts/decisions';
import { ToolgateError } from '#contracts/errors';
import type { Page } from '#contracts/page';
import type { Input } from '#contracts/rpc/operations';
import { webhookSchema } from '#contracts/state';
import { Database } from '#infrastructure/postgres/database';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import type { Actor } from '../access/actor.js';
import { ChangeLog, type Written } from '../changes/change-log.js';
import { Cascade, webhookEntry } from '../endings/cascade.js';
import { SecretService } from '../secrets/secret.service.js';
import { replaceSecrets } from '../secrets/unused-secrets.js';
import { memberNames } from '../tables/member.entity.js';
import { findOrRefuse, findPage } from '../tables/queries.js';
import { WebhookEntity, webhookNames } from '../tables/webhook.entity.js';

type WebhookSettings = Omit<WebhookView, keyof WebhookHealth>;

@Injectable()
export class WebhookService {
  constructor(
    private readonly database: Database,
    private readonly changes: ChangeLog,
    private readonly secrets: SecretService,
    private readonly rpc: RpcClient,
  ) {}

  async list({ workspace }: Actor, query: PageQuery): Promise<Page<WebhookView>> {
    const page = await this.database.inWorkspace(workspace, async (manager) => {
      const found = await findPage(manager, WebhookEntity, { workspace }, query);
      return { ...found, items: await settingsOf(manager, found.items) };
    });
    return { ...page, items: await this.withHealth(workspace, page.items) };
  }

  async get({ workspace }: Actor, id: string): Promise<WebhookView> {
    const settings = await this.database.inWorkspace(workspace, async (manager) =>
      settingsOf(manager, [await find(manager, workspace, id)]),
    );
    return (await this.withHealth(workspace, settings))[0]!;
  }

  async create(actor: Actor, { name, url, ...settings }: NewWebhook): Promise<CreatedWebhook> {
    const { workspace } = actor;
    const { secretId, signingKey } = await this.secrets.stageSigned(workspace, url);
    const created = await this.changes.write(actor, async (manager) => {
      if (name) await webhookNames.refuseTaken(manager, workspace, name);
      await replaceSecrets(manager, workspace, [], [secretId]);
      const webhook = manager.create(WebhookEntity, {
        ...settings,
        id: randomUUID(),
        workspace,
        name: name ?? (await webhookNames.afterHost(manager, workspace, new URL(url))),
        secretId,
        url: maskUrl(new URL(url)),
        madeBy: actor.name,
        parentId: actor.keyId ?? null,
        ownerId: actor.memberId ?? null,
      });
      return save(manager, webhook, 'webhook.created');
    });
    return { ...created, ...healthOf(undefined), secret: signingKey };
  }

  async update(actor: Actor, id: string, patch: WebhookPatch): Promise<WebhookView> {
    const { workspace } = actor;
    const updated = await this.changes.write(actor, async (manager) => {
      const webhook = await find(manager, workspace, id);
      if (patch.name && patch.name !== webhook.name)
        await webhookNames.refuseTaken(manager, workspace, patch.name);
      return save(manager, Object.assign(webhook, patch), 'webhook.updated');
    });
    return (await this.withHealth(workspace, [updated]))[0]!;
  }

  remove(actor: Actor, id: string): Promise<void> {
    return this.changes.write(actor, async (manager) => {
      const webhook = await find(manager, actor.workspace, id);
      const cascade = new Cascade(manager);
      await cascade.removeWebhook(webhook);
      return cascade.addTo({ value: undefined, change: {}, ...webhookEntry(webhook, 'webhook.removed', {}) });
    });
  }

  async test(actor: Actor, id: string): Promise<Delivery> {
    return this.rpc.call('executor.testWebhook', await this.addressOf(actor, id));
  }

  async deliveries(actor: Actor, id: string): Promise<Page<Delivery>> {
    return this.rpc.call('executor.listDeliveries', await this.addressOf(actor, id));
  }

  private async addressOf({ workspace }: Actor, id: string): Promise<Input<'executor.testWebhook'>> {
    const webhook = await this.database.inWorkspace(workspace, (manager) => find(manager, workspace, id));
    return { workspace, webhookId: webhook.id };
  }

  /** Webhooks can still be listed and changed while no executor answers. */
  private async withHealth(workspace: string, webhooks: WebhookSettings[]): Promise<WebhookView[]> {
    if (webhooks.length === 0) return [];
    const answer = await this.rpc
      .call('executor.listLatestAttempts', { workspace, webhookIds: webhooks.map(({ id }) => id) })
      .catch((error: unknown) => {
        if (error instanceof ToolgateError && error.code === 'unavailable') return undefined;
        throw error;
      });
    return webhooks.map((webhook) => ({
      ...webhook,
      ...healthOf(answer?.attempts.find(({ webhookId }) => webhookId === webhook.id)),
      ...(!answer && { status: 'unknown' }),
    }));
  }
}

function find(manager: EntityManager, workspace: string, id: string): Promise<WebhookEntity> {
  return findOrRefuse(manager, WebhookEntity, { workspace, id }, `webhook ${id}`);
}

async function save(
  manager: EntityManager,
  webhook: WebhookEntity,
  action: string,
): Promise<Written<WebhookSettings>> {
  const value = (await settingsOf(manager, [await manager.save(webhook)]))[0]!;
  const change = { webhooks: [webhookSchema.parse(webhook)] };
  return { value, change, ...webhookEntry(webhook, action, value) };
}

function healthOf(attempt: LatestAttempt | undefined): WebhookHealth {
  if (!attempt) return { status: 'untried', lastError: null, lastAttemptAt: null };
  const { lastError, lastAttemptAt } = attempt;
  return { status: lastError ? 'failing' : 'healthy', lastError, lastAttemptAt };
}

async function settingsOf(manager: EntityManager, webhooks: WebhookEntity[]): Promise<WebhookSettings[]> {
  const people = await memberNames.lookUp(
    manager,
    webhooks.map(({ ownerId }) => ownerId),
  );
  return webhooks.map(({ id, name, url, events, format, madeBy, parentId, ownerId, createdAt }) => ({
    id,
    name,
    url,
    events,
    format,
    madeBy,
    madeWith: parentId,
    owner: people.one(ownerId),
    createdAt: createdAt.toISOString(),
  }));
}
