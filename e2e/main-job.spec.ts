import {
  Client as ClientV2,
  StreamableHTTPClientTransport as TransportV2,
} from '@modelcontextprotocol/client';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as TransportV1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { startEverythingServer } from '#launcher/demo/everything-server';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';

describe('with the official SDKs and the reference server', () => {
  let everything, workspace, key;
  beforeAll(async () => {
    everything = await startEverythingServer();
    workspace = await TestWorkspace.create();
    await workspace.api('POST /servers', {
      label: 'everything',
      url: everything.url,
      defaultEffect: 'allow',
    });
    ({ key } = await workspace.addAgent(['everything']));
  });
  afterAll(() => everything.stop());

  const info = { name: 'test', version: '1' };
  test.each([
    ['1.x', () => new ClientV1(info), TransportV1],
    ['2.x on 2025-11-25', () => new ClientV2(info), TransportV2],
    [
      '2.x on 2026-07-28',
      () => new ClientV2(info, { versionNegotiation: { mode: { pin: '2026-07-28' } } }),
      TransportV2,
    ],
  ])('the %s client lists and calls on both endpoints', async (_name, createClient, Transport) => {
    for (const [path, name] of [
      ['/mcp', 'everything__echo'],
      ['/mcp/everything', 'echo'],
      ['/mcp/', 'everything__echo'],
    ]) {
      const client = createClient();
      const requestInit = { headers: { authorization: `Bearer ${key}` } };
      await client.connect(new Transport(new URL(workspace.stack.edgeUrl + path), { requestInit }));
      expect((await client.listTools()).tools.map((tool) => tool.name)).toContain(name);
      expect((await client.callTool({ name, arguments: { message: 'hi' } })).content).toEqual([
        { type: 'text', text: 'Echo: hi' },
      ]);
      await client.close();
    }
  });
});

