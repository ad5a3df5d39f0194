import { ProviderMock } from '#testing/provider-mock';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { requestJson } from '#testing/request-json';
import { TestWorkspace } from '#testing/test-workspace';
import { AUTH_FIELDS } from '#cli/workspace-file/auth.schema';
import { shapes } from '#cli/workspace-file/file.schema';
import { adminProxy, cliOf, saved } from './cli/cli-runner.js';

let upstream;
beforeAll(
  async () => (upstream = await ScriptedUpstream.start({ tools: { echo: () => 'hi', write: () => 'done' } })),
);

async function setUp(intercept = undefined) {
  const workspace = await TestWorkspace.create();
  const cli = cliOf(workspace);
  const proxy = await adminProxy(workspace, intercept);
  /** Gives the outcome, and the writes that it took. */
  async function apply(text, flags = '', options = {}) {
    const outcome = await cli.run(`apply ${saved('w.yaml', text)} ${flags}`.trim(), {
      ...options,
      env: { ...proxy.env, ...options.env },
    });
    return { ...outcome, writes: proxy.writes.splice(0) };
  }
  return { workspace, cli, apply };
}

const base = () => `
servers:
  up:
    url: ${upstream.url}
    defaultEffect: allow
    risks: { echo: read }
agents:
  bot: { servers: [up] }
rules:
  - { connection: up, target: '*', effect: block }
  - { connection: up, target: echo, effect: review }
`;

test('an export has no secret, applies to another workspace once they are given, and then changes nothing', async () => {
  const [from, to] = [await setUp(), await setUp()];
  const provider = await (await ProviderMock.start()).standInFor(from.workspace, 'notion');
  const { url } = upstream;
  for (const { workspace } of [from, to]) await workspace.api('POST /people', { email: 'ann@example.com' });
  for (const [route, body] of [
    ['PATCH ', { defaultEffect: 'block', tokenForwardingOrigins: [new URL(url).origin] }],
    [
      'POST /servers',
      {
        label: 'hidden',
        name: 'no',
        url: `${url}?k=url-secret`,
        auth: { type: 'bearer', token: 'a-secret' },
        allowedTools: ['b', '1.10'],
      },
    ],
    [
      'POST /servers',
      {
        label: 'constructor',
        url,
        description: 'two\nlines\u00a0é',
        auth: { type: 'headers', headers: { 'X-Key': 'b-secret' } },
      },
    ],
    [
      'POST /servers',
      {
        label: '42',
        url,
        enabled: false,
        auth: { type: 'oauth', clientId: '1234.5670', clientSecret: 'c-secret' },
      },
    ],
    ['POST /servers', { label: 'theirs', url, auth: { type: 'forward_user_token' }, availability: 'opt_in' }],
    ['POST /accounts', { label: 'notes', provider, auth: { type: 'api_key', key: 'd-secret' } }],
    [
      'POST /accounts',
      {
        label: 'gmail',
        provider: 'gmail',
        auth: { type: 'oauth', grant: 'per_person', clientId: 'app', clientSecret: 'e-secret' },
      },
    ],
    ['PATCH /servers/hidden/risks', { echo: 'read', 'tool:write': 'write', 'prompt:p': 'read' }],
    [
      'PATCH /servers/hidden/labels',
      { '*': ['private'], 'tool:write': ['outbound'], 'resource:a://{id}': ['own'] },
    ],
    ['PATCH /accounts/gmail/labels', { 'gmail.send': [], 'gmail.modify': ['private', 'own'] }],
    ['PATCH ', { markQuietSeconds: 7200 }],
    ['PATCH /accounts/gmail/risks', { 'gmail.send': 'destructive' }],
    ['POST /groups', { name: 'Sales EU', servers: ['hidden'], accounts: ['gmail'] }],
    ['POST /agents', { name: 'bot', servers: ['hidden', '42'], toolMode: 'search' }],
    [
      'POST /rules',
      { connection: 'hidden', target: 'risk:write', effect: 'allow', agent: 'bot', when: '!has(args.cc)' },
    ],
    [
      'POST /rules',
      {
        connection: 'hidden',
        target: 'resource:file:///{path}',
        effect: 'review',
        approver: 'other',
        group: 'Sales EU',
      },
    ],
    [
      'POST /rules',
      { connection: 'gmail', target: 'gmail.send', effect: 'block', person: 'ann@example.com' },
    ],
    ['POST /rules', { connection: 'toolgate', target: 'add_server', effect: 'block' }],
    ['POST /rules', { connection: 'toolgate', target: 'add_server', effect: 'allow' }],
  ])
    await from.workspace.api(route, body);
  const text = await from.cli.ok('export');
  expect(text).not.toContain('-secret');
  expect(await from.apply(text, '--prune')).toMatchObject({
    code: 0,
    writes: [],
    stdout: 'Nothing to change.\n',
  });

  const dry = await to.apply(text, '--dry-run --json');
  const names = [
    '42.clientSecret',
    'constructor.header.x-key',
    'hidden.url',
    'hidden.token',
    'gmail.clientSecret',
    'notes.key',
  ];
  expect([dry.writes, JSON.parse(dry.stdout).secretsNeeded]).toEqual([[], names]);
  expect(await to.apply(text)).toMatchObject({
    code: 2,
    writes: [],
    stderr: expect.stringContaining('hidden.token is needed'),
  });
  const given = (whole) => ({
    stdin: names.map((name) => `${name}=${name === 'hidden.url' ? whole : `new-${name}`}`).join('\n'),
  });
  expect(await to.apply(text, '--secrets-stdin', given(`${url}/other?k=2`))).toMatchObject({
    code: 2,
    writes: [],
  });

  expect(await to.apply(text, '--secrets-stdin', given(`${url}?k=2`))).toMatchObject({ code: 0, stderr: '' });
  expect(await to.cli.ok('export')).toBe(text);
  await to.workspace.api('POST /servers/hidden/discover');
  expect(upstream.received.findLast((request) => request.url === '/mcp?k=2').headers.authorization).toBe(
    'Bearer new-hidden.token',
  );
  expect(await to.apply(text, '--secrets-stdin', given(`${url}?k=3`))).toMatchObject({ code: 0, writes: [] });
  expect(await to.apply(await to.cli.ok('export --json'))).toMatchObject({ code: 0, writes: [] });

  // A stored secret is kept where it can be, and asked for again where it would go elsewhere.
  expect(await to.apply(text.replace('clientId: app', 'clientId: app\n      scope: mail'))).toMatchObject({
    code: 0,
  });
  const moved = await to.apply(text.replace(`${url}?***`, url.replace('127.0.0.1', 'localhost')), '', {
    typed: ['moved'],
  });
  expect(moved).toMatchObject({ code: 0, stderr: expect.stringMatching(/^hidden\.token/) });
  expect(await to.workspace.api('GET /servers/hidden')).toMatchObject({
    enabled: true,
    risks: { echo: 'read' },
  });
});

