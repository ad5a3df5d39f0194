import { readFileSync } from 'node:fs';
import path from 'node:path';
import { packageRoot } from '#bootstrap/paths';
import { requestJson } from '#testing/request-json';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { cliOf, saved, start } from './cli/cli-runner.js';

const EXAMPLE = path.join(packageRoot, 'examples/policies/toolgate.yaml');
const example = readFileSync(EXAMPLE, 'utf8');
const cookbook = readFileSync(path.join(packageRoot, 'docs/guides/cookbook.md'), 'utf8');
const TOOLS = ['query', 'send', 'read_file', 'write_file', 'deploy', 'refund', 'search', 'delete_project'];

let workspace, cli, upstream, listedUrl, file, bot;

// One server of this test stands in for all of the example's, and for the host that members may use.
beforeAll(async () => {
  workspace = await TestWorkspace.create();
  cli = cliOf(workspace);
  upstream = await ScriptedUpstream.start({
    tools: Object.fromEntries(TOOLS.map((name) => [name, () => 'ran'])),
  });
  listedUrl = upstream.url.replace('127.0.0.1', 'localhost');
  const text = example
    .replace(/https:\/\/\w+\.internal\.example\/mcp/g, upstream.url)
    .replace('https://mcp.partner.example/mcp', listedUrl)
    .replace('mcp.partner.example', `'${new URL(listedUrl).host}'`);
  file = saved('policies.yaml', text);
  await cli.ok(`apply ${file}`);
  const { items } = await workspace.api('GET /servers');
  await Promise.all(items.map(({ label }) => workspace.api(`POST /servers/${label}/discover`)));
  bot = (await workspace.api('POST /agents/support-bot/keys')).key;
});

const edge = async (key, route, body) => {
  const [method, place] = route.split(' ');
  return (await requestJson(`${workspace.stack.edgeUrl}/v1${place}`, key, method, body)).body;
};
const runs = () => upstream.requests().length;

/** "ran", or the code of the refusal. It also checks that the upstream saw the call exactly if it ran. */
async function outcome(key, tool, args = {}) {
  const before = runs();
  const { result, error } = await (await workspace.connect(key)).call(tool, args);
  const seen =
    result?._meta?.['toolgate/error']?.code ?? result?.content[0].text ?? error.data?.code ?? error.message;
  expect(runs() - before).toBe(Number(seen === 'ran'));
  return seen;
}

async function expectBlocked(tool, ways) {
  for (const args of ways) expect([args, await outcome(bot, tool, args)]).toEqual([args, 'blocked']);
}

/** Gives the id of the approval that the call waits for. */
async function held(key, tool, args = {}) {
  const { id } = await edge(key, 'POST /calls', { tool, arguments: args, async: true });
  expect(await workspace.api(`GET /approvals/${id}`)).toMatchObject({ status: 'pending' });
  return id;
}

async function person(name, groups = [], role = 'member') {
  const { email } = await workspace.api('POST /people', {
    email: `${name}@${workspace.id}.example`,
    role,
    groups,
  });
  const { key } = await workspace.api('POST /keys', { kind: 'management', person: email });
  const request = (route, body) => workspace.request(route, body, key);
  return {
    email,
    request,
    callingKey: async () => (await request('POST /keys', { kind: 'personal' })).body.key,
  };
}

const decide = async (who, id, more = {}) =>
  (await who.request(`POST /approvals/${id}/decision`, { decision: 'approve', ...more })).status;

test('its tests pass alone and against the workspace, and the cookbook quotes it', async () => {
  expect(await start(['test', EXAMPLE], { env: {} }).ended).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^\d+ tests passed.\n$/),
  });
  expect(await cli.ok(`apply ${file} --prune`)).toMatch(/^\d+ tests passed.\nNothing to change.\n$/);
  const snippets = [...cookbook.matchAll(/```(yaml|sh)\n(.*?)\n```/gs)];
  expect(snippets.length).toBeGreaterThan(11);
  for (const [, language, snippet] of snippets)
    for (const line of snippet.split('\n'))
      expect(example).toContain(language === 'yaml' ? `\n${line}\n` : line);
});

test('1. no destructive tool runs unreviewed, on a later connection either', async () => {
  expect(await outcome(bot, 'jira__search')).toBe('ran');
  await workspace.addServer('later', upstream.url, { availability: 'everyone', defaultEffect: 'allow' });
  const manager = await person('max', [], 'power_user');
  const allow = { target: 'delete_project', effect: 'allow' };
  expect((await manager.request('POST /rules', { connection: 'later', ...allow })).status).toBe(201);
  expect((await manager.request('POST /rules', { connection: '*', ...allow })).status).toBe(403);
  await held(bot, 'later__delete_project');
  const before = runs();
  await decide(workspace, await held(bot, 'jira__delete_project'));
  await until(() => runs() === before + 1);
});

