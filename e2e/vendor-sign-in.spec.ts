import { gzipSync } from 'node:zlib';
import { connectServer } from '#testing/connecting';
import { askVault, grantInVault, secretIds } from '#testing/inspection';
import { OAuthUpstream } from '#testing/oauth-upstream';
import { ProviderMock, ProxyClient } from '#testing/provider-mock';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { cliOf, saved } from './cli/cli-runner.js';
import { SECRET, TENANT_ID, VendorMock } from './sign-in/vendor-mock.js';

const app = (clientId = 'app') => ({ type: 'oauth', clientId, clientSecret: SECRET });
const open = { defaultEffect: 'allow', availability: 'everyone' };
let workspace;

beforeEach(async () => {
  workspace = await TestWorkspace.create();
});

const addServer = (url, auth) => workspace.api('POST /servers', { label: 'crm', url, auth, ...open });
const whoami = async () => (await workspace.client(['crm'])).text('crm__whoami');
const statusOf = async (label) => (await workspace.api(`GET /servers/${label}/grant`)).status;

test('PKCE verifiers are base64url, for servers and accounts', async () => {
  const [upstream, api] = [await OAuthUpstream.start(), await ProviderMock.start()];
  await addServer(upstream.url);
  await api.addAccount(workspace, 'salesforce');
  // One in four of the SDK's verifiers happens to be base64url.
  for (let round = 0; round < 3; round++)
    await Promise.all([connectServer(workspace, 'crm'), connectServer(workspace, 'salesforce')]);
  const verifiers = [
    ...upstream.sent('/token', 'authorization_code').map((params) => params.code_verifier),
    ...api.oauthRequests.flatMap(({ body }) => new URLSearchParams(String(body)).getAll('code_verifier')),
  ];
  expect(verifiers).toEqual(Array(7).fill(expect.stringMatching(/^[\w-]{43,128}$/)));
});

test("a stored grant is refreshed where its provider's file now says, as HubSpot's must be", async () => {
  expect((await workspace.api('GET /providers/hubspot')).oauth.tokenUrl).toBe(
    'https://api.hubapi.com/oauth/2026-03/token',
  );
  const api = await ProviderMock.start();
  const hubspot = await api.addAccount(workspace, 'hubspot');
  const { path, grant } = await grantInVault(workspace);
  const retired = `${api.origin}/retired/v1/token`;
  const server = { ...grant.server, issuer: retired, token_endpoint: retired };
  await askVault(workspace.stack, `POST ${path}`, { body: { data: { ...grant, server } } });
  api.expireToken();
  expect((await hubspot.send('GET /crm/v3/objects/contacts')).status).toBe(200);
  expect((await grantInVault(workspace)).grant.server).toEqual(grant.server);
});