test('the same file, saved or spelled otherwise, changes nothing', async () => {
  const { apply } = await setUp();
  expect((await apply(base())).code).toBe(0);
  const respelled = base()
    .replace('defaultEffect: allow', 'default_effect: " Allow" # ok\n    Enabled: yes\n    auth:')
    .replace('target: echo', 'target: "tool: echo"');
  for (const text of [
    `\ufeff---${base().replaceAll('\n', '\r\n')}`,
    Buffer.from(`\ufeff${base()}`, 'utf16le'),
    base().replaceAll(' ', '\u00a0'),
    respelled,
  ])
    expect(await apply(text, '--prune')).toMatchObject({ code: 0, writes: [] });
});

test('a bad file changes nothing, and names the line', async () => {
  const { workspace, apply } = await setUp();
  await workspace.addServer('old', upstream.url);
  const rule = (fields) => `${base()}  - { effect: block, ${fields} }\n`;
  const account = (fields) => `accounts:\n  mail: { ${fields} }\n`;
  const gmail = account('provider: gmail, auth: { type: oauth, clientId: a }');
  const cases = [
    [base().replace('allow', 'alow'), 5, 'servers.up.defaultEffect'],
    [base().replace('defaultEffect', 'defaultEfect'), 5, 'unknown field'],
    [
      base().replace('defaultEffect: allow', 'auth: { type: bearer, token: hunter2 }'),
      5,
      'secrets do not belong',
    ],
    [base().replace('defaultEffect: allow', 'allowedTools:'), 5, 'must be a list'],
    [base().replace('defaultEffect: allow', 'callTimeoutSeconds: 1.000'), 5, 'whole number'],
    [base().replace('defaultEffect: allow', 'auth: forward_user_token'), 5, 'tokenForwardingOrigins'],
    [base().replace('    risks', '\trisks'), 6, 'Tabs'],
    [base().replace('  up:', '  a__b:'), 3, 'lower-case'],
    [base().replace('agents:', `  up: { url: "${upstream.url}" }\nagents:`), 7, 'given twice'],
    [base().replace('[up]', '[up, down]'), 8, 'no server "down"'],
    [base().replace("'*'", '*'), 10, 'quotes'],
    [`${base()}    when: x\n`, 12, ''],
    [
      `${base()}  - connection: up\n    target: x\n    effect: block\n    when: ! has(args.cc)\n`,
      15,
      'quotes',
    ],
    [`${base()}---\nrules: []\n`, 12, 'second YAML document'],
    [rule('connection: up, target: x, when: "args.a >"'), 12, 'rules.when'],
    [rule('connection: up, target: x, when: '), 12, 'a value is required'],
    [rule('connection: up, target: up__echo'), 12, "upstream's own name"],
    [rule('connection: up, target: "tool:echo"'), 12, 'same calls'],
    [rule('connection: up, target: x, agent: nobody'), 12, 'no agent "nobody"'],
    [rule('connection: up, target: x, person: who@example.com'), 12, 'invite them'],
    [rule('connection: old, target: write'), 12, 'both a tool and a risk class'],
    [rule('connection: toolgate, target: nothing'), 12, 'built-in tools'],
    [
      `${gmail}rules:\n  - { connection: mail, target: gmail.sned, effect: block }`,
      4,
      'no scope "gmail.sned"',
    ],
    [account('provider: gmial, auth: api_key'), 2, 'no provider'],
    [account('provider: zendesk, auth: api_key'), 2, 'give your host'],
    [gmail.replace('mail:', 'old:'), 2, 'cannot change'],
    ['# nothing\n', 1, 'none of'],
  ];
  for (const [text, line, message] of cases) {
    const { code, writes, stderr } = await apply(text);
    expect({ code, writes, stderr }).toEqual({
      code: 2,
      writes: [],
      stderr: expect.stringMatching(`w.yaml:${line}: .*${message}`),
    });
    expect(stderr).not.toContain('hunter2');
  }
  expect((await apply(rule('connection: old, target: x'), '--prune')).stderr).toContain(
    '--prune would remove it',
  );
});

