import { connectServer } from '#testing/connecting';
import { secretIds } from '#testing/inspection';
import { ProviderMock, ProxyClient } from '#testing/provider-mock';
import { requestJson } from '#testing/request-json';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';

const MESSAGES = '/gmail/v1/users/me/messages';
const oauth = { type: 'oauth', clientId: 'app', clientSecret: 'the-secret-of-the-app' };
let workspace, api;

beforeEach(async () => {
  [workspace, api] = [await TestWorkspace.create(), await ProviderMock.start()];
});

const refusal = async (route, body) => (await workspace.request(route, body)).body.detail;
const fieldsOf = ({ body }) => Object.fromEntries(new URLSearchParams(body.toString()));

test('the shipped providers are listed with their hosts and size', async () => {
  const { items } = (
    await requestJson(`${workspace.stack.adminUrl}/api/v1/providers`, workspace.stack.adminKey, 'GET')
  ).body;
  expect(items.length).toBeGreaterThanOrEqual(40);
  expect(items.find(({ id }) => id === 'gmail')).toMatchObject({
    hosts: ['gmail.googleapis.com'],
    endpointCount: expect.any(Number),
  });
});

test("a shipped provider's sign-in starts at its own URL, and a tenant's at the host that was given", async () => {
  const start = async (account) => {
    const { label, ...view } = await workspace.api('POST /accounts', { ...account, auth: oauth });
    expect(JSON.stringify(view)).not.toContain(oauth.clientSecret);
    return new URL((await workspace.api(`POST /accounts/${label}/connect`)).authorizationUrl);
  };
  const google = await start({ provider: 'gmail' });
  expect([google.host, google.searchParams.get('access_type')]).toEqual(['accounts.google.com', 'offline']);
  expect((await start({ provider: 'zendesk', tenant: ' https://Acme.Zendesk.com/agent/home ' })).host).toBe(
    'acme.zendesk.com',
  );
  expect((await workspace.api('GET /accounts/zendesk')).proxyUrls).toEqual([
    `${workspace.stack.edgeUrl}/proxy/zendesk/acme.zendesk.com`,
  ]);

  for (const tenant of [
    undefined,
    'acme',
    '*.zendesk.com',
    'acme.zendesk.com.example.com',
    'acmezendesk.com',
    'a.zendesk.com@example.com',
    'a.zendesk.com:8443',
  ])
    expect(await refusal('POST /accounts', { provider: 'zendesk', label: 'z', tenant, auth: oauth })).toMatch(
      /^tenant: give your host/,
    );
  expect(await refusal('PATCH /accounts/zendesk', { tenant: 'other.zendesk.com' })).toMatch(/tenant/);
  expect(await refusal('POST /servers', { label: 'gmail', url: api.origin })).toMatch(
    /An account with the label/,
  );
  expect([
    (await workspace.api('GET /servers')).items,
    (await workspace.request('GET /servers/gmail')).status,
  ]).toEqual([[], 404]);
});

test("a provider's quirks shape the flow", async () => {
  const urls = { authorizationUrl: `${api.origin}/oauth/authorize`, tokenUrl: `${api.origin}/oauth/token` };
  const quirks = {
    scopes: ['a', 'b'],
    scopeSeparator: ',',
    pkce: false,
    clientAuth: 'basic',
    tokenRequest: 'json',
  };
  const provider = await api.standInFor(workspace, 'notion', { oauth: { ...urls, ...quirks } });
  await workspace.api('POST /accounts', { label: 'notes', provider, auth: oauth });
  await connectServer(workspace, 'notes');
  const [authorize, token] = api.oauthRequests;
  expect([/scope=([^&]*)/.exec(authorize.url)[1], authorize.url.includes('code_challenge')]).toEqual([
    'a%2Cb',
    false,
  ]);
  expect(token.headers).toMatchObject({
    authorization: `Basic ${btoa(`app:${oauth.clientSecret}`)}`,
    accept: 'application/json',
  });
  expect(JSON.parse(token.body)).toEqual({
    grant_type: 'authorization_code',
    code: 'a-code',
    redirect_uri: expect.any(String),
  });
});

