import { askVault } from '#testing/inspection';
import { requestJson } from '#testing/request-json';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';

const TOKEN = 'a-token-that-is-secret';
const secret = { value: TOKEN, hosts: ['API.example.com'] };
const shown = { hosts: ['api.example.com'], headers: ['authorization'], expose: false };
let workspace;
beforeEach(async () => {
  workspace = await TestWorkspace.create();
});

/** Disabled, so that nothing is installed or started. */
const body = (fields) => ({
  label: 'a',
  command: 'npx',
  args: ['-y', 'some-server@1.2.3'],
  enabled: false,
  ...fields,
});
const add = (fields) => workspace.api('POST /servers', body(fields));
const edit = (fields) => workspace.api('PATCH /servers/a', fields);
async function refusal(route, fields, by = workspace) {
  const answer = await by.request(route, fields);
  expect(answer.text).not.toContain(TOKEN);
  return `${answer.status} ${answer.body?.detail}`;
}
const stored = async () =>
  (
    await workspace.sql("SELECT * FROM registry.connections WHERE workspace = $1 AND label = 'a'", [
      workspace.id,
    ])
  )[0];
const inVault = async ({ secretId }) =>
  (await askVault(workspace.stack, `GET toolgate/data/credentials/_hosted/${workspace.id}/${secretId}`)).body
    .data?.data;

test('a secret is in Vault alone, and is kept, replaced and destroyed', async () => {
  const view = await add({ env: { LOG: 'verbose', API_TOKEN: secret }, allowedHosts: ['api.example.com'] });
  expect(view).toMatchObject({
    ...{ url: null, command: 'npx', package: 'some-server', pinnedVersion: null, mounts: [] },
    env: { LOG: 'verbose', API_TOKEN: shown },
  });
  const first = (await stored()).program.secrets.API_TOKEN;
  expect(await inVault(first)).toEqual({ ...shown, value: TOKEN });
  const records = await until(async () =>
    (await workspace.audit('kind=change')).find(({ action }) => action === 'server.created'),
  );
  expect(JSON.stringify([view, await stored(), records])).not.toContain(TOKEN);
  expect(JSON.stringify([view, records])).not.toContain('stdio:');
  expect(JSON.stringify(records)).not.toContain('verbose');

  await edit({ env: { ...view.env, LOG: 'quiet' } });
  expect((await stored()).program.secrets.API_TOKEN).toEqual(first);
  expect((await workspace.api('POST /servers/a/preview', { env: {} })).dropsCredential).toBe(true);
  await edit({ env: { API_TOKEN: { value: 'another-one', expose: true } } });
  const second = (await stored()).program.secrets.API_TOKEN;
  await workspace.api('DELETE /servers/a');
  expect(await inVault(second)).toBeUndefined();
  await until(async () => !(await inVault(first)));
});

test('a stored secret is sent nowhere else, and an exposed one is handed to no other code', async () => {
  const { env } = await add({ env: { API_TOKEN: secret, DB_PASSWORD: { value: TOKEN, expose: true } } });
  for (const change of [
    { env: { ...env, API_TOKEN: { hosts: ['other.example.com'] } } },
    { env: { ...env, API_TOKEN: { ...shown, headers: ['x-echo'] } } },
    { env: { ...env, API_TOKEN: { expose: true } } },
    { env: { ...env, OTHER: shown } },
    { env: { ...env, NODE_OPTIONS: '--import /srv/other.js' } },
    { env: { ...env, npm_config_registry: 'https://npm.example.com' } },
    { args: ['-y', 'other-server'] },
    { command: 'node' },
  ])
    expect(await refusal('PATCH /servers/a', change)).toMatch(/^422 env\.\w+: give its value/);
  await edit({ args: ['-y', 'some-server@2', '--quiet'], allowedHosts: ['db.example.com:5432'] });
  await edit({ args: ['-y', 'other-server'], env: { API_TOKEN: shown } });
});

test('a package is installed anew for another spec or an upgrade, and classes lapse only for another program', async () => {
  await add();
  await workspace.api('PATCH /servers/a/risks', { 'tool:look': 'read' });
  const installIds = [(await stored()).program.installId];
  const note = async () => installIds.push((await stored()).program.installId);
  await edit({ args: ['-y', 'some-server@1.2.3', '--quiet'] }).then(note);
  await edit({ args: ['-y', 'some-server@2'] }).then(note);
  expect((await workspace.api('POST /servers/a/upgrade')).risks).toEqual({ look: 'read' });
  await note();
  expect(installIds.map((id) => installIds.indexOf(id))).toEqual([0, 0, 2, 3]);
  const other = { command: 'node', args: ['server.js'] };
  expect((await workspace.api('POST /servers/a/preview', other)).lapsedRisks).toBe(1);
  expect(await edit(other)).toMatchObject({ risks: {}, formerRisks: { look: 'read' }, package: null });
  expect(await refusal('POST /servers/a/upgrade')).toMatch(/^409 .*nothing to upgrade/);
});

