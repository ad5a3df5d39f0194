import { createHash } from 'node:crypto';
import path from 'node:path';
import { dumpPostgres, secretIds } from '#testing/inspection';
import { ProviderMock, ProxyClient } from '#testing/provider-mock';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestPerson } from '#testing/test-person';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { cliOf, saved } from './cli/cli-runner.js';
import { LEGACY, MODERN } from './tasks/task-client.js';

const OWN = { type: 'bearer', grant: 'per_person' };
const OPEN = { availability: 'everyone', defaultEffect: 'allow' };
const PUT = 'PUT /servers/up/credential';
let workspace, ann, bob;

beforeEach(async () => {
  workspace = await TestWorkspace.create();
  [ann, bob] = await Promise.all([workspace.invite('member'), workspace.invite('power_user')]);
});

/** It takes a token that begins with "token-of-", and answers with the rest in capitals. */
async function addServer({ revision = LEGACY, ...settings } = {}) {
  const nameIn = ({ headers }) => /token-of-(\w+)/.exec(headers.authorization ?? headers['x-key'])?.[1];
  const revoked = new Set();
  const upstream = await ScriptedUpstream.start({
    revision,
    tools: { whoami: (_, context) => nameIn(context).toUpperCase() },
    intercept: (request, response) =>
      (!nameIn(request) || revoked.has(nameIn(request))) && Boolean(response.writeHead(401).end()),
  });
  await workspace.api('POST /servers', {
    ...{ label: 'up', url: upstream.url, auth: OWN, acceptChanges: 'automatic', ...OPEN },
    ...settings,
  });
  return { upstream, revoked };
}
const clientOf = async (person, options = {}) => workspace.connect(await person.personalKey(), options);
const failureOf = async (client, tool = 'up__whoami') => {
  const { result, error } = await client.call(tool);
  return result?._meta?.['toolgate/error'] ?? error?.data?.['toolgate/error'] ?? error?.data;
};
const inVault = () => secretIds(workspace.stack, workspace.id);
const statusOf = async (person) => (await person.api('GET /servers/up/credential')).status;

test.each([LEGACY, MODERN])('a token for a %s server is entered, replaced and removed', async (revision) => {
  const { revoked } = await addServer({ revision });
  const [anns, bobs] = await Promise.all([clientOf(ann), clientOf(bob)]);
  const { code, connect } = await failureOf(anns);
  expect([code, connect.url]).toEqual([
    'authorization_required',
    expect.stringContaining('/connect/up?for='),
  ]);
  expect(await anns.text('toolgate__connect', { server: 'up' })).toContain(connect.url);

  expect(await ann.api(PUT, { token: 'Bearer token-of-ann' })).toMatchObject({ status: 'connected' });
  expect(JSON.stringify(await anns.request('tools/list'))).toContain('up__whoami');
  expect((await failureOf(bobs)).code).toBe('authorization_required');
  expect((await failureOf(await workspace.client(['up']))).code).toBe('credential_required');
  await bob.api(PUT, { token: 'token-of-bob' });
  expect([await anns.text('up__whoami'), await bobs.text('up__whoami')]).toEqual(['ANN', 'BOB']);

  revoked.add('ann');
  expect((await failureOf(anns)).connect.url).toBe(connect.url);
  await until(async () => (await statusOf(ann)) === 'needs_reconnect');
  expect(await anns.text('toolgate__connect', { server: 'up' })).toContain(connect.url);
  expect(await ann.api(PUT, { token: 'mistyped' })).toMatchObject({ status: 'needs_reconnect' });
  expect(await ann.api(PUT, { token: 'token-of-anna' })).toMatchObject({ status: 'connected' });
  expect(await anns.text('up__whoami')).toBe('ANNA');
  expect((await workspace.api('GET /servers/up')).status).toBe('healthy');
  expect((await ann.api('GET /grants')).items).toEqual([{ label: 'up', status: 'connected' }]);

  await ann.api('DELETE /servers/up/credential');
  expect((await failureOf(anns)).code).toBe('authorization_required');
  expect((await workspace.api('GET /servers/up/sign-ins')).items).toEqual([{ person: bob.email }]);
  await until(async () => (await inVault()).length === 1);
  const actions = (await workspace.audit('kind=change')).map(({ action }) => action);
  expect(actions).toEqual(expect.arrayContaining(['server.credential_entered', 'server.credential_removed']));
});