describe('metadata that names another issuer', () => {
  /** The named issuer is a server that publishes no metadata. */
  async function mismatched() {
    const named = `${(await ProviderMock.start()).origin}/global`;
    const metadata = { issuer: named };
    const upstream = await OAuthUpstream.start({ metadata });
    await addServer(upstream.url);
    return { upstream, named, metadata };
  }
  const refusal = async () => (await workspace.request('POST /servers/crm/connect')).body;

  test('is shown, works once a manager has confirmed it, and is then pinned', async () => {
    const { upstream, named, metadata } = await mismatched();
    const { body: health } = await workspace.request('POST /servers/crm/discover');
    const problem = await refusal();
    expect(problem.issuers).toEqual({ expected: upstream.issuer, named });
    for (const { detail } of [health, problem])
      expect([detail.includes(`"${named}"`), detail.includes(`"${upstream.issuer}"`)]).toEqual([true, true]);
    expect([health.code, upstream.sent('/register')]).toEqual(['authorization_required', []]);

    const auth = { type: 'oauth', issuer: named };
    const member = await workspace.invite('member');
    expect((await member.request('PATCH /servers/crm', { auth })).status).toBeGreaterThanOrEqual(403);
    await workspace.api('PATCH /servers/crm', { auth });
    await connectServer(workspace, 'crm');
    upstream.accessTokens.clear();
    expect(await whoami()).toBe('ada');

    metadata.issuer = `${named}/other`;
    expect((await refusal()).issuers).toEqual({ expected: named, named: metadata.issuer });

    const impostor = await OAuthUpstream.start({ metadata: { issuer: named } });
    upstream.issuer = impostor.issuer;
    expect((await refusal()).detail).toMatch(/now comes from another place/);
    expect(impostor.requests.filter(({ path }) => !path.startsWith('/.well-known'))).toEqual([]);
  });

  test('that has moved is confirmed anew on the command line', async () => {
    const { upstream, named } = await mismatched();
    const cli = cliOf(workspace);
    const confirm = `servers update crm --auth oauth --issuer ${named}`;
    await cli.ok(confirm);
    // By somebody else, since a second start by the same person gets the first link.
    await (await workspace.invite('admin')).api('POST /servers/crm/connect');
    upstream.issuer = (await OAuthUpstream.start({ metadata: { issuer: named } })).issuer;
    expect((await refusal()).detail).toMatch(/remove auth.issuer/);

    await cli.ok('servers update crm --auth oauth --no-issuer');
    expect((await refusal()).issuers).toEqual({ expected: upstream.issuer, named });
    await until(async () => (await secretIds(workspace.stack, workspace.id)).length === 0);
    await cli.ok(confirm);
    const { authorizationUrl } = await workspace.api('POST /servers/crm/connect');
    expect(new URL(authorizationUrl).origin).toBe(upstream.issuer);
  });

  test("never takes the place of a pinned issuer's own", async () => {
    const real = await OAuthUpstream.start();
    const upstream = await OAuthUpstream.start({ metadata: { issuer: real.issuer } });
    await addServer(upstream.url, { ...app(), issuer: real.issuer });
    const { authorizationUrl } = await workspace.api('POST /servers/crm/connect');
    expect(new URL(authorizationUrl).origin).toBe(real.issuer);
  });

  test('is confirmed on the command line, and the workspace file keeps that', async () => {
    const { named } = await mismatched();
    const cli = cliOf(workspace);
    expect((await cli.run('servers connect crm')).stderr).toContain(named);
    await cli.ok(`servers update crm --auth oauth --issuer ${named}`);
    const file = saved('issuer.yaml', await cli.ok('export'));
    workspace = await TestWorkspace.create();
    await cliOf(workspace).ok(`apply ${file}`);
    await connectServer(workspace, 'crm');
    expect(await whoami()).toBe('ada');
  });
});

describe('Google', () => {
  let google;
  beforeEach(async () => {
    google = await VendorMock.start('google');
  });

  async function addAccount(id, auth) {
    const provider = await google.standInFor(workspace, id);
    await workspace.api('POST /accounts', { label: id, provider, auth, ...open });
  }

  test('an MCP server gets a refresh token, at a second sign-in too', async () => {
    await addServer(await google.protect({ scopes_supported: ['email', 'offline_access'] }), app());
    await connectServer(workspace, 'crm');
    await connectServer(workspace, 'crm');
    google.accessTokens.clear();
    expect(await whoami()).toBe('ada');
  });

  test("disconnecting or removing one connection spares the project's others, and the last revokes", async () => {
    const clientOf = (name) => app(`1234-${name}.apps.googleusercontent.com`);
    await addAccount('gmail', clientOf('mail'));
    await addAccount('google-drive', clientOf('files'));
    await addServer(await google.protect(), clientOf('mail'));
    for (const label of ['gmail', 'google-drive', 'crm']) await connectServer(workspace, label);

    expect(await cliOf(workspace).ok('accounts disconnect gmail')).toMatch(/not revoked at Google/);
    await workspace.api('DELETE /accounts/google-drive');
    const grants = async () =>
      (await secretIds(workspace.stack, workspace.id)).filter((id) => /^grant/.test(id));
    await until(async () => (await grants()).length === 1);
    expect([await statusOf('gmail'), await whoami()]).toEqual(['not_connected', 'ada']);

    await connectServer(workspace, 'crm');
    expect(await workspace.api('POST /servers/crm/disconnect')).toEqual({ revokedUpstream: true });
    expect(google.accessTokens.size).toBe(0);
  });

  test("a person's own grants hold revocation back, and other people's do not", async () => {
    for (const id of ['gmail', 'google-drive']) await addAccount(id, { ...app(), grant: 'per_person' });
    const [ada, bob] = [await workspace.invite('member'), await workspace.invite('member')];
    await connectServer(ada, 'gmail');
    await connectServer(ada, 'google-drive');
    google.account = 'bob';
    await connectServer(bob, 'gmail');
    expect(await bob.api('POST /accounts/gmail/disconnect')).toEqual({ revokedUpstream: true });
    expect(await ada.api('POST /accounts/gmail/disconnect')).toEqual({
      revokedUpstream: false,
      notice: expect.stringContaining('Google'),
    });
    const [url] = (await workspace.api('GET /accounts/google-drive')).proxyUrls;
    expect((await new ProxyClient(url, await ada.personalKey()).send('GET /drive/v3/files')).status).toBe(
      200,
    );
  });
});

