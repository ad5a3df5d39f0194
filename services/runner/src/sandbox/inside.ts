import { type FileHandle, open, readdir, readFile, statfs } from 'node:fs/promises';
import { O_PATH, pathOfHandle } from '../storage/untrusted-tree.js';

/** About what the kernel keeps for a file, however small. */
const INODE_BYTES = 1024;
const RESIDENT = /^(?:RssAnon|RssShmem|VmSwap|VmPTE):\s+(\d+) kB/gm;
const PROPORTIONAL = /^(?:Pss_Anon|Pss_Shmem|SwapPss):\s+(\d+) kB/gm;

const read = (path: string): Promise<string> => readFile(path, 'latin1').catch(() => '');
const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each, 0);
const bytesIn = (text: string, fields: RegExp): number =>
  sum([...text.matchAll(fields)].map(([, kib]) => Number(kib) * 1024));

/** A sandbox as the runner sees it through the sandbox's own /proc, which lists its processes and no others. */
export class Inside {
  private constructor(
    private readonly root: FileHandle,
    private readonly memoryFolders: string[],
  ) {}

  /** `pid` is the sandbox's first process. Its root is read-only, so the paths used here cannot be led elsewhere. */
  static async open(pid: number, memoryFolders: string[]): Promise<Inside> {
    return new Inside(await open(`/proc/${pid}/root`, O_PATH), memoryFolders);
  }

  /** The memory that it holds, in its processes and its files. Above `limit`, pages that processes share are counted once. */
  async memory(limit: number): Promise<number> {
    const folders = await Promise.all(this.memoryFolders.map((folder) => statfs(this.path(folder))));
    const inFiles = sum(
      folders.map(
        ({ blocks, bfree, bsize, files, ffree }) => (blocks - bfree) * bsize + (files - ffree) * INODE_BYTES,
      ),
    );
    const processes: { folder: string; bytes: number }[] = [];
    for (const pid of await this.pids()) processes.push(await this.memoryOf(pid));
    const rough = inFiles + sum(processes.map(({ bytes }) => bytes));
    if (rough <= limit) return rough;
    const exact = processes.map(
      async ({ folder }) =>
        bytesIn(await read(`${folder}/smaps_rollup`), PROPORTIONAL) ||
        bytesIn(await read(`${folder}/status`), RESIDENT),
    );
    return inFiles + sum(await Promise.all(exact));
  }

  async isEmpty(): Promise<boolean> {
    return (await this.pids()).length === 0;
  }

  close(): Promise<void> {
    return this.root.close();
  }

  private async pids(): Promise<string[]> {
    return (await readdir(this.path('/proc'))).filter((name) => /^\d+$/.test(name) && name !== '1');
  }

  /** A process whose first thread has ended shows its memory only in its other threads. */
  private async memoryOf(pid: string): Promise<{ folder: string; bytes: number }> {
    let folder = this.path(`/proc/${pid}`);
    const bytes = bytesIn(await read(`${folder}/status`), RESIDENT);
    if (bytes > 0) return { folder, bytes };
    folder += `/task/${(await readdir(`${folder}/task`).catch(() => [])).find((thread) => thread !== pid)}`;
    return { folder, bytes: bytesIn(await read(`${folder}/status`), RESIDENT) };
  }

  private path(inside: string): string {
    return pathOfHandle(this.root) + inside;
  }
}
