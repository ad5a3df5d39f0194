import { setTimeout } from 'node:timers/promises';
import type { Settings } from '#infrastructure/settings';
import { sizeOfTree } from '../storage/untrusted-tree.js';
import type { Inside } from './inside.js';

const MEMORY_PAUSE_MS = 200;
const DISK_PAUSE_MS = 1000;
/** A large home is measured less often, so that measuring takes at most this share of the time. */
const DISK_TIME_SHARE = 0.1;

const inMib = (bytes: number): string => `${Number((bytes / 1024 ** 2).toFixed(1))} MiB`;

/** A sentence that says so, if one of the folders is over its limit. */
export async function diskExcess(settings: Settings, folders: string[]): Promise<string | undefined> {
  const limit = settings.TOOLGATE_HOSTED_HOME_BYTES;
  for (const folder of folders) {
    if ((await sizeOfTree(folder, limit)) > limit)
      return `Its files take more than the limit of ${inMib(limit)} for a home (TOOLGATE_HOSTED_HOME_BYTES).`;
  }
  return undefined;
}

/** Measures what no resource limit of the kernel covers, until the signal fires. What cannot be measured is stopped too. */
export async function watch(
  settings: Settings,
  inside: Inside,
  folders: string[],
  signal: AbortSignal,
  kill: (reason: string) => void,
): Promise<void> {
  const keepChecking = async (
    pauseMs: number,
    share: number,
    check: () => Promise<string | undefined>,
  ): Promise<void> => {
    let tookMs = 0;
    for (
      let failures = 0;
      await setTimeout(Math.max(pauseMs, tookMs / share), true, { signal }).catch(() => false);
    ) {
      const began = performance.now();
      const excess = await check().then(
        (found) => ((failures = 0), found),
        ({ code }: NodeJS.ErrnoException) =>
          ++failures < 3 ? undefined : `What it uses could not be measured (${code}).`,
      );
      if (excess) return kill(excess);
      tookMs = performance.now() - began;
    }
  };
  const limit = settings.TOOLGATE_HOSTED_MEMORY_BYTES;
  await Promise.all([
    keepChecking(MEMORY_PAUSE_MS, 1, async () =>
      (await inside.memory(limit)) > limit
        ? `It used more than its limit of ${inMib(limit)} of memory (TOOLGATE_HOSTED_MEMORY_BYTES).`
        : undefined,
    ),
    folders.length > 0 && keepChecking(DISK_PAUSE_MS, DISK_TIME_SHARE, () => diskExcess(settings, folders)),
  ]);
}
