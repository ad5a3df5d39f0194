import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { serveOnLoopback } from '#testing/loopback-server';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { requestJson } from '#testing/request-json';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { adminProxy, cliOf, environmentOf, saved, scratch, start } from './cli/cli-runner.js';
import { TOOLGATE } from './launcher/launched-command.js';

const ESCAPES = '\u001b]0;title\u0007\u009b2J\u202e';
const isClean = (text) => !/[\p{Cc}\p{Bidi_Control}]/u.test(text.replace(/[\n\t]/g, ''));

async function setUp(tools = undefined) {
  const workspace = await TestWorkspace.create();
  const upstream = await ScriptedUpstream.start({ tools });
  await workspace.addServer('up', upstream.url);
  const agent = await workspace.addAgent(['up']);
  return {
    workspace,
    upstream,
    agent,
    cli: cliOf(workspace),
    asAgent: { env: { TOOLGATE_AGENT_KEY: agent.key } },
  };
}

function localHome(name, { stack }) {
  mkdirSync(path.join(scratch, name));
  saved(`${name}/connection.json`, JSON.stringify(stack));
  return path.join(scratch, name);
}

test('from an empty workspace to a call, a block and its record', async () => {
  const workspace = await TestWorkspace.create();
  const upstream = await ScriptedUpstream.start();
  const { run, ok, json } = cliOf(workspace);

  const added = await ok(`servers add up ${upstream.url} --auth bearer --default-effect allow`, {
    stdin: '\ufeffs3cret\r\n',
  });
  expect(await ok('servers discover up')).toMatch(/^echo +- +destructive/m);
  expect(await ok('servers')).toMatch(/^up +http\S+ +bearer +granted +allow +1 +healthy$/m);
  expect(added + (await ok('servers show up'))).not.toContain('s3cret');
  await ok(['agents', 'add', 'My bot']);
  await ok(['agents', 'grant', 'My bot', 'up']);
  const env = {
    TOOLGATE_AGENT_KEY: (await ok(['keys', 'create', '--agent', 'My bot', '--expires', '1d'])).trim(),
  };

  expect(await ok('call --list', { env })).toContain('up__echo');
  expect(await ok(['call', 'up__echo', '{"message": "hi"}'], { env })).toBe('echo: hi\n');
  expect(upstream.requests()[0].headers.authorization).toBe('Bearer s3cret');

  expect(await json('servers classify up echo=read')).toEqual({ echo: 'read' });
  const rule = await json(['rules', 'add', 'up', 'read', 'block', '--when', 'args.n > 1']);
  expect(await ok(['agents', 'can', 'My bot'])).toMatch(/^up +echo +read +allow to block/m);
  expect(await json(['rules', 'explain', 'up', 'echo', '{"n": 1}', '--agent', 'My bot'])).toMatchObject({
    effect: 'allow',
  });
  expect(await json(`rules update ${rule.id} --no-when`)).toMatchObject({ when: null, effect: 'block' });
  expect((await run('call up__echo', { env })).code).toBe(7);
  await until(async () =>
    /My bot +up echo +block +- +refused/.test(await ok('audit --kind call --since 1h')),
  );

  expect(await json('servers update up --default-effect none --name none')).toMatchObject({
    defaultEffect: null,
    name: 'none',
  });
  await ok(`keys revoke ${(await json('keys'))[0].id}`);
  await until(async () => (await run('call up__echo', { env })).code === 4);
  expect((await run('servers remove up')).code).toBe(2);
  expect((await run('servers remove up', { typed: ['n'] })).code).toBe(130);
  await ok('servers remove up', { typed: ['y'] });
  expect(await json('servers list')).toEqual([]);
});

test('secrets are typed unseen or read from stdin, and never taken as arguments', async () => {
  const { workspace, upstream, cli } = await setUp();
  const typed = await cli.run('servers add a - --header X-One,X-Two', {
    typed: [`${upstream.url}?k=hidden`, 'first', 'second'],
  });
  await cli.ok(`servers add b ${upstream.url} --header X-One --header X-Two`, {
    stdin: 'X-Two = "b#2"\n\nX-One=b=1\n',
  });
  const account = await cli.ok('accounts add gh github --auth api_key', { stdin: 'ghp_key\n' });
  await Promise.all(['a', 'b'].map((label) => workspace.api(`POST /servers/${label}/discover`)));

  const sent = upstream.received.map(({ url, headers }) => `${url} ${headers['x-one']} ${headers['x-two']}`);
  expect(sent).toEqual(expect.arrayContaining(['/mcp?k=hidden first second', '/mcp b=1 b#2']));
  expect(typed.stdout + typed.stderr + account).not.toMatch(/hidden|first|second|ghp_key/);
  expect(await cli.json('agents grant agent-1 gh')).toMatchObject({ servers: ['up'], accounts: ['gh'] });
  for (const flag of ['--token=s3cret', '--header=X-Key:s3cret', '--auth=bearer']) {
    const { code, stderr } = await cli.run(`servers add c ${upstream.url} ${flag}`);
    expect([code, stderr.includes('s3cret')]).toEqual([2, false]);
  }
});

