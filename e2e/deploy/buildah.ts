import path from 'node:path';
import { findOnPath, runQuietly, transcriptOf } from '#bootstrap/command-runner';
import { isRoot } from '#bootstrap/paths';
import { installWithApt } from '#testing/apt';
import { cleanEnvironment } from '../launcher/launched-command.js';

/** Made by the global set-up, and removed at the end. All specs share the images in it. */
export const imageFolder = (): string => process.env.TOOLGATE_TEST_IMAGES;

export async function provideBuildah(): Promise<void> {
  if (!isRoot || findOnPath('apt-get').length === 0)
    throw new Error('Building the image takes root on Debian, whose packages stand in for its base.');
  const missing = ['buildah', 'mmdebstrap'].filter((name) => findOnPath(name).length === 0);
  if (missing.length > 0) await installWithApt(...missing).catch(failWithOutput);
}

export function failWithOutput(error: unknown): never {
  throw new Error(transcriptOf(error).slice(-4000));
}

/** It needs no daemon, and leaves the machine's own images alone. Resolves to the last line of its output. */
export async function buildah(...args: string[]): Promise<string> {
  const storage = ['root', 'runroot'].map((name) => `--${name}=${path.join(imageFolder(), name)}`);
  const env = { ...cleanEnvironment(), BUILDAH_ISOLATION: 'chroot' };
  const output = await runQuietly('buildah', [...storage, ...args], { env }).catch(failWithOutput);
  return output.trim().split('\n').at(-1);
}