test('an expired token is renewed once for many requests, which are sent again; disconnecting revokes it', async () => {
  const gmail = await api.addAccount(workspace, 'gmail');
  expect(fieldsOf(api.oauthRequests[1])).toMatchObject({
    client_secret: oauth.clientSecret,
    code_verifier: expect.any(String),
  });
  api.expireToken();
  const answers = await Promise.all(
    [...Array(10).keys()].map((n) => gmail.send(`POST ${MESSAGES}/${n}/modify`, { n })),
  );
  expect([answers.map(({ status }) => status), api.seen.length]).toEqual([Array(10).fill(200), 10]);
  expect(api.oauthRequests.filter((seen) => fieldsOf(seen).grant_type === 'refresh_token')).toHaveLength(1);

  expect(await workspace.api('POST /accounts/gmail/disconnect')).toEqual({ revokedUpstream: true });
  expect((await gmail.send(`GET ${MESSAGES}`)).problem).toMatchObject({
    code: 'authorization_required',
    connect: { server: 'gmail' },
  });
  await workspace.api('DELETE /accounts/gmail');
  await until(async () => (await secretIds(workspace.stack, workspace.id)).length === 0);
});

test.each([true, false])(
  "one endpoint's 401 is passed on and disconnects nothing (refresh tokens: %s)",
  async (hasRefreshTokens) => {
    api.hasRefreshTokens = hasRefreshTokens;
    const gmail = await api.addAccount(workspace, 'gmail');
    api.handler = ({ url }, response) => url.endsWith('locked') && response.writeHead(401).end('not for you');
    expect(await gmail.send(`GET ${MESSAGES}/locked`)).toMatchObject({
      status: 401,
      text: 'not for you',
      problem: undefined,
    });
    expect([
      (await gmail.send(`GET ${MESSAGES}`)).status,
      (await workspace.api('GET /accounts/gmail/grant')).status,
    ]).toEqual([200, 'connected']);
  },
);

test('with a grant for each person, nobody uses the token of another', async () => {
  const agent = await api.addAccount(workspace, 'gmail', {
    availability: 'everyone',
    auth: { ...oauth, grant: 'per_person' },
  });
  const [one, other] = [await workspace.invite('member'), await workspace.invite('member')];
  await connectServer(one, 'gmail');
  const read = async (person) =>
    new ProxyClient(agent.baseUrl, await person.personalKey()).send(`GET ${MESSAGES}`);
  expect((await read(one)).status).toBe(200);
  expect((await read(other)).problem).toMatchObject({
    code: 'authorization_required',
    connect: { isOwn: true },
  });
  expect([(await agent.send(`GET ${MESSAGES}`)).problem.code, api.seen.length]).toEqual([
    'credential_required',
    1,
  ]);
});

test('an API key is sent in the form that the provider wants, and a blank one keeps it', async () => {
  const stripe = await api.addAccount(workspace, 'stripe', {
    auth: { type: 'api_key', key: `Bearer ${api.token}` },
  });
  await workspace.api('PATCH /accounts/stripe', { name: 'Payments', auth: { type: 'api_key', key: '' } });
  await stripe.send('GET /v1/customers');
  expect(api.seen[0].headers.authorization).toBe(`Bearer ${api.token}`);
  expect(await refusal('PATCH /accounts/stripe', { auth: oauth })).toMatch(/takes api_key or composio/);
});