test('an agent with servers is told how to become a base agent', async () => {
  const { agent, cli } = await setUp();
  const update = ['agents', 'update', agent.name, '--kind', 'base'];
  expect(await cli.run(update)).toMatchObject({ code: 2, stderr: expect.stringContaining("--servers ''") });
  expect(await cli.json([...update, '--servers', '', '--accounts', ''])).toMatchObject({
    kind: 'base',
    servers: [],
  });
});

test('a rule for a tool that the server does not list is refused, or forced and then flagged', async () => {
  const { cli } = await setUp();
  await cli.ok('accounts add gh github --auth api_key', { stdin: 'key\n' });
  expect(await cli.run('rules add up ecko block')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/no tool "ecko".*Did you mean "echo"\?/),
  });
  for (const rule of ['up echo', 'up *', 'up read', 'gh unmapped', 'toolgate check_call'])
    expect(await cli.run(`rules add ${rule} block`)).toMatchObject({ code: 0, stderr: '' });
  expect((await cli.json('status')).attention).toEqual([]);

  for (const target of ['tool:ecko', 'prompt:p --force'])
    expect(await cli.ok(`rules add up ${target} block`)).toContain('matches nothing');
  expect(await cli.ok('status')).toMatch(/block rule on "ecko" .*matches nothing[^]*"prompt:p"/);
});

test('changing one OAuth option keeps the others, and the secret', async () => {
  const { workspace, upstream, cli } = await setUp();
  const auth = { type: 'oauth', clientId: 'c', issuer: 'https://issuer.example', scope: 'a' };
  await workspace.api('POST /servers', {
    label: 'oa',
    url: upstream.url,
    auth: { ...auth, clientSecret: 'the-secret' },
  });
  await cli.ok('servers update oa --auth oauth --scope b');
  expect((await workspace.api('GET /servers/oa')).auth).toMatchObject({
    ...auth,
    scope: 'b',
    hasClientSecret: true,
  });
});

test('a call keeps every digit, and what an upstream or an agent wrote cannot steer the terminal', async () => {
  const { workspace, upstream, cli, asAgent } = await setUp({
    number: () => ({ content: [], structuredContent: { id: JSON.rawJSON('9007199254740993') } }),
    loud: () => ({ content: [{ type: 'text', text: `one\ntwo${ESCAPES}` }], isError: true }),
  });
  const args = '{"n":12345678901234567890,"f":1.10}';
  expect(await cli.ok('call up__number -', { ...asAgent, stdin: args })).toContain('9007199254740993');
  expect(await cli.ok('call up__number --json', asAgent)).toContain('9007199254740993');
  expect(upstream.requests()[0].raw).toContain(args);
  expect((await cli.run('call up__number {"n":1,"n":2}', asAgent)).code).toBe(2);

  const loud = await cli.run('call up__loud', asAgent);
  const asJson = await cli.run('call up__loud --json', asAgent);
  expect([loud.code, loud.stdout]).toEqual([9, 'one\ntwo\\u001b]0;title\\u0007\\u009b2J\\u202e\n']);
  expect(JSON.parse(asJson.stdout).result.content[0].text).toContain(ESCAPES);
  await workspace.api('PATCH /servers/up', { description: `x${ESCAPES}\nforged  line` });
  const shown = await cli.ok('servers show up');
  expect(shown).not.toMatch(/^forged/m);
  expect([asJson.stdout, shown, await cli.ok('export')].map(isClean)).toEqual([true, true, true]);
});

test('a call under review is collected after its approval, or waited for', async () => {
  const { workspace, upstream, cli, asAgent } = await setUp();
  await cli.ok('rules add up echo review');
  const pending = await cli.run(['call', 'up__echo', '{"message": "a\u200bb"}', '--async'], asAgent);
  const [{ id }] = await cli.json('approvals');
  expect(pending).toMatchObject({ code: 8, stderr: expect.stringContaining(`--resume ${id}`) });
  expect(await cli.ok(`approvals show ${id}`)).toContain('a\\u200bb');
  await cli.ok(`approvals approve ${id}`);
  expect(await cli.ok(`call --resume ${id} --wait`, asAgent)).toBe('echo: a\u200bb\n');

  const waiting = cli.run('call up__echo --async --wait', asAgent);
  await cli.ok(['approvals', 'deny', (await workspace.nextApproval()).id, '--reason', 'not today']);
  expect(await waiting).toMatchObject({ code: 7, stderr: expect.stringContaining('not today') });
  expect(upstream.requests()).toHaveLength(1);
});

