import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type {
  InspectionPatch,
  InspectionView,
  NewInspection,
  SavedInspection,
} from '#admin/inspection.schema';
import type { RuleQuery } from '#admin/rule.schema';
import { ToolgateError } from '#contracts/errors';
import type { Page } from '#contracts/page';
import { Database } from '#infrastructure/postgres/database';
import type { Actor } from '../access/actor.js';
import { ChangeLog } from '../changes/change-log.js';
import { Cascade } from '../endings/cascade.js';
import { SecretService } from '../secrets/secret.service.js';
import { inspectionEntry, inspectionViews } from '../tables/inspection-views.js';
import { InspectionEntity, serviceOf } from '../tables/inspection.entity.js';
import { findPage } from '../tables/queries.js';
import { visiblePlaces } from '../targets/places.js';
import { TargetService } from '../targets/target.service.js';
import { applySettings, blankInspection, requireRightTo } from './inspection-builder.js';
import { findInspection, saveInspection } from './inspection.repository.js';

@Injectable()
export class InspectionService {
  constructor(
    private readonly database: Database,
    private readonly changes: ChangeLog,
    private readonly secrets: SecretService,
    private readonly targets: TargetService,
  ) {}

  async list(actor: Actor, query: RuleQuery): Promise<Page<InspectionView>> {
    const page = await this.database.inWorkspace(actor.workspace, async (manager) =>
      findPage(manager, InspectionEntity, await visiblePlaces(manager, actor, query.connection), query),
    );
    return { ...page, items: await this.view(actor, page.items) };
  }

  async get(actor: Actor, id: string): Promise<InspectionView> {
    const found = await this.database.inWorkspace(actor.workspace, (manager) =>
      findInspection(manager, actor, id),
    );
    return (await this.view(actor, [found]))[0]!;
  }

  /** If the same inspection exists, that one is the answer. An outside service makes it a new one, with a new secret. */
  async create(actor: Actor, input: NewInspection): Promise<SavedInspection> {
    const start = (manager: EntityManager): Promise<InspectionEntity> =>
      blankInspection(manager, actor, input);
    // The right to write it is checked first, so that somebody without that learns nothing of the catalogue.
    await this.database.inWorkspace(actor.workspace, start);
    await this.targets.check(actor, [input]);
    return this.save(actor, start, input);
  }

  update(actor: Actor, id: string, patch: InspectionPatch): Promise<SavedInspection> {
    return this.save(actor, (manager) => findInspection(manager, actor, id), patch);
  }

  remove(actor: Actor, id: string): Promise<void> {
    return this.changes.write(actor, async (manager) => {
      const inspection = await findInspection(manager, actor, id);
      requireRightTo(inspection, actor);
      const entry = await inspectionEntry(manager, inspection, 'inspection.removed');
      const cascade = new Cascade(manager);
      await cascade.removeInspection(inspection);
      return cascade.addTo({ ...entry, value: undefined, change: {} });
    });
  }

  /** A first pass, which saves nothing, says whether there is a new URL: Vault is written before the transaction. */
  private async save(
    actor: Actor,
    start: (manager: EntityManager) => Promise<InspectionEntity>,
    settings: InspectionPatch,
  ): Promise<SavedInspection> {
    const { workspace } = actor;
    const url = await this.database.inWorkspace(workspace, async (manager) =>
      applySettings(manager, actor, await start(manager), settings, null),
    );
    const staged = url === undefined ? undefined : await this.secrets.stageSigned(workspace, url);
    const saved = await this.changes.write(actor, async (manager) => {
      const inspection = await start(manager);
      if ((await applySettings(manager, actor, inspection, settings, staged?.secretId ?? null)) && !staged)
        throw new ToolgateError('conflict', 'Its outside service has just been changed. Try again.');
      return saveInspection(manager, actor, inspection);
    });
    const isNew = staged && serviceOf(saved)?.secretId === staged.secretId;
    return { ...(await this.view(actor, [saved]))[0]!, ...(isNew && { secret: staged.signingKey }) };
  }

  private async view(actor: Actor, inspections: InspectionEntity[]): Promise<InspectionView[]> {
    const unmatched = await this.targets.unmatched(actor, inspections);
    const views = await this.database.inWorkspace(actor.workspace, (manager) =>
      inspectionViews(manager, inspections),
    );
    return views.map((view) => ({ ...view, matchesNothing: unmatched.has(view.id) }));
  }
}