test('agents and groups keep their servers and their accounts apart', async () => {
  const { agent } = await api.addAccount(workspace, 'gmail');
  await workspace.api('POST /servers', { label: 'tools', url: api.origin });
  expect(await workspace.api(`PATCH /agents/${agent}`, { servers: ['tools'] })).toMatchObject({
    servers: ['tools'],
    accounts: ['gmail'],
  });
  expect(await workspace.api(`DELETE /agents/${agent}/accounts/gmail`)).toMatchObject({
    servers: ['tools'],
    accounts: [],
  });
  expect(await workspace.api('POST /groups', { name: 'sales', accounts: ['gmail'] })).toMatchObject({
    servers: [],
    accounts: ['gmail'],
  });
});

describe("a workspace's own provider", () => {
  const document = () => `\uFEFFopenapi: 3.0.3\r
# Saved on Windows\r
info: { title: Pet store }\r
servers: [{ url: '${api.origin}/{version}', variables: { version: { default: v2 } } }]\r
components: { securitySchemes: { key: { type: http, scheme: Bearer } } }\r
paths:\r
  /pets: { get: { tags: [Pets], operationId: listPets }, post: { tags: [Pets] } }\r
  /pets/{id}/purge: { post: { tags: [Pets] } }\r
  /batch: { post: {} }\r
  /a b: { get: {} }\r
`;

  test('can be made from an OpenAPI document, and is used like any other', async () => {
    const { provider, skipped } = await workspace.api('POST /providers/import', {
      id: 'pets',
      document: document(),
    });
    expect(provider).toMatchObject({ name: 'Pet store', batch: ['/v2/batch'] });
    expect(provider.endpoints).toMatchObject({
      'GET /v2/pets': { scope: 'pets.read', name: 'listPets' },
      'POST /v2/pets': { scope: 'pets.write' },
      'POST /v2/pets/{id}/purge': { scope: 'pets.delete' },
    });
    expect(skipped.map(({ endpoint }) => endpoint)).toEqual(['POST /v2/batch', 'GET /v2/a b']);
    const { proxyUrls } = await workspace.api('POST /accounts', {
      provider: 'pets',
      auth: { type: 'api_key', key: api.token },
    });
    await workspace.api('POST /rules', { connection: 'pet-store', target: 'read', effect: 'allow' });
    const client = new ProxyClient(
      proxyUrls[0],
      (await workspace.addAgent([], { accounts: ['pet-store'] })).key,
    );
    expect((await client.send('GET /v2/pets')).status).toBe(200);
    expect((await (await TestWorkspace.create()).request('GET /providers/pets')).status).toBe(404);
  });

  test('cannot take stored credentials elsewhere, or void a rule', async () => {
    await api.addAccount(workspace, 'gmail');
    await workspace.api('POST /rules', { connection: 'gmail', target: 'gmail.send', effect: 'block' });
    const stored = await workspace.api('GET /providers/mock-gmail');
    const replace = (changes) => refusal('PUT /providers/mock-gmail', { ...stored, ...changes });
    expect(await replace({ hosts: [api.host, 'example.com'] })).toMatch(/cannot change/);
    expect(await replace({ oauth: { ...stored.oauth, tokenUrl: 'https://example.com/token' } })).toMatch(
      /cannot change/,
    );
    expect(await replace({ scopes: {}, endpoints: {}, escalations: [] })).toMatch(
      /A rule names scope:gmail.send/,
    );
    expect(await replace({ hosts: ['*.example.com'] })).toMatch(/exact host/);
    expect(await replace({ name: 'Renamed' })).toBeUndefined();
    expect(await refusal('DELETE /providers/mock-gmail')).toMatch(/Remove the accounts/);
    expect(await refusal('POST /providers', { ...stored, id: 'gmail' })).toMatch(/already exists/);
  });

  test.each([
    ['paths: [', /not JSON or YAML/],
    ['{"info": {}}', /neither OpenAPI 3 nor Swagger 2/],
    ['{"swagger": "2.0", "paths": {}}', /give hosts/],
    ['{"swagger": "2.0", "host": "example.com"}', /no operation/],
  ])('is not made from %s', async (given, reason) => {
    expect(await refusal('POST /providers/import', { id: 'pets', document: given })).toMatch(reason);
  });
});
