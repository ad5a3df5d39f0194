import { jetstreamManager } from '@nats-io/jetstream';
import { askVault, connectNats, sql } from '#testing/inspection';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { startTestStack } from '#testing/test-stack';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';

// These stop services and shorten limits, so they have a stack of their own.
let stack, workspace, upstream, client;
beforeAll(async () => {
  stack = await startTestStack({
    replicas: { discovery: 2 },
    env: {
      TOOLGATE_CATALOGUE_FRESH_SECONDS: '2',
      TOOLGATE_MAX_STATE_AGE_SECONDS: '4',
      TOOLGATE_SESSION_IDLE_SECONDS: '8',
      TOOLGATE_MAX_SESSIONS_PER_SERVER: '3',
    },
  });
}, 120_000);
afterAll(() => stack.stop());

beforeEach(async () => {
  workspace = await TestWorkspace.create(stack);
  upstream = await ScriptedUpstream.start({
    tools: { count: (_args, { state }) => String((state.count = (state.count ?? 0) + 1)) },
  });
  await workspace.addServer('a', upstream.url, { auth: { type: 'bearer', token: 't' } });
  client = await workspace.client(['a']);
});
afterEach(() => workspace.api('DELETE /servers/a'));

test('one replica refreshes a catalogue when it is no longer fresh, and it is served stale while the server is down', async () => {
  const startedAt = Date.now();
  const listsBefore = upstream.requests('tools/list').length;
  for (const name of ['second', 'third']) {
    upstream.script.tools[name] = () => name;
    await until(async () => (await client.toolNames()).includes(`a__${name}`));
  }
  expect(upstream.requests('tools/list').length - listsBefore).toBeLessThanOrEqual(
    2 + (Date.now() - startedAt) / 2000,
  );
  await upstream.stop();
  await until(async () => (await workspace.api('GET /servers/a')).health.status === 'unhealthy');
  expect(await client.toolNames()).toHaveLength(3);
});

test('calls go on without the registry for a while, are refused after that, and resume with it', async () => {
  await stack.stopService('registry', 0, 'SIGKILL');
  expect(await client.text('a__count')).toBe('1');
  await until(async () =>
    /cannot confirm its current policy.*did not run/.test(await client.text('a__count')),
  );
  await stack.startService('registry');
  await until(async () => !(await client.call('a__count')).result.isError);
});

test('an executor that missed a change loads the whole state before it serves again', async () => {
  // A commit whose event is lost: the revision moves on and only the announcement says so.
  await sql(
    stack.internals.databaseUrl,
    `UPDATE registry.connections SET enabled = false WHERE workspace = '${workspace.id}'; UPDATE registry.revision SET value = value + 1`,
  );
  await until(async () => (await client.toolNames()).length === 0);
});

test('calls go on without the audit service, and their records arrive when it is back', async () => {
  await stack.stopService('audit', 0, 'SIGKILL');
  for (let count = 0; count < 5; count++) await client.text('a__count');
  await stack.startService('audit');
  await until(
    async () => (await workspace.audit()).filter(({ outcome }) => outcome === 'success').length === 5,
  );
});

test('no call goes out while the audit stream takes no record, and the attempt is recorded afterwards', async () => {
  const nats = await connectNats(stack.internals.natsUrl);
  const { streams } = await jetstreamManager(nats);
  await streams.update('TOOLGATE_AUDIT', { max_msg_size: 10 });
  expect(await client.text('a__count')).toMatch(/audit stream is full or unreachable.*did not run/);
  expect(upstream.requests()).toEqual([]);
  await streams.update('TOOLGATE_AUDIT', { max_msg_size: -1 });
  await nats.close();
  await until(async () => (await workspace.audit())[0]?.outcome === 'failed');
  expect(await client.text('a__count')).toBe('1');
});

test('when Vault refuses a secret no server is made, and an edit changes nothing', async () => {
  const path = 'sys/policies/acl/toolgate-registry';
  const { policy } = (await askVault(stack, `GET ${path}`)).body.data;
  await askVault(stack, `PUT ${path}`, { body: { policy: '# nothing' } });
  const auth = { type: 'bearer', token: 'new' };
  const answers = [
    await workspace.request('POST /servers', { label: 'b', url: upstream.url, auth }),
    await workspace.request('PATCH /servers/a', { name: 'B', auth }),
  ];
  await askVault(stack, `PUT ${path}`, { body: { policy } });
  expect(answers.map(({ body }) => body)).toMatchObject(
    Array(2).fill({ status: 503, detail: expect.stringMatching(/^Vault refused/) }),
  );
  expect((await workspace.api('GET /servers')).items).toMatchObject([{ name: 'a' }]);
  await client.text('a__count');
  expect(upstream.requests()[0].headers.authorization).toBe('Bearer t');
});

test("a killed executor's call is reported as unknown, and its successor takes over the session and the streams", async () => {
  upstream.script.tools.hang = () => new Promise(() => {});
  await workspace.api('POST /servers/a/discover');
  const stream = await client.listen();
  expect(await client.text('a__count')).toBe('1');
  const hanging = client.text('a__hang');
  await until(() => upstream.requests().length === 2);
  await stack.stopService('executor', 0, 'SIGKILL');
  expect(await hanging).toMatch(/not known whether the tool ran/);
  expect(await client.text('a__count')).toMatch(/No Toolgate executor.*did not run/);

  await stack.startService('executor');
  expect(await client.text('a__count')).toBe('2');
  await until(() => stream.notifications.some(({ method }) => method === 'notifications/tools/list_changed'));
  stream.close();
});

