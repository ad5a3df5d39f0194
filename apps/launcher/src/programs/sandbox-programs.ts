import { existsSync, readFileSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { findOnPath, runQuietly, transcriptOf } from '#bootstrap/command-runner';
import { condaInstallers } from '#bootstrap/conda-installer';
import { cacheDirectory } from '#bootstrap/paths';
import { cachedProgram, type Installer, installLog } from '#bootstrap/program-cache';
import { SetupError } from '#bootstrap/setup-error';
import { debianInstallers } from './debian-installer.js';
import type { LocateOptions } from './program-locator.js';

interface FetchOptions extends Omit<LocateOptions, 'preferContainers'> {
  /** Takes over a download that has failed before, so that a machine without a network is not slow at every start. */
  inBackground?(fetching: Promise<unknown>): void;
}

const INSTALL_BUBBLEWRAP = 'install bubblewrap 0.10 or later, or that of Debian 12 or Ubuntu 24.04';
/** Makes the namespaces and mounts that a kernel or a container may forbid. */
const TRIAL =
  '--unshare-all --unshare-user --die-with-parent --ro-bind / / --proc /proc --dev /dev /bin/sh -c :';

/** The path of a bubblewrap that has been seen to make a sandbox here. Otherwise the error says what to do. */
export async function provideBubblewrap(named: string | undefined, options: FetchOptions): Promise<string> {
  if (process.platform !== 'linux')
    throw new SetupError('their sandbox, bubblewrap, needs Linux: run Toolgate in a Linux virtual machine');
  if (named && !(await isRecentBubblewrap(named)))
    throw new SetupError(
      `TOOLGATE_HOSTED_BWRAP names ${named}, which is missing or too old: ${INSTALL_BUBBLEWRAP}`,
    );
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
  const bin = await fetchProgram('bubblewrap-0', 'bubblewrap', installers, options);
  if (bin && (await isRecentBubblewrap(path.join(bin, 'bwrap')))) return path.join(bin, 'bwrap');
  const problem =
    !bin && installers.length > 0 ? `could not be fetched (see ${installLog()})` : 'was not found';
  throw new SetupError(`bubblewrap ${problem}: ${INSTALL_BUBBLEWRAP}`);
}

/** Distributions have added the option that the sandbox needs to older versions too. */
async function isRecentBubblewrap(file: string): Promise<boolean> {
  return (await runQuietly(file, ['--help'], { env: {}, cwd: '/' }).catch(() => '')).includes('--bind-fd');
}

async function fetchProgram(
  key: string,
  title: string,
  installers: Installer[],
  options: FetchOptions,
): Promise<string | undefined> {
  const isMissing = !existsSync(path.join(cacheDirectory(), key, 'bin'));
  const hasFailed =
    isMissing && existsSync(installLog()) && readFileSync(installLog(), 'utf8').includes(`--- ${key} from`);
  if (!hasFailed || !options.inBackground) return cachedProgram({ key, title, installers, ...options });
  options.inBackground(
    cachedProgram({ key, title, installers, signal: options.signal, onProgress: () => {} }).catch(
      () => undefined,
    ),
  );
  return undefined;
}

/** The folder that has uv and uvx. */
export async function provideUv(options: FetchOptions): Promise<string> {
  const [found] = findOnPath('uv');
  if (found) return path.dirname(realpathSync(found));
  const installers = condaInstallers('uv=0');
  const bin = await fetchProgram('uv-0', 'uv', installers, options);
  if (bin) return bin;
  const problem = installers.length > 0 ? `could not be fetched (see ${installLog()})` : 'was not found';
  throw new SetupError(`uv ${problem}: install uv, and start Toolgate again`);
}
