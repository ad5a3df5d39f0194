import { secretIds } from '#testing/inspection';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';

let workspace, upstream;
async function serve(settings, script) {
  workspace = await TestWorkspace.create();
  upstream = await ScriptedUpstream.start({
    ...script,
    tools: {
      set: ({ value }, { state }) => (state.value = value),
      get: (_args, { state }) => state.value ?? 'nothing',
      ask: async (_args, { ask }) =>
        JSON.stringify(await ask('elicitation/create', { message: '?' }, { onSessionStream: true })),
      later: (_args, context) => ((upstream.later = context), 'ok'),
    },
  });
  await workspace.addServer('a', upstream.url, settings);
}
const readMany = async (client) =>
  new Set(await Promise.all(Array.from({ length: 8 }, () => client.text('a__get'))));

test.each(['2025-11-25', '2024-11-05'])(
  'each caller has one session with a %s server, over all replicas and its clients',
  async (revision) => {
    await serve({}, { revision });
    const [ann, bob] = [await workspace.client(['a']), await workspace.client(['a'])];
    await readMany(ann);
    await ann.text('a__set', { value: 'mine' });
    expect(await readMany(bob)).toEqual(new Set(['nothing']));
    for (const client of [
      ann,
      await workspace.connect(ann.key),
      await workspace.connect(ann.key, { revision: '2026-07-28' }),
    ]) {
      expect(await readMany(client)).toEqual(new Set(['mine']));
    }
    await until(() => upstream.sessions.size === 2);
  },
);

test('a server can have one session for each client session, which ends with it', async () => {
  await serve({ sessionMode: 'client_session' });
  const first = await workspace.client(['a']);
  const second = await workspace.connect(first.key);
  await first.text('a__set', { value: 'mine' });
  expect([await readMany(first), await readMany(second)]).toEqual([new Set(['mine']), new Set(['nothing'])]);
  await first.fetch('DELETE');
  await until(() => upstream.sessions.size === 1);
});

test('a server can have one shared session, in which a question for nobody in particular is refused', async () => {
  await serve({ sessionMode: 'shared' });
  await (await workspace.client(['a'])).text('a__set', { value: 'ours' });
  const other = await workspace.client(['a'], {
    capabilities: { elicitation: {} },
    onQuestion: () => ({ action: 'accept' }),
  });
  expect(await readMany(other)).toEqual(new Set(['ours']));
  expect(JSON.parse(await other.text('a__ask'))).toHaveProperty('error');
});

test("what comes on the session's own stream reaches the running call, or between calls the client's stream", async () => {
  await serve();
  const client = await workspace.client(['a'], {
    capabilities: { elicitation: {}, roots: {} },
    onQuestion: ({ method }) => ({ method }),
  });
  expect(JSON.parse(await client.text('a__ask')).result).toEqual({ method: 'elicitation/create' });

  const stream = await client.listen();
  await client.text('a__later');
  const between = (method) => upstream.later.ask(method, {}, { onSessionStream: true });
  expect((await between('ping')).result).toEqual({});
  expect((await between('roots/list')).result).toEqual({ method: 'roots/list' });
  upstream.broadcast('notifications/message', { level: 'info', data: 'idle' });
  await until(() => stream.notifications.some(({ params }) => params?.data === 'idle'));
  await client.post({ jsonrpc: '2.0', method: 'notifications/roots/list_changed' });
  await until(() => upstream.requests('notifications/roots/list_changed').length === 1);
  stream.close();
});

test.each([
  [404, ''],
  [400, 'No valid session ID provided'],
  [
    400,
    '{"jsonrpc":"2.0","error":{"code":-32000,"message":"Bad Request: No valid session ID provided"},"id":null}',
  ],
])(
  'a session that the upstream forgot (%i) is opened again, and the call runs once',
  async (status, body) => {
    const forgotten = ({ headers: { 'mcp-session-id': id } }) => id && !upstream.sessions.has(id);
    await serve(
      {},
      { intercept: (request, response) => forgotten(request) && response.writeHead(status).end(body) },
    );
    const client = await workspace.client(['a']);
    await client.text('a__set', { value: 'old' });
    upstream.sessions.clear();
    expect(await readMany(client)).toEqual(new Set(['nothing']));
    expect(upstream.sessions.size).toBe(1);
    expect(await workspace.audit('tool=get')).toHaveLength(8);
  },
);

test("a tool's own 404 or talk of sessions is its answer, not a reason to send the call again", async () => {
  const error = { code: -32000, message: 'No such chat session' };
  await serve(
    {},
    {
      intercept: ({ message }, response) =>
        message?.method === 'tools/call' &&
        response.writeHead(404).end(JSON.stringify({ jsonrpc: '2.0', id: message.id, error })),
    },
  );
  expect((await (await workspace.client(['a'])).call('a__get')).error).toEqual(error);
  expect(upstream.requests()).toHaveLength(1);
});

test('pings during a call are still answered after the token has been replaced', async () => {
  await serve({ auth: { type: 'bearer', token: 'old' } });
  upstream.script.tools.get = async (_args, { ask }) => {
    const [old] = await secretIds(workspace.stack, workspace.id);
    await workspace.api('PATCH /servers/a', { auth: { type: 'bearer', token: 'new' } });
    await until(async () => !(await secretIds(workspace.stack, workspace.id)).includes(old));
    await Promise.all([ask('ping'), ask('ping', {}, { onSessionStream: true })]);
    return 'answered';
  };
  expect(await (await workspace.client(['a'])).text('a__get')).toBe('answered');
  await until(() => upstream.sessions.size === 0);
});

test('a session ends with its key, and with its server', async () => {
  await serve({ auth: { type: 'bearer', token: 't' } });
  const agents = [await workspace.addAgent(['a']), await workspace.addAgent(['a'])];
  for (const { key } of agents) await (await workspace.connect(key)).text('a__get');
  // Discovery has sessions too, and cannot end one whose handshake the removal cuts short.
  const [first, second] = upstream.requests().map(({ headers }) => headers['mcp-session-id']);
  await workspace.api(`DELETE /keys/${agents[0].keyId}`);
  await until(() => !upstream.sessions.has(first));
  expect(upstream.sessions.has(second)).toBe(true);
  await workspace.api('DELETE /servers/a');
  await until(() => !upstream.sessions.has(second));
});
