import { existsSync, globSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { packageRoot } from '#bootstrap/paths';
import { makeBaseImages } from './base-images.js';
import { buildah, imageFolder, provideBuildah } from './buildah.js';

export interface Image {
  /** The folder that has its files. */
  root: string;
  config: { User: string; WorkingDir: string; Env: string[]; Cmd: string[] };
}

/** Builds the Dockerfile's two images, once for all specs. */
export async function provideImages(): Promise<{ services: Image; runner: Image }> {
  const record = path.join(imageFolder(), 'images.json');
  if (!existsSync(record)) {
    await provideBuildah();
    const bases = await makeBaseImages();
    const images = {
      services: await build('localhost/toolgate', bases),
      runner: await build('localhost/toolgate-runner', [...bases, '--target=runner']),
    };
    writeFileSync(record, JSON.stringify(images));
  }
  return JSON.parse(readFileSync(record, 'utf8'));
}

async function build(name: string, options: string[]): Promise<Image> {
  // With layers, the second build repeats no step of the first.
  await buildah('build', '--layers', '--pull-never', `--tag=${name}`, ...options, packageRoot);
  const container = await buildah('from', '--pull-never', name);
  const { config } = JSON.parse(await buildah('inspect', '--format={{.Config}}', container));
  return { root: await buildah('mount', container), config };
}

/**
 * The command that runs another in the image, as its user, with a read-only root and on this machine's network.
 * `buildah run` would use chroot, under which Linux allows no user namespace, and so no sandbox.
 */
export function inImage(
  { root, config }: Image,
  bubblewrap: string,
  volumes: Record<string, string>,
): string[] {
  const [uid, gid] = config.User.split(':');
  return [
    // bubblewrap passes on no signal. This passes one to all of its process group.
    ...['timeout', '30m'],
    ...[bubblewrap, '--ro-bind', root, '/', '--bind', '/proc', '/proc', '--dev', '/dev'],
    ...['--perms', '1777', '--tmpfs', '/tmp', '--chdir', config.WorkingDir, '--cap-add', 'ALL'],
    ...Object.entries(volumes).flatMap(([target, folder]) => ['--bind', folder, target]),
    ...['setpriv', `--reuid=${uid}`, `--regid=${gid}`, '--clear-groups'],
    ...['--inh-caps=-all', '--ambient-caps=-all', '--bounding-set=-all'],
  ];
}

export const filesOf = (folder: string, pattern: string): string[] =>
  globSync(pattern, { cwd: folder }).sort();
