import { Injectable } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import type { Provider } from '#contracts/provider';
import type { CustomProvider } from '#contracts/state';
import { CatalogueRoom } from '#infrastructure/catalogue-room';
import { FairCache } from '#infrastructure/fair-cache';
import { MemoryBudget } from '#infrastructure/memory-budget';
import { builtInOperationBytes, splitOperations } from '#infrastructure/providers/built-in-operations';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { StateFollower } from '#infrastructure/state/state-follower';
import { SingleFlight } from '#infrastructure/timing';
import type { Account } from './account-call.js';
import { ProviderTools } from './provider-tools.js';

/** What a load is counted at for each endpoint, since its size is not known before it has come. */
const LOAD_BYTES = 2000;

/** Loads a provider's operations when they are first used, and keeps them within the memory budget. */
@Injectable()
export class OperationCache {
  private readonly kept: FairCache<string, ProviderTools>;
  private readonly loads = new SingleFlight<Map<string, Buffer>>();

  constructor(
    budget: MemoryBudget,
    private readonly room: CatalogueRoom,
    private readonly rpc: RpcClient,
    private readonly state: StateFollower,
  ) {
    this.kept = new FairCache(budget.cacheBytes.operations);
  }

  async of(account: Account): Promise<ProviderTools> {
    const [provider, custom] = [
      this.state.index.providerOf(account),
      this.state.index.customProviderOf(account),
    ];
    const key = custom ? `${custom.id} ${custom.operationsDigest}` : provider.id;
    const operations =
      this.kept.get(key)?.operations ??
      (await this.loads
        .run(key, () => this.load(account, provider, custom))
        .catch((error: unknown) => {
          throw notLoaded(provider, error);
        }));
    const known = this.kept.get(key);
    if (known?.provider === provider) return known;
    const tools = new ProviderTools(provider, operations);
    this.kept.set(key, tools, [account.workspace, key], tools.size);
    return tools;
  }

  private async load(
    { workspace }: Account,
    provider: Provider,
    custom?: CustomProvider,
  ): Promise<Map<string, Buffer>> {
    if (!custom) return builtInOperationBytes(provider.id);
    const { id: providerId, operationsDigest: digest } = custom;
    if (digest === null) return new Map();
    const bytes = LOAD_BYTES * Object.keys(provider.endpoints).length;
    return this.room.during('catalogueLoads', [workspace, providerId], bytes, async () => {
      const { body } = await this.rpc.call('registry.operations', { workspace, providerId, digest });
      return splitOperations(body);
    });
  }
}

function notLoaded({ name }: Provider, cause: unknown): ToolgateError {
  const why = cause instanceof ToolgateError ? ` ${cause.message}` : '';
  const message = `The operations of ${name} could not be loaded.${why} Try again shortly.`;
  return new ToolgateError('unavailable', message, { retryAfterMs: 1000 });
}
