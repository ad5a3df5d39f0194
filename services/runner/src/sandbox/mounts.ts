import { constants, realpathSync } from 'node:fs';
import { type FileHandle, open, readlink, realpath } from 'node:fs/promises';
import { isAbsolute, join, relative, resolve } from 'node:path';
import { ToolgateError } from '#contracts/errors';
import type { Program } from '#contracts/hosted';
import type { Settings } from '#infrastructure/settings';
import { O_PATH, pathOfHandle } from '../storage/untrusted-tree.js';
import type { Bind } from './sandbox-plan.js';
import { isWithin, SANDBOX_HOME, SYSTEM_FOLDERS, TOOLS } from './system-view.js';

/** The source stays open from its check until it is mounted, so that nothing can take its place. */
export interface OpenBind extends Bind {
  handle: FileHandle;
  kind: 'system' | 'own' | 'mount';
}

const NEVER_WITHIN = ['/proc', '/sys', '/dev', TOOLS, SANDBOX_HOME];
const NEVER_COVERED = [...NEVER_WITHIN, ...SYSTEM_FOLDERS, '/usr/bin', '/usr/lib', '/etc', '/tmp'];

const overlap = (one: string, other: string): boolean => isWithin(one, other) || isWithin(other, one);

/** Toolgate's own folders, by their real paths. */
export function hiddenFolders(settings: Settings): string[] {
  return [settings.TOOLGATE_HOSTED_DATA, ...settings.TOOLGATE_HOSTED_HIDDEN].map((path) =>
    realPathOf(resolve(path)),
  );
}

export function mountFolders(settings: Settings, workspace: string): string[] {
  return settings.TOOLGATE_HOSTED_MOUNTS.map((folder) =>
    resolve(folder.replaceAll('{workspace}', workspace)),
  );
}

/** `programs` are those that run outside the sandbox. The caller closes what is returned. */
export async function openMounts(
  settings: Settings,
  workspace: string,
  mounts: Program['mounts'],
  programs: string[],
): Promise<OpenBind[]> {
  const allowed = mountFolders(settings, workspace);
  const opened: OpenBind[] = [];
  try {
    for (const { path, writable } of mounts) {
      const refuse = (why: string): never => {
        throw new ToolgateError('invalid_request', `The folder ${path} cannot be mounted: ${why}.`);
      };
      if (!isAbsolute(path) || path.includes('\0')) refuse('its path must be absolute');
      const target = resolve(path);
      // The outermost one, since a program could have replaced a folder inside it.
      const [root] = allowed.filter((folder) => isWithin(target, folder)).sort((a, b) => a.length - b.length);
      if (!root)
        return refuse(
          allowed.length > 0
            ? `the operator's TOOLGATE_HOSTED_MOUNTS allows only ${allowed.join(', ')}`
            : 'the operator has named no folders in TOOLGATE_HOSTED_MOUNTS',
        );
      const other = opened.find((each) => overlap(each.target, target));
      if (other) refuse(`it overlaps the mount ${other.target}`);

      const handle = await open(target, O_PATH | constants.O_DIRECTORY).catch(
        ({ code }: NodeJS.ErrnoException) =>
          refuse(code === 'EACCES' ? 'the runner may not open it' : 'the runner has no such folder'),
      );
      const bind: OpenBind = { source: target, target, writable, handle, kind: 'mount' };
      opened.push(bind);
      const real = (bind.source = await readlink(pathOfHandle(handle)));
      if (real !== join(await realpath(root), relative(root, target))) refuse('its path has a symlink');
      if (hiddenFolders(settings).some((folder) => overlap(real, folder)))
        refuse("it contains Toolgate's own data, or lies in it");
      if ([real, target].some(isSystems)) refuse("it would cover the sandbox's own system, or is part of it");
      if (writable && programs.some((program) => isWithin(program, real)))
        refuse("it contains Toolgate's own programs, and so must be read-only");
    }
    return opened;
  } catch (error) {
    await closeBinds(opened);
    throw error;
  }
}

export async function closeBinds(binds: OpenBind[]): Promise<void> {
  await Promise.all(binds.map(({ handle }) => handle.close()));
}

function isSystems(path: string): boolean {
  return NEVER_COVERED.some((own) => isWithin(own, path)) || NEVER_WITHIN.some((own) => isWithin(path, own));
}

/** Also of a folder that has yet to be made. */
function realPathOf(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    const parent = resolve(path, '..');
    return join(realPathOf(parent), relative(parent, path));
  }
}
