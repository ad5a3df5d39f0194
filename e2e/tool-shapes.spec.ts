import { requestJson } from '#testing/request-json';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { adminProxy, cliOf, saved } from './cli/cli-runner.js';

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

test('the workspace file exports, tests and applies shapes', async () => {
  const { ok, run } = cliOf(workspace, (await adminProxy(workspace)).env);
  await shape('{"name":"file_bug","fixedArguments":{"id":9007199254740993,"owner":"007"}}');
  await ok('servers shape up create --description Ours');
  const exported = await ok('export');
  expect(exported).toMatch(/description: Ours\s+fixedArguments:\s+id: 9007199254740993\s+owner: "007"/);
  expect(await ok(`apply ${saved('same.yaml', exported)} --yes`)).not.toContain('shapes');

  const fileWith = (target) =>
    saved(
      'shapes.yaml',
      `servers:
  up:
    url: ${upstream.url}
    defaultEffect: allow
    shapes:
      close: { name: file_bug, fixedArguments: { id: 9007199254740995 } }
agents: { bot: { servers: [up] } }
rules: [{ connection: up, target: '${target}', effect: block, when: args.id == 9007199254740995 }]
tests: [{ caller: bot, tool: up__file_bug, arguments: { id: 1 }, expect: block }]`,
    );
  expect((await run(`apply ${fileWith('tool:file_bug')} --yes`)).stderr).toContain('own name, "close"');
  await ok(`apply ${fileWith('close')} --yes`);
  const { text: shapes, body } = await workspace.request('GET /servers/up/shapes');
  expect(body.items).toMatchObject([{ tool: 'close', name: 'file_bug' }]);
  expect(shapes).toContain('9007199254740995');
});
