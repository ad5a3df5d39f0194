import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import type { Settings } from '#infrastructure/settings';
import { closeBinds, openMounts } from './mounts.js';

const top = realpathSync(mkdtempSync(`${tmpdir()}/toolgate-mounts-`));
for (const folder of [
  'srv/a/inner',
  'srv/b',
  'srv-other',
  'teams/one',
  'teams/two',
  'user/.toolgate/logs',
  'user/code',
])
  mkdirSync(`${top}/${folder}`, { recursive: true });
symlinkSync(`${top}/srv/b`, `${top}/srv/a/sideways`);
symlinkSync(`${top}/srv-other`, `${top}/srv/out`);
symlinkSync(`${top}/srv`, `${top}/alias`);
afterAll(() => rmSync(top, { recursive: true }));

async function check(allowed: string[], paths: string[]): Promise<string> {
  const settings = {
    TOOLGATE_HOSTED_MOUNTS: allowed.map((folder) => `${top}/${folder}`),
    TOOLGATE_HOSTED_HIDDEN: [`${top}/user/.toolgate`],
    TOOLGATE_HOSTED_DATA: `${top}/teams/two/not-yet-made`,
  } as Settings;
  const mounts = paths.map((path) => ({ path: `${top}/${path}`, writable: true }));
  return openMounts(settings, 'one', mounts, [`${top}/user/code/main.js`])
    .then(closeBinds)
    .then(
      () => 'allowed',
      ({ message }: Error) => message,
    );
}

it.each([
  [['srv'], ['srv'], 'allowed'],
  [['srv/'], ['srv/a/', 'srv/b'], 'allowed'],
  [['alias'], ['alias/a'], 'allowed'],
  [['teams/{workspace}'], ['teams/one'], 'allowed'],
  [['teams/{workspace}'], ['teams/two'], 'allows only'],
  [[], ['srv'], 'named no folders'],
  [['srv'], ['srv-other'], 'allows only'],
  [['srv'], ['srv/../srv-other'], 'allows only'],
  [['srv'], ['srv/missing'], 'no such folder'],
  [['srv'], ['srv/out'], 'symlink'],
  [['srv'], ['srv/a/sideways'], 'symlink'],
  [['srv/out', 'srv'], ['srv/out'], 'symlink'],
  [['srv'], ['srv/a/inner', 'srv/a'], 'overlaps'],
  [['user'], ['user'], 'own data'],
  [['user'], ['user/.toolgate/logs'], 'own data'],
  [['teams'], ['teams/two'], 'own data'],
  [['user'], ['user/code'], 'own programs'],
])('with %j allowed, answers to %j: %s', async (allowed, paths, answer) => {
  expect(await check(allowed, paths)).toContain(answer);
});

it.each(['/usr', '/etc', '/dev', '/proc/sys'])("refuses the sandbox's own %s", async (path) => {
  const settings = {
    TOOLGATE_HOSTED_MOUNTS: ['/'],
    TOOLGATE_HOSTED_HIDDEN: [],
    TOOLGATE_HOSTED_DATA: top,
  } as unknown as Settings;
  await expect(openMounts(settings, 'one', [{ path, writable: false }], [])).rejects.toThrow('own system');
});
