import { existsSync } from 'node:fs';
import { sharedStack } from '#testing/test-stack';
import { TestWorkspace } from '#testing/test-workspace';
import type { WireClient } from '#testing/wire-client';
import { NOSY } from './hosted/runner-bench.js';

it("keeps a hosted server from Toolgate's home and ports, and from another caller's home", async () => {
  const { home, adminUrl } = sharedStack();
  const workspace = await TestWorkspace.create();
  const program = { command: 'node', args: ['--input-type=module', '-e', NOSY], sessionMode: 'caller' };
  const { id } = await workspace.api('POST /servers', { label: 'nosy', defaultEffect: 'allow', ...program });
  await workspace.api('POST /servers/nosy/discover');
  const [alice, bob] = [await workspace.client(['nosy']), await workspace.client(['nosy'])];
  const tries = async (client: WireClient, tool: string, args: object): Promise<unknown> =>
    JSON.parse(await client.text(`nosy__${tool}`, args));

  expect(await tries(alice, 'write', { path: 'diary', text: 'dear' })).toEqual({ got: 'written' });
  expect(await tries(alice, 'read', { path: 'diary' })).toEqual({ got: 'dear' });
  expect(await tries(bob, 'read', { path: 'diary' })).toEqual({ failed: 'ENOENT' });
  const [{ id: keyId }] = (await workspace.api('GET /keys')).items;
  const { key } = await workspace.api(`POST /keys/${keyId}/rotate`, { overlapSeconds: 0 });
  expect(await tries(await workspace.connect(key), 'read', { path: 'diary' })).toEqual({ got: 'dear' });
  for (const path of [home, `${home}/hosted/${workspace.id}/${id}/homes`]) {
    expect(existsSync(path)).toBe(true);
    expect(await tries(bob, 'list', { path })).toEqual({ failed: 'ENOENT' });
  }
  const address = { host: '127.0.0.1', port: Number(new URL(adminUrl).port) };
  expect(await tries(bob, 'connect', address)).toEqual({ failed: 'ECONNREFUSED' });
});
