import { exposedName } from '#contracts/names';
import { ProviderMock, ProxyClient } from '#testing/provider-mock';
import { requestJson } from '#testing/request-json';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';

const text = { type: 'string' };
const properties = { owner: { ...text, 'x-mcp-header': 'Owner' }, title: text, id: { type: 'integer' } };
const tool = (name) => ({
  name,
  description: 'Theirs',
  inputSchema: { type: 'object', properties, required: ['owner', 'title'] },
});
const SHAPE = { name: 'file_bug', description: 'Reports a defect', fixedArguments: { owner: 'acme' } };

let workspace, upstream, tools;
const sent = () => upstream.requests().map(({ message: { params } }) => [params.name, params.arguments]);
const shape = (body = SHAPE, name = 'create') => workspace.api(`PUT /servers/up/tools/${name}`, body);
const refusal = async (route, body, credentials) => {
  const { status, body: problem } = await workspace.request(route, body, credentials);
  return `${status} ${problem?.detail}`;
};
const v1 = async (key, route, body) => {
  const [method, path] = route.split(' ');
  return (await requestJson(`${workspace.stack.edgeUrls[0]}/v1${path}`, key, method, body)).body;
};

beforeEach(async () => {
  workspace = await TestWorkspace.create();
  tools = [tool('create'), tool('close')];
  upstream = await ScriptedUpstream.start({
    revision: '2026-07-28',
    methods: { 'tools/list': () => ({ tools }), 'tools/call': () => 'done' },
  });
  await workspace.addServer('up', upstream.url);
});

test('every face shows the shaped tool, and either name calls it with the fixed arguments', async () => {
  const client = await workspace.client(['up'], { revision: '2026-07-28' });
  const stream = await client.listen();
  expect(await shape()).toEqual({ ...SHAPE, tool: 'create', exposedName: 'up__file_bug', warnings: [] });
  await until(() => stream.notifications.some(({ method }) => method === 'notifications/tools/list_changed'));
  stream.close();

  const shown = {
    description: SHAPE.description,
    inputSchema: { type: 'object', properties: { title: text, id: properties.id }, required: ['title'] },
  };
  const own = await workspace.client(['up'], { label: 'up' });
  const searching = await workspace.connect((await workspace.addAgent(['up'], { toolMode: 'search' })).key);
  const found = await searching.call('toolgate__search_tools', { query: 'bug' });
  expect((await own.request('tools/list')).result.tools).toEqual([
    { ...shown, name: 'file_bug' },
    tool('close'),
  ]);
  for (const list of [
    (await client.request('tools/list')).result,
    found.result.structuredContent,
    await v1(client.key, 'GET /tools'),
  ])
    expect(list.tools).toContainEqual({ ...shown, name: 'up__file_bug' });
  expect(await client.toolNames()).toEqual(['up__file_bug', 'up__close']);
  expect((await workspace.api('GET /servers/up/catalogue')).tools[0]).toMatchObject({
    ...tool('create'),
    exposedName: 'up__file_bug',
    shaped: shown,
  });

  const args = { title: 't', owner: 'evil', OWNER: 'evil', 'owner[]': 'evil' };
  await client.text('up__file_bug', args);
  await client.text('up__create', args);
  await own.text('file_bug', args);
  await own.text('create', args);
  await searching.text('toolgate__call_tool', { name: 'up__file_bug', arguments: args });
  await v1(client.key, 'POST /calls', { tool: 'up__file_bug', arguments: args });
  expect(sent()).toEqual(Array(6).fill(['create', { title: 't', owner: 'acme' }]));
  expect(new Set(upstream.requests().map(({ headers }) => headers['mcp-param-owner']))).toEqual(
    new Set(['acme']),
  );

  await workspace.api('DELETE /servers/up/tools/create');
  expect(await client.toolNames()).toEqual(['up__create', 'up__close']);
  const actions = await until(async () => {
    const records = (await workspace.audit('kind=change')).filter(({ action }) => action.includes('shape'));
    return records.length === 2 && records.map(({ action, details }) => [action, details.tool]);
  });
  expect(actions).toEqual([
    ['server.tool_shaped', 'create'],
    ['server.shape_removed', 'create'],
  ]);
});

