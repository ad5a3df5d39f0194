import { basename } from 'node:path';
import { ToolgateError } from '#contracts/errors';
import type { HostedPackage } from '#contracts/hosted-package';
import type { Bind } from '../sandbox/sandbox-plan.js';
import { SANDBOX_HOME } from '../sandbox/system-view.js';
import type { InstalledFiles } from './installed-files.js';
import type { Python } from './pythons.js';

/** Where a package is seen, while it is installed and when it runs. Python's scripts remember this path. */
export const PACKAGE_ROOT = '/opt/package';

/** What an installation has turned out to be. */
export interface Installed {
  name: string;
  version: string;
  /** The program that the package calls its own. */
  executable: string | null;
  python?: Python;
}

/** How one package is installed, by npm or by uv. */
export interface Recipe {
  /** Commands that run in the sandbox, one after the other. */
  steps: string[][];
  env: Record<string, string>;
  binds: Bind[];
  /** Those that the operator has named. */
  registries: URL[];
  /** What the installer's output may say, each with a sentence for people. The first that fits is used. */
  causes: [RegExp, string][];
  inspect(files: InstalledFiles): Promise<Installed>;
}

export function installFailure(why: string): ToolgateError {
  return new ToolgateError('upstream_failed', `Its package could not be installed. ${why}`);
}

/** The requirements, the server's own held to `version` if there is one. A local package has but one. */
export function pinned(
  { requirements }: HostedPackage,
  version: string | null,
): HostedPackage['requirements'] {
  return version === null ? requirements : [{ ...requirements[0], version }, ...requirements.slice(1)];
}

/** The folder in which a local package is copied, since builds write beside their sources and mounts are read-only. */
export function copyFolder(index: number): string {
  return `${SANDBOX_HOME}/local-${index}`;
}

/** The steps that put a local package into one file in its `copyFolder`, and that file. */
export function copying(
  path: string,
  index: number,
  isArchive: boolean,
): { steps: string[][]; file: string } {
  const file = `${copyFolder(index)}/${isArchive ? basename(path) : 'package.tar'}`;
  const leftOut = ['node_modules', '.venv'].map((name) => `--exclude=./${name}`);
  const copy = isArchive
    ? ['cp', path, file]
    : ['tar', '-cf', file, '--hard-dereference', ...leftOut, '-C', path, '.'];
  return { steps: [['mkdir', copyFolder(index)], copy], file };
}

export const LOCAL_CAUSE: [RegExp, string] = [
  /^(tar|cp): /m,
  'The local package cannot be read. Give the path of its folder or archive.',
];