test('each kind of failure has its own exit code, and JSON for a script', async () => {
  const { upstream, cli } = await setUp();
  const gone = await serveOnLoopback(() => {});
  await gone.stop();
  const website = await serveOnLoopback((_, response) => response.end('<html>'));
  const codeOf = async (args, env = {}) => (await cli.run(args, { env })).code;

  expect(await codeOf('servers add')).toBe(2);
  expect(await codeOf(`servers add a__b ${upstream.url}`)).toBe(2);
  expect(await codeOf('audit --since 2027-02-30')).toBe(2);
  expect(await codeOf('servers show ..')).toBe(2);
  expect(await codeOf('status', { TOOLGATE_ADMIN_URL: gone.origin })).toBe(3);
  expect(await codeOf('status', { TOOLGATE_ADMIN_URL: website.origin })).toBe(3);
  expect(await codeOf('status', { TOOLGATE_ADMIN_URL: '' })).toBe(3);
  expect(await codeOf('status', { TOOLGATE_KEY: 'tg_management_wrong' })).toBe(4);
  expect(await codeOf('servers show up/catalogue')).toBe(5);
  expect(await codeOf('servers --workspace nowhere')).toBe(5);
  const conflict = await cli.run(`servers add up ${upstream.url} --json`);
  expect([conflict.code, conflict.stdout, JSON.parse(conflict.stderr).error.code]).toEqual([
    6,
    '',
    'conflict',
  ]);
  expect(await cli.ok('help rules add')).toContain('--when');
});

test('status and doctor name a server that is down, and the remedy', async () => {
  const { workspace, upstream, cli } = await setUp();
  const checks = (await cli.json('doctor')).map(({ check }) => check);
  expect(checks).toEqual(['registry', 'key', 'edge', 'executor', 'audit', 'vault', 'connections']);
  await upstream.stop();
  await workspace.request('POST /servers/up/discover');

  expect(await cli.json('status')).toMatchObject({
    servers: 1,
    attention: [{ label: 'up', isBroken: true }],
  });
  expect(await cli.run('doctor')).toMatchObject({
    code: 9,
    stdout: expect.stringMatching(/^up +failed .*servers discover up/m),
  });
});

test('lists are read to their last page', async () => {
  const workspace = await TestWorkspace.create();
  for (const name of 'abcde') await workspace.api('POST /agents', { name });
  const { origin } = await serveOnLoopback(async ({ url }, response) => {
    const smallPages = workspace.stack.adminUrl + url.replace(/limit=\d+/, 'limit=2');
    response.end((await requestJson(smallPages, workspace.stack.adminKey, 'GET')).text);
  });
  const { json } = cliOf(workspace);
  const env = { TOOLGATE_ADMIN_URL: origin };

  expect((await json('agents', { env })).map(({ name }) => name).sort()).toEqual([...'abcde']);
  await until(async () => (await json('audit --all --limit 1', { env })).length === 6);
  expect(await json('audit --limit 3', { env })).toHaveLength(3);
});

test('tail shows a call when it starts and when it ends, and outlasts an outage', async () => {
  const gate = Promise.withResolvers();
  const { workspace, cli, asAgent } = await setUp({ slow: () => gate.promise });
  let isDown = false;
  const proxy = await adminProxy(workspace, (_, response) => isDown && response.destroy());
  const tail = start('audit tail --kind call --json', { env: { ...environmentOf(workspace), ...proxy.env } });
  const outcomes = () =>
    tail.seen.stdout
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line).outcome);

  const call = cli.ok('call up__slow', asAgent);
  await until(() => outcomes().length === 1);
  isDown = true;
  await until(() => tail.seen.stderr.includes('Trying again'));
  gate.resolve('done');
  await call;
  isDown = false;
  await until(() => outcomes().length === 2);
  tail.closeOutput();
  expect([(await tail.ended).code, outcomes()]).toEqual([0, ['running', 'success']]);
});

test('an export of the log verifies offline, and an edit of it is named', async () => {
  const { workspace, cli } = await setUp();
  await until(async () => (await workspace.audit('kind=change')).length === 4);
  const file = path.join(scratch, 'audit.jsonl');
  await cli.ok(`audit export --output ${file}`);
  const key = saved('key.pem', await cli.ok('audit public-key'));
  const offline = (name) =>
    start(`audit verify ${name} --public-key ${key}`, { env: { TOOLGATE_HOME: scratch } }).ended;
  const text = readFileSync(file, 'utf8');

  expect(await cli.ok('audit verify')).toContain('intact: 4 records');
  expect(await offline(saved('crlf.jsonl', `\ufeff${text.replaceAll('\n', '\r\n')}`))).toMatchObject({
    code: 0,
  });
  const edited = await offline(saved('edited.jsonl', text.replace('agent.created', 'agent.removed')));
  expect(edited).toMatchObject({ code: 10, stderr: expect.stringContaining('at record 3.') });
  expect((await offline(saved('log.csv', await cli.ok('audit export --format csv')))).code).toBe(2);

  const cutShort = await adminProxy(
    workspace,
    (_, response) => response.write('{', () => response.destroy()) || true,
  );
  expect((await cli.run(`audit export --output ${file}`, cutShort)).code).toBe(3);
  expect(readFileSync(file, 'utf8')).toBe(text);
});

