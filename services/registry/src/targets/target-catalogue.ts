import { Injectable } from '@nestjs/common';
import { isPerPerson } from '#auth/auth-modes';
import { type CatalogueAnswer, type CatalogueRead, SHARED } from '#contracts/catalogue';
import { readCatalogue } from '#contracts/catalogue-json';
import type { BaseConnection } from '#contracts/state';
import { CatalogueRoom } from '#infrastructure/catalogue-room';
import { FairCache } from '#infrastructure/fair-cache';
import { MemoryBudget, type Tenant } from '#infrastructure/memory-budget';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { Settings } from '#infrastructure/settings';
import { within } from '#infrastructure/timing';
import { listedTargets } from '#policy/listed-targets';
import { CatalogueService } from '../catalogues/catalogue.service.js';

const ANSWER_LIMIT_MS = 2000;
const READS_AT_ONCE = 8;
/** What a remembered name takes beside its characters. */
const BYTES_PER_TARGET = 100;

/** Null if the server has not been discovered. Undefined if discovery does not answer, and nothing is remembered. */
export type Listed = Set<string> | null | undefined;

/** The names that servers list. They are remembered by the catalogue's digest, so that only a changed one is read again. */
@Injectable()
export class TargetCatalogue {
  private readonly known: FairCache<string, { digest: string; version: string; targets: Set<string> }>;

  constructor(
    budget: MemoryBudget,
    private readonly settings: Settings,
    private readonly room: CatalogueRoom,
    private readonly rpc: RpcClient,
    private readonly catalogues: CatalogueService,
  ) {
    this.known = new FairCache(budget.cacheBytes.catalogues);
  }

  /** It waits briefly for a first discovery, since a server's first rules often follow it at once. */
  async of(server: BaseConnection, owner = SHARED): Promise<Listed> {
    const isComing = server.enabled && !isPerPerson(server);
    const listed = await inTime(this.read(server, owner, isComing ? 'wait' : 'skip'));
    return listed === undefined ? this.known.get(server.id + owner)?.targets : listed;
  }

  /** The targets of each server, by its id. This contacts no upstream. */
  async ofAll(servers: BaseConnection[]): Promise<Map<string, Listed>> {
    const listed = new Map<string, Listed>();
    if (servers.length === 0) return listed;
    const versions = await this.versionsOf(servers);
    const outdated: BaseConnection[] = [];
    for (const server of servers) {
      const [known, version] = [this.known.get(server.id), versions.get(server.id)];
      listed.set(server.id, version === null ? null : known?.targets);
      if (version && version !== known?.version) outdated.push(server);
    }
    // A reader stops at its first failure, so that an outage costs one wait and not one for each server.
    const readNext = async (): Promise<void> => {
      for (let server; (server = outdated.pop());) {
        const targets = await inTime(this.read(server, SHARED, 'skip', versions.get(server.id)!));
        if (targets === undefined) return;
        listed.set(server.id, targets);
      }
    };
    await Promise.all(Array.from({ length: READS_AT_ONCE }, readNext));
    return listed;
  }

  /** What changes with each server's catalogue: null if it has none, and nothing if discovery does not say. */
  private async versionsOf(servers: BaseConnection[]): Promise<Map<string, string | null | undefined>> {
    const perPersonIds = servers.filter(isPerPerson).map(({ id }) => id);
    const [digests, health] = await Promise.all([
      inTime(this.rpc.call('discovery.listDigests', {})),
      perPersonIds.length > 0 ? this.catalogues.health(servers[0]!.workspace, perPersonIds) : undefined,
    ]);
    const versionOf = (server: BaseConnection): string | null | undefined => {
      if (!isPerPerson(server)) return digests && (digests[server.id] ?? null);
      // People's catalogues have no common digest, but each change comes with a discovery.
      return health?.[server.id]?.discoveredAt;
    };
    return new Map(servers.map((server) => [server.id, versionOf(server)]));
  }

  /** Where each person has a catalogue, the shared one has the tools of them all. */
  private async read(
    { id, workspace }: BaseConnection,
    owner: string,
    ifMissing: CatalogueRead['ifMissing'],
    version?: string,
  ): Promise<Listed> {
    const key = id + owner;
    const known = this.known.get(key);
    const request: CatalogueRead = {
      workspace,
      connectionId: id,
      owner,
      ifMissing,
      knownDigest: known?.digest,
    };
    const tenant: Tenant = [workspace, id];
    const { answer, share } = await this.room.receive<CatalogueAnswer>(
      'storedCatalogues',
      tenant,
      (maxBytes) => this.rpc.call('discovery.readCatalogue', { ...request, maxBytes }),
    );
    try {
      if (answer.type === 'unchanged') return known!.targets;
      if (answer.type === 'missing') {
        this.known.delete(key);
        return null;
      }
      const targets = listedTargets(
        await readCatalogue(answer.body, this.settings.TOOLGATE_MAX_DEFINITION_BYTES),
      );
      const size = targets
        .values()
        .reduce((sum, { length }) => sum + length + BYTES_PER_TARGET, BYTES_PER_TARGET);
      this.known.set(
        key,
        { digest: answer.digest, version: version ?? answer.digest, targets },
        tenant,
        size,
      );
      return targets;
    } finally {
      share.release();
    }
  }
}

/** Rules can be listed and saved while discovery is down. */
function inTime<Value>(work: Promise<Value>): Promise<Value | undefined> {
  return within(ANSWER_LIMIT_MS, work).catch(() => undefined);
}
