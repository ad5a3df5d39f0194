import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import path from 'node:path';
import { promisify } from 'node:util';
import { cacheDirectory, packageRoot } from '#bootstrap/paths';
import { type LoopbackServer, serveOnLoopback } from './loopback-server.js';
import type { Loose } from './loose.js';

interface Release {
  manifest: Loose;
  tarball(): Promise<Buffer>;
}

/** An npm registry on loopback. The release that was added last is a package's latest. */
export class NpmRegistry {
  /** The paths that have been asked for. */
  readonly requests: string[] = [];
  /** Each tarball waits for this. */
  gate?: Promise<unknown>;
  private readonly packages = new Map<string, Map<string, Release>>();
  private server!: LoopbackServer;

  get url(): string {
    return `${this.server.origin}/`;
  }

  /** After `stop`, it takes the same port again. */
  async start(): Promise<this> {
    this.server = await serveOnLoopback(({ url = '' }, response) => {
      this.answer(decodeURIComponent(url)).then(
        (body) => response.writeHead(body ? 200 : 404).end(body ?? '{}'),
        () => response.writeHead(500).end(),
      );
    }, this.server?.port);
    return this;
  }

  stop(): Promise<void> {
    return this.server.stop();
  }

  /** Offers a package of the checkout's node_modules, with all that it depends on. */
  addInstalled(name: string, from = packageRoot): void {
    const folders = createRequire(path.join(from, 'index.js')).resolve.paths(`${name}/`) ?? [];
    const folder = folders.map((each) => path.join(each, name)).find(hasManifest);
    if (!folder) return;
    const manifest = manifestIn(folder);
    if (this.packages.get(name)?.has(manifest.version)) return;
    this.put({ manifest, tarball: () => cachedTarball(folder, manifest) });
    const { dependencies, peerDependencies, peerDependenciesMeta } = manifest;
    for (const needed of Object.keys({ ...dependencies, ...peerDependencies }))
      if (dependencies?.[needed] || !peerDependenciesMeta?.[needed]?.optional)
        this.addInstalled(needed, folder);
  }

  /** Offers a folder as it is now. */
  async addFolder(folder: string): Promise<void> {
    const tarball = await pack(folder);
    this.put({ manifest: manifestIn(folder), tarball: async () => tarball });
  }

  private put(release: Release): void {
    const { name, version } = release.manifest;
    this.packages.set(name, (this.packages.get(name) ?? new Map()).set(version, release));
  }

  private async answer(url: string): Promise<string | Buffer | undefined> {
    this.requests.push(url);
    const [, name = '', wanted] = /^\/(.*?)(?:\/-\/(.*)\.tgz)?$/.exec(url) ?? [];
    const releases = this.packages.get(name);
    if (!releases) return undefined;
    if (wanted) return Promise.resolve(this.gate).then(() => releases.get(wanted)?.tarball());
    const versions = [...releases].map(([version, { manifest }]) => [
      version,
      { ...manifest, dist: { tarball: `${this.url}${name}/-/${version}.tgz` } },
    ]);
    const latest = [...releases.keys()].at(-1);
    return JSON.stringify({ name, 'dist-tags': { latest }, versions: Object.fromEntries(versions) });
  }
}

function hasManifest(folder: string): boolean {
  return existsSync(path.join(folder, 'package.json'));
}

function manifestIn(folder: string): Loose {
  return JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8'));
}

async function pack(folder: string): Promise<Buffer> {
  // npm drops links, which is how tar would store the second name of a file.
  const args = ['-cz', '--hard-dereference', '--exclude=./node_modules', '-C', folder, '.'];
  return (await promisify(execFile)('tar', args, { encoding: 'buffer', maxBuffer: Infinity })).stdout;
}

async function cachedTarball(folder: string, { name, version }: Loose): Promise<Buffer> {
  const file = path.join(cacheDirectory(), 'npm-tarballs', `${encodeURIComponent(name)}-${version}.tgz`);
  if (existsSync(file)) return readFile(file);
  const tarball = await pack(folder);
  const unfinished = `${file}.${randomUUID()}`;
  await mkdir(path.dirname(file), { recursive: true });
  await writeFile(unfinished, tarball);
  await rename(unfinished, file);
  return tarball;
}
