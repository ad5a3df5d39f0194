import { randomUUID } from 'node:crypto';
import { existsSync, globSync, mkdtempSync, rmSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import type { RpcClient } from '#infrastructure/rpc/rpc-client';
import type { Settings } from '#infrastructure/settings';
import { HostedFolders } from './hosted-folders.js';
import { SweepService } from './sweep.service.js';

const root = mkdtempSync(`${tmpdir()}/toolgate-sweep-`);
afterAll(() => rmSync(root, { recursive: true }));

it('deletes what has had no owner for some days, and keeps what has come back', async () => {
  const [server, removed, alice, agent, restored] = [
    randomUUID(),
    randomUUID(),
    randomUUID(),
    randomUUID(),
    randomUUID(),
  ];
  const existing = new Set<string>([server, alice]);
  const call = async (
    _name: string,
    asked: { serverIds: string[]; ownerIds: string[] },
  ): Promise<object> => ({
    serverIds: asked.serverIds.filter((id) => existing.has(id)),
    ownerIds: asked.ownerIds.filter((id) => existing.has(id)),
  });
  const settings = { TOOLGATE_HOSTED_DATA: root, TOOLGATE_HOSTED_KEEP_DAYS: 7 } as Settings;
  const folders = new HostedFolders(settings);
  const sweeps = new SweepService(settings, folders, { call } as unknown as RpcClient);
  const homes = [
    [server, 'shared'],
    [server, alice],
    [server, restored],
    [server, `${alice}+${agent}`],
    [removed, 'shared'],
  ];
  const paths = await Promise.all(
    homes.map(([id, home]) => folders.make({ workspace: 'one', id: id! }, 'homes', home!)),
  );

  await sweeps.sweep();
  await sweeps.sweep();
  expect(paths.map((path) => existsSync(path))).toEqual([true, true, true, true, true]);

  existing.add(restored);
  for (const mark of globSync(`${root}/*/*/unused*`)) utimesSync(mark, 0, 0);
  await sweeps.sweep();
  expect(paths.map((path) => existsSync(path))).toEqual([true, true, true, false, false]);
  expect(globSync(`${root}/*/*/unused*`)).toEqual([]);
});