test('deleting needs --prune, which spares what is personal and the sections that the file lacks', async () => {
  const { workspace, cli, apply } = await setUp();
  const manager = await workspace.invite('admin');
  const env = { TOOLGATE_KEY: (await manager.api('POST /keys', { kind: 'management' })).key };
  await apply(`${base()}groups:\n  team: { servers: [up] }`);
  await manager.api('POST /servers', { label: 'mine', url: upstream.url, personal: true });
  await manager.api('POST /rules', { connection: 'mine', target: '*', effect: 'block' });
  await manager.api('POST /agents', { name: 'roaming', kind: 'portable' });

  expect(await apply('servers:\n', '--prune', { env })).toMatchObject({
    writes: [],
    stderr: expect.stringContaining('w.yaml:1: servers: is blank'),
  });
  const emptied = 'servers: []\nagents: {}\nrules: []\n';
  expect(await apply(emptied, '', { env })).toMatchObject({
    code: 0,
    writes: [],
    stdout: expect.stringMatching(/--prune:\n {2}server up/),
  });
  expect(await apply(emptied, '--prune --dry-run', { env })).toMatchObject({
    writes: [],
    stdout: expect.stringContaining('- agent bot'),
  });
  expect((await apply(emptied, '--prune', { env })).code).toBe(0);
  expect(await cli.json('export', { env })).toEqual(
    expect.objectContaining({ servers: {}, agents: {}, rules: [], groups: { team: {} } }),
  );
  for (const list of ['servers', 'rules', 'agents']) expect(await cli.json(list, { env })).toHaveLength(1);
});