test('nobody is asked to approve a call that lacks its token', async () => {
  await addServer({ defaultEffect: 'review' });
  await ann.api(PUT, { token: 'token-of-ann' });
  expect(await dumpPostgres(workspace.stack)).not.toContain('token-of-ann');
  await ann.api('DELETE /servers/up/credential');
  expect((await failureOf(await clientOf(ann))).code).toBe('authorization_required');
  expect((await workspace.api('GET /approvals')).items).toEqual([]);
});

test('it ends with the origin, the mode, the membership and the server', async () => {
  const { upstream } = await addServer();
  const enter = (person = ann) => person.api(PUT, { token: 'token-of-ann' });
  const { version } = await enter();
  expect((await bob.request('PATCH /servers/up', { url: `${upstream.url}/other` })).status).toBe(403);
  await workspace.api('PATCH /servers/up', { name: 'Renamed', auth: { type: 'bearer' } });
  expect(await statusOf(ann)).toBe('connected');

  const moved = { url: (await ScriptedUpstream.start()).url };
  expect((await bob.api('POST /servers/up/preview', moved)).endedSignIns).toEqual([{ person: ann.email }]);
  await bob.api('PATCH /servers/up', moved);
  expect((await ann.request(PUT, { token: 'token-of-ann', version })).status).toBe(409);
  await bob.api('PATCH /servers/up', { url: upstream.url });
  expect(await statusOf(ann)).toBe('not_connected');

  await enter();
  expect((await bob.request('PATCH /servers/up', { auth: { ...OWN, grant: 'shared' } })).body.code).toBe(
    'credential_required',
  );
  await bob.api('PATCH /servers/up', { auth: { ...OWN, grant: 'shared', token: 'token-of-all' } });
  await bob.api('PATCH /servers/up', { auth: OWN });
  expect(await statusOf(ann)).toBe('not_connected');

  await enter();
  await workspace.api(`DELETE /people/${ann.email}`);
  const back = await TestPerson.invite(workspace, ann.email, { role: 'member' });
  expect(await statusOf(back)).toBe('not_connected');
  await enter(back);
  await workspace.api('DELETE /servers/up');
  await until(async () => (await inVault()).length === 0);
});

test('only declared headers are taken, and only from a person who reaches the server', async () => {
  const auth = { type: 'headers', grant: 'per_person', headerNames: ['X-Key'] };
  await addServer({ auth, headers: { 'X-Tenant': 'ours' } });
  const headers = { 'x-KEY': 'token-of-ann' };
  for (const body of [
    {},
    { headers: {} },
    { token: ' ' },
    { headers: { ...headers, other: 'x' } },
    { headers, person: bob.email },
  ])
    expect((await ann.request(PUT, body)).status).toBe(400);
  expect((await workspace.request(PUT, { headers })).status).toBe(403);
  await ann.api(PUT, { headers });
  expect(await (await clientOf(ann)).text('up__whoami')).toBe('ANN');

  await workspace.api('PATCH /servers/up', { auth: { ...auth, headerNames: [] } });
  expect((await ann.request(PUT, { headers: { 'X-Tenant': 'theirs' } })).status).toBe(400);
  for (const patch of [{ sessionMode: 'shared' }, { auth: { ...OWN, token: 'token-of-all' } }])
    expect((await workspace.request('PATCH /servers/up', patch)).status).toBe(400);
  await workspace.api('PATCH /servers/up', { availability: 'granted' });
  for (const [route, body] of [[PUT, { headers }], ['GET /servers/up/credential']])
    expect((await ann.request(route, body)).status).toBe(404);
});