test('the local stack is found through its home, and its keys go nowhere else', async () => {
  const { workspace, agent } = await setUp();
  const env = { TOOLGATE_HOME: localHome('home', workspace) };
  saved('home/default-agent.key', `${agent.key}\n`);
  const run = (args, more = {}) => start(args, { env: { ...env, ...more } }).ended;
  const requests = [];
  const other = await serveOnLoopback((request, response) =>
    response.end(String(requests.push(request.url))),
  );

  expect(await run('call up__echo {"message":"local"}')).toMatchObject({ code: 0, stdout: 'echo: local\n' });
  const link = new URL((await run(`console -w ${workspace.id}`)).stdout);
  const session = await requestJson(`${link.origin}/api/v1/session/link`, undefined, 'POST', {
    token: link.hash.slice(1),
  });
  expect(session.body.workspaces).toContainEqual(
    expect.objectContaining({ id: workspace.id, role: 'admin' }),
  );

  expect((await run('status', { TOOLGATE_ADMIN_URL: other.origin })).code).toBe(2);
  expect((await run('call up__echo', { TOOLGATE_EDGE_URL: other.origin })).code).toBe(2);
  expect((await run('call up__echo -w another')).code).toBe(2);
  expect(requests).toEqual([]);
  expect((await cliOf(workspace).run('console')).code).toBe(2);
});

test('the real command reads stdin, sets its exit code, and loads no library that it does not use', async () => {
  const workspace = await TestWorkspace.create();
  const hook = saved(
    'hook.mjs',
    `import { registerHooks } from 'node:module';
     registerHooks({ load(url, context, next) { console.error(url); return next(url, context); } });`,
  );
  const env = {
    ...process.env,
    ...environmentOf(workspace),
    TOOLGATE_HOME: localHome('real', workspace),
    TOOLGATE_ADMIN_URL: '',
    TOOLGATE_KEY: '',
  };
  const run = (args, input = '') =>
    spawnSync(TOOLGATE[0], ['--import', hook, TOOLGATE[1], ...args.split(' ')], {
      env,
      input,
      encoding: 'utf8',
    });

  const added = run('accounts add gh github --auth api_key --json', 'key\n');
  expect([added.status, JSON.parse(added.stdout).label]).toEqual([0, 'gh']);
  expect(new Set(added.stderr.match(/(?<=node_modules\/)[^/]+/g))).toEqual(new Set(['commander']));
  expect(run('servers show nothing').status).toBe(5);
  expect(run(`import ${saved('mcp.json', '{"servers": {}}')}`).status).toBe(0);
});

test('a pause prints the whole command that lifts it', async () => {
  const { ok } = cliOf(await TestWorkspace.create());
  await ok(['agents', 'add', 'My bot']);

  expect(await ok(['agents', 'pause', 'My bot'])).toBe(
    "Paused My bot. To undo it: toolgate agents resume 'My bot'\n",
  );
});

test('long cells of rules and marks leave the later columns under their headings', async () => {
  const names = ['read-the-tickets-of-outsiders', 'read-the-records-of-customers'];
  const { cli, asAgent } = await setUp(Object.fromEntries(names.map((name) => [name, () => 'read'])));
  const when = '"outbound" in call.labels && "untrusted" in caller.seen && "private" in caller.seen';
  const cellsUnder = (heading, table) => {
    const [head, ...rows] = table.trimEnd().split('\n');
    return rows.map((row) => row.slice(head.indexOf(heading)).split('  ')[0]);
  };
  await cli.ok('servers update up --default-effect allow');
  await cli.ok('servers discover up');
  await cli.ok(`servers label up ${names[0]}=untrusted ${names[1]}=private`);

  const added = await cli.ok(['rules', 'add', 'up', '*', 'review', '--when', when]);
  await cli.ok('rules add up tool:unused block');
  expect(cellsUnder('LAST MATCH', added)).toEqual(['-']);
  expect(cellsUnder('LAST MATCH', await cli.ok('rules'))).toEqual(['never', 'never']);

  for (const name of names) await cli.ok(`call up__${name}`, asAgent);
  expect(cellsUnder('LAPSES', await cli.ok('marks'))).toEqual([expect.stringMatching(/^\d{4}-\d\d-\d\dT/)]);
});
