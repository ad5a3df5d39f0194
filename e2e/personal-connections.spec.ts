import { ProviderMock } from '#testing/provider-mock';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { cliOf, saved } from './cli/cli-runner.js';

let upstream, url, workspace, ann;

beforeEach(async () => {
  upstream = await ScriptedUpstream.start({ tools: { look: () => 'it ran' } });
  url = `http://localhost:${upstream.port}/mcp`;
  workspace = await TestWorkspace.create();
  await workspace.api('POST /groups', { name: 'lab' });
  ann = await workspace.invite('member', ['lab']);
});

const server = (settings) => ({ label: 'mine', url, personal: true, defaultEffect: 'allow', ...settings });
const limit = (settings) => workspace.api('PATCH', settings);
const stateOf = async (path = '/servers/mine') => {
  const { enabled, stopReason } = await ann.api(`GET ${path}`);
  return stopReason ?? (enabled ? 'on' : 'off');
};
async function refusal(route, body) {
  const { status, text } = await ann.request(route, body);
  expect(status).toBe(403);
  return text;
}

test('only listed hosts can be added, moved to or named for OAuth', async () => {
  expect(await ann.api('GET')).toMatchObject({ personalConnections: 'everyone', personalHosts: ['*'] });
  expect((await workspace.request('PATCH', { personalHosts: ['http://localhost'] })).status).toBe(400);
  const listed = await limit({ personalHosts: [`LocalHost.:${upstream.port}`] });
  expect(listed.personalHosts).toEqual([`localhost:${upstream.port}`]);

  const other = await ScriptedUpstream.start();
  expect(await refusal('POST /servers', server({ url: upstream.url }))).toContain('is not among the hosts');
  await refusal('POST /servers', server({ url: `http://localhost:${other.port}/mcp`, enabled: false }));
  await refusal('POST /servers', server({ auth: { type: 'oauth', issuer: other.url } }));
  await ann.api('POST /servers', server());
  await refusal('PATCH /servers/mine', { url: other.url });
  const auth = {
    type: 'client_credentials',
    clientId: 'app',
    clientSecret: 'secret',
    tokenEndpoint: other.url,
  };
  await refusal('PATCH /servers/mine', { auth });
  expect([await stateOf(), other.received]).toEqual(['on', []]);
  await workspace.addServer('shared', other.url);
});

test('narrowing the hosts stops a server and tells its owner why, and widening them brings it back', async () => {
  await ann.api('POST /servers', server());
  await ann.api('POST /servers', server({ label: 'unused', enabled: false }));
  await ann.api('POST /servers/mine/discover');
  const client = await workspace.connect(await ann.personalKey());
  expect(await client.text('mine__look')).toBe('it ran');

  await limit({ personalHosts: ['*.localhost'] });
  expect(await stateOf()).toContain(`localhost:${upstream.port} is not among the hosts`);
  expect(await client.toolNames()).not.toContain('mine__look');
  await client.call('mine__look');
  expect(upstream.requests()).toHaveLength(1);
  await refusal('PATCH /servers/mine', { enabled: true });
  await refusal('POST /servers/mine/discover');
  await refusal('POST /servers/mine/connect', {});
  await ann.api('PATCH /servers/mine', { description: 'It can still be edited' });

  await limit({ personalHosts: ['localhost'] });
  expect([await stateOf(), await stateOf('/servers/unused')]).toEqual(['on', 'off']);
  expect(await client.text('mine__look')).toBe('it ran');
  const actions = async () =>
    (await workspace.audit('kind=change')).map(({ action, subject }) => `${action} ${subject}`);
  await until(async () => (await actions()).includes('server.resumed mine'));
  expect(await actions()).toContain('server.stopped mine');
});