test("an account sends each person's own key", async () => {
  const mock = await ProviderMock.start();
  const provider = await mock.standInFor(workspace, 'github');
  const auth = { type: 'api_key', grant: 'per_person' };
  const { proxyUrls } = await workspace.api('POST /accounts', { label: 'hub', provider, auth, ...OPEN });
  const keys = await Promise.all([ann.personalKey(), bob.personalKey()]);
  const [anns, bobs] = keys.map((key) => () => new ProxyClient(proxyUrls[0], key).send('GET /user'));
  await ann.api('PUT /accounts/hub/credential', { key: mock.token });
  expect((await anns()).status).toBe(200);
  expect((await bobs()).problem.code).toBe('authorization_required');
  await bob.api('PUT /accounts/hub/credential', { token: 'a-revoked-token' });
  expect((await bobs()).problem.connect.url).toContain('/connect/hub?for=');
  expect((await anns()).status).toBe(200);
});

test("a hosted program gets its person's secret, and another program does not", async () => {
  const checkout = path.resolve(import.meta.dirname, '..');
  const script = path.join(checkout, 'e2e/hosted/whoami-server.mjs');
  const { ok } = cliOf(workspace);
  await ok([
    ...'servers add up --expose TOKEN --grant per_person --availability everyone --default-effect allow'.split(
      ' ',
    ),
    ...['--mount', checkout, '--', 'node', script],
  ]);
  const digest = (token) => createHash('sha256').update(token).digest('hex');
  const [anns, bobs] = await Promise.all([clientOf(ann), clientOf(bob)]);
  await ann.api(PUT, { token: 'token-of-ann' });
  expect((await failureOf(bobs)).code).toBe('authorization_required');
  await bob.api(PUT, { secrets: { TOKEN: 'token-of-bob' } });
  expect(await Promise.all([anns.text('up__whoami'), bobs.text('up__whoami')])).toEqual(
    ['token-of-ann', 'token-of-bob'].map(digest),
  );
  await ann.api(PUT, { token: 'token-of-anna' });
  expect(await anns.text('up__whoami')).toBe(digest('token-of-anna'));

  const endedBy = async (patch) =>
    (await workspace.api('POST /servers/up/preview', patch)).endedSignIns.length;
  const { env } = await workspace.api('GET /servers/up');
  expect(await endedBy({ env: { ...env, MODE: 'quiet' } })).toBe(0);
  expect(await endedBy({ allowedHosts: ['example.com'] })).toBe(2);
  expect(await endedBy({ env: { TOKEN: { hosts: ['example.com'], grant: 'per_person' } } })).toBe(2);
  await workspace.api('PATCH /servers/up', { args: [script, 'other'] });
  expect((await failureOf(anns)).code).toBe('authorization_required');
  await workspace.api('DELETE /servers/up');
});

test('the workspace file has the grant, and asks for no token', async () => {
  const { ok } = cliOf(workspace);
  const { url } = await ScriptedUpstream.start();
  const provider = await (await ProviderMock.start()).standInFor(workspace, 'github');
  const file = (await ok('export')).replace(/^(servers|accounts):.*\n/gm, '');
  const own = `servers:
  a: { url: "${url}", auth: { type: bearer, grant: per_person } }
  b: { url: "${url}", auth: { type: headers, grant: per_person, headerNames: [x-key] } }
  c: { url: "${url}", auth: { type: headers, grant: per_person } }
  d: { command: node, env: { TOKEN: { hosts: [example.com], grant: per_person } } }
accounts:
  e: { provider: ${provider}, auth: { type: api_key, grant: per_person } }
`;
  await ok(['apply', saved('own.yaml', file + own), '--yes']);
  const exported = await ok('export');
  expect(exported.match(/grant: per_person/g)).toHaveLength(5);
  expect(await ok(['apply', saved('own.yaml', exported), '--yes'])).toMatch(/no changes|nothing/i);
  const shared = saved('own.yaml', file + own.replace('bearer, grant: per_person', 'bearer'));
  await ok(['apply', shared, '--yes'], { typed: ['token-of-all'] });
  expect((await workspace.api('GET /servers/a')).auth).toEqual({ type: 'bearer' });
});
