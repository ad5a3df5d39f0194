import { randomUUID } from 'node:crypto';
import { constants } from 'node:fs';
import {
  chmod,
  type FileHandle,
  lstat,
  open,
  opendir,
  readdir,
  rename,
  rmdir,
  unlink,
} from 'node:fs/promises';

// A program can swap a folder for a symlink at any moment. So each step here starts from an open folder, and takes one name.

/** Linux's flag for a descriptor that only names a file, and so needs no permission on it. */
export const O_PATH = 0o10000000;
/** Each level holds descriptors. */
const MAX_DEPTH = 100;
/** Empty files use up a disk too, and take time to count. */
const MIN_ENTRY_BYTES = 4096;
const [TO_READ, TO_CHANGE] = [0o500, 0o700];

export function pathOfHandle({ fd }: FileHandle): string {
  return `/proc/self/fd/${fd}`;
}

/** What the folder takes on disk. Counting stops once that is more than the limit. */
export async function sizeOfTree(path: string | Buffer, limit: number, depth = 0): Promise<number> {
  if (depth > MAX_DEPTH) return Infinity;
  let size = 0;
  await inFolder(path, TO_READ, async (folder) => {
    for await (const { name } of await opendir(folder, { encoding: 'latin1' })) {
      const entry = below(folder, name);
      const stats = await lstat(entry).catch(ignoreChange);
      size += Math.max(
        MIN_ENTRY_BYTES,
        ((stats?.blocks ?? 0) * 512) / (stats?.isFile() ? stats.nlink || 1 : 1),
      );
      if (stats?.isDirectory()) size += await sizeOfTree(entry, limit - size, depth + 1);
      if (size > limit) return;
    }
  });
  return size;
}

/** Deletes a folder in which a program could write, whatever permissions it has left there. */
export async function removeTree(path: string): Promise<void> {
  await inFolder(path, TO_CHANGE, async (top) => {
    while ((await readdir(top)).length > 0) await empty(top, top, 0);
  });
  await rmdir(path).catch(ignoreChange);
}

async function empty(folder: string, top: string, depth: number): Promise<void> {
  for (const name of await readdir(folder, 'latin1')) {
    const entry = below(folder, name);
    const stats = await lstat(entry).catch(ignoreChange);
    if (!stats?.isDirectory()) await unlink(entry).catch(ignoreChange);
    else if (depth > MAX_DEPTH)
      await inFolder(entry, TO_CHANGE, () => rename(entry, `${top}/${randomUUID()}`));
    else {
      await inFolder(entry, TO_CHANGE, (inner) => empty(inner, top, depth + 1));
      await rmdir(entry).catch(ignoreChange);
    }
  }
}

/** Gives the folder back the `permissions` that a program has taken from it. */
async function inFolder(
  path: string | Buffer,
  permissions: number,
  work: (folder: string) => Promise<void>,
): Promise<void> {
  const handle = await open(path, O_PATH | constants.O_DIRECTORY | constants.O_NOFOLLOW).catch(ignoreChange);
  if (!handle) return;
  try {
    const { mode } = await handle.stat();
    if ((mode & permissions) !== permissions) await chmod(pathOfHandle(handle), (mode & 0o777) | permissions);
    await work(pathOfHandle(handle)).catch(ignoreChange);
  } finally {
    await handle.close();
  }
}

/** A name need not be UTF-8, and Latin-1 keeps its bytes. */
function below(folder: string, name: string): Buffer {
  return Buffer.from(`${folder}/${name}`, 'latin1');
}

function ignoreChange(error: NodeJS.ErrnoException): undefined {
  if (!['ENOENT', 'ENOTDIR', 'ELOOP'].includes(error.code!)) throw error;
}