test("who may have one follows the setting, the owner's role and their groups", async () => {
  await limit({ personalConnections: 'managers' });
  expect(await refusal('POST /servers', server())).toContain('only to admins and power users');
  expect((await ann.api('GET /people/me')).whyNoPersonalConnections).toContain('only to admins');
  await limit({ personalConnections: 'groups', personalGroups: ['lab'] });
  await ann.api('POST /servers', server());

  const after = (route, body) => workspace.api(route, body).then(() => stateOf());
  const person = `PATCH /people/${ann.email}`;
  expect(await after(person, { groups: [] })).toContain('some groups');
  expect(await after(person, { groups: ['lab'] })).toBe('on');
  expect(await workspace.api('GET /groups/lab/uses')).toMatchObject({ allowsPersonalConnections: true });
  expect(await after('DELETE /groups/lab')).toContain('some groups');
  await workspace.api(person, { role: 'auditor' });
  expect((await ann.api('GET /personal-connections')).items[0].stopReason).toContain('An auditor');
  expect((await ann.api('GET /servers')).items).toEqual([]);
  expect(await after(person, { role: 'admin' })).toBe('on');
  expect(await after('PATCH', { personalConnections: 'nobody' })).toContain('no personal servers');
});

test('an account needs the hosts of its provider, and of Composio if that connects it', async () => {
  const [api, other] = await Promise.all([ProviderMock.start(), ProviderMock.start()]);
  const provider = {
    id: 'pets',
    name: 'Pets',
    scheme: 'http',
    hosts: [api.host],
    apiKey: {},
    scopes: {},
    endpoints: {},
  };
  await workspace.api('POST /providers', provider);
  const account = {
    label: 'pets',
    provider: 'pets',
    personal: true,
    auth: { type: 'api_key', key: 'secret' },
  };
  await limit({ personalHosts: [other.host] });
  await refusal('POST /accounts', account);
  await limit({ personalHosts: [api.host] });
  await refusal('POST /accounts', {
    ...account,
    auth: { type: 'composio', authConfigId: 'ac_1', apiKey: 'secret' },
  });
  await ann.api('POST /accounts', account);
  await limit({ personalHosts: [other.host] });
  expect(await stateOf('/accounts/pets')).toContain(api.host);
});

test('an admin lists personal connections, and switches one off until an admin undoes that', async () => {
  const { id } = await ann.api('POST /servers', server({ url: `${url}?key=hidden` }));
  const shared = await workspace.api('POST /servers', { label: 'shared', url });
  const listed = await workspace.request('GET /personal-connections');
  expect(listed.body.items).toMatchObject([
    { id, label: 'mine', host: `localhost:${upstream.port}`, owner: ann.email },
  ]);
  expect(listed.text).not.toMatch(/hidden|\/mcp/);
  const turn = (enabled, which = id) =>
    workspace.request(`PATCH /personal-connections/${which}`, { enabled });
  expect((await turn(false, shared.id)).status).toBe(404);

  await turn(false);
  expect((await turn(false)).body).toMatchObject({ enabled: false, switchedOff: true });
  expect(await refusal('PATCH /servers/mine', { enabled: true })).toContain('only an admin can');
  await ann.api('PATCH /servers/mine', { url });
  await limit({ personalHosts: ['localhost'] });
  expect((await ann.request('PUT /people/me/servers/mine', { on: true })).status).toBe(404);
  expect(await stateOf()).toContain('An admin has switched');
  await turn(true);
  expect(await stateOf()).toBe('on');
});

test('the workspace file holds the settings, with a group that it creates', async () => {
  const { run, ok } = cliOf(workspace);
  const settings =
    'workspace: { personalConnections: groups, personalGroups: [new], personalHosts: [LOCALHOST] }';
  expect((await run(`apply ${saved('lacking.yaml', settings)}`)).stderr).toContain('personalGroups');
  const file = saved('personal.yaml', `${settings}\ngroups: { new: {} }`);
  await ok(`apply ${file} --yes`);
  expect(await workspace.api('GET')).toMatchObject({ personalGroups: ['new'], personalHosts: ['localhost'] });
  expect(await ok(`apply ${file} --dry-run`)).not.toContain('personal');
  expect(await ok('export')).toContain('personalConnections: groups');
});