test('2. only SELECT', async () => {
  expect(await outcome(bot, 'db__query', { sql: "select * from orders where note = 'drop table'" })).toBe(
    'ran',
  );
  await expectBlocked('db__query', [
    { sql: 'SELECT 1; DROP TABLE orders' },
    { sql: '/* SELECT */ DELETE FROM orders' },
    { sql: 'WITH gone AS (DELETE FROM orders RETURNING *) SELECT * FROM gone' },
    { sql: 'SELECT * INTO copy FROM orders' },
    { sql: 'EXPLAIN ANALYZE DELETE FROM orders' },
    { sql: 'SELECT 1', SQL: 'DROP TABLE orders' },
    { sql: ['DROP TABLE orders'] },
    { statement: 'DROP TABLE orders' },
  ]);
  await expectBlocked('db__delete_project', [{}]);
});

test('3. mail only to our own domain', async () => {
  const to = 'Ann <ann@EXAMPLE.com>';
  expect(await outcome(bot, 'mail__send', { to, cc: [{ email: 'bob@example.com' }] })).toBe('ran');
  await expectBlocked('mail__send', [
    { to: `${to}, eve@evil.example` },
    { to, cc: ['bob@example.com', 'eve@evil.example'] },
    { to, bcc: { email: 'eve@evil.example' } },
    { to, BCC: 'eve@evil.example' },
    { to: '"ann@example.com" <eve@evil.example>' },
    { to: 'eve@example.com.evil.example' },
    { to: 'eve%evil.example@example.com' },
    { to: 'ann@example.com\r\nBcc: eve@evil.example' },
  ]);
});

test('4. files only under /srv/share', async () => {
  expect(await outcome(bot, 'files__read_file', { path: '/srv//share/a/../b.txt' })).toBe('ran');
  const paths = [
    '/srv/share/../keys',
    '/srv/share//a/../../keys',
    '/srv/shared',
    '/srv/share/%2e%2e/keys',
    '../keys',
  ];
  await expectBlocked('files__write_file', [
    ...paths.map((path) => ({ path })),
    { path: '/srv/share/a', Path: '/srv/keys' },
  ]);
});

test('5. deployments only in office hours', async () => {
  const effectAt = async (at) =>
    (
      await workspace.api('POST /policy/explain', {
        connection: 'ci',
        target: 'deploy',
        agent: 'support-bot',
        arguments: {},
        at,
      })
    ).effect;
  const times = [
    '2027-07-05T07:00:00Z',
    '2027-01-04T07:00:00Z',
    '2027-01-04T16:00:00Z',
    '2027-01-10T12:00:00Z',
  ];
  expect(await Promise.all(times.map(effectAt))).toEqual(['allow', 'block', 'block', 'block']);

  // A real call gets what the clock says, whatever time it claims. The hour may turn meanwhile.
  const before = await effectAt(undefined);
  const seen = await outcome(bot, 'ci__deploy', { now: times[Number(before === 'allow')] });
  expect([before, await effectAt(undefined)]).toContain({ ran: 'allow', blocked: 'block' }[seen]);
});

test('6. a large refund needs two from Finance, and not the requester', async () => {
  const [fay, fred, requester] = await Promise.all(
    ['fay', 'fred', 'rita'].map((name) => person(name, ['Finance'])),
  );
  const key = await requester.callingKey();
  expect(await outcome(key, 'shop__refund', { amount: 500 })).toBe('ran');
  for (const args of [{ amount: '600' }, { amount: 1, Amount: 600 }])
    expect(await outcome(key, 'shop__refund', args)).toBe('blocked');

  const [before, id] = [runs(), await held(key, 'shop__refund', { amount: 600 })];
  const admin = await person('adam', [], 'admin');
  const statuses = [];
  for (const who of [requester, admin, fay, fay]) statuses.push(await decide(who, id));
  expect(statuses).toEqual([403, 403, 200, 409]);
  expect(await decide(fred, id, { always: true })).toBeGreaterThanOrEqual(400);
  expect([(await workspace.api(`GET /approvals/${id}`)).status, runs()]).toEqual(['pending', before]);
  await decide(fred, id);
  await until(() => runs() === before + 1);
});

test('7. an agent refunds 2,000 a day and sends 50 mails an hour, also with racing calls or a new key', async () => {
  const agent = await workspace.addAgent(['shop', 'mail']);
  const client = await workspace.connect(agent.key);
  const race = async (count, tool, args) => {
    const before = runs();
    await Promise.all(Array.from({ length: count }, () => client.call(tool, args)));
    return runs() - before;
  };
  expect(await race(6, 'shop__refund', { amount: 500 })).toBe(4);
  expect(await race(55, 'mail__send', { to: 'ann@example.com' })).toBe(50);
  const { key } = await workspace.api(`POST /agents/${agent.name}/keys`);
  expect(await outcome(key, 'shop__refund', { amount: -500 })).toBe('blocked');
  expect(await outcome(key, 'shop__refund', { amount: 0.01 })).toBe('quota_exceeded');
  expect(await outcome(key, 'mail__send', { to: 'ann@example.com' })).toBe('quota_exceeded');
  expect(await outcome(bot, 'shop__refund', { amount: 1 })).toBe('ran');
});

