import { rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { z } from 'zod';
import type { ServerRef } from '#contracts/hosted';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { Settings } from '#infrastructure/settings';
import { repeat, type Repetition } from '#infrastructure/timing';
import { HostedFolders, namesIn } from './hosted-folders.js';
import { removeTree } from './untrusted-tree.js';

const HOUR_MS = 3_600_000;
/** The registry may be starting too. */
const FIRST_PAUSE_MS = 60_000;
const IDS_AT_ONCE = 1000;

const isId = (name: string): boolean => z.uuid().safeParse(name).success;

/** Deletes the folders of servers and callers that are gone. It waits some days, since a restore can bring them back. */
@Injectable()
export class SweepService implements OnApplicationBootstrap, OnModuleDestroy {
  private sweeping?: Repetition;

  constructor(
    private readonly settings: Settings,
    private readonly folders: HostedFolders,
    private readonly rpc: RpcClient,
  ) {}

  onApplicationBootstrap(): void {
    const begin = (): unknown =>
      (this.sweeping = repeat('sweep the folders of hosted servers', HOUR_MS, () => this.sweep()));
    setTimeout(begin, FIRST_PAUSE_MS).unref();
  }

  onModuleDestroy(): void {
    void this.sweeping?.stop();
  }

  async sweep(): Promise<void> {
    for (const workspace of await namesIn(this.folders.root)) {
      const ids = (await namesIn(join(this.folders.root, workspace))).filter(isId);
      for (const id of ids) await this.sweepServer({ workspace, id });
    }
  }

  private async sweepServer(server: ServerRef): Promise<void> {
    const path = (...below: string[]): string => this.folders.pathOf(server, ...below);
    const homes = await namesIn(path('homes'));
    const ownersOf = (home: string): string[] => home.split('+').filter(isId);
    const inUse = await this.inUse(server, [...new Set(homes.flatMap(ownersOf))]);
    await this.settle(path(), path('unused'), inUse.has(server.id));
    if (!inUse.has(server.id)) return;
    for (const home of homes) {
      const isUsed = ownersOf(home).every((id) => inUse.has(id));
      await this.settle(path('homes', home), path(`unused-${home}`), isUsed);
    }
  }

  private async inUse({ workspace, id }: ServerRef, owners: string[]): Promise<Set<string>> {
    const found: string[] = [];
    do {
      const asked = { workspace, serverIds: [id], ownerIds: owners.splice(0, IDS_AT_ONCE) };
      const { serverIds, ownerIds } = await this.rpc.call('registry.hostedInUse', asked);
      found.push(...serverIds, ...ownerIds);
    } while (owners.length > 0);
    return new Set(found);
  }

  /** The mark is a file outside every home, whose age says since when the folder has had no owner. */
  private async settle(folder: string, mark: string, isUsed: boolean): Promise<void> {
    if (!isUsed) {
      const marked = await stat(mark).catch(() => undefined);
      if (!marked) return writeFile(mark, '');
      if (Date.now() - marked.mtimeMs < this.settings.TOOLGATE_HOSTED_KEEP_DAYS * 24 * HOUR_MS) return;
      await removeTree(folder);
    }
    await rm(mark, { force: true });
  }
}
