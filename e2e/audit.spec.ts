import { hash } from 'node:crypto';
import { jetstream } from '@nats-io/jetstream';
import { connectNats, sql } from '#testing/inspection';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { requestJson } from '#testing/request-json';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';

let workspace, upstream;
beforeEach(async () => {
  workspace = await TestWorkspace.create();
  upstream = await ScriptedUpstream.start({
    tools: {
      fine: () => 'ok',
      sad: () => ({ content: [], isError: true }),
      cut: (_args, { response }) => response.destroy(),
      spy: async () => JSON.stringify(await workspace.audit('tool=spy')),
    },
  });
  await workspace.addServer('a', upstream.url);
});

test('each call is one item, with who, what, the decision and the outcome', async () => {
  const agent = await workspace.addAgent(['a']);
  const client = await workspace.connect(agent.key);
  const rule = await workspace.api('POST /rules', { connection: 'a', target: '*', effect: 'allow' });
  const traceId = 'ab'.repeat(16);
  await client.call(
    'a__fine',
    { b: 2, a: 'private' },
    { headers: { traceparent: `00-${traceId}-${'cd'.repeat(8)}-01` } },
  );
  for (const name of ['a__sad', 'a__cut', 'a__no\0ne']) await client.call(name);

  const items = await workspace.audit('kind=call&connection=a');
  expect(items).toMatchObject([
    {
      tool: 'fine',
      outcome: 'success',
      decision: 'allow',
      ruleId: rule.id,
      agent: agent.name,
      keyId: agent.keyId,
      traceId,
    },
    { tool: 'sad', outcome: 'error' },
    { tool: 'cut', outcome: 'unknown', code: 'upstream_unreachable' },
    { tool: 'a__no\uFFFDne', outcome: 'refused', code: 'unknown_name' },
  ]);
  expect(items[0]).toMatchObject({
    argumentDigest: hash('sha256', '{"a":"private","b":2}'),
    durationMs: expect.any(Number),
  });
  expect(JSON.stringify(items)).not.toContain('private');
  expect(upstream.requests()).toHaveLength(3);
});

test("one caller's calls stand in the order in which it made them, also those that did not run", async () => {
  await workspace.api('POST /rules', { connection: 'a', target: 'sad', effect: 'block' });
  const client = await workspace.client(['a']);
  // Each call goes to either executor, so some of these follow a refusal that the other one has recorded.
  const tools = Array.from({ length: 80 }, (_, at) => (at % 2 ? 'fine' : 'sad'));
  for (const tool of tools) await client.call(`a__${tool}`);
  expect((await workspace.audit()).map(({ tool }) => tool)).toEqual(tools);
});

test('the start record is in the log before the upstream runs the call', async () => {
  expect(JSON.parse(await (await workspace.client(['a'])).text('a__spy'))).toMatchObject([
    { decision: 'allow', outcome: 'running' },
  ]);
});

test('administrative changes are recorded', async () => {
  const { keyId, name } = await workspace.addAgent(['a']);
  await workspace.api('PATCH /servers/a', { auth: { type: 'bearer', token: 't' } });
  for (const route of [`DELETE /keys/${keyId}`, `DELETE /agents/${name}`, 'DELETE /servers/a'])
    await workspace.api(route);
  const changes = await until(async () => {
    const items = await workspace.audit('kind=change');
    return items.length >= 8 && items;
  });
  expect(changes.map(({ action }) => action)).toEqual([
    'workspace.created',
    'server.created',
    'agent.created',
    'key.issued',
    'server.updated',
    'key.revoked',
    'agent.removed',
    'server.removed',
  ]);
  expect(changes[4]).toMatchObject({
    actor: 'admin-key',
    subject: 'a',
    details: { credentialChanged: true },
  });
});

test('under load and redelivery each record lands once, in an unbroken chain', async () => {
  const client = await workspace.connect(
    (await workspace.addAgent(['a'], { rateLimitPerSecond: 10_000 })).key,
  );
  await Promise.all(
    Array.from({ length: 20 }, async () => {
      for (let count = 0; count < 10; count++) await client.text('a__fine');
    }),
  );
  await until(
    async () => (await workspace.audit()).filter(({ outcome }) => outcome === 'success').length === 200,
  );

  const { databaseUrl, natsUrl } = workspace.stack.internals;
  const rows = () =>
    sql(
      databaseUrl,
      'SELECT sequence, hash, body FROM audit.records WHERE workspace = $1 ORDER BY sequence',
      [workspace.id],
    );
  const before = await rows();
  const nats = await connectNats(natsUrl);
  for (const payload of ['not json', '[{"id":1}]', `[${before.map(({ body }) => body)}]`])
    await jetstream(nats).publish('toolgate.internal.audit.records', payload);
  await nats.close();
  await client.text('a__fine');
  await until(
    async () => (await workspace.audit()).filter(({ outcome }) => outcome === 'success').length === 201,
  );

  const after = await rows();
  // The last call is one record or two, depending on whether its start and end were stored together.
  expect(new Set(after.slice(before.length).map(({ body }) => JSON.parse(body).id)).size).toBe(1);
  after.reduce((previous, row, index) => {
    expect(row).toMatchObject({
      sequence: String(index + 1),
      hash: hash('sha256', `${previous}\n${index + 1}\n${row.body}`),
    });
    return row.hash;
  }, '0'.repeat(64));

  const ids = new Set();
  for (let cursor = ''; cursor !== null;) {
    const page = await workspace.api(
      `GET /audit?kind=call&connection=a&limit=70${cursor && `&cursor=${cursor}`}`,
    );
    for (const { id } of page.items) ids.add(id);
    cursor = page.nextCursor;
  }
  expect(ids.size).toBe(201);
});

test('a flood of unauthenticated attempts is recorded as counts', async () => {
  const { key, keyId } = await workspace.addAgent(['a']);
  const client = await workspace.connect(key);
  await workspace.api(`DELETE /keys/${keyId}`);
  await Promise.all(Array.from({ length: 100 }, () => client.call('a__fine')));
  const counts = await until(async () => {
    const items = await workspace.audit('kind=count');
    return items.reduce((sum, { count }) => sum + count, 0) === 100 && items;
  });
  expect(counts.length).toBeLessThan(20);
  expect(counts[0]).toMatchObject({ code: 'unauthenticated', keyId });

  const since = new Date().toISOString();
  const { adminUrl, adminKey } = workspace.stack;
  await expect(workspace.connect('tg_agent_nobody')).rejects.toThrow();
  await until(
    async () =>
      (await requestJson(`${adminUrl}/api/v1/audit?since=${since}`, adminKey, 'GET')).body.items.length > 0,
  );
});
