import path from 'node:path';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { MODERN } from './tasks/task-client.js';

const folder = path.join(import.meta.dirname, 'hosted');
let workspace;

beforeEach(async () => {
  workspace = await TestWorkspace.create();
});
afterEach(() => workspace.request('DELETE /servers/a'));

const host = (mode, settings) =>
  workspace.addServer('a', undefined, {
    command: 'node',
    args: [path.join(folder, 'lasting-server.mjs'), mode],
    mounts: [{ path: folder }],
    ...settings,
  });

async function noProcessIsLeft() {
  await until(async () => {
    const { lines } = await workspace.api('GET /servers/a/logs');
    const count = (pattern) => lines.filter(({ text }) => pattern.test(text)).length;
    return count(/^Started/) === count(/^(Stopped|Ended)/);
  });
}

describe.each(['legacy', 'modern'])('a %s program', (era) => {
  test('sends updates to a subscriber, who does not keep it running once it is disabled', async () => {
    await host(era);
    const client = await workspace.client(['a'], { revision: MODERN });
    const stream = await client.listen({ resourceSubscriptions: ['test://doc'] });
    await until(async () => (await client.text('a__update')) === '1');
    await until(() => stream.notifications.some(({ method }) => method.endsWith('/updated')));
    await workspace.api('PATCH /servers/a', { enabled: false });
    await noProcessIsLeft();
    stream.close();
  });

  test('that is shared serves the others while one client does not read', async () => {
    await host(era, { sessionMode: 'shared' });
    const [ann, bob] = [await workspace.client(['a']), await workspace.client(['a'])];
    const { message, headers } = ann.build('tools/call', { name: 'a__flood', _meta: { progressToken: 1 } });
    const unread = await ann.fetch('POST', message, { headers });
    await bob.text('a__process');
    // Had Bob waited for her, the edge would have dropped her by now.
    expect((await unread.text()).slice(-200)).toContain('flooded');
  });
});

test('a task keeps its process between two polls, also across an edit', async () => {
  await host('modern');
  const client = await workspace.client(['a']);
  const job = client.call('a__job');
  await until(async () => (await client.text('a__polled')) === 'true');
  await workspace.api('PATCH /servers/a', { env: { LOG: 'debug' } });
  await client.text('a__finish');
  expect((await job).result.content[0].text).toBe('done');
});

test('discovery stops a process whose handshake has come too late', async () => {
  await host('late');
  await noProcessIsLeft();
});
