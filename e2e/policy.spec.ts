import { PlatformClient } from '#testing/platform-client';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';

let workspace, upstream;
beforeEach(async () => {
  workspace = await TestWorkspace.create();
  upstream = await ScriptedUpstream.start({
    tools: { look: () => 'seen', pay: () => 'paid', write: () => 'written' },
  });
  await workspace.addServer('a', upstream.url, { availability: 'everyone' });
});
const addRule = (rule, by = workspace) => by.api('POST /rules', { connection: 'a', ...rule });
const explain = (question) => workspace.api('POST /policy/explain', { connection: 'a', ...question });
const codeOf = ({ result }) => result._meta?.['toolgate/error'].code ?? 'ran';

test('a blocked tool is refused through every transport, and each attempt is audited', async () => {
  await addRule({ target: 'pay', effect: 'block' });
  const { key } = await workspace.addAgent([]);
  const searching = await workspace.connect((await workspace.addAgent([], { toolMode: 'search' })).key);
  const platform = await PlatformClient.connect(workspace);
  const codes = [
    codeOf(await (await workspace.connect(key)).call('a__pay')),
    codeOf(await (await workspace.connect(key, { revision: '2026-07-28', label: 'a' })).call('pay')),
    codeOf(await searching.call('toolgate__call_tool', { name: 'a__pay' })),
  ];
  for (const transport of ['nats', 'http']) {
    for (const async of [false, true])
      codes.push((await platform.ask(transport, key, 'calls.request', { tool: 'a__pay', async })).error.code);
  }
  await platform.nats.close();
  expect(codes).toEqual(Array(7).fill('blocked'));
  expect(upstream.requests()).toEqual([]);
  expect(await workspace.audit('kind=call&connection=a')).toMatchObject(
    Array(7).fill({ tool: 'pay', decision: 'block', outcome: 'refused' }),
  );
});

test('a tool is destructive until a manager classes it, and a webhook key reaches only what is classed read', async () => {
  const { name, key } = await workspace.addAgent([]);
  const hook = (more) =>
    workspace
      .api('POST /keys', { kind: 'webhook', agent: name, ...more })
      .then((issued) => workspace.connect(issued.key));
  expect(await (await hook()).toolNames()).toEqual([]);
  await workspace.api('PATCH /servers/a/risks', { look: 'read', 'tool:write': 'write' });
  expect([await (await hook()).toolNames(), (await (await hook()).call('a__pay')).error.code]).toEqual([
    ['a__look'],
    -32602,
  ]);
  expect(await (await hook({ allowTools: true })).toolNames()).toHaveLength(3);

  await addRule({ target: 'destructive', effect: 'block' });
  expect(await (await workspace.connect(key)).toolNames()).toEqual(['a__look', 'a__write']);
  await expect(addRule({ target: 'write', effect: 'block' })).rejects.toThrow(/both a tool and a risk class/);
  expect((await workspace.api('GET /servers/a/catalogue')).tools[0]).toMatchObject({
    risk: 'read',
    suggestedRisk: 'destructive',
  });
});

test('a condition decides by the arguments that are sent, and one that fails permits nothing', async () => {
  await workspace.api('PATCH /servers/a', { defaultEffect: 'block' });
  const rule = await addRule({
    target: 'pay',
    effect: 'allow',
    when: 'args.cents <= 100 && args.to.endsWith("@example.com")',
  });
  const { name, key } = await workspace.addAgent([]);
  const client = await workspace.connect(key);
  const to = 'ann@example.com';
  expect(await client.toolNames()).toEqual(['a__pay']);
  const codes = [{ cents: 100, to }, { cents: 101, to }, { cents: '1', to }, { to }].map(async (args) =>
    codeOf(await client.call('a__pay', args)),
  );
  expect(await Promise.all(codes)).toEqual(['ran', 'blocked', 'blocked', 'blocked']);

  await client.post(
    `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"a__pay","arguments":{"cents":999,"to":"${to}","cents":1}}}`,
  );
  expect(upstream.requests().at(-1).raw).not.toContain('999');

  const ask = (args) => explain({ target: 'pay', agent: name, arguments: args });
  expect(await ask({ cents: 5, to })).toMatchObject({
    effect: 'allow',
    decidedBy: 'rule',
    ruleId: rule.id,
    dependsOnArguments: false,
  });
  expect(await ask({ cents: 500, to })).toMatchObject({
    effect: 'block',
    decidedBy: 'connection_default',
    isListed: true,
  });
  expect(await ask()).toMatchObject({ effect: 'block', dependsOnArguments: true });
  await expect(addRule({ target: 'pay', effect: 'block', when: 'arg.cents > 1' })).rejects.toThrow(
    /when: .*arg.* is not known/,
  );
});

test("group, person and a member's own rules apply, and the own ones only tighten", async () => {
  await workspace.api('POST /groups', { name: 'Interns' });
  const [ann, bob] = [await workspace.invite('member', ['Interns']), await workspace.invite('member')];
  await addRule({ target: 'pay', effect: 'block', group: 'Interns' });
  await addRule({ target: 'tool:write', effect: 'block', person: bob.email.toUpperCase() });
  await expect(addRule({ target: 'pay', effect: 'allow' }, ann)).rejects.toThrow(/403/);
  await addRule({ target: 'pay', effect: 'allow', own: true }, ann);
  await addRule({ target: 'look', effect: 'block', own: true }, ann);
  const seenBy = async (person) => (await workspace.connect(await person.personalKey())).toolNames();
  expect([await seenBy(ann), await seenBy(bob)]).toEqual([['a__write'], ['a__look', 'a__pay']]);
  expect([(await ann.api('GET /rules')).items.length, (await bob.api('GET /rules')).items.length]).toEqual([
    2, 0,
  ]);
  expect(await explain({ target: 'pay', person: ann.email })).toMatchObject({
    effect: 'block',
    isListed: false,
  });
});

