import { execFileSync, spawnSync } from 'node:child_process';
import {
  chmodSync,
  chownSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import path from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { cacheDirectory, isRoot, packageRoot } from '#bootstrap/paths';
import { cleanEnvironment, LaunchedCommand, temporaryFolder, TOOLGATE } from './launcher/launched-command.js';

const USER = { uid: 65534, gid: 65534 };
const folder = temporaryFolder();
afterAll(() => rmSync(folder, { recursive: true }));

function ownedFolder(name: string): string {
  const created = path.join(folder, name);
  mkdirSync(created);
  if (isRoot) chownSync(created, USER.uid, USER.gid);
  return created;
}

/** The checkout and Node may be closed to other users, so root gives the user an installed copy. */
function installForUser(): string[] {
  chmodSync(folder, 0o755);
  const copy = ownedFolder('package');
  const { packages } = JSON.parse(readFileSync(path.join(packageRoot, 'package-lock.json'), 'utf8'));
  const dependencies = Object.keys(packages).filter(
    (location) => location && !packages[location].dev && existsSync(path.join(packageRoot, location)),
  );
  const files = ['package.json', 'bin', 'tools/bootstrap', 'dist', ...dependencies];
  execFileSync('cp', ['-R', '--parents', ...files, copy], { cwd: packageRoot });
  const canRunNode = spawnSync(process.execPath, ['--version'], USER).status === 0;
  if (!canRunNode) execFileSync('cp', [process.execPath, copy]);
  execFileSync('chown', ['-R', `${USER.uid}:${USER.gid}`, copy]);
  return [canRunNode ? process.execPath : path.join(copy, 'node'), path.join(copy, 'bin/toolgate.mjs')];
}

/** A home whose cache already has root's downloads. */
function homeForUser(): NodeJS.ProcessEnv {
  const cache = ownedFolder('cache');
  const downloads = existsSync(cacheDirectory())
    ? readdirSync(cacheDirectory(), { withFileTypes: true })
    : [];
  for (const entry of downloads.filter((download) => download.isSymbolicLink())) {
    symlinkSync(path.join(cacheDirectory(), entry.name), path.join(cache, entry.name));
  }
  return { HOME: ownedFolder('home'), TOOLGATE_CACHE: cache };
}

test('an ordinary user runs the demo, which uses no server of theirs and leaves nothing behind', async () => {
  const TMPDIR = ownedFolder('tmp');
  const env = {
    ...cleanEnvironment(),
    TMPDIR,
    TOOLGATE_DATABASE_URL: 'not to be used',
    ...(isRoot && homeForUser()),
  };
  const toolgate = isRoot ? installForUser() : TOOLGATE;
  const demo = new LaunchedCommand([...toolgate, 'demo'], { env, cwd: folder, ...(isRoot && USER) });
  await demo.printed('1. Register');
  const processes = demo.processes();

  expect({ status: await demo.status, stderr: demo.stderr }).toEqual({ status: 0, stderr: '' });
  expect(demo.stdout).toContain('everything__echo: Echo: hello through Toolgate');
  expect(demo.stdout).toMatch(/tool=get-env +decision=block/);
  expect(demo.stdout).toContain('get-sum with {"a":19,"b":23} is waiting');
  expect(demo.stdout.match(/tool=get-sum +decision=review +outcome=success/g)).toHaveLength(1);
  expect(demo.stdout).toMatch(/post_comment is held: .*"private".*"untrusted"[^]*Posted comment 1\./);
  if (process.platform === 'linux') expect(demo.stdout).toContain('call_api: The API accepts the token');
  expect(processes.filter((seen) => seen.isAlive())).toEqual([]);
  expect(readdirSync(TMPDIR).filter((name) => name.startsWith('toolgate'))).toEqual([]);
}, 120_000);