test('a refusal at the last step, or Ctrl-C, undoes every step before it', async () => {
  const interruption = new AbortController();
  const { workspace, cli, apply } = await setUp(
    (request) => void (request.startsWith('DELETE') && interruption.abort()),
  );
  await apply(base());
  const before = await cli.ok('export');
  const changed = base()
    .replace('echo: read', 'echo: write')
    .replace('target: echo', 'target: tool:other')
    .replace('agents:', `  more: { url: "${upstream.url}" }\nagents:`);

  expect(await apply(changed, '--prune', { signal: interruption.signal })).toMatchObject({ code: 130 });
  expect(await cli.ok('export')).toBe(before);

  // Only admins may loosen the workspace's default.
  const env = {
    TOOLGATE_KEY: (await (await workspace.invite('power_user')).api('POST /keys', { kind: 'management' }))
      .key,
  };
  const refused = await apply(`${changed}workspace: { defaultEffect: allow }`, '--prune', { env });
  expect(refused).toMatchObject({
    code: 4,
    stderr: expect.stringMatching(/w.yaml:13: .*\nNothing is changed: 7 earlier steps undone/),
  });
  expect(await cli.ok('export')).toBe(before);
});

test('after a lost answer it says what was done and what not, and a second apply finishes', async () => {
  let isFaulty = true;
  const { workspace, apply } = await setUp(
    (request, response) => isFaulty && /POST .*rules$/.test(request) && response.destroy(),
  );
  const { code, stderr } = await apply(base());
  expect(code).toBe(11);
  expect(stderr).toMatch(
    / {2}done +create agent bot\n {2}unknown +create rule up echo for anyone: review\n {2}not done +create rule up \*/,
  );
  expect((await workspace.api('GET /servers/up')).enabled).toBe(false);

  isFaulty = false;
  expect((await apply(base())).code).toBe(0);
  expect((await workspace.api('GET /servers/up')).enabled).toBe(true);
  expect((await apply(base())).writes).toEqual([]);
});

test('the file has every field that the admin API takes', async () => {
  const { stack } = TestWorkspace.default();
  const { paths } = (await requestJson(`${stack.adminUrl}/api/v1/openapi.json`, undefined, 'GET')).body;
  const bodyOf = (path, method) =>
    paths[`/api/v1/workspaces/{workspace}${path}`][method].requestBody.content['application/json'].schema
      .properties;
  const lacking = (taken, shape, ...elsewhere) =>
    Object.keys(taken).filter((name) => !(name in shape) && !elsewhere.includes(name));

  expect(lacking(bodyOf('', 'patch'), shapes.workspace, 'name', 'pauseReason')).toEqual([]);
  for (const noun of ['server', 'account', 'group', 'agent', 'rule'])
    expect(
      lacking(
        bodyOf(`/${noun}s`, 'post'),
        shapes[noun],
        'label',
        'name',
        'personal',
        'own',
        'pauseReason',
        'clientCertificate',
      ),
    ).toEqual([]);
  for (const noun of ['server', 'account'])
    for (const { properties } of bodyOf(`/${noun}s`, 'post').auth.oneOf) {
      const shape = AUTH_FIELDS[noun][properties.type.const ?? properties.type.enum[0]];
      expect(
        lacking(
          properties,
          shape,
          'type',
          'token',
          'headers',
          'key',
          'apiKey',
          'clientSecret',
          'hasClientSecret',
          'idpClientSecret',
          'privateKey',
          'newKey',
        ),
      ).toEqual([]);
    }
});

test('a misspelt tool in the risk classes is refused with its line, and a forced one survives an export', async () => {
  const [from, to] = [await setUp(), await setUp()];
  for (const { workspace } of [from, to]) await workspace.addServer('up', upstream.url);
  const withRisks = (risks) => `servers:\n  up:\n    url: ${upstream.url}\n    risks: { ${risks} }\n`;
  const refused = await from.apply(withRisks('ecoh: write'));
  expect(refused).toMatchObject({ code: 2, writes: [] });
  expect(refused.stderr).toMatch(/w\.yaml:4.*Did you mean "echo"/);
  expect((await from.cli.run('servers classify up ecoh=write')).stderr).toContain('Did you mean "echo"');

  expect(await from.apply(withRisks('echo: read, tool:to_come: write'))).toMatchObject({ code: 0 });
  const text = await from.cli.ok('export');
  expect(text).toMatch(/ echo: read\s+tool:to_come: write/);
  expect(await from.apply(text)).toMatchObject({ code: 0, writes: [] });
  expect(await to.apply(text)).toMatchObject({ code: 0, stderr: '' });
  expect(await to.cli.ok('export')).toBe(text);

  // A tool that already has a class needs no prefix, so that a file goes on working when the tool has gone.
  expect(await to.apply(withRisks('to_come: read'))).toMatchObject({ code: 0, stderr: '' });
  expect((await to.workspace.api('GET /servers/up')).risks).toEqual({ to_come: 'read' });
});
