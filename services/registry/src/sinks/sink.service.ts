import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { PageQuery } from '#admin/common.schema';
import type { NewSink, SinkPatch, SinkView } from '#admin/sink.schema';
import { type AuthSecret, maskUrl, URL_MASK, type UrlSecret } from '#contracts/credentials';
import { ToolgateError } from '#contracts/errors';
import type { Page } from '#contracts/page';
import type { SinkTest } from '#contracts/sinks';
import { Database } from '#infrastructure/postgres/database';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import type { Actor } from '../access/actor.js';
import { type AuditEntry, ChangeLog, type Written } from '../changes/change-log.js';
import { SecretService } from '../secrets/secret.service.js';
import { replaceSecrets } from '../secrets/unused-secrets.js';
import { findOrRefuse, findPage } from '../tables/queries.js';
import { SinkEntity, sinkNames, sinkState } from '../tables/sink.entity.js';
import { SinkViewer } from './sink-viewer.js';

const MAX_SINKS = 10;

@Injectable()
export class SinkService {
  constructor(
    private readonly database: Database,
    private readonly changes: ChangeLog,
    private readonly secrets: SecretService,
    private readonly viewer: SinkViewer,
    private readonly rpc: RpcClient,
  ) {}

  async list({ workspace }: Actor, query: PageQuery): Promise<Page<SinkView>> {
    const page = await this.database.inWorkspace(workspace, (manager) =>
      findPage(manager, SinkEntity, { workspace }, query),
    );
    return { ...page, items: await this.viewer.all(workspace, page.items) };
  }

  async get(actor: Actor, id: string): Promise<SinkView> {
    return this.viewer.one(await this.read(actor, id));
  }

  async create(actor: Actor, { name, type, url, headers = {}, from }: NewSink): Promise<SinkView> {
    const { workspace } = actor;
    const destination = {
      ...(await this.stageUrl(workspace, url)),
      ...(await this.stageHeaders(workspace, headers, url)),
    };
    const created = await this.changes.write(actor, async (manager) => {
      if ((await manager.countBy(SinkEntity, { workspace })) >= MAX_SINKS)
        throw new ToolgateError('conflict', `A workspace can have ${MAX_SINKS} sinks. Remove one first.`);
      if (name) await sinkNames.refuseTaken(manager, workspace, name);
      const sink = manager.create(SinkEntity, {
        id: randomUUID(),
        workspace,
        name: name ?? (await sinkNames.afterHost(manager, workspace, new URL(url))),
        type,
        from,
        madeBy: actor.name,
        ...destination,
        ...ownedBy(actor),
      });
      await replaceSecrets(manager, workspace, [], secretIdsOf(sink));
      return save(manager, sink, 'sink.created');
    });
    return this.viewer.one(created);
  }

  async update(actor: Actor, id: string, { name, url: given, headers }: SinkPatch): Promise<SinkView> {
    const { workspace } = actor;
    const before = await this.read(actor, id);
    // A URL that is sent back as it was shown stands for the stored one.
    const url = given === before.url ? undefined : given;
    if (url && !headers && before.headersSecretId && originOf(url) !== originOf(before.url))
      throw new ToolgateError(
        'credential_required',
        'The stored headers are for another origin. Give headers again, or {} for none.',
      );
    const destination = {
      ...(url && (await this.stageUrl(workspace, url))),
      ...(headers && (await this.stageHeaders(workspace, headers, url ?? before.url))),
      // Whoever chooses where the log goes is the one whose leaving must be noticed.
      ...((url || headers) && ownedBy(actor)),
    };
    const updated = await this.changes.write(actor, async (manager) => {
      const sink = await find(manager, workspace, id);
      const secretIds = secretIdsOf(sink);
      if ((url || headers) && secretIds.join() !== secretIdsOf(before).join())
        throw new ToolgateError('conflict', 'The sink was changed meanwhile. Try again.');
      if (name && name !== sink.name) await sinkNames.refuseTaken(manager, workspace, name);
      Object.assign(sink, destination, name && { name });
      await replaceSecrets(manager, workspace, secretIds, secretIdsOf(sink));
      return save(manager, sink, 'sink.updated');
    });
    return this.viewer.one(updated);
  }

  async adopt(actor: Actor, id: string): Promise<SinkView> {
    const adopted = await this.changes.write(actor, async (manager) =>
      save(manager, Object.assign(await find(manager, actor.workspace, id), ownedBy(actor)), 'sink.adopted'),
    );
    return this.viewer.one(adopted);
  }

  remove(actor: Actor, id: string): Promise<void> {
    return this.changes.write(actor, async (manager) => {
      const sink = await find(manager, actor.workspace, id);
      await manager.delete(SinkEntity, sink.id);
      await replaceSecrets(manager, sink.workspace, secretIdsOf(sink), []);
      return { value: undefined, change: { removed: [sink.id] }, ...entryOf(sink, 'sink.removed') };
    });
  }

  async test(actor: Actor, id: string): Promise<SinkTest> {
    const sink = await this.read(actor, id);
    return this.rpc.call('audit.testSink', { workspace: sink.workspace, id: sink.id });
  }

  private read({ workspace }: Actor, id: string): Promise<SinkEntity> {
    return this.database.inWorkspace(workspace, (manager) => find(manager, workspace, id));
  }

  private async stageUrl(workspace: string, url: string): Promise<Pick<SinkEntity, 'url' | 'urlSecretId'>> {
    if (url.includes(URL_MASK))
      throw new ToolgateError('invalid_request', `url: give the whole URL, without ${URL_MASK}.`);
    const urlSecretId = await this.secrets.stage(workspace, { url } satisfies UrlSecret);
    return { url: maskUrl(new URL(url)), urlSecretId };
  }

  private async stageHeaders(
    workspace: string,
    given: Record<string, string>,
    url: string,
  ): Promise<Pick<SinkEntity, 'headerNames' | 'headersSecretId'>> {
    const headers = Object.fromEntries(
      Object.entries(given).map(([name, value]) => [name.toLowerCase(), value]),
    );
    const headerNames = Object.keys(headers).sort();
    const secret: AuthSecret = { origins: [originOf(url)], headers };
    return {
      headerNames,
      headersSecretId: headerNames.length > 0 ? await this.secrets.stage(workspace, secret) : null,
    };
  }
}

const originOf = (url: string): string => new URL(url).origin;

const secretIdsOf = (sink: SinkEntity): (string | null)[] => [sink.urlSecretId, sink.headersSecretId];

function ownedBy({ keyId, memberId }: Actor): Pick<SinkEntity, 'parentId' | 'ownerId' | 'orphaned'> {
  return { parentId: keyId ?? null, ownerId: memberId ?? null, orphaned: null };
}

function find(manager: EntityManager, workspace: string, id: string): Promise<SinkEntity> {
  return findOrRefuse(manager, SinkEntity, { workspace, id }, `sink ${id}`);
}

async function save(manager: EntityManager, sink: SinkEntity, action: string): Promise<Written<SinkEntity>> {
  const value = await manager.save(sink);
  return { value, change: { sinks: [sinkState(value)] }, ...entryOf(value, action) };
}

function entryOf({ id, name, type, url, headerNames, from }: SinkEntity, action: string): AuditEntry {
  return { action, subject: name, details: { id, type, url, headerNames, from } };
}
