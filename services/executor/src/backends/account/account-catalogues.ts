import { hash, randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { digestJson } from '#contracts/json';
import { Pace } from '#contracts/large-json/pace';
import { exposedName } from '#contracts/names';
import type { Provider } from '#contracts/provider';
import { FairCache } from '#infrastructure/fair-cache';
import { log } from '#infrastructure/log';
import { MemoryBudget } from '#infrastructure/memory-budget';
import { StateFollower } from '#infrastructure/state/state-follower';
import { within } from '#infrastructure/timing';
import { definitionOf } from '#openapi/tools/definition';
import { EndpointMap } from '#policy/http/endpoint-map';
import { riskOf } from '#policy/reach';
import { CatalogueCache } from '../../catalogues/catalogue-cache.js';
import type { Asker, CatalogueSource, WantedTool } from '../../catalogues/catalogue-source.js';
import { IndexedCatalogue } from '../../catalogues/indexed-catalogue.js';
import { Item } from '../../catalogues/item.js';
import type { Account } from './account-call.js';
import { catalogueOfAccount } from './account-tools.js';
import { OperationCache } from './operation-cache.js';
import { isOwnTool, plainName, type ProviderTools } from './provider-tools.js';

/** For so long after a load has begun, lists wait for it. Later they go on without its operations. */
const PATIENCE_MS = 5000;
const RETRY_MS = 2000;

type Extent = 'listed' | 'all';

interface Build {
  done: Promise<IndexedCatalogue | undefined>;
  patientUntil: number;
  /** The accounts that have been listed without it. */
  missed: Set<string>;
}

/** An account's tools: its own two, and one for each operation. Accounts that are set up alike share a catalogue. */
@Injectable()
export class AccountCatalogues implements CatalogueSource<Account> {
  private readonly kept: FairCache<string, IndexedCatalogue>;
  private readonly builds = new Map<string, Build>();
  /** The state replaces a provider whenever anything in it changes. */
  private readonly versions = new WeakMap<Provider, string>();

  constructor(
    budget: MemoryBudget,
    private readonly changes: CatalogueCache,
    private readonly operations: OperationCache,
    private readonly state: StateFollower,
  ) {
    this.kept = new FairCache(budget.cacheBytes.typedTools);
  }

  /** Only its own two tools, which never wait for operations. */
  peek(account: Account): IndexedCatalogue {
    return catalogueOfAccount(account, this.state.index.providerOf(account));
  }

  async ifAvailable(account: Account): Promise<IndexedCatalogue> {
    const isShipped = !this.state.index.customProviderOf(account);
    return isShipped && !account.listedOperations ? this.peek(account) : this.built(account, 'listed');
  }

  watched(account: Account): Promise<IndexedCatalogue> {
    return this.ifAvailable(account);
  }

  searched(account: Account): Promise<IndexedCatalogue> {
    return this.built(account, 'all');
  }

  /** For a call it has the tool that is wanted, listed or not. */
  async require(account: Account, _asker: Asker, wanted?: WantedTool): Promise<IndexedCatalogue> {
    if (!wanted) return this.ifAvailable(account);
    const { name, hasOwnNames } = wanted;
    const own = this.peek(account);
    if ((hasOwnNames ? own.items : own.exposed).tools.has(name)) return own;
    const tools = await this.operations.of(account);
    const id = tools.idOf(name, hasOwnNames ? '' : account.label);
    if (id === undefined || isOwnTool(id)) return own;
    const item = itemOf(account, tools, id);
    const catalogue = new IndexedCatalogue(own.label, own.about, { tools: [item] }, item.digest);
    catalogue.items.tools.set(plainName(id), item);
    return catalogue;
  }

  private async built(account: Account, extent: Extent): Promise<IndexedCatalogue> {
    const custom = this.state.index.customProviderOf(account);
    if (custom?.operationsDigest === null) return this.peek(account);
    const provider = this.state.index.providerOf(account);
    if (!this.versions.has(provider)) this.versions.set(provider, randomUUID());
    const { label, name, tenant, riskClasses, listedOperations } = account;
    const pick = extent === 'all' ? extent : listedOperations;
    const key = digestJson([this.versions.get(provider), label, name, tenant, riskClasses, pick]);
    const known = this.kept.get(key);
    if (known) return known;

    const build = this.builds.get(key) ?? this.start(key, account, extent);
    const catalogue = await within(Math.max(0, build.patientUntil - Date.now()), build.done);
    if (!catalogue) build.missed.add(account.id);
    return catalogue ?? this.peek(account);
  }

  /** Clients whose list had to do without it are told when it is there, or can be tried again. */
  private start(key: string, account: Account, extent: Extent): Build {
    const end = (): void => {
      this.builds.delete(key);
      for (const id of build.missed) this.changes.emit('change', id);
    };
    const done = this.build(account, extent).then(
      (catalogue) => {
        this.kept.set(key, catalogue, [account.workspace, account.ownerId ?? account.id], catalogue.size);
        end();
        return catalogue;
      },
      (error: unknown) => {
        log.warn({ err: error, connection: account.id }, "Could not list an account's operations");
        setTimeout(end, RETRY_MS).unref();
        return undefined;
      },
    );
    const build: Build = { done, patientUntil: Date.now() + PATIENCE_MS, missed: new Set() };
    this.builds.set(key, build);
    return build;
  }

  private async build(account: Account, extent: Extent): Promise<IndexedCatalogue> {
    const own = this.peek(account);
    const tools = await this.operations.of(account);
    const pace = new Pace();
    const ids = extent === 'all' ? tools.ids : await tools.listed(account.listedOperations, pace);
    const items = [...own.items.tools.values(), ...(await pace.map(ids, (id) => itemOf(account, tools, id)))];
    const digest = hash('sha256', items.map((item) => item.digest).join());
    return new IndexedCatalogue(own.label, own.about, { tools: items }, digest);
  }
}

function itemOf(account: Account, tools: ProviderTools, id: string): Item {
  const { endpoint, operation } = tools.get(id)!;
  const risk = riskOf(account, EndpointMap.of(tools.provider).endpoint(endpoint)!);
  const bytes = Buffer.from(JSON.stringify(definitionOf(plainName(id), endpoint, operation, risk)));
  return new Item('tools', { name: id, bytes }, exposedName(account.label, id));
}