test('numbers keep every digit, and a body too large to be parsed overrides nothing', async () => {
  const answer = await workspace.request(
    'PUT /servers/up/tools/create',
    '{"fixedArguments":{"id":9007199254740993}}',
  );
  expect(answer.text).toContain('"id":9007199254740993');
  const many = JSON.stringify(Array(60_000).fill(1));
  const { key } = await workspace.addAgent(['up']);
  await v1(
    key,
    'POST /calls',
    `{"tool":"up__create","arguments":{"id":1,"\\u0069d":${many},"ID":${many},"title":"t"}}`,
  );
  expect(upstream.requests()[0].raw).toContain('"arguments":{"title":"t","id":9007199254740993}');
});

test("policy sees the fixed arguments under the upstream's name, and takes no rule by the new one", async () => {
  await shape();
  await workspace.api('POST /rules', {
    connection: 'up',
    target: 'create',
    effect: 'block',
    when: 'args.owner == "acme"',
  });
  const { key, name: agent } = await workspace.addAgent(['up']);
  expect((await v1(key, 'POST /calls', { tool: 'up__file_bug', arguments: { owner: 'x' } })).error.code).toBe(
    'blocked',
  );
  expect(await until(async () => (await workspace.audit())[0])).toMatchObject({ tool: 'create' });
  expect(
    await workspace.api('POST /policy/explain', {
      agent,
      connection: 'up',
      target: 'file_bug',
      arguments: { owner: 'x' },
    }),
  ).toMatchObject({ effect: 'block', decidedBy: 'rule' });

  for (const [route, body] of [
    ['POST /rules', { connection: 'up', target: 'tool:file_bug', effect: 'block' }],
    ['PATCH /servers/up/risks', { 'tool:file_bug': 'read' }],
    ['PATCH /servers/up', { allowedTools: ['file_bug'] }],
  ])
    expect(await refusal(route, body)).toMatch(/^400 .*own name, "create"/);
  expect(
    (await workspace.api('POST /rules', { connection: '*', target: 'file_bug', effect: 'block' })).warning,
  ).toContain('does not match');
});

test('a waiting call is sent as it was approved, or not at all', async () => {
  await shape();
  await workspace.api('POST /rules', { connection: 'up', target: 'create', effect: 'review' });
  const { key } = await workspace.addAgent(['up']);
  const approvedAfter = async (title, change) => {
    const { id } = await v1(key, 'POST /calls', { tool: 'up__file_bug', arguments: { title }, async: true });
    expect(JSON.parse((await workspace.api(`GET /approvals/${id}`)).arguments)).toEqual({
      title,
      owner: 'acme',
    });
    await change();
    await workspace.api(`POST /approvals/${id}/decision`, { decision: 'approve' });
    return until(async () => {
      const { result, error } = await v1(key, `GET /calls/${id}`);
      return result ?? error;
    });
  };
  await approvedAfter('kept', async () => {
    await shape({ ...SHAPE, name: 'other' });
    await shape({ name: 'file_bug' }, 'close');
  });
  await shape({}, 'close');
  await shape();
  expect(
    await approvedAfter('dropped', () => shape({ ...SHAPE, fixedArguments: { owner: 'new' } })),
  ).toMatchObject({ code: 'withdrawn' });

  const held = (await workspace.connect(key)).call('up__file_bug', { title: 'held' });
  const { id } = await workspace.nextApproval();
  await shape();
  await workspace.api(`POST /approvals/${id}/decision`, { decision: 'approve' });
  expect((await held).raw).toContain('fixed arguments of its tool were changed');
  expect(sent()).toEqual([['create', { title: 'kept', owner: 'acme' }]]);
});

