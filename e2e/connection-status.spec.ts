import { callbackUrl, connectServer, visit } from '#testing/connecting';
import { OAuthUpstream } from '#testing/oauth-upstream';
import { ProviderMock, ProxyClient } from '#testing/provider-mock';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { cliOf } from './cli/cli-runner.js';

const READ = 'GET /gmail/v1/users/me/messages';
const app = { type: 'oauth', clientId: 'app', clientSecret: 'the-secret-of-the-app' };
const perPerson = { availability: 'everyone', auth: { ...app, grant: 'per_person' } };
let workspace;

beforeEach(async () => (workspace = await TestWorkspace.create()));

const becomes = (path, status) =>
  until(async () => {
    const view = await workspace.api(`GET ${path}`);
    expect(view.status).toBe(status);
    return view;
  }, 10_000);

/** A server that answers with `fault.status` while that is set: its calls, or with `fault.isTotal` all requests. */
async function faultyServer() {
  const fault = { status: 0, isTotal: false };
  const upstream = await ScriptedUpstream.start({
    revision: '2026-07-28',
    intercept: ({ message }, response) => {
      const status = message?.params?.arguments?.status ?? fault.status;
      const error = { message: `no ${message?.params?.arguments?.message}` };
      const isHit = status && (fault.isTotal || message?.method === 'tools/call');
      return isHit && response.writeHead(status).end(JSON.stringify({ error }));
    },
  });
  await workspace.addServer('up', upstream.url);
  return { fault, client: await workspace.client(['up']) };
}

describe('the status', () => {
  test('of a server that lists its tools and refuses its calls turns, and one good call on any replica turns it back', async () => {
    const { fault, client } = await faultyServer();
    const call = () => client.call('up__echo', { message: 'private' });
    for (let count = 0; count < 4; count++) await call();
    for (const [answer, status, calls] of [
      [401, 'credential_refused', 1],
      [500, 'failing', 3],
    ]) {
      fault.status = answer;
      for (let count = 0; count < calls; count++) await call();
      await becomes('/servers/up', status);
      await workspace.api('POST /servers/up/discover');
      const { health } = await workspace.api('GET /servers/up');
      expect(health).toMatchObject({
        status: 'unhealthy',
        error: { message: expect.stringContaining(`${answer}`) },
      });
      expect(health.error.message).not.toContain('private');
      expect((await cliOf(workspace).json('status')).attention).toMatchObject([{ label: 'up', status }]);
      fault.status = 0;
      await call();
      await becomes('/servers/up', 'healthy');
    }
  });

  test('recovers without a call if discovery has met the fault too', async () => {
    const { fault, client } = await faultyServer();
    Object.assign(fault, { status: 401, isTotal: true });
    await client.call('up__echo');
    await until(
      async () => (await workspace.api('GET /servers/up')).health.error?.message.startsWith('Discovery'),
      10_000,
    );
    fault.status = 0;
    await becomes('/servers/up', 'healthy');
  });

  test("is not turned by one caller's arguments", async () => {
    const { client } = await faultyServer();
    await client.call('up__echo');
    const clumsy = await workspace.client(['up']);
    for (const status of [400, 403, 500, 500]) await clumsy.call('up__echo', { status });
    await until(async () => {
      const [row] = await workspace.sql('SELECT standing FROM executor.call_health WHERE workspace = $1', [
        workspace.id,
      ]);
      return row.standing.worked && row.standing.streak.count === 3;
    }, 10_000);
    expect((await workspace.api('GET /servers/up')).status).toBe('healthy');
  });

  test('follows a revoked grant, and its reconnection', async () => {
    const upstream = await OAuthUpstream.start();
    await workspace.api('POST /servers', { label: 'crm', url: upstream.url, defaultEffect: 'allow' });
    await becomes('/servers/crm', 'not_connected');
    await connectServer(workspace, 'crm');
    upstream.consents[0].isRevoked = true;
    await (await workspace.client(['crm'])).call('crm__whoami');
    expect((await becomes('/servers/crm', 'needs_reconnect')).health.error.code).toBe(
      'authorization_required',
    );
    await connectServer(workspace, 'crm');
    expect((await workspace.api('GET /servers/crm')).status).toBe('healthy');
  });

  test("follows a provider's 401 to a key, and starts anew with a new key", async () => {
    const api = await ProviderMock.start();
    const auth = () => ({ type: 'api_key', key: api.token });
    const github = await api.addAccount(workspace, 'github', { auth: auth() });
    await becomes('/accounts/github', 'unchecked');
    await github.send('GET /user');
    await becomes('/accounts/github', 'healthy');
    api.expireToken();
    await github.send('GET /user');
    expect((await becomes('/accounts/github', 'credential_refused')).health.status).toBe('unhealthy');
    expect(await cliOf(workspace).ok('status')).toContain('accounts update github --auth api_key');
    expect((await workspace.api('PATCH /accounts/github', { auth: auth() })).status).toBe('unchecked');
  });

  test("shows one person's dead token to them alone, and a wrong client secret to all", async () => {
    const api = await ProviderMock.start();
    api.hasRefreshTokens = false;
    const { baseUrl } = await api.addAccount(workspace, 'gmail', perPerson);
    const [one, other] = [await workspace.invite('member'), await workspace.invite('member')];
    await connectServer(one, 'gmail');
    expect((await workspace.api('GET /accounts/gmail')).status).toBe('healthy');
    api.expireToken();
    await connectServer(other, 'gmail');
    for (const person of [other, one]) await new ProxyClient(baseUrl, await person.personalKey()).send(READ);
    await until(async () => (await one.api('GET /grants')).items[0].refusal, 10_000);
    expect((await other.api('GET /accounts/gmail/grant')).refusal).toBeUndefined();
    await becomes('/accounts/gmail', 'healthy');

    api.tokenAnswer = { status: 401, body: { error: 'invalid_client' } };
    await visit(await callbackUrl(one, 'gmail'), one);
    expect((await becomes('/accounts/gmail', 'credential_refused')).health.error.message).toMatch(/secret/);
    api.tokenAnswer = undefined;
    await connectServer(one, 'gmail');
    expect((await one.api('GET /accounts/gmail/grant')).refusal).toBeUndefined();
    await becomes('/accounts/gmail', 'healthy');
  });
});

