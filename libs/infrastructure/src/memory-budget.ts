import { ToolgateError } from '#contracts/errors';
import { SMALL_JSON_BYTES } from '#contracts/large-json/outline';
import type { ServiceName } from '#contracts/services';
import { FairLimiter, type Share } from './fair-limiter.js';
import type { Settings } from './settings.js';

/** How the budget is divided. The copies that are made on the way, and garbage, use what the parts leave unused. */
const PARTS = {
  /** Messages from upstreams, until their client has read them. */
  largeResults: 1 / 4,
  /** The first mebibyte of each such message. It is kept apart so that messages which wait for room cannot use it all up. */
  smallResults: 1 / 16,
  /** Results on their way from one executor through another to a platform. */
  platformResults: 1 / 8,
  /** Bodies of requests, from their first byte until their answer. */
  requests: 1 / 8,
  /** The arguments of waiting calls, read again when `requests` is full: see `reserveAgain`. */
  repeatedArguments: 1 / 32,
  /** Platforms' requests, until their answer. */
  platformRequests: 1 / 16,
  /** Catalogues of at most a mebibyte, while they are read or written. They never wait for a large one. */
  smallCatalogues: 1 / 64,
  /** In an executor: larger catalogues while they are loaded or indexed for search. */
  catalogueLoads: 1 / 16,
  /** In an executor: the next part of each long list that a client is reading. */
  lists: 1 / 32,
  /** In an executor: catalogues that it no longer keeps, and that a client is still reading. */
  outdatedLists: 1 / 64,
  /** In discovery and the registry: larger catalogues on their way into or out of the store. */
  storedCatalogues: 3 / 16,
  /** In discovery: the definitions that have been fetched and not yet stored. */
  largeDiscoveries: 3 / 16,
  /** In discovery: the first mebibyte of those. */
  smallDiscoveries: 1 / 16,
  /** The buffers of proxied requests and of event streams, each counted at the most that it can hold. */
  streams: 0,
};
/** These services hold no results, and so have more for the rest. */
const OWN_PARTS: Partial<Record<ServiceName, Partial<typeof PARTS>>> = {
  'mcp-edge': { requests: 1 / 4, streams: 1 / 2 },
  registry: { requests: 1 / 2 },
};
/** What is kept between requests. Each is the size of a `FairCache`. */
const CACHES = {
  /** An executor's catalogues, and the names in them that the registry remembers. */
  catalogues: 5 / 32,
  searchIndexes: 1 / 16,
  /** Providers' operations, and the catalogues of accounts that are made from them. */
  operations: 1 / 16,
  typedTools: 1 / 16,
};
/** Of each part, how much one workspace and one caller may hold. */
const WORKSPACE_SHARE = 1 / 2;
const CALLER_SHARE = 3 / 8;

const WAIT_MS = 10_000;
/** How long a result that arrives or is read slowly may keep another caller's waiting. Its tool has run, so this is generous. */
export const SLOW_RESULT_SECONDS = 15;

/** A workspace, and a caller or connection in it. */
export type Tenant = [workspace: string, user: string];
const TENANT_LEVELS = 2;
/** An upstream that stalls must give way to the same caller's other upstreams too. */
export type UpstreamTenant = [...Tenant, connection: string];

/** Bounds the bytes that this process holds for others. Whatever is smaller than `SMALL_JSON_BYTES` is not counted. */
export class MemoryBudget {
  readonly parts: Record<keyof typeof PARTS, FairLimiter>;
  readonly cacheBytes: Record<keyof typeof CACHES, number>;

  constructor({ TOOLGATE_MEMORY_BUDGET_BYTES: total }: Settings, service?: ServiceName) {
    const limiters = Object.entries({ ...PARTS, ...(service && OWN_PARTS[service]) }).map(([name, part]) => [
      name,
      new FairLimiter([1, WORKSPACE_SHARE, CALLER_SHARE].map((share) => total * part * share)),
    ]);
    this.parts = Object.fromEntries(limiters) as typeof this.parts;
    const caches = Object.entries(CACHES).map(([name, part]) => [name, total * part]);
    this.cacheBytes = Object.fromEntries(caches) as typeof this.cacheBytes;
  }

  /** Waits for room for a while, and then refuses. The share is released with the others in `shares`. */
  async reserve(part: keyof typeof PARTS, tenant: Tenant, bytes: number, shares: Shares): Promise<void> {
    if (bytes <= SMALL_JSON_BYTES) return;
    const share = await this.parts[part].acquire(tenant, bytes, AbortSignal.timeout(WAIT_MS)).catch(() => {
      const message = `Toolgate holds too many large requests or results to make room for ${bytes} more bytes (TOOLGATE_MEMORY_BUDGET_BYTES). Try again when some have ended.`;
      throw new ToolgateError('rate_limited', message, { retryAfterMs: 1000 });
    });
    shares.keep(share);
  }

  /** For a client's retry or an approver's look. The call that waits for these may itself hold the room that they need. */
  async reserveAgain(tenant: Tenant, bytes: number, shares: Shares): Promise<void> {
    const share = bytes > SMALL_JSON_BYTES && this.parts.requests.tryAcquire(tenant, bytes);
    if (share) shares.keep(share);
    else await this.reserve('repeatedArguments', tenant, bytes, shares);
  }
}

/** The room in the memory budget that one request holds until its client has been answered. */
export class Shares {
  private readonly shares: Share[] = [];
  private hasEnded = false;

  keep(share: Share): void {
    if (this.hasEnded) share.release();
    else this.shares.push(share);
  }

  /** From now on only the client holds this request up, so it is dropped if other callers wait long for its room. */
  giveWayBy(evict: () => void): void {
    for (const share of this.shares) share.giveWayAfter(SLOW_RESULT_SECONDS, evict, TENANT_LEVELS);
  }

  release(): void {
    this.hasEnded = true;
    for (const share of this.shares.splice(0)) share.release();
  }
}

export function withShares<Value>(work: (shares: Shares) => Promise<Value>): Promise<Value> {
  const shares = new Shares();
  return work(shares).finally(() => shares.release());
}