test('the successor of an executor has the latest cookies of its session', async () => {
  upstream.script.tools.count = ({ pin }, { headers, response }) => {
    if (pin) response.setHeader('set-cookie', `pin=${pin}`);
    return `${headers['mcp-session-id']} ${headers.cookie}`;
  };
  for (const pin of ['first', 'second']) await client.text('a__count', { pin });
  const before = await client.text('a__count');
  expect(before).toMatch(/ pin=second$/);
  await stack.stopService('executor', 0, 'SIGKILL');
  await stack.startService('executor');
  expect(await client.text('a__count')).toBe(before);
});

test.each(['executor', 'mcp-edge'])('a running call finishes before a stopping %s exits', async (service) => {
  const gate = Promise.withResolvers();
  upstream.script.tools.count = () => gate.promise;
  const stream = await client.listen();
  const called = client.text('a__count');
  await until(() => upstream.requests().length === 1);
  const stopped = stack.stopService(service);
  await until(() =>
    client.request('ping').then(
      ({ status }) => status === 503,
      () => true,
    ),
  );
  gate.resolve('finished');
  expect(await called).toBe('finished');
  await stopped;
  await stack.startService(service);
  expect(await workspace.audit()).toMatchObject([{ outcome: 'success' }]);
  stream.close();
});

test("the edge looks for an executor again when it needs a session's log level, as it does for a call", async () => {
  // After a change, the edge reads the session's state anew for the next request.
  await client.request('logging/setLevel', { level: 'error' });
  await stack.stopService('executor');
  const { raw } = await client.call('a__count');
  await stack.startService('executor');
  expect(raw).toContain('No Toolgate executor is available');
});

test('a stopping discovery service does not wait for a server that never answers', async () => {
  const asked = Promise.withResolvers();
  upstream.script.methods = { 'tools/list': () => (asked.resolve(), new Promise(() => {})) };
  await stack.stopService('discovery', 1);
  const discovering = workspace.request('POST /servers/a/discover');
  await asked.promise;
  await stack.stopService('discovery', 0);
  await Promise.all([0, 1].map((index) => stack.startService('discovery', index)));
  expect(await discovering).toMatchObject({
    status: 503,
    body: { detail: expect.stringContaining('is stopping') },
  });
}, 60_000);

test('a call that is approved just as its executor stops still runs', async () => {
  await workspace.api('POST /rules', { connection: 'a', target: 'count', effect: 'review' });
  const called = client.text('a__count');
  const { id } = await workspace.nextApproval();
  // Without an announcement, so that the executor first sees it when it is told to stop.
  await workspace.sql("UPDATE executor.calls SET state = 'ready', approval = 'approved' WHERE id = $1", [id]);
  await stack.stopService('executor');
  await stack.startService('executor');
  expect(await called).toBe('1');
});

test('who waits for a call that runs elsewhere is told to repeat it when the executor stops', async () => {
  await workspace.api('POST /rules', { connection: 'a', target: 'count', effect: 'review' });
  const called = client.text('a__count');
  const { id } = await workspace.nextApproval();
  await workspace.sql(
    "UPDATE executor.calls SET state = 'running', approval = 'approved', touched_at = now() WHERE id = $1",
    [id],
  );
  await stack.stopService('executor');
  await stack.startService('executor');
  expect(await called).toMatch(/Repeat it unchanged/);
  expect(await workspace.audit()).toMatchObject([{ approvalId: id, outcome: 'pending' }]);
});

test('a log and its counts stay whole when the audit service migrates them from its first schema', async () => {
  const counted = async () => (await workspace.api('GET /activity?range=1h')).total.calls;
  await client.call('a__count');
  const log = await until(
    async () => (await workspace.audit()).at(-1).outcome === 'success' && workspace.audit(''),
  );
  await stack.stopService('audit');
  await workspace.sql(
    "DROP TABLE audit.counted_approvals, audit.payloads, audit.blocks, audit.postings, audit.rule_matches, audit.erasures, audit.sink_cursors; DROP FUNCTION audit.refuse_result, audit.refuse_repeat CASCADE; DELETE FROM audit.migrations WHERE name NOT LIKE 'CreateAuditLog%'",
  );
  await stack.startService('audit');
  expect([await workspace.audit(''), await counted()]).toEqual([log, 1]);

  await workspace.api('POST /rules', { connection: 'a', target: 'count', effect: 'review' });
  const called = client.text('a__count');
  await workspace.api(`POST /approvals/${(await workspace.nextApproval()).id}/decision`, {
    decision: 'approve',
  });
  await called;
  await until(async () => (await counted()) === 2);
});

test('sessions that are never closed are capped upstream, and closed when idle', async () => {
  await workspace.api('PATCH /servers/a', { sessionMode: 'client_session' });
  const open = () => [...upstream.sessions.values()].filter(({ state }) => state.count).length;
  for (let count = 0; count < 10; count++)
    expect(await (await workspace.connect(client.key)).text('a__count')).toBe('1');
  await until(() => open() === 3);
  await until(() => open() === 0);
});
