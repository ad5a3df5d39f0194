import path from 'node:path';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { LEGACY, MODERN } from './tasks/task-client.js';

const checkout = path.resolve(import.meta.dirname, '..');
const script = path.join(checkout, 'e2e/hosted/talking-server.mjs');
let workspace;

beforeEach(async () => {
  workspace = await TestWorkspace.create();
});
afterEach(() => workspace.request('DELETE /servers/a'));

const host = (eras, settings) =>
  workspace.addServer('a', undefined, {
    command: 'node',
    args: [script, eras],
    mounts: [{ path: checkout }],
    ...settings,
  });
const failureOf = ({ result }) => result._meta?.['toolgate/error'];

describe.each(['legacy', 'modern'])('a %s program', (eras) => {
  test.each([LEGACY, MODERN])(
    'serves a client of %s: progress, stray output, questions and cancelling',
    async (revision) => {
      await host(eras);
      const onQuestion = () => ({ action: 'accept', content: {} });
      const client = await workspace.client(['a'], {
        revision,
        capabilities: { elicitation: { form: {} } },
        onQuestion,
      });
      const { result, notifications } = await client.request('tools/call', {
        name: 'a__chatter',
        _meta: { progressToken: 'mine' },
      });
      expect(result.content[0].text).toHaveLength(3_000_000);
      expect(notifications).toMatchObject([
        { method: 'notifications/progress', params: { progressToken: 'mine' } },
      ]);
      expect(await client.text('a__ask')).toBe('accept');

      const leaving = new AbortController();
      const waiting = client
        .call('a__wait', {}, { id: 'wait', signal: leaving.signal })
        .catch(() => undefined);
      await until(async () => (await client.text('a__waiting')) === '1');
      if (revision === LEGACY)
        await client.post({
          jsonrpc: '2.0',
          method: 'notifications/cancelled',
          params: { requestId: 'wait' },
        });
      leaving.abort();
      await waiting;
      await until(async () => (await client.text('a__waiting')) === '0');
    },
  );

  test("gives each caller a process and a home, and a crash fails only that process's calls", async () => {
    await host(eras);
    const [ann, bob] = [await workspace.client(['a']), await workspace.client(['a'])];
    // Its requests alternate between the edges, and so reach both executors.
    const [first, ...others] = await Promise.all([1, 2, 3, 4].map(() => ann.text('a__process')));
    const ofBob = await bob.text('a__process');
    expect([new Set([first, ...others]).size, ofBob === first]).toEqual([1, false]);
    expect([await ann.text('a__note', { text: 'a' }), await bob.text('a__note', { text: 'b' })]).toEqual([
      'a',
      'b',
    ]);

    const waiting = ann.call('a__wait');
    await until(async () => (await ann.text('a__waiting')) === '1');
    for (const failed of await Promise.all([waiting, ann.call('a__crash')]))
      expect(failureOf(failed)).toMatchObject({ code: 'upstream_failed', ran: 'unknown' });
    expect((await workspace.audit('tool=crash'))[0].outcome).toBe('unknown');
    expect(await bob.text('a__process')).toBe(ofBob);
    expect(await ann.text('a__note', { text: 'a' })).toBe('aa');
  });
});

test('a program of both eras is spoken to in each, and in shared mode all callers have one home', async () => {
  const { protocolVersion } = await host('both', { sessionMode: 'shared' });
  const clients = [
    await workspace.client(['a']),
    await workspace.client(['a']),
    await workspace.client(['a'], { revision: MODERN }),
  ];
  const [legacy, alike, modern] = await Promise.all(clients.map((client) => client.text('a__process')));
  expect([protocolVersion, alike === legacy, modern === legacy]).toEqual([MODERN, true, false]);
  await clients[0].text('a__note', { text: 'a' });
  expect(await clients[2].text('a__note', { text: 'b' })).toBe('ab');
});

test("a 2026 program has one process for a caller, whatever each of the caller's clients can do", async () => {
  await host('modern');
  const { key } = await workspace.addAgent(['a']);
  const plain = await workspace.connect(key, { revision: MODERN });
  const asking = await workspace.connect(key, { revision: MODERN, capabilities: { elicitation: {} } });
  expect(await asking.text('a__process')).toBe(await plain.text('a__process'));
});

test('rules, approvals and held changes apply, and an exposed secret is masked', async () => {
  const env = { PASSWORD: { value: 'hunter22', expose: true } };
  await host('legacy', { env, defaultEffect: 'review', acceptChanges: 'manual' });
  await workspace.api('POST /rules', { connection: 'a', target: 'crash', effect: 'block' });
  const client = await workspace.client(['a']);
  expect(failureOf(await client.call('a__crash')).code).toBe('blocked');
  const held = client.text('a__secret');
  await workspace.api(`POST /approvals/${(await workspace.nextApproval()).id}/decision`, {
    decision: 'approve',
  });
  expect(await held).toBe('It is [masked by Toolgate].');

  await workspace.api('PATCH /servers/a', { args: [script, 'legacy', 'added'], env });
  await workspace.api('POST /servers/a/discover');
  expect((await workspace.api('GET /servers/a/changes')).items).toMatchObject([{ name: 'added' }]);
  expect(await client.toolNames()).not.toContain('a__added');
});

test('an edit takes effect in a new process', async () => {
  await host('legacy');
  const client = await workspace.client(['a']);
  const before = await client.text('a__process');
  await workspace.api('PATCH /servers/a', { description: 'The same program' });
  expect(await client.text('a__process')).toBe(before);
  await workspace.api('PATCH /servers/a', { allowedHosts: ['api.example.com'] });
  expect(await client.text('a__process')).not.toBe(before);
});
