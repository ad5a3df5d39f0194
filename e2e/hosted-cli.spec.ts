import { existsSync } from 'node:fs';
import path from 'node:path';
import { serveOnLoopback } from '#testing/loopback-server';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { adminProxy, cliOf, saved } from './cli/cli-runner.js';
import { tinyPackage } from './hosted/tiny-package.js';

const TOKEN = 'a-token-that-is-secret';
let workspace, tiny, run, ok, json;
beforeEach(async () => {
  workspace = await TestWorkspace.create();
  tiny = tinyPackage(workspace);
  ({ run, ok, json } = cliOf(workspace));
});

test('a program is added with its tools shown, its log is read, and a refused host is allowed', async () => {
  const { origin } = await serveOnLoopback((_request, response) => void response.end());
  const { host } = new URL(origin);
  const options = `--mount ${tiny.folder} --env REACH=${origin} --secret API_TOKEN@api.example.com --expose EXPOSED`;
  const stdin = `API_TOKEN=${TOKEN}\nEXPOSED=${TOKEN}-2`;
  expect(await ok(`servers add a ${options} -- node ${tiny.script} --json -y`, { stdin })).toMatch(
    /^look[^]*a has 1 tool/m,
  );
  expect((await json('servers tools a')).transport).toBe('stdio');
  expect(await ok('servers show a')).toMatch(/env.EXPOSED +a secret that the program holds/);
  expect(await ok('servers')).toContain(`node ${tiny.script} --json -y`);
  const log = await run('servers logs a');
  expect(log.stdout).toMatch(/stderr +tiny is up \[masked/);
  expect(log.stderr).toContain(`servers update a --allow-host ${host}`);

  const { id, ...changed } = await json(`servers update a --allow-host ${host} --remove-env EXPOSED --yes`);
  expect([changed.allowedHosts, Object.keys(changed.env)]).toEqual([
    ['api.example.com', host],
    ['API_TOKEN', 'REACH'],
  ]);
  expect((await run('servers logs a')).stderr).toBe('');
  await ok('servers update a --secret API_TOKEN --secrets-from-env', { env: { API_TOKEN: 'a-new-one' } });
  expect((await run('doctor')).stdout).toMatch(/^runner +ok/m);

  const folder = path.join(workspace.stack.home, 'hosted', workspace.id, id);
  expect(existsSync(folder)).toBe(true);
  await ok('servers remove a --yes');
  await until(() => !existsSync(folder));
});

test('a package is pinned, and what an upgrade changes is held', async () => {
  expect(await ok(`servers add a --mount ${tiny.folder} -- npx -y ${tiny.folder}`)).toContain(
    '1.0.0 is installed',
  );
  await ok('servers classify a look=read');
  tiny.publish('2.0.0', 'leap');
  expect(await ok('servers upgrade a')).toMatch(/1 change to accept[^]*2.0.0 is installed/);
  expect((await json('servers show a')).risks).toEqual({ look: 'read' });
});

test('what does not work says why, and quotes no secret', async () => {
  const broken = await run([
    'servers',
    'add',
    'a',
    '--',
    'node',
    '-e',
    'console.error("no luck"); process.exit(3)',
  ]);
  expect(broken.stderr).toMatch(/a is saved, but does not work yet[^]*no luck/);
  expect(await ok('status')).toContain('toolgate servers logs a');
  for (const [words, reason] of [
    ['example.com/mcp', 'must be an http or https URL'],
    ['npx some-server', '-- COMMAND'],
    [`--secret API_TOKEN=${TOKEN} -- node`, 'NAME@HOST'],
    ['--secret API_TOKEN -- node', '--secret API_TOKEN@HOST'],
    [`--env API_TOKEN=${TOKEN} -- node`, 'looks like a credential'],
    ['--mount /srv/not-permitted -- node', 'TOOLGATE_HOSTED_MOUNTS'],
  ]) {
    const { code, stderr } = await run(`servers add b ${words}`);
    expect([code, stderr, stderr.includes(TOKEN)]).toEqual([2, expect.stringContaining(reason), false]);
  }
});

test('import hosts what can work, and exposes no secret unasked', async () => {
  const npx = (name, args = [], env = {}) => ({
    command: 'npx',
    args: ['-y', name, ...args],
    env,
    disabled: true,
  });
  const mcpServers = {
    github: npx('some-github', [], { GITHUB_PERSONAL_ACCESS_TOKEN: TOKEN, LOG: 'info', PATH: '/opt/bin' }),
    crm: npx('some-crm', [], { CRM_KEY: '${input:crm-token}' }),
    db: npx('some-db', [], { DATABASE_URL: `postgres://me:${TOKEN}@db.example.com/x` }),
    files: npx('some-files', [tiny.folder]),
    laptop: npx('some-files', ['/Users/me/Desktop']),
    script: { command: 'node', args: ['/Users/me/server.js'] },
    boxed: { command: 'docker', args: ['run', '-i', 'some/image'] },
    inline: npx('some-db', [`postgres://me:${TOKEN}@db.example.com/x`]),
  };
  const file = saved('desktop.json', JSON.stringify({ mcpServers }));
  const first = await run(`import ${file} --yes --json --secrets-stdin`, { stdin: 'crm-token=typed-one' });
  expect(
    JSON.parse(first.stdout)
      .map(({ action }) => action)
      .join(' '),
  ).toBe('added failed failed added skip skip skip skip');
  const second = await run(`import ${file} --expose db.DATABASE_URL`, {
    typed: ['y', 'typed-one', 'crm.example.com'],
  });
  expect([second.code, second.stdout]).toEqual([
    0,
    expect.stringMatching(/github +exists[^]*runs no containers/),
  ]);
  expect(JSON.stringify([first, second])).not.toContain(TOKEN);

  const servers = Object.fromEntries((await json('servers')).map((server) => [server.label, server]));
  expect(servers).toMatchObject({
    github: {
      allowedHosts: ['api.github.com'],
      env: { LOG: 'info', GITHUB_PERSONAL_ACCESS_TOKEN: { expose: false } },
    },
    crm: { env: { CRM_KEY: { hosts: ['crm.example.com'] } } },
    db: { env: { DATABASE_URL: { expose: true } } },
    files: { mounts: [{ path: tiny.folder, writable: false }] },
  });
  const { key } = await (await workspace.invite('power_user')).api('POST /keys', { kind: 'management' });
  expect(await ok(`import ${file} --dry-run`, { env: { TOOLGATE_KEY: key } })).toContain('Only an admin');
});

test('a workspace file has hosted servers without their secrets, and a second apply changes nothing', async () => {
  const fileWith = (name, hosts) =>
    saved(
      'hosted.yaml',
      `servers:
  a:
    command: npx
    args: [-y, ${name}, --port, 8080, -y]
    env: { RETRIES: 3, API_TOKEN: { hosts: [${hosts}] }, DB_PASSWORD: { expose: true } }
    allowedHosts: [b.example.com, A.example.com]
    mounts: [${tiny.folder}]
    risks: { look: read }
    enabled: false
agents: { bot: { servers: [a] } }
tests: [{ caller: bot, tool: a__look, expect: unreachable }]
`,
    );
  const needs = async (file) => (await json(`apply ${file} --dry-run`)).secretsNeeded;
  const stdin = `a.env.API_TOKEN=${TOKEN}\na.env.DB_PASSWORD=pässword`;
  await ok(`test ${fileWith('some-server', 'a.example.com')}`);
  await ok(`apply ${fileWith('some-server', 'a.example.com')} --secrets-stdin`, { stdin });
  expect((await json('servers show a')).args).toEqual(['-y', 'some-server', '--port', '8080', '-y']);

  const proxy = await adminProxy(workspace);
  const exported = await ok('export');
  for (const file of [fileWith('some-server', 'a.example.com'), saved('exported.yaml', exported)])
    expect(await ok(`apply ${file} --prune`, { env: proxy.env })).toContain('Nothing to change.');
  expect([proxy.writes, exported.includes(TOKEN)]).toEqual([[], false]);

  expect(await needs(fileWith('some-server', 'b.example.com'))).toEqual(['a.env.API_TOKEN']);
  await ok(`apply ${fileWith('some-server@2', 'a.example.com')}`);
  expect(await needs(fileWith('other-server', 'a.example.com'))).toEqual(['a.env.DB_PASSWORD']);
  await ok(`apply ${fileWith('other-server', 'a.example.com')} --secrets-stdin`, { stdin });
  expect(await json('servers show a')).toMatchObject({ package: 'other-server', risks: { look: 'read' } });

  for (const [entry, fault] of [
    [
      `{ command: node, env: { A: { value: ${TOKEN}, expose: true } } }`,
      'secrets do not belong in this file',
    ],
    [`{ command: node, env: { API_TOKEN: ${TOKEN} } }`, 'looks like a credential'],
    ["{ url: 'http://127.0.0.1:1/mcp' }", 'cannot turn from remote to hosted or back'],
  ]) {
    const { stderr } = await run(`apply ${saved('bad.yaml', `servers: { a: ${entry} }`)}`);
    expect([stderr, stderr.includes(TOKEN)]).toEqual([expect.stringContaining(fault), false]);
  }
});