describe('Microsoft', () => {
  let entra;
  beforeEach(async () => {
    entra = await VendorMock.start('entra');
  });

  test('an account signs in at its tenant, or else where it did before', async () => {
    const pathOf = async (provider, label, tenant) => {
      await workspace.api('POST /accounts', { provider, label, tenant, auth: app() });
      return new URL((await workspace.api(`POST /accounts/${label}/connect`)).authorizationUrl).pathname;
    };
    expect([
      await pathOf('outlook', 'a'),
      await pathOf('teams', 'b'),
      await pathOf('onedrive', 'c', ' Contoso.onmicrosoft.com '),
    ]).toEqual(
      ['common', 'organizations', 'contoso.onmicrosoft.com'].map((at) => `/${at}/oauth2/v2.0/authorize`),
    );
    for (const tenant of ['..', 'a/b', 'a?b', 'https://login.microsoftonline.com/a'])
      expect(
        (await workspace.request('POST /accounts', { provider: 'onenote', tenant, auth: app() })).body.detail,
      ).toMatch(/^tenant: give/);

    const provider = await entra.standInFor(workspace, 'outlook');
    const account = {
      provider,
      tenant: TENANT_ID.toUpperCase(),
      auth: { type: 'oauth', clientId: 'single-tenant' },
    };
    const file = saved('tenant.json', JSON.stringify({ accounts: { mail: account } }));
    await cliOf(workspace).ok(`apply ${file}`, { typed: [SECRET] });
    await connectServer(workspace, 'mail');
    expect(entra.requests.at(-1).path).toBe(`/${TENANT_ID}/oauth2/v2.0/token`);
  });

  test.each([
    [TENANT_ID, { scopes_supported: ['api://crm/use'] }, 'api://crm/use'],
    ['organizations', { scopes_supported: ['mcp.read'], resource: 'api://crm' }, 'api://crm/mcp.read'],
    ['contoso.example', { resource: 'api://crm' }, 'api://crm/.default'],
  ])('an MCP server behind the tenant %s needs only a client', async (tenant, metadata, scope) => {
    entra.namesIssuer = tenant === 'organizations';
    const authorization_servers = [`${entra.origin}/${tenant}/v2.0`];
    await addServer(await entra.protect({ authorization_servers, ...metadata }), app());
    await connectServer(workspace, 'crm');
    entra.accessTokens.clear();
    expect(await whoami()).toBe('ada');
    expect(entra.requests.filter((request) => request.scope)).toMatchObject([
      { scope: `${scope} offline_access`, code_challenge_method: 'S256' },
      { scope: `${scope} offline_access`, grant_type: 'refresh_token' },
    ]);
  });

  test('client credentials ask for the default scope', async () => {
    const url = await entra.protect({ scopes_supported: ['api://crm/use'] });
    await workspace.addServer('crm', url, { auth: { ...app('robot'), type: 'client_credentials' } });
    expect(await whoami()).toBe('robot');
  });
});