test('8. a contractor has Jira until the time is up', async () => {
  const carl = await person('carl');
  await cli.ok(`groups join Contractors ${carl.email} --until 5d`);
  const key = await carl.callingKey();
  expect(await outcome(key, 'jira__search')).toBe('ran');
  expect((await carl.request(`PATCH /people/${carl.email}`, { groupsUntil: {} })).status).toBe(403);

  await workspace.api('PATCH /groups/Contractors', {
    until: { jira: new Date(Date.now() + 1000).toISOString() },
  });
  await until(async () => (await outcome(key, 'jira__search')) !== 'ran');
  await carl.request('PUT /people/me/servers/jira', { on: true });
  expect(await outcome(await carl.callingKey(), 'jira__search')).toMatch(/reaches no tool/);
});

test('9. a stopped agent makes no call with any key, and keeps its set-up', async () => {
  const newKey = async () => (await workspace.api('POST /agents/night-bot/keys')).key;
  const [key, args] = [await newKey(), { sql: 'SELECT 1' }];
  expect(await outcome(key, 'db__query', args)).toBe('paused');
  await cli.ok('agents resume night-bot');
  expect(await outcome(key, 'db__query', args)).toBe('ran');
  await cli.ok('agents pause night-bot');
  await cli.ok(`apply ${saved('agent.yaml', 'agents: { night-bot: { servers: [db] } }')}`);
  expect(await outcome(await newKey(), 'db__query', args)).toBe('paused');
  expect(await edge(key, 'POST /calls', { tool: 'db__query', arguments: args, async: true })).toMatchObject({
    error: { code: 'paused' },
  });
});

test('10. personal servers only from listed hosts, and under our rules', async () => {
  const mia = await person('mia');
  const unlisted = (await ScriptedUpstream.start()).url.replace('127.0.0.1', 'localhost');
  const add = (url) =>
    mia.request('POST /servers', { label: 'mine', url, personal: true, defaultEffect: 'allow' });
  expect((await add(unlisted)).body.detail).toMatch(/not among the hosts/);
  expect((await add(listedUrl)).status).toBe(201);
  expect((await mia.request('PATCH /servers/mine', { url: unlisted })).body.detail).toMatch(
    /not among the hosts/,
  );

  await mia.request('POST /servers/mine/discover');
  expect((await mia.request('PATCH /servers/mine/risks', { delete_project: 'read' })).status).toBe(204);
  expect(
    (await mia.request('POST /rules', { connection: 'mine', target: '*', effect: 'allow' })).status,
  ).toBe(201);
  const before = runs();
  await decide(mia, await held(await mia.callingKey(), 'mine__delete_project'));
  await until(() => runs() === before + 1);
});

test('11. an auditor reads everything, and changes nothing', async () => {
  const email = `audrey@${workspace.id}.example`;
  expect(await cli.json(`people invite ${email} --role auditor`)).toMatchObject({ role: 'auditor' });
  const auditor = await workspace.invite('auditor', ['Finance']);
  for (const list of ['rules', 'quotas', 'people', 'servers', 'audit'])
    expect((await auditor.api(`GET /${list}`)).items.length).toBeGreaterThan(0);

  const [rule] = (await auditor.api('GET /rules')).items;
  const id = await held(bot, 'shop__refund', { amount: 600 });
  const tries = [
    auditor.request(`DELETE /rules/${rule.id}`),
    auditor.request('POST /policy/apply', { removeRules: [rule.id] }),
    auditor.request(`PATCH /people/${auditor.email}`, { role: 'admin' }),
    auditor.request('POST /keys', { kind: 'personal' }),
    auditor.request('POST /servers', { label: 'hers', url: listedUrl, personal: true }),
    auditor.request(`POST /approvals/${id}/decision`, { decision: 'approve' }),
  ];
  expect((await Promise.all(tries)).map(({ status }) => status)).toEqual(tries.map(() => 403));
});

test('12. whoever has read a ticket and the database sends no mail unreviewed', async () => {
  const { key } = await workspace.addAgent(['helpdesk', 'db', 'mail']);
  const mail = { to: 'ann@example.com' };
  expect(await outcome(key, 'helpdesk__search')).toBe('ran');
  expect(await outcome(key, 'mail__send', mail)).toBe('ran');
  expect(await outcome(key, 'db__query', { sql: 'SELECT 1' })).toBe('ran');
  await held(key, 'mail__send', mail);
});
