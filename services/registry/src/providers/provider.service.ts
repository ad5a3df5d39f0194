import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { ProviderAccount, ProviderSource, ProviderSummary } from '#admin/provider.schema';
import { ToolgateError } from '#contracts/errors';
import type { Pieces } from '#contracts/large-json/join-json';
import type { Page } from '#contracts/page';
import { Database } from '#infrastructure/postgres/database';
import { builtInOperations } from '#infrastructure/providers/built-in-operations';
import { builtInProvider, builtInProviderIds } from '#infrastructure/providers/built-in-providers';
import { type Actor, forbidden } from '../access/actor.js';
import { ChangeLog } from '../changes/change-log.js';
import { Cascade } from '../endings/cascade.js';
import { SecretService } from '../secrets/secret.service.js';
import { secretIdsOf } from '../tables/connection.entity.js';
import { findProvider, ProviderEntity } from '../tables/provider.entity.js';
import { sourceAfterEdit } from './import-source.js';
import { definitionPieces, type GivenDefinition } from './packed-definition.js';
import { accountsOf, stillInUse } from './provider-accounts.js';
import { stillWaiting } from './provider-changes.js';
import { summaryOf, summaryOfOwn } from './provider-summary.js';
import { findOwn, readChanges, readDefinition, saveProvider } from './provider.repository.js';
import { vetReplacement } from './replacement.js';

/** The number is bounded because every executor holds all providers in memory. */
const MAX_CUSTOM_PROVIDERS = 100;

@Injectable()
export class ProviderService {
  constructor(
    private readonly database: Database,
    private readonly changes: ChangeLog,
    private readonly secrets: SecretService,
  ) {}

  /** Without a workspace, this lists only the providers that Toolgate ships. */
  async list(workspace?: string): Promise<Page<ProviderSummary>> {
    const own = workspace
      ? await this.database.inWorkspace(workspace, (manager) => manager.findBy(ProviderEntity, { workspace }))
      : [];
    const shipped = builtInProviderIds().filter((id) => !own.some(({ slug }) => slug === id));
    const items = [...own.map(summaryOfOwn), ...shipped.map((id) => summaryOf(builtInProvider(id)!, false))];
    return { items, nextCursor: null };
  }

  get({ workspace }: Actor, slug: string, withOperations: boolean): Promise<Pieces> {
    return this.database.inWorkspace(workspace, async (manager) => {
      const own = withOperations && (await manager.findOneBy(ProviderEntity, { workspace, slug }));
      if (own) {
        const { provider, operations } = await readDefinition(manager, own);
        return definitionPieces(provider, (key) => operations.get(key)?.json);
      }
      const provider = await findProvider(manager, workspace, slug);
      const operations = withOperations ? await builtInOperations(slug) : {};
      return definitionPieces(provider, (key) => operations[key] && JSON.stringify(operations[key]));
    });
  }

  async create(actor: Actor, given: GivenDefinition): Promise<void> {
    refuseHiddenText(given);
    await this.changes.write(actor, async (manager) => {
      const row = await newProvider(manager, actor.workspace, given.provider.id, null);
      return saveProvider(manager, row, given, [], { action: 'provider.created' });
    });
  }

  async replace(actor: Actor, slug: string, given: GivenDefinition, force: boolean): Promise<void> {
    if (given.provider.id !== slug) throw new ToolgateError('invalid_request', `id: it must stay "${slug}".`);
    refuseHiddenText(given);
    const { workspace } = actor;
    await this.changes.write(actor, async (manager) => {
      const row = await findOwn(manager, workspace, slug);
      const before = await findProvider(manager, workspace, slug);
      const forced = await vetReplacement(manager, workspace, { before, after: given.provider }, force);
      const waiting = await readChanges(manager, row);
      const left = stillWaiting(waiting, given);
      const settled = waiting.length - left.length;
      row.source &&= sourceAfterEdit(row.source, before, given.provider);
      return saveProvider(manager, row, given, left, {
        action: 'provider.updated',
        details: { ...forced, ...(settled > 0 && { settledChanges: settled }) },
      });
    });
  }

  accounts({ workspace }: Actor, slug: string): Promise<Page<ProviderAccount>> {
    return this.database.inWorkspace(workspace, async (manager) => {
      await findProvider(manager, workspace, slug);
      const accounts = await accountsOf(manager, workspace, slug);
      return {
        items: accounts.map(({ account, owner }) => ({ label: account.label, owner })),
        nextCursor: null,
      };
    });
  }

  /** No admin can reach a personal account, so with `force` those go with their provider. */
  async remove(actor: Actor, slug: string, force: boolean): Promise<void> {
    const secretIds = await this.changes.write(actor, async (manager) => {
      const row = await findOwn(manager, actor.workspace, slug);
      const accounts = await accountsOf(manager, actor.workspace, slug);
      const obstacles = accounts.filter(({ owner }) => !owner || !force);
      if (obstacles.length > 0) throw stillInUse(slug, obstacles);
      const cascade = new Cascade(manager);
      for (const { account } of accounts) await cascade.removeConnection(account);
      await manager.delete(ProviderEntity, row.id);
      return cascade.addTo({
        value: accounts.flatMap(({ account }) => secretIdsOf(account)),
        change: { removed: [row.id] },
        action: 'provider.removed',
        subject: slug,
        also: accounts.map(({ account: { id, label }, owner }) => ({
          action: 'account.removed',
          subject: label,
          details: { id, owner, reason: `its provider ${slug} was removed` },
        })),
      });
    });
    await this.secrets.destroyIfUnused(secretIds);
  }
}

/** Its names and descriptions reach the model, and have often been imported from somebody else's document. */
export function refuseHiddenText({ hiddenText }: GivenDefinition): void {
  if (hiddenText) throw new ToolgateError('invalid_request', `The provider has ${hiddenText}. Take it out.`);
}

/** A row that has yet to be saved, if the workspace may have it. */
export async function newProvider(
  manager: EntityManager,
  workspace: string,
  slug: string,
  source: ProviderSource | null,
): Promise<ProviderEntity> {
  if (builtInProviderIds().includes(slug))
    throw new ToolgateError(
      'conflict',
      `The provider "${slug}" already exists among those that Toolgate ships. Choose another id.`,
    );
  if (await manager.existsBy(ProviderEntity, { workspace, slug }))
    throw new ToolgateError('conflict', `The provider "${slug}" already exists.`);
  if ((await manager.countBy(ProviderEntity, { workspace })) >= MAX_CUSTOM_PROVIDERS)
    throw forbidden(`A workspace can have at most ${MAX_CUSTOM_PROVIDERS} providers of its own.`);
  return manager.create(ProviderEntity, { id: randomUUID(), workspace, slug, source });
}
