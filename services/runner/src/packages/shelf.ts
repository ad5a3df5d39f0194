import { randomUUID } from 'node:crypto';
import { type FileHandle, mkdir, open, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { PACKAGE_VERSION } from '#contracts/hosted';
import { namesIn } from '../storage/hosted-folders.js';
import { removeTree } from '../storage/untrusted-tree.js';
import type { Installed } from './installer.js';
import { pythonSchema } from './pythons.js';

const RECORD = 'installed.json';
const LEASE = 'lease-';
const UNFINISHED = 'unfinished-';
const RENEW_MS = 20_000;
/** It allows for a runner that stalls, and for clocks that differ. */
const LAPSE_MS = 300_000;

/** Some of it comes from files that a package's script could write. */
export const installedSchema = z.object({
  name: z.string().regex(/^[\w@][\w./-]{0,213}$/),
  version: z.string().regex(PACKAGE_VERSION),
  executable: z
    .string()
    .regex(/^[\w@][\w.+:@-]{0,200}$/)
    .nullable()
    .catch(null),
  python: pythonSchema.optional(),
});

/** An installation that is kept until it is released. */
export interface Held {
  installed: Installed;
  files: string;
  release(): Promise<void>;
}

/** Where a sandbox installs. Neither folder lets it reach the record or the leases beside them. */
export interface Workbench {
  files: string;
  scratch: string;
}

const timeOf = (path: string): Promise<number> =>
  stat(path).then(
    ({ mtimeMs }) => mtimeMs,
    () => 0,
  );
const isRecent = async (path: string): Promise<boolean> => Date.now() - (await timeOf(path)) < LAPSE_MS;

/**
 * One server's installations, each a folder named by its `installId`. Replicas share them without a lock: a folder gets
 * and loses that name by a rename, so it is whole or absent, and whoever uses one keeps a file in it fresh.
 */
export class Shelf {
  constructor(private readonly folder: string) {}

  async take(installId: string): Promise<Held | undefined> {
    const folder = join(this.folder, installId);
    const release = await lease(folder);
    if (!release) return undefined;
    const record = await readFile(join(folder, RECORD), 'utf8')
      .then(JSON.parse)
      .catch(async (error: NodeJS.ErrnoException) => {
        if (error instanceof SyntaxError || error.code === 'ENOENT') return undefined;
        // A fault that passes must not cost a good installation.
        await release();
        throw error;
      });
    const installed = installedSchema.safeParse(record).data;
    if (installed) return { installed, files: join(folder, 'files'), release };
    await release();
    await this.withdraw(installId);
    return undefined;
  }

  /** Of several that are added under one id, the first to finish stays. */
  async add(installId: string, install: (workbench: Workbench) => Promise<Installed>): Promise<void> {
    const folder = join(this.folder, UNFINISHED + randomUUID());
    const workbench = { files: join(folder, 'files'), scratch: join(folder, 'scratch') };
    for (const each of Object.values(workbench)) await mkdir(each, { recursive: true, mode: 0o700 });
    const release = await lease(folder);
    try {
      const installed = await install(workbench);
      await removeTree(workbench.scratch);
      await writeFile(join(folder, RECORD), JSON.stringify(installed), { flush: true });
      await release?.();
      await rename(folder, join(this.folder, installId)).catch((error: NodeJS.ErrnoException) => {
        if (error.code !== 'ENOTEMPTY' && error.code !== 'EEXIST') throw error;
      });
    } finally {
      await release?.();
      await removeTree(folder);
    }
  }

  /** Frees the id. What still runs from that installation keeps it until it ends. */
  async withdraw(name: string): Promise<string> {
    const folder = join(this.folder, UNFINISHED + randomUUID());
    await rename(join(this.folder, name), folder).catch(() => undefined);
    return folder;
  }

  /** Deletes what nothing uses. The newest stays beside `wantedId`, which may come from before an upgrade. */
  async sweep(wantedId: string | null): Promise<void> {
    const names = await namesIn(this.folder);
    const finished = names.filter((name) => !name.startsWith(UNFINISHED));
    const times = await Promise.all(finished.map((name) => timeOf(join(this.folder, name, RECORD))));
    const kept = wantedId === null ? [] : [wantedId, finished[times.indexOf(Math.max(...times))]];
    for (const name of names.filter((each) => !kept.includes(each)))
      if (!(await this.isInUse(name))) await removeTree(await this.withdraw(name));
  }

  private async isInUse(name: string): Promise<boolean> {
    const folder = join(this.folder, name);
    const leases = (await namesIn(folder)).filter((each) => each.startsWith(LEASE));
    // For a moment at either end, one that is being made has no lease.
    const signs = [
      ...leases.map((each) => join(folder, each)),
      ...(name.startsWith(UNFINISHED) ? [folder] : []),
    ];
    return (await Promise.all(signs.map(isRecent))).includes(true);
  }
}

/** Undefined if the folder is missing. The file is renewed by its descriptor, since the folder may be renamed. */
async function lease(folder: string): Promise<(() => Promise<void>) | undefined> {
  const path = join(folder, LEASE + randomUUID());
  const file: FileHandle | undefined = await open(path, 'wx').catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
    return undefined;
  });
  if (!file) return undefined;
  const renew = (): void => void file.utimes(new Date(), new Date()).catch(() => undefined);
  const timer = setInterval(renew, RENEW_MS).unref();
  return async () => {
    clearInterval(timer);
    await file.close();
    await rm(path, { force: true });
  };
}
