import type { Stats } from 'node:fs';
import { lstat, readdir, readFile, readlink } from 'node:fs/promises';
import { join } from 'node:path';

const MAX_FILE_BYTES = 1024 * 1024;

/**
 * Reads what an installation has left, in which any name may be a symlink, a pipe or a huge file. None of its processes
 * is running any longer, so a path stays as it was checked.
 */
export class InstalledFiles {
  constructor(private readonly root: string) {}

  /** Empty if there is no such folder. */
  async list(path: string): Promise<string[]> {
    return (await this.statOf(path))?.isDirectory() ? readdir(join(this.root, path)).catch(() => []) : [];
  }

  /** Empty if there is no such file. */
  async text(path: string): Promise<string> {
    const stats = await this.statOf(path);
    if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) return '';
    return readFile(join(this.root, path), 'utf8').catch(() => '');
  }

  async json(path: string): Promise<unknown> {
    try {
      return JSON.parse(await this.text(path));
    } catch {
      return undefined;
    }
  }

  /** The text of a symlink, which is not followed. */
  async link(path: string): Promise<string> {
    return (await this.statOf(path))?.isSymbolicLink() ? readlink(join(this.root, path)) : '';
  }

  private async statOf(path: string): Promise<Stats | undefined> {
    let reached = this.root;
    let stats: Stats | undefined;
    for (const name of path.split('/')) {
      if (name === '..' || stats?.isDirectory() === false) return undefined;
      stats = await lstat((reached = join(reached, name))).catch(() => undefined);
      if (!stats) return undefined;
    }
    return stats;
  }
}
