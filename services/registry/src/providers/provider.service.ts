import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Any, type EntityManager } from 'typeorm';
import type { ProviderAccount, ProviderSummary } from '#admin/provider.schema';
import { ToolgateError } from '#contracts/errors';
import { digestJson } from '#contracts/json';
import { Pace } from '#contracts/large-json/pace';
import type { Page } from '#contracts/page';
import { type Provider, providerFieldsSchema } from '#contracts/provider';
import { customProviderSchema } from '#contracts/state';
import { Database } from '#infrastructure/postgres/database';
import { builtInProvider, builtInProviderIds } from '#infrastructure/providers/built-in-providers';
import { describeHiddenText } from '#inspection/hidden-in-definition';
import { type Actor, forbidden } from '../access/actor.js';
import { ChangeLog, type Written } from '../changes/change-log.js';
import { Cascade } from '../endings/cascade.js';
import { SecretService } from '../secrets/secret.service.js';
import { ConnectionEntity, secretIdsOf } from '../tables/connection.entity.js';
import { InspectionEntity } from '../tables/inspection.entity.js';
import { findProvider, ProviderEntity } from '../tables/provider.entity.js';
import { findIds, findOrRefuse } from '../tables/queries.js';
import { QuotaEntity } from '../tables/quota.entity.js';
import { RuleEntity } from '../tables/rule.entity.js';
import { findLoosening } from './loosening.js';
import { accountsOf, stillInUse } from './provider-accounts.js';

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
    const items = [
      ...own.map(({ definition }) => summaryOf(definition, true)),
      ...shipped.map((id) => summaryOf(builtInProvider(id)!, false)),
    ];
    return { items, nextCursor: null };
  }

  get({ workspace }: Actor, id: string): Promise<Provider> {
    return this.database.inWorkspace(workspace, (manager) => findProvider(manager, workspace, id));
  }

  async create(actor: Actor, definition: Provider): Promise<Provider> {
    await refuseHiddenText(definition);
    const { workspace } = actor;
    const slug = definition.id;
    return this.changes.write(actor, async (manager) => {
      if (
        builtInProviderIds().includes(slug) ||
        (await manager.existsBy(ProviderEntity, { workspace, slug }))
      )
        throw new ToolgateError('conflict', `The provider "${slug}" already exists.`);
      if ((await manager.countBy(ProviderEntity, { workspace })) >= MAX_CUSTOM_PROVIDERS)
        throw forbidden(`A workspace can have at most ${MAX_CUSTOM_PROVIDERS} providers of its own.`);
      const row = manager.create(ProviderEntity, { id: randomUUID(), workspace, slug, definition });
      return save(manager, row, 'provider.created');
    });
  }

  async replace(actor: Actor, slug: string, definition: Provider, force: boolean): Promise<Provider> {
    if (definition.id !== slug) throw new ToolgateError('invalid_request', `id: it must stay "${slug}".`);
    await refuseHiddenText(definition);
    return this.changes.write(actor, async (manager) => {
      const { row, accountIds } = await findOwn(manager, actor, slug);
      if (accountIds.length > 0 && destinationOf(row.definition) !== destinationOf(definition)) {
        throw new ToolgateError(
          'conflict',
          'Accounts hold credentials for this provider, so its hosts, OAuth URLs and key header cannot change. Add another provider.',
        );
      }
      // A block of a scope that is gone would look like protection and give none.
      const gone = Object.keys(row.definition.scopes).filter(
        (name) => !Object.hasOwn(definition.scopes, name),
      );
      const target = Any(gone.map((name) => `scope:${name}`));
      const rule = await manager.findOneBy(RuleEntity, { connectionId: Any(accountIds), target });
      if (rule)
        throw new ToolgateError('conflict', `A rule names ${rule.target}, so it cannot be taken away.`);
      const quota = await manager.findOneBy(QuotaEntity, { connectionId: Any(accountIds), target });
      if (quota)
        throw new ToolgateError('conflict', `A quota names ${quota.target}, so it cannot be taken away.`);
      const inspection = await manager.findOneBy(InspectionEntity, { connectionId: Any(accountIds), target });
      if (inspection)
        throw new ToolgateError(
          'conflict',
          `An inspection names ${inspection.target}, so it cannot be taken away.`,
        );
      const loosening = await findLoosening(
        manager,
        actor.workspace,
        providerFieldsSchema.parse(row.definition),
        definition,
      );
      if (loosening && !force)
        throw new ToolgateError(
          'conflict',
          `${loosening}. Change its rules first, or force the replacement (?force=true, or apply --force).`,
        );
      const written = await save(manager, Object.assign(row, { definition }), 'provider.updated');
      return { ...written, details: { ...written.details, ...(loosening && { loosening }) } };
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
      const { row } = await findOwn(manager, actor, slug);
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
async function refuseHiddenText(definition: Provider): Promise<void> {
  const found = await describeHiddenText(JSON.stringify(definition), new Pace());
  if (found) throw new ToolgateError('invalid_request', `The provider has ${found}. Take it out.`);
}

async function findOwn(
  manager: EntityManager,
  { workspace }: Actor,
  slug: string,
): Promise<{ row: ProviderEntity; accountIds: string[] }> {
  return {
    row: await findOrRefuse(
      manager,
      ProviderEntity,
      { workspace, slug },
      `provider "${slug}" of this workspace's own`,
    ),
    accountIds: await findIds(manager, ConnectionEntity, { workspace, providerId: slug }),
  };
}

async function save(manager: EntityManager, row: ProviderEntity, action: string): Promise<Written<Provider>> {
  const { definition, slug } = await manager.save(row);
  const details = { ...summaryOf(definition, true), digest: digestJson(definition) };
  return {
    value: definition,
    change: { providers: [customProviderSchema.parse(row)] },
    action,
    subject: slug,
    details,
  };
}

/** All that has a say in where credentials go. */
function destinationOf({ scheme, hosts, tenant, oauth, apiKey }: Provider): string {
  const urls = [oauth?.authorizationUrl, oauth?.tokenUrl, oauth?.revocationUrl];
  return JSON.stringify([scheme, hosts, tenant?.suffixes, tenant?.default, urls, apiKey?.header]);
}

function summaryOf(provider: Provider, custom: boolean): ProviderSummary {
  const { id, name, description, hosts, tenant, coverage, oauth, apiKey, endpoints } = provider;
  return {
    id,
    name,
    description,
    hosts,
    tenant,
    coverage,
    custom,
    authTypes: [...(oauth ? ['oauth' as const] : []), ...(apiKey ? ['api_key' as const] : [])],
    apiKeyHint: apiKey?.hint,
    endpointCount: Object.keys(endpoints).length,
  };
}