test.each([
  [{ url: 'http://127.0.0.1:1/mcp' }, 'url: a hosted server has a command'],
  [{ auth: { type: 'bearer', token: TOKEN } }, 'auth: a hosted server'],
  [{ command: undefined }, 'url: is required, or a command'],
  [{ env: { API_TOKEN: TOKEN } }, 'env.API_TOKEN: this looks like a credential'],
  [{ env: { DB: `postgres://me:${TOKEN}@db/x` } }, 'env.DB: this looks like a credential'],
  [{ args: ['some-server', '--api-key', TOKEN] }, 'args.2: this looks like a credential'],
  [{ env: { https_proxy: 'x' } }, 'the sandbox sets it itself'],
  [{ env: { 'A=B': 'x' } }, 'must be letters, digits and _'],
  [{ env: { A: 'a\0b' } }, 'env.A: must not hold NUL'],
  [{ env: { A: 5 } }, 'env.A: must be text'],
  [{ env: { A: { value: TOKEN } } }, 'env.A: give the "hosts"'],
  [{ env: { A: { ...secret, host: 'x' } } }, 'There is no field "host"'],
  [{ env: { A: { ...secret, expose: true } } }, 'an exposed secret has no hosts'],
  [{ env: { A: { ...secret, value: `${TOKEN}\n` } } }, 'printable ASCII on one line'],
  [{ env: { A: { ...secret, hosts: ['*.example.com'] } } }, 'not sent to a wildcard'],
  [{ env: { A: { ...secret, headers: ['Host'] } } }, 'no header for authentication'],
  [{ allowedHosts: ['https://example.com'] }, 'allowedHosts.0: must be a host'],
  [{ mounts: [{ path: '/srv/../etc' }] }, 'mounts.0.path: must not hold'],
  [{ args: ['-c', 'true'] }, 'runs a shell'],
])('%j is refused', async (fields, reason) => {
  const text = await refusal('POST /servers', body(fields));
  expect([text.slice(0, 3), text]).toEqual(['400', expect.stringContaining(reason)]);
});

test('a server stays remote or hosted, and nobody signs in to a hosted one', async () => {
  await add();
  await workspace.api('POST /servers', { label: 'b', url: 'http://127.0.0.1:1/mcp', enabled: false });
  expect(await refusal('PATCH /servers/a', { url: 'http://127.0.0.1:1/mcp' })).toMatch(/^400 url:/);
  expect(await refusal('PATCH /servers/b', { command: 'npx' })).toMatch(/^400 command:/);
  expect(await refusal('POST /servers/a/connect', {})).toMatch(/^409 .*is hosted/);
});

test('a power user governs its calls and switches it off, and no more', async () => {
  const [admin, user] = await Promise.all([workspace.invite('admin'), workspace.invite('power_user')]);
  expect(await refusal('POST /servers', body({ personal: true }), admin)).toMatch(
    /^403 .*cannot be personal/,
  );
  await admin.api(
    'POST /servers',
    body({ command: 'true', args: [], enabled: true, env: { API_TOKEN: secret } }),
  );
  await user.api('PATCH /servers/a', { enabled: false, defaultEffect: 'block', sessionMode: 'caller' });
  await user.api('PATCH /servers/a/labels', { '*': ['private'] });
  for (const [route, fields] of [
    ['POST /servers', body({ label: 'b' })],
    ['PATCH /servers/a', { allowedHosts: ['example.com'] }],
    ['PATCH /servers/a', { sessionMode: 'shared' }],
    ['PATCH /servers/a', { enabled: true }],
    ['DELETE /servers/a'],
  ])
    expect(await refusal(route, fields, user)).toMatch(/^403 Only an admin/);
  // As with any shared server, a credential outlasts whoever entered it.
  await workspace.invite('admin');
  await workspace.api(`DELETE /people/${admin.email}`);
  expect(await inVault((await stored()).program.secrets.API_TOKEN)).toMatchObject({ value: TOKEN });
});

test('GraphQL takes and shows the same fields', async () => {
  const { adminUrl, adminKey } = workspace.stack;
  const query = `mutation ($input: CreateServerInput!) {
    createServer(workspace: "${workspace.id}", input: $input) { url command env mounts { path } }
  }`;
  const variables = { input: body({ env: { LOG: 'info', API_TOKEN: secret } }) };
  expect((await requestJson(`${adminUrl}/graphql`, adminKey, 'POST', { query, variables })).body).toEqual({
    data: { createServer: { url: null, command: 'npx', env: { LOG: 'info', API_TOKEN: shown }, mounts: [] } },
  });
});