describe('decisions', () => {
  let upstream, workspace;
  beforeEach(async () => {
    upstream = await ScriptedUpstream.start({ tools: { look: () => 'seen', drop: () => 'dropped' } });
    workspace = await TestWorkspace.create();
  });

  test('by default a call needs review, and says so', async () => {
    await workspace.addServer('db', upstream.url, { defaultEffect: null });
    const client = await workspace.client(['db']);
    expect(await client.toolNames()).toEqual(['db__look', 'db__drop']);
    const { result } = await client.call('db__look');
    expect(result).toMatchObject({
      isError: true,
      _meta: { 'toolgate/error': { code: 'approval_pending', ran: 'no' } },
    });
    expect(result.content[0].text).toMatch(/approval.*did not run/);
    expect(upstream.requests()).toEqual([]);

    await workspace.api('PATCH', { defaultEffect: 'allow' });
    expect(await client.text('db__look')).toBe('seen');
    expect(await workspace.audit()).toMatchObject([
      { decision: 'review', decidedBy: 'workspace_default', outcome: 'pending' },
      { decision: 'allow', decidedBy: 'workspace_default', outcome: 'success' },
    ]);
  });

  test('a block holds on every replica by the time the API answers, and so does lifting it', async () => {
    await workspace.addServer('db', upstream.url);
    const client = await workspace.client(['db']);
    for (let round = 0; round < 5; round++) {
      const rule = await workspace.api('POST /rules', { connection: 'db', target: 'drop', effect: 'block' });
      const lists = await Promise.all(Array.from({ length: 6 }, () => client.toolNames()));
      expect(new Set(lists.flat())).toEqual(new Set(['db__look']));
      expect(await client.text('db__drop')).toMatch(/blocked/);
      await workspace.api(`DELETE /rules/${rule.id}`);
      expect(await client.text('db__drop')).toBe('dropped');
    }
    expect(upstream.requests()).toHaveLength(5);
  });

  test("a rule for one agent leaves the others alone, and cannot loosen anyone's block", async () => {
    await workspace.addServer('db', upstream.url);
    const [one, other] = [await workspace.addAgent(['db']), await workspace.addAgent(['db'])];
    await workspace.api('POST /rules', {
      connection: 'db',
      target: 'look',
      effect: 'block',
      agent: one.name,
    });
    await workspace.api('POST /rules', { connection: 'db', target: 'drop', effect: 'block' });
    await workspace.api('POST /rules', {
      connection: 'db',
      target: 'drop',
      effect: 'allow',
      agent: other.name,
    });
    expect(await (await workspace.connect(one.key)).toolNames()).toEqual([]);
    expect(await (await workspace.connect(other.key)).toolNames()).toEqual(['db__look']);
  });

  test.each([
    ['not granted', { servers: [] }, {}],
    ['disabled', { servers: ['db'] }, { enabled: false }],
    ['not among the allowed tools', { servers: ['db'] }, { allowedTools: ['other'] }],
  ])(
    'what is %s is neither listed nor callable, and looks as if it did not exist',
    async (_why, agent, server) => {
      await workspace.addServer('db', upstream.url);
      await workspace.api('PATCH /servers/db', server);
      const client = await workspace.client(agent.servers);
      expect(await client.toolNames()).toEqual([]);
      const [real, imagined] = [await client.call('db__look'), await client.call('xx__look')];
      expect(real.error.code).toBe(-32602);
      expect(real.error.message.replace('db__', 'xx__')).toBe(imagined.error.message);
      expect(upstream.requests()).toEqual([]);
      expect(await workspace.audit('kind=call&connection=db')).toMatchObject([
        { tool: 'look', decision: 'block', decidedBy: 'reach', outcome: 'refused' },
      ]);
    },
  );

  test('a server for everyone needs no grant', async () => {
    await workspace.addServer('db', upstream.url, { availability: 'everyone' });
    expect(await (await workspace.client([])).text('db__look')).toBe('seen');
  });

  test('a revoked key is refused by both executors at once, and its stream ends', async () => {
    await workspace.addServer('db', upstream.url);
    const { key, keyId } = await workspace.addAgent(['db']);
    const client = await workspace.connect(key);
    const stream = await client.listen();
    await workspace.api(`DELETE /keys/${keyId}`);
    const replies = await Promise.all(Array.from({ length: 12 }, () => client.call('db__look')));
    expect(replies.map(({ status }) => status)).toEqual(Array(12).fill(401));
    await stream.ended;
    expect(upstream.requests()).toEqual([]);
  });

  test('nothing crosses workspaces', async () => {
    const other = await TestWorkspace.create();
    await workspace.addServer('db', upstream.url, { availability: 'everyone' });
    const client = await other.client([]);
    expect(await client.toolNames()).toEqual([]);
    expect((await client.call('db__look')).error.code).toBe(-32602);
    await expect(other.connect(client.key, { label: 'db' })).rejects.toThrow(/reaches no server/);
    expect((await other.request('GET /servers/db')).status).toBe(404);
    const { keyId } = await workspace.addAgent([]);
    expect((await other.request(`DELETE /keys/${keyId}`)).status).toBe(404);
    expect(await workspace.audit()).toEqual([]);
  });

  test('one agent that loops over both replicas is slowed, told when to retry, and slows nobody else', async () => {
    await workspace.addServer('db', upstream.url);
    const greedy = await workspace.connect((await workspace.addAgent(['db'], { rateLimitPerSecond: 5 })).key);
    const modest = await workspace.client(['db']);
    const startedAt = Date.now();
    const replies = [];
    for (let count = 0; count < 60; count++) replies.push(await greedy.call('db__look'));
    const refused = replies.filter(({ result }) => result.isError);
    // Each replica may spend one burst before it hears of the other's.
    expect(60 - refused.length).toBeLessThanOrEqual(10 + (5 * (Date.now() - startedAt)) / 1000);
    expect(refused[0].result._meta['toolgate/error']).toMatchObject({
      code: 'rate_limited',
      retryAfterMs: expect.any(Number),
    });
    expect(refused[0].headers.get('retry-after')).toBe('1');
    expect(await modest.text('db__look')).toBe('seen');
  });
});
