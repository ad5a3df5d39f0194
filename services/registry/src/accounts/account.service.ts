import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { AccountAuth, AccountPatch, AccountView, NewAccount, ScopeView } from '#admin/account.schema';
import type { PageQuery } from '#admin/common.schema';
import type { EditPreview } from '#admin/connection.schema';
import { ToolgateError } from '#contracts/errors';
import { digestJson } from '#contracts/json';
import type { Page } from '#contracts/page';
import type { Provider } from '#contracts/provider';
import { originsOf } from '#contracts/providers/proxy';
import { Database } from '#infrastructure/postgres/database';
import { Settings } from '#infrastructure/settings';
import { labelsOf } from '#policy/labels';
import { showKeys } from '#policy/written-target';
import type { Actor } from '../access/actor.js';
import { certificateView, withCertificate } from '../connections/client-proof.js';
import { ConnectionService, type Draft } from '../connections/connection.service.js';
import { assertionView } from '../connections/identity-assertion.js';
import { LossService } from '../connections/loss.service.js';
import type { Condition } from '../status/status-of.js';
import { StatusService } from '../status/status.service.js';
import { type ConnectionEntity, lacksCredential } from '../tables/connection.entity.js';
import { findProvider, ProviderEntity } from '../tables/provider.entity.js';
import { type AccountProvider, planAccount, tenantOf } from './account-plan.js';
import { OperationService } from './operation.service.js';

type AccountSettings = Omit<AccountView, keyof Condition | 'hidesShared'>;

