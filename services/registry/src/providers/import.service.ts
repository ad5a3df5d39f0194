import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { ProviderSource } from '#admin/provider.schema';
import { ToolgateError } from '#contracts/errors';
import { digestJson } from '#contracts/json';
import { Database } from '#infrastructure/postgres/database';
import type { Actor } from '../access/actor.js';
import { ChangeLog } from '../changes/change-log.js';
import { ConnectionEntity } from '../tables/connection.entity.js';
import type { ProviderChange } from '../tables/operation.entity.js';
import { findProvider, ProviderEntity } from '../tables/provider.entity.js';
import type { GivenDefinition, PackedDefinition } from './packed-definition.js';
import {
  applyChanges,
  changesBetween,
  namesByKind,
  withAdditions,
  withoutRemoved,
  withRemoved,
} from './provider-changes.js';
import { findOwn, readChanges, readDefinition, saveProvider } from './provider.repository.js';
import { newProvider, refuseHiddenText } from './provider.service.js';
import { vetReplacement } from './replacement.js';

export interface ImportOutcome {
  proposed: PackedDefinition;
  exists: boolean;
  changes: ProviderChange[];
  held: boolean;
}

interface Comparison {
  outcome: ImportOutcome;
  accepted: PackedDefinition;
  waiting: ProviderChange[];
}

/** Makes a provider of an imported document, and holds what a later import changes under accounts. */
@Injectable()
export class ImportService {
  constructor(
    private readonly database: Database,
    private readonly changes: ChangeLog,
  ) {}

  preview({ workspace }: Actor, given: GivenDefinition): Promise<ImportOutcome> {
    return this.database.inWorkspace(workspace, async (manager) => {
      const row = await manager.findOneBy(ProviderEntity, { workspace, slug: given.provider.id });
      return row ? (await compare(manager, row, given)).outcome : asNew(given);
    });
  }

  async import(actor: Actor, given: GivenDefinition, source: ProviderSource): Promise<ImportOutcome> {
    refuseHiddenText(given);
    const [{ workspace }, slug] = [actor, given.provider.id];
    const from = { ...(source.url && { url: source.url }) };
    return this.changes.write<ImportOutcome>(actor, async (manager) => {
      const row = await manager.findOneBy(ProviderEntity, { workspace, slug });
      if (!row) {
        const fresh = await newProvider(manager, workspace, slug, source);
        const written = await saveProvider(manager, fresh, given, [], {
          action: 'provider.created',
          details: from,
        });
        return { ...written, value: asNew(given) };
      }
      const { outcome, accepted, waiting } = await compare(manager, row, given);
      const { changes, held, proposed } = outcome;
      // What an edit has added outlasts the import, so the document alone still does not give this provider.
      const next = { ...source, edited: digestJson(proposed.provider) !== digestJson(given.provider) };
      const isSame = idsOf(changes) === idsOf(waiting) && (held || changes.length === 0);
      if (isSame && digestJson(next) === digestJson(row.source)) return { unchanged: outcome };

      row.source = next;
      const inForce = held || changes.length === 0 ? withoutRemoved(accepted, changes) : proposed;
      const written = await saveProvider(manager, row, inForce, held ? changes : [], {
        action: 'provider.imported',
        details: { ...from, held, ...namesByKind(changes) },
      });
      return { ...written, value: outcome };
    });
  }

  /** A shipped provider has none. */
  listChanges({ workspace }: Actor, slug: string): Promise<ProviderChange[]> {
    return this.database.inWorkspace(workspace, async (manager) => {
      const row = await manager.findOneBy(ProviderEntity, { workspace, slug });
      return row ? readChanges(manager, row) : findProvider(manager, workspace, slug).then(() => []);
    });
  }

  /** A change is named by its id, so that what is accepted is what was looked at. */
  accept(actor: Actor, slug: string, ids: string[], force: boolean): Promise<void> {
    const { workspace } = actor;
    return this.changes.write(actor, async (manager) => {
      const row = await findOwn(manager, workspace, slug);
      const wanted = new Set(ids);
      const { chosen = [], left = [] } = Object.groupBy(await readChanges(manager, row), ({ id }) =>
        wanted.has(id) ? 'chosen' : 'left',
      );
      if (chosen.length < wanted.size)
        throw new ToolgateError(
          'conflict',
          'A change is no longer waiting: it has been accepted, or the provider has changed again. List the changes again.',
        );
      const before = await readDefinition(manager, row);
      const after = applyChanges(before, chosen);
      const forced = await vetReplacement(manager, workspace, [before.provider, after.provider], force);
      return saveProvider(manager, row, after, left, {
        action: 'provider.changes_accepted',
        details: { ...namesByKind(chosen), ids, ...forced },
      });
    });
  }
}

async function compare(
  manager: EntityManager,
  row: ProviderEntity,
  given: PackedDefinition,
): Promise<Comparison> {
  const waiting = await readChanges(manager, row);
  const accepted = withRemoved(await readDefinition(manager, row), waiting);
  const proposed = {
    provider: withAdditions(accepted.provider, given.provider),
    operations: given.operations,
  };
  const changes = await changesBetween(accepted, proposed);
  const hasAccounts = await manager.existsBy(ConnectionEntity, {
    workspace: row.workspace,
    providerId: row.slug,
  });
  return {
    outcome: { proposed, exists: true, changes, held: hasAccounts && changes.length > 0 },
    accepted,
    waiting,
  };
}

function asNew(proposed: PackedDefinition): ImportOutcome {
  return { proposed, exists: false, changes: [], held: false };
}

function idsOf(changes: ProviderChange[]): string {
  return changes
    .map(({ id }) => id)
    .sort()
    .join();
}