describe("a provider's own words", () => {
  const POST = 'POST /api/chat.postMessage';
  const routes = { slack: POST, github: 'GET /user', hubspot: 'GET /crm/v3/objects/contacts' };
  let api;
  beforeEach(async () => {
    api = await ProviderMock.start();
  });

  test.each([
    ['slack', 200, { ok: false, error: 'token_revoked' }, 'needs_reconnect', /token_revoked/],
    ['slack', 200, { ok: false, error: 'bad_client_secret' }, 'connected', /update auth.clientSecret/],
    ['github', 200, { error: 'incorrect_client_credentials' }, 'connected', /update auth.clientSecret/],
    ['hubspot', 400, { status: 'BAD_HUB', message: 'gone' }, 'needs_reconnect', /BAD_HUB/],
  ])("%s's token endpoint answers %d %j", async (id, status, body, state, advice) => {
    const account = await api.addAccount(workspace, id);
    api.tokenAnswer = { status, body };
    api.expireToken();
    expect((await account.send(routes[id])).problem.detail).toMatch(advice);
    expect(await statusOf(id)).toBe(state);
  });

  test("an MCP server's token endpoint has the same words", async () => {
    const upstream = await OAuthUpstream.start();
    await addServer(upstream.url);
    await connectServer(workspace, 'crm');
    upstream.faults.push((response) => response.end('{"ok":false,"error":"account_inactive"}'));
    upstream.accessTokens.clear();
    expect([await whoami(), await statusOf('crm')]).toEqual([
      expect.stringContaining('account_inactive'),
      'needs_reconnect',
    ]);
  });

  test("Slack's 200 for an expired token renews it", async () => {
    const slack = await api.addAccount(workspace, 'slack');
    api.handler = () => (api.seen.length === 1 ? { ok: false, error: 'token_expired' } : { ok: true });
    expect((await slack.send(POST, { text: 'hi' })).text).toBe('{"ok":true}');
  });

  test("Slack's 200 is read although it is compressed", async () => {
    const slack = await api.addAccount(workspace, 'slack');
    const expired = gzipSync('{"ok":false,"error":"token_expired"}');
    const headers = { 'content-type': 'application/json', 'content-encoding': 'gzip' };
    api.handler = (_seen, response) =>
      api.seen.length === 1 ? response.writeHead(200, headers).end(expired) : { ok: true };
    expect((await slack.send(POST, { text: 'hi' })).text).toBe('{"ok":true}');
  });

  test.each([true, false])(
    "Slack's 200 for a revoked token asks for the owner, unless only one request gets it (refresh tokens: %s)",
    async (hasRefreshTokens) => {
      api.hasRefreshTokens = hasRefreshTokens;
      const slack = await api.addAccount(workspace, 'slack');
      const revoked = { ok: false, error: 'token_revoked' };
      api.handler = ({ url }) => (url === '/api/auth.test' ? { ok: true } : revoked);
      expect([(await slack.send(POST, {})).text, await statusOf('slack')]).toEqual([
        JSON.stringify(revoked),
        'connected',
      ]);

      await connectServer(workspace, 'slack');
      api.handler = () => revoked;
      expect([(await slack.send(POST, {})).problem?.code, await statusOf('slack')]).toEqual([
        'authorization_required',
        'needs_reconnect',
      ]);
    },
  );

  test("Slack's other failures are errors to a model, and are not repeated", async () => {
    const { key } = await api.addAccount(workspace, 'slack');
    api.handler = () => ({ ok: false, error: 'channel_not_found' });
    const client = await workspace.connect(key);
    const { result } = await client.call('slack__request', { method: 'POST', path: '/api/chat.postMessage' });
    expect([result.isError, api.seen.length]).toEqual([true, 1]);
  });
});