describe('an edit', () => {
  test('is previewed with the sign-ins that it ends', async () => {
    const { url } = await OAuthUpstream.start();
    const auth = { type: 'oauth', grant: 'per_person' };
    await workspace.api('POST /servers', { label: 'crm', url, auth, availability: 'everyone' });
    const person = await workspace.invite('member');
    await connectServer(person, 'crm');
    const ended = async (patch) => (await workspace.api('POST /servers/crm/preview', patch)).endedSignIns;
    for (const patch of [
      { url: `${url}/v2` },
      { url: `${url}?tenant=2` },
      { auth: { type: 'oauth', grant: 'shared' } },
      { auth: { type: 'oauth', clientId: 'ours' } },
      { auth: { type: 'oauth', scope: 'write' } },
      { auth: { type: 'none' } },
    ])
      expect(await ended(patch)).toEqual([{ person: person.email }]);
    expect(await ended({ name: 'CRM', url, auth, headers: { 'X-Tenant': 'a' } })).toEqual([]);
    const declined = await cliOf(workspace).run(`servers update crm --url ${url}/v2`, { typed: ['n'] });
    expect(declined.stderr).toContain(person.email);
    expect((await person.api('GET /servers/crm/grant')).status).toBe('connected');
  });

  test('of the OAuth scopes stops the use of the old grant, and of a sign-in under way', async () => {
    const api = await ProviderMock.start();
    const gmail = await api.addAccount(workspace, 'gmail', { auth: { ...app, scope: 'read send' } });
    const ask = (scope) => workspace.api('PATCH /accounts/gmail', { auth: { ...app, scope } });
    expect((await ask('send read')).status).toBe('healthy');
    const underWay = await callbackUrl(workspace, 'gmail');
    expect((await ask('read')).status).toBe('needs_reconnect');
    expect((await visit(underWay)).status).toBe(409);
    expect((await gmail.send(READ)).problem).toMatchObject({ code: 'authorization_required' });
    await connectServer(workspace, 'gmail');
    expect((await gmail.send(READ)).status).toBe(200);
  });
});

test('a double click starts one sign-in, whose page can be reloaded, and whose failure leads on', async () => {
  const upstream = await OAuthUpstream.start();
  const { id } = await workspace.api('POST /servers', { label: 'crm', url: upstream.url });
  const start = () => workspace.api('POST /servers/crm/connect');
  const [first, second] = await Promise.all([start(), start()]);
  expect([second, upstream.sent('/register').length]).toEqual([first, 1]);

  const { url } = await fetch(first.authorizationUrl);
  expect((await visit(url)).text).toContain('<h1>Connected</h1>');
  await workspace.api('POST /servers/crm/disconnect');
  expect((await visit(url)).text).toMatch(new RegExp(`Not connected[^]*href="[^"]*/connect/${id}"`));
});

test('an import keeps plain HTTP for a given host, and its provider can be removed with personal accounts', async () => {
  const { host } = await ProviderMock.start();
  const document = {
    openapi: '3.0.0',
    servers: [{ url: 'http://localhost' }],
    paths: { '/pets': { get: {} } },
  };
  const imported = await workspace.api('POST /providers/import', {
    id: 'pets',
    document,
    hosts: [host],
    apiKey: {},
  });
  expect(imported.provider.scheme).toBe('http');

  const person = await workspace.invite('member');
  const account = { provider: 'pets', auth: { type: 'api_key', key: 'a-key' } };
  await person.api('POST /accounts', { ...account, label: 'mine', personal: true });
  await workspace.api('POST /accounts', { ...account, label: 'ours' });
  expect((await workspace.request('DELETE /providers/pets?force=true')).body.detail).toMatch(
    /first: "ours"\.$/,
  );
  await workspace.api('DELETE /accounts/ours');
  expect((await workspace.request('DELETE /providers/pets')).body.detail).toContain(person.email);
  await workspace.api('DELETE /providers/pets?force=true');
  expect((await person.api('GET /accounts')).items).toEqual([]);
});
