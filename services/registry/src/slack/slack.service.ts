import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { type EntityManager, Not } from 'typeorm';
import type { SlackSettings, SlackView } from '#admin/slack.schema';
import { ToolgateError } from '#contracts/errors';
import { slackAppSchema } from '#contracts/state';
import { Database } from '#infrastructure/postgres/database';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import type { Actor } from '../access/actor.js';
import { ChangeLog } from '../changes/change-log.js';
import { Cascade } from '../endings/cascade.js';
import { SecretService } from '../secrets/secret.service.js';
import { replaceSecrets } from '../secrets/unused-secrets.js';
import { SlackAppEntity } from '../tables/slack.entity.js';

const OFF: SlackView = {
  ...{ status: 'off', lastError: null, channel: null },
  ...{ team: null, teamId: null, savedBy: null, savedAt: null },
};

@Injectable()
export class SlackService {
  constructor(
    private readonly database: Database,
    private readonly changes: ChangeLog,
    private readonly secrets: SecretService,
    private readonly rpc: RpcClient,
  ) {}

  async get({ workspace }: Actor): Promise<SlackView> {
    const app = await this.find(workspace);
    if (!app) return OFF;
    const { id, channel, team, teamId, savedBy, createdAt } = app;
    const health = await this.rpc.call('executor.slackHealth', { workspace, id }).catch((error: unknown) => {
      if (!(error instanceof ToolgateError) || error.code !== 'unavailable') throw error;
      return { status: 'unknown', lastError: null } as const;
    });
    return { ...health, channel, team, teamId, savedBy, savedAt: createdAt.toISOString() };
  }

  async set(actor: Actor, { channel, ...tokens }: SlackSettings): Promise<SlackView> {
    const { workspace } = actor;
    const isNew = tokens.botToken !== undefined;
    const secretId = isNew
      ? await this.secrets.stage(workspace, tokens)
      : (await this.find(workspace))?.secretId;
    if (!secretId)
      throw new ToolgateError('invalid_request', 'botToken and appToken: needed the first time.');
    try {
      const installation = await this.rpc.call('executor.checkSlack', { workspace, secretId, channel });
      const { botId, teamId } = installation;
      await this.changes.writeAcross(actor, async (manager) => {
        if (await manager.existsBy(SlackAppEntity, { botId, workspace: Not(workspace) }))
          throw new ToolgateError(
            'conflict',
            'Another workspace uses this Slack app. Slack gives each click to only one listener, so create an app for each.',
          );
        const before = await manager.findOneBy(SlackAppEntity, { workspace });
        if (!isNew && before?.secretId !== secretId)
          throw new ToolgateError('conflict', 'Somebody has changed the tokens meanwhile. Try again.');
        await replaceSecrets(manager, workspace, before ? [before.secretId] : [], [secretId]);
        await manager.delete(SlackAppEntity, { workspace });
        const app = { ...installation, id: randomUUID(), workspace, secretId, channel, savedBy: actor.name };
        await manager.insert(SlackAppEntity, { ...app });
        const cascade = new Cascade(manager);
        await cascade.endSlackLinks(
          { workspace, teamId: Not(teamId) },
          'the app is now that of another Slack team',
        );
        return cascade.addTo({
          value: undefined,
          change: { slackApps: [slackAppSchema.parse(app)], removed: before ? [before.id] : [] },
          action: before ? 'slack.updated' : 'slack.created',
          subject: channel,
          details: { ...installation, channel, newTokens: isNew },
        });
      });
    } catch (error) {
      if (isNew) await this.secrets.destroyIfUnused([secretId]);
      throw error;
    }
    return this.get(actor);
  }

  remove(actor: Actor): Promise<void> {
    const { workspace } = actor;
    return this.changes.write(actor, async (manager) => {
      const { id, secretId, channel, teamId } = await requireSlackApp(manager, workspace);
      await manager.delete(SlackAppEntity, id);
      await replaceSecrets(manager, workspace, [secretId], []);
      const cascade = new Cascade(manager);
      await cascade.endSlackLinks({ workspace }, 'Slack was removed');
      const entry = { action: 'slack.removed', subject: channel, details: { teamId } };
      return cascade.addTo({ value: undefined, change: { removed: [id] }, ...entry });
    });
  }

  private find(workspace: string): Promise<SlackAppEntity | null> {
    return this.database.inWorkspace(workspace, (manager) =>
      manager.findOneBy(SlackAppEntity, { workspace }),
    );
  }
}

export async function requireSlackApp(manager: EntityManager, workspace: string): Promise<SlackAppEntity> {
  const app = await manager.findOneBy(SlackAppEntity, { workspace });
  if (!app) throw new ToolgateError('not_found', 'Slack is not set up in this workspace.');
  return app;
}