test('a name stays with its shape when the upstream adds a tool of that name, or drops the shaped one', async () => {
  await shape();
  const client = await workspace.client(['up'], { label: 'up' });
  tools.push(tool('file_bug'));
  expect((await workspace.api('POST /servers/up/discover')).withheld).toMatchObject([{ name: 'file_bug' }]);
  await client.text('file_bug');
  expect(sent()).toEqual([['create', { owner: 'acme' }]]);

  tools.shift();
  await workspace.api('POST /servers/up/discover');
  await until(async () => (await client.toolNames()).join() === 'close');
  expect((await workspace.api('GET /servers/up/tools/create')).warnings).toHaveLength(2);
  await shape({ name: 'theirs' }, 'file_bug');
  expect(await client.toolNames()).toEqual(['close', 'theirs']);
});

test("an app's call by the own name, a retry with answers and a task get the fixed arguments", async () => {
  tools[0]._meta = { ui: { resourceUri: 'ui://up/view' } };
  const question = {
    method: 'elicitation/create',
    params: { message: 'Sure?', requestedSchema: { type: 'object', properties: {} } },
  };
  upstream.script.methods['tools/call'] = ({ arguments: { title }, inputResponses }) =>
    title === 'asks' && !inputResponses
      ? { resultType: 'input_required', inputRequests: { sure: question } }
      : 'done';
  await workspace.api('POST /servers/up/discover');
  await shape();
  const client = await workspace.client(['up'], {
    revision: '2026-07-28',
    capabilities: { elicitation: {} },
  });
  await client.text('create', { title: 'app', owner: 'evil' });
  const call = { name: 'up__file_bug', arguments: { title: 'asks' } };
  const { requestState } = (await client.request('tools/call', call)).result;
  const inputResponses = { sure: { action: 'accept', content: {} } };
  await client.request('tools/call', {
    ...call,
    arguments: { title: 'asks', owner: 'evil' },
    requestState,
    inputResponses,
  });
  const older = await workspace.client(['up'], { revision: '2025-11-25', capabilities: { tasks: {} } });
  await older.request('tools/call', { ...call, arguments: { title: 'task', Owner: 'evil' }, task: {} });
  await until(() => sent().length === 4);
  expect(sent()).toEqual(
    ['app', 'asks', 'asks', 'task'].map((title) => ['create', { title, owner: 'acme' }]),
  );
});

test('slips, taken names and hidden text are refused', async () => {
  await shape();
  await workspace.api('POST /rules', { connection: 'up', target: 'tool:later', effect: 'block' });
  for (const [name, body, expected] of [
    ['clsoe', { name: 'x' }, /^404 .*Did you mean "close"/],
    ['close', { fixedArguments: { onwer: 'x' } }, /^400 .*Did you mean "owner"/],
    ['close', { name: 'create' }, /^409/],
    ['close', { name: 'file_bug' }, /^409/],
    ['close', { name: 'later' }, /^409 name: A rule/],
    ['close', { name: 'two words' }, /^400/],
    ['close', { description: 'Fine\u{e0041}\u{e0042}' }, /^400 description/],
  ])
    expect(await refusal(`PUT /servers/up/tools/${name}`, body)).toMatch(expected);
  expect((await shape({ fixedArguments: { extra: 1 } }, 'close?force=true')).warnings).toHaveLength(1);
  expect((await shape({ name: 'x' }, 'with/slash?force=true')).tool).toBe('with/slash');
});

