import { Injectable } from '@nestjs/common';
import type { NewQuota, QuotaPatch, QuotaView } from '#admin/quota.schema';
import type { RuleQuery } from '#admin/rule.schema';
import type { Page } from '#contracts/page';
import { Database } from '#infrastructure/postgres/database';
import type { Actor } from '../access/actor.js';
import { ChangeLog } from '../changes/change-log.js';
import { findPage } from '../tables/queries.js';
import { QuotaEntity } from '../tables/quota.entity.js';
import { requireAdminFor, visiblePlaces } from '../targets/places.js';
import { TargetService } from '../targets/target.service.js';
import { buildQuota, withSettings } from './quota-builder.js';
import { QuotaViewer } from './quota-viewer.js';
import { addQuota, contentOf, deleteQuota, findQuota, saveQuota } from './quota.repository.js';

@Injectable()
export class QuotaService {
  constructor(
    private readonly database: Database,
    private readonly changes: ChangeLog,
    private readonly targets: TargetService,
    private readonly viewer: QuotaViewer,
  ) {}

  async list(actor: Actor, query: RuleQuery): Promise<Page<QuotaView>> {
    const page = await this.database.inWorkspace(actor.workspace, async (manager) =>
      findPage(manager, QuotaEntity, await visiblePlaces(manager, actor, query.connection), query),
    );
    return { ...page, items: await this.viewer.view(actor, page.items) };
  }

  async get(actor: Actor, id: string): Promise<QuotaView> {
    return this.view(
      actor,
      await this.database.inWorkspace(actor.workspace, (manager) => findQuota(manager, actor, id)),
    );
  }

  /** If the same quota exists, that one is the answer, so a request can be repeated. */
  async create(actor: Actor, input: NewQuota): Promise<QuotaView> {
    // The right to write it is checked first, so that somebody without that learns nothing of the catalogue.
    await this.database.inWorkspace(actor.workspace, (manager) => buildQuota(manager, actor, input));
    await this.targets.check(actor, [input]);
    const saved = await this.changes.write(actor, async (manager) =>
      addQuota(manager, actor, await buildQuota(manager, actor, input)),
    );
    return this.view(actor, saved);
  }

  async update(actor: Actor, id: string, patch: QuotaPatch): Promise<QuotaView> {
    const saved = await this.changes.write(actor, async (manager) => {
      const quota = await findQuota(manager, actor, id);
      requireAdminFor(quota, actor, 'quota');
      const before = contentOf(quota);
      return contentOf(withSettings(quota, patch)) === before
        ? { unchanged: quota }
        : saveQuota(manager, quota, 'quota.updated');
    });
    return this.view(actor, saved);
  }

  remove(actor: Actor, id: string): Promise<void> {
    return this.changes.write(actor, async (manager) => {
      const quota = await findQuota(manager, actor, id);
      requireAdminFor(quota, actor, 'quota');
      return deleteQuota(manager, quota);
    });
  }

  private async view(actor: Actor, quota: QuotaEntity): Promise<QuotaView> {
    return (await this.viewer.view(actor, [quota]))[0]!;
  }
}