@Injectable()
export class AccountService {
  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly connections: ConnectionService,
    private readonly statuses: StatusService,
    private readonly losses: LossService,
    private readonly operations: OperationService,
  ) {}

  async list(actor: Actor, query: PageQuery): Promise<Page<AccountView>> {
    const page = await this.connections.list(actor, 'account', query);
    const providers = new Map<string | null, AccountProvider>();
    for (const id of new Set(page.items.map(({ providerId }) => providerId)))
      providers.set(id, await this.provider(actor, id!));
    const viewOf = await this.viewer(actor, page.items);
    return { ...page, items: page.items.map((each) => viewOf(each, providers.get(each.providerId)!)) };
  }

  async get(actor: Actor, label: string): Promise<AccountView> {
    const [account, provider] = await this.find(actor, label);
    return (await this.viewer(actor, [account]))(account, provider);
  }

  async create(
    actor: Actor,
    { provider: providerId, tenant: host, auth, clientCertificate, label, personal, ...settings }: NewAccount,
  ): Promise<AccountView> {
    const found = await this.provider(actor, providerId);
    const tenant = tenantOf(found.provider, host);
    if (settings.listedOperations)
      await this.operations.vetPick(actor.workspace, providerId, settings.listedOperations);
    const origins = originsOf(found.provider, tenant);
    const plan = withCertificate(planAccount(found, tenant, auth), clientCertificate, undefined, origins);
    const draft = this.draft(found, plan, { ...settings, kind: 'account', providerId, tenant });
    const naming = { name: settings.name ?? found.provider.name, label, personal };
    const account = await this.connections.create(actor, naming, draft);
    return (await this.viewer(actor, [account]))(account, found);
  }

  async update(actor: Actor, label: string, patch: AccountPatch): Promise<AccountView> {
    const { auth, clientCertificate, ...settings } = patch;
    const [account, provider] = await this.find(actor, label);
    if (settings.enabled && !auth && lacksCredential(account))
      throw new ToolgateError('credential_required', 'Its credential has been dropped. Give it again first.');
    if (settings.listedOperations)
      await this.operations.vetPick(
        actor.workspace,
        account.providerId!,
        settings.listedOperations,
        account.listedOperations,
      );
    const draft = this.draft(provider, planEdit(provider, account, patch), {
      ...settings,
      ...(auth && { droppedAuth: null }),
    });
    return this.get(actor, (await this.connections.update(actor, account, draft)).id);
  }

  async preview(actor: Actor, label: string, patch: AccountPatch): Promise<EditPreview> {
    const [account, provider] = await this.find(actor, label);
    return this.losses.preview(account, planEdit(provider, account, patch));
  }

  async scopes(actor: Actor, label: string): Promise<Page<ScopeView>> {
    const [account, { provider }] = await this.find(actor, label);
    const { scopes, endpoints } = provider;
    const byScope = Map.groupBy(Object.values(endpoints), (endpoint) => endpoint.scope);
    const items = Object.entries(scopes).map(([name, { risk, labels = [], description }]) => ({
      name,
      description,
      risk: account.riskClasses[`scope:${name}`] ?? risk,
      providerRisk: risk,
      labels: labelsOf(account, { kind: 'scope', name, risk, labels }).all,
      providerLabels: labels,
      endpointCount: byScope.get(name)?.length ?? 0,
    }));
    return { items, nextCursor: null };
  }

  private draft({ provider }: AccountProvider, plan: Draft['plan'], settings: Draft['settings']): Draft {
    const vet = async (manager: EntityManager, account: ConnectionEntity): Promise<AccountSettings> => {
      if (digestJson(await findProvider(manager, account.workspace, provider.id)) !== digestJson(provider))
        throw new ToolgateError('conflict', 'The provider was changed meanwhile. Try again.');
      return this.settingsOf(account, provider);
    };
    return { plan, settings, vet };
  }

  private async find(actor: Actor, label: string): Promise<[ConnectionEntity, AccountProvider]> {
    const account = await this.connections.find(actor, 'account', label);
    return [account, await this.provider(actor, account.providerId!)];
  }

  private provider({ workspace }: Actor, slug: string): Promise<AccountProvider> {
    return this.database.inWorkspace(workspace, async (manager) => {
      const own = await manager.findOne(ProviderEntity, {
        where: { workspace, slug },
        select: { id: true, pendingChanges: true },
      });
      const provider = await findProvider(manager, workspace, slug);
      return { provider, isOwn: own !== null, pendingChanges: own?.pendingChanges ?? 0 };
    });
  }

  private async viewer(
    actor: Actor,
    accounts: ConnectionEntity[],
  ): Promise<(account: ConnectionEntity, provider: AccountProvider) => AccountView> {
    const hiding = await this.connections.idsHidingShared(actor, accounts);
    const conditionOf = await this.statuses.read(actor, accounts);
    return (account, { provider, pendingChanges }) => {
      const { status, health } = conditionOf(account);
      return {
        ...this.settingsOf(account, provider),
        hidesShared: hiding.has(account.id),
        status,
        health: { status: health.status, error: health.error, pendingChanges },
      };
    };
  }

  private settingsOf(account: ConnectionEntity, provider: Provider): AccountSettings {
    const { id, label, tenant, name, description, enabled, availability, defaultEffect } = account;
    const { rateLimitPerSecond, callTimeoutSeconds, maxConcurrentCalls, auditArguments, auditResults } =
      account;
    return {
      id,
      label,
      provider: provider.id,
      tenant,
      personal: account.ownerId !== null,
      stopReason: account.stop?.reason ?? null,
      name,
      description,
      enabled,
      availability,
      defaultEffect,
      rateLimitPerSecond,
      callTimeoutSeconds,
      maxConcurrentCalls,
      auditArguments,
      auditResults,
      assertIdentity: account.assertIdentity ?? false,
      identityAssertion: assertionView(this.settings, account, originsOf(provider, tenant)[0]!),
      listedOperations: account.listedOperations,
      auth: authOf(account, provider),
      clientCertificate: certificateView(account),
      shapedTools: Object.keys(account.toolShapes ?? {}),
      risks: showKeys(account.riskClasses, label),
      labels: showKeys(account.labels ?? {}, label),
      proxyUrls: originsOf(provider, tenant).map(
        (origin) => `${this.settings.TOOLGATE_EDGE_URL}/proxy/${label}/${new URL(origin).host}`,
      ),
      createdAt: account.createdAt.toISOString(),
    };
  }
}

function planEdit(found: AccountProvider, account: ConnectionEntity, patch: AccountPatch): Draft['plan'] {
  const origins = originsOf(found.provider, account.tenant);
  return withCertificate(planAuth(found, account, patch.auth), patch.clientCertificate, account, origins);
}

function planAuth(provider: AccountProvider, account: ConnectionEntity, auth?: AccountAuth): Draft['plan'] {
  if (auth) return planAccount(provider, account.tenant, auth, account);
  const { url, urlSecretId, authType, authHeaderNames, authSecretId, oauth } = account;
  return { credential: { url, urlSecretId, authType, authHeaderNames, authSecretId, oauth } };
}

/** If it is not known what an account had before its credential was dropped, this gives what its provider takes. */
function authOf(account: ConnectionEntity, provider: Provider): AccountView['auth'] {
  const { authType, oauth } = account.droppedAuth ?? account;
  if (authType === 'none' && !lacksCredential(account)) return { type: 'none' };
  if (account.authGrant) return { type: 'api_key', grant: account.authGrant };
  if (!oauth) return { type: authType === 'none' && !provider.apiKey ? 'oauth' : 'api_key' };
  const { grant, clientId, scope, broker } = oauth;
  return broker ? { type: broker, grant, authConfigId: clientId } : { type: 'oauth', grant, clientId, scope };
}