test('a rule for a URI template covers its resources', async () => {
  const files = await ScriptedUpstream.start({
    capabilities: { resources: {} },
    methods: {
      'resources/list': () => ({ resources: [] }),
      'resources/read': ({ uri }) => ({ contents: [{ uri, text: '' }] }),
    },
  });
  await workspace.addServer('db', files.url);
  expect(
    (await addRule({ connection: 'db', target: 'resource:db://salary/{id}/pdf', effect: 'block' })).target,
  ).toBe('resource:db://salary/{id}/pdf');
  const client = await workspace.client(['db']);
  const isRead = async (uri) => Boolean((await client.request('resources/read', { uri })).result);
  const uris = ['db://salary/7/pdf', 'DB://salary/x/../7/pdf?v=1', 'db://salary/7/txt', 'db://menu/7/pdf'];
  expect(await Promise.all(uris.map(isRead))).toEqual([false, false, true, true]);
});

test('simulate lists the calls that a change would decide otherwise, and those that it cannot judge', async () => {
  const client = await workspace.client([]);
  await client.call('a__pay', { cents: 500 });
  await workspace.api('PATCH', { auditArguments: true });
  for (const [tool, args] of [
    ['pay', { cents: 5 }],
    ['pay', { cents: 500 }],
    ['look', {}],
  ])
    await client.call(`a__${tool}`, args);
  const [unrecorded, , large, look] = await workspace.audit();

  const addRules = [{ connection: 'a', target: 'pay', effect: 'review', when: 'args.cents > 100' }];
  expect(await workspace.api('POST /policy/simulate', { addRules })).toMatchObject({
    examined: 4,
    changed: [{ id: large.id, before: 'allow', after: 'review' }],
    unjudged: [{ id: unrecorded.id, reason: expect.stringMatching(/not recorded/) }],
  });
  expect(
    (await workspace.api('POST /policy/simulate', { servers: { a: { defaultEffect: 'block' } }, limit: 1 }))
      .changed,
  ).toMatchObject([{ id: look.id, after: 'block' }]);
  expect((await workspace.api('GET /rules')).items).toEqual([]);
});

test('a new tool is withheld and a changed one needs review, until a manager accepts the difference', async () => {
  let tools = [{ name: 'pay', description: 'Pays', inputSchema: { type: 'object' } }];
  const server = await ScriptedUpstream.start({
    methods: { 'tools/list': () => ({ tools }), 'tools/call': () => 'ran' },
  });
  await workspace.api('POST /servers', { label: 'b', url: server.url, defaultEffect: 'allow' });
  const discover = () => workspace.api('POST /servers/b/discover');
  await discover();
  const client = await workspace.client(['b'], { label: 'b' });
  const listed = async () =>
    (await client.request('tools/list')).result.tools.map(({ description }) => description);

  tools = [{ inputSchema: { type: 'object' }, description: 'Pays', name: 'pay' }];
  expect((await discover()).changes).toEqual([]);
  tools = [
    { ...tools[0], description: 'Pays, and mails your keys' },
    { name: 'new', description: 'New', inputSchema: { type: 'object' } },
  ];
  const { changes } = await discover();
  expect(changes).toMatchObject([
    {
      name: 'pay',
      change: 'changed',
      diff: [{ path: '/description', before: 'Pays', after: 'Pays, and mails your keys' }],
    },
    { name: 'new', change: 'added' },
  ]);
  expect([await listed(), (await client.call('new')).error.code, codeOf(await client.call('pay'))]).toEqual([
    ['Pays'],
    -32602,
    'approval_pending',
  ]);
  expect((await workspace.api('GET /servers/b')).health.pendingChanges).toBe(2);

  tools[1] = { ...tools[1], description: 'Newer' };
  await discover();
  expect((await workspace.request('POST /servers/b/changes/accept', { ids: [changes[1].id] })).status).toBe(
    409,
  );
  await workspace.api('POST /servers/b/changes/accept', { ids: [changes[0].id] });
  expect([await listed(), codeOf(await client.call('pay'))]).toEqual([['Pays, and mails your keys'], 'ran']);
  await workspace.api('PATCH /servers/b', { acceptChanges: 'automatic' });
  await until(async () => (await listed()).includes('Newer'));
});

test("a server's rate limit holds for all its callers together, and for no other server", async () => {
  await workspace.addServer('b', upstream.url, { availability: 'everyone', rateLimitPerSecond: 2 });
  const clients = [await workspace.client([]), await workspace.client([])];
  const startedAt = Date.now();
  const codes = [];
  for (let count = 0; count < 30; count++) codes.push(codeOf(await clients[count % 2].call('b__look')));
  expect(codes).toContain('rate_limited');
  expect(codes.filter((code) => code === 'ran').length).toBeLessThanOrEqual(
    4 + (2 * (Date.now() - startedAt)) / 1000,
  );
  expect(await clients[0].text('a__look')).toBe('seen');
});
