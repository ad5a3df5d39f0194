import { realpathSync } from 'node:fs';
import path from 'node:path';
import { findOnPath, runQuietly, transcriptOf } from '#bootstrap/command-runner';
import { condaInstallers } from '#bootstrap/conda-installer';
import { cacheDirectory } from '#bootstrap/paths';
import { cachedProgram, installLog } from '#bootstrap/program-cache';
import { SetupError } from '#bootstrap/setup-error';
import { debianInstallers } from './debian-installer.js';
import { isAtLeast } from './program-catalog.js';
import type { LocateOptions } from './program-locator.js';

type FetchOptions = Omit<LocateOptions, 'preferContainers'>;

const INSTALL_BUBBLEWRAP = 'install bubblewrap 0.8 or later (the package "bubblewrap")';
const UV_KEY = 'uv-0';
/** Makes the namespaces and mounts that a kernel or a container may forbid. */
const TRIAL =
  '--unshare-all --unshare-user --die-with-parent --ro-bind / / --proc /proc --dev /dev /bin/sh -c :';

/** The path of a bubblewrap that has been seen to make a sandbox here. Otherwise the error says what to do. */
export async function provideBubblewrap(named: string | undefined, options: FetchOptions): Promise<string> {
  if (process.platform !== 'linux')
    throw new SetupError('their sandbox, bubblewrap, needs Linux: run Toolgate in a Linux virtual machine');
  if (named && !(await isRecentBubblewrap(named)))
    throw new SetupError(`TOOLGATE_HOSTED_BWRAP names ${named}, which does not do: ${INSTALL_BUBBLEWRAP}`);
  const bubblewrap = named ?? (await locateBubblewrap(options));
  await runQuietly(bubblewrap, TRIAL.split(' '), { env: {}, cwd: '/' }).catch((error: unknown) => {
    const [complaint] = transcriptOf(error).trim().split('\n');
    throw new SetupError(
      `${bubblewrap} cannot make a sandbox (${complaint}): install the system's package "bubblewrap", and allow it user namespaces`,
    );
  });
  return bubblewrap;
}

async function locateBubblewrap(options: FetchOptions): Promise<string> {
  for (const candidate of findOnPath('bwrap')) if (await isRecentBubblewrap(candidate)) return candidate;
  const installers = [...condaInstallers('bubblewrap=0.11'), ...debianInstallers('bubblewrap', 'usr/bin')];
  const bin = await cachedProgram({ key: 'bubblewrap-0', title: 'bubblewrap', installers, ...options });
  if (bin && (await isRecentBubblewrap(path.join(bin, 'bwrap')))) return path.join(bin, 'bwrap');
  const problem =
    !bin && installers.length > 0 ? `could not be fetched (see ${installLog()})` : 'was not found';
  throw new SetupError(`bubblewrap ${problem}: ${INSTALL_BUBBLEWRAP}`);
}

async function isRecentBubblewrap(file: string): Promise<boolean> {
  const answer = await runQuietly(file, ['--version'], { env: {}, cwd: '/' }).catch(() => '');
  const [, major, minor] = /bubblewrap (\d+)\.(\d+)/.exec(answer) ?? [];
  return isAtLeast({ major: Number(major), minor: Number(minor) }, 0, 8);
}

/** The folder that has uv, or will have it after `provideUv`. */
export function uvFolder(): string {
  const [found] = findOnPath('uv');
  return found ? path.dirname(realpathSync(found)) : path.join(cacheDirectory(), UV_KEY, 'bin');
}

export async function provideUv(options: FetchOptions): Promise<void> {
  if (findOnPath('uv').length > 0) return;
  const installers = condaInstallers('uv=0');
  if (await cachedProgram({ key: UV_KEY, title: 'uv', installers, ...options })) return;
  const problem = installers.length > 0 ? `could not be fetched (see ${installLog()})` : 'was not found';
  throw new SetupError(`uv ${problem}: install uv, and start Toolgate again`);
}