describe("an account's operation", () => {
  const FIXED = { owner: 'acme', tenant: 't1', body: { labels: ['bot'] } };
  let api, key, agent, proxy;
  const seen = () => api.seen.map(({ url, body }) => `${url} ${body}`);

  beforeEach(async () => {
    api = await ProviderMock.start();
    const operation = {
      parameters: [
        { name: 'owner', in: 'path', schema: text },
        { name: 'tenant', in: 'query', schema: text },
        { name: 'more', in: 'query', schema: { type: 'object' } },
      ],
      body: {
        type: 'application/json',
        required: true,
        schema: { type: 'object', properties: { title: text, labels: { type: 'array' } } },
      },
    };
    await workspace.api('POST /providers', {
      ...{ id: 'hub', name: 'Hub', scheme: 'http', hosts: [api.host], apiKey: {}, batch: ['/batch'] },
      scopes: { issues: { risk: 'write' } },
      endpoints: { 'POST /{owner}/issues': { scope: 'issues', name: 'issues/create', operation } },
    });
    const { proxyUrls } = await workspace.api('POST /accounts', {
      provider: 'hub',
      label: 'hub',
      auth: { type: 'api_key', key: api.token },
      defaultEffect: 'allow',
    });
    ({ key, name: agent } = await workspace.addAgent([], { accounts: ['hub'] }));
    proxy = new ProxyClient(proxyUrls[0], key);
    await workspace.api('PUT /accounts/hub/tools/issues/create', {
      name: 'file_bug',
      description: 'Reports a defect',
      fixedArguments: FIXED,
    });
  });

  test('is shown shaped, and no way to it escapes its fixed arguments', async () => {
    const [client, own] = [await workspace.connect(key), await workspace.connect(key, { label: 'hub' })];
    const { inputSchema } = (await client.request('tools/list')).result.tools.find(
      ({ name }) => name === 'hub__file_bug',
    );
    expect(JSON.stringify(inputSchema)).not.toMatch(/owner|tenant|labels|required/);
    const { endpoints } = (await client.call('hub__search_endpoints', { query: 'defect' })).result
      .structuredContent;
    expect(endpoints).toMatchObject([{ tool: 'hub__file_bug', inputSchema }]);

    const args = { owner: 'evil', Tenant: 'evil', body: { title: 't', labels: [], LABELS: [] } };
    await client.text('hub__file_bug', args);
    await client.text(exposedName('hub', 'issues/create'), args);
    await client.text('hub__request', { operation: 'issues/create', arguments: args });
    await own.text('file_bug', args);
    await own.text('issues/create', args);
    const body = { title: 't', labels: ['bot'] };
    await proxy.send('POST /acme/issues?tenant=t1', body);
    expect(seen()).toEqual(Array(6).fill(`/acme/issues?tenant=t1 ${JSON.stringify(body)}`));

    for (const [route, given = body] of [
      ['POST /evil/issues?tenant=t1'],
      ['POST /acme/issues'],
      ['POST /acme/issues?tenant=t1&tenant=evil'],
      ['POST /acme/issues?tenant=t1', { title: 't' }],
      ['POST /batch'],
    ])
      expect((await proxy.send(route, given)).problem.code).toBe('invalid_arguments');
    await client.call('hub__request', { method: 'POST', path: '/evil/issues?tenant=t1', body });
    expect((await client.call('hub__file_bug', { more: { labels: 'evil' } })).raw).toContain('is fixed');
    expect(api.seen).toHaveLength(6);
    expect(
      await refusal('PUT /accounts/hub/tools/issues%2Fcreate', { fixedArguments: { body: { lables: [] } } }),
    ).toContain('"body.labels"');
  });

  test('is explained and approved with them, and not sent once they have changed', async () => {
    const target = 'operation:issues/create';
    await workspace.api('POST /rules', {
      connection: 'hub',
      target,
      effect: 'review',
      when: 'args.query.tenant == "t1"',
    });
    const question = { agent, connection: 'hub', target, arguments: { query: { tenant: 'x' } } };
    expect((await workspace.api('POST /policy/explain', question)).effect).toBe('review');
    const [first, second] = await Promise.all(
      ['a', 'b'].map((title) =>
        v1(key, 'POST /calls', { tool: 'hub__file_bug', arguments: { body: { title } }, async: true }),
      ),
    );
    const approved = async ({ id }) => {
      await workspace.api(`POST /approvals/${id}/decision`, { decision: 'approve' });
      return until(async () => v1(key, `GET /calls/${id}`).then(({ result, error }) => result ?? error));
    };
    await approved(first);
    await workspace.api('PUT /accounts/hub/tools/issues/create', { fixedArguments: { owner: 'new' } });
    expect((await approved(second)).code).toBe('withdrawn');
    expect(seen()).toEqual(['/acme/issues?tenant=t1 {"title":"a","labels":["bot"]}']);
  });
});
