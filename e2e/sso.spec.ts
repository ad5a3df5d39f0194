import { allowClient, connectThroughBrowser, launchChromium, signInBySso } from '#testing/browser-sign-in';
import { connectServer } from '#testing/connecting';
import { FormBrowser } from '#testing/form-browser';
import { IdentityProvider } from '#testing/identity-provider';
import { OAuthUpstream } from '#testing/oauth-upstream';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { acceptInvitation, PASSWORD, TestPerson } from '#testing/test-person';
import { startTestStack } from '#testing/test-stack';
import { requestJson } from '#testing/request-json';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { cliOf } from './cli/cli-runner.js';
import { watchForLeaks } from './sign-in/canary.js';
import { OAuthClient } from './sign-in/oauth-client.js';
import { SECRET, VendorMock } from './sign-in/vendor-mock.js';

/** With a recheck every second, and room for a busy machine. */
const STATED_MS = 6000;
let stack, provider, workspace, other, chromium, leaksOf;
let count = 0;

const admin = (route, body, credentials = stack.adminKey) =>
  requestJson(`${stack.adminUrl}/api/v1${route.split(' ')[1]}`, credentials, route.split(' ')[0], body);
const configure = (changes, mappings = [], query = '') =>
  admin(`PUT /sso${query}`, {
    ...provider.ssoSettings([
      { providerGroup: 'staff', workspace: workspace.id },
      { providerGroup: 'finance', workspace: workspace.id, role: 'power_user', groups: ['finance'] },
      { providerGroup: 'lab', workspace: other.id },
      ...mappings,
    ]),
    ...changes,
  });
const signIn = (login) => provider.signInToConsole(stack.adminUrl, login);
const toolsStatus = async (key) => (await requestJson(`${stack.edgeUrl}/v1/tools`, key, 'GET')).status;

function hire(groups, claims) {
  const login = `person-${++count}`;
  provider.people.set(login, { email: `${login}@example.com`, groups, ...claims });
  return login;
}

/** Waits until a check of this person has ended. */
async function nextCheckOf(login) {
  const dueAt = async () =>
    (await workspace.sql('SELECT check_at::text FROM registry.identities WHERE subject = $1', [login]))[0]
      .check_at;
  const before = await dueAt();
  await until(async () => (await dueAt()) !== before);
}

/** A person with everything that they can hold. */
async function equipped(groups) {
  const login = hire(groups);
  const { browser, cookie } = await signIn(login);
  const client = new OAuthClient(`${stack.adminUrl}/oauth`);
  await client.register();
  const tokens = await client.exchange(await client.code(browser, workspace.id));
  const issue = async (kind) => (await workspace.api('POST /keys', { kind }, { cookie })).key;
  const [key, managementKey] = [await issue('personal'), await issue('management')];
  const mcp = await workspace.connect(tokens.access_token);
  return { login, cookie, client, tokens, key, managementKey, mcp };
}

beforeAll(async () => {
  stack = await startTestStack({ replicas: { registry: 2 }, env: { TOOLGATE_SSO_RECHECK_SECONDS: '1' } });
  leaksOf = await watchForLeaks(stack);
  provider = await IdentityProvider.start([`${stack.adminUrl}/oauth/sso/callback`]);
  [workspace, other] = [await TestWorkspace.create(stack), await TestWorkspace.create(stack)];
  await workspace.addServer('bank', (await ScriptedUpstream.start({ tools: { pay: () => 'paid' } })).url);
  await workspace.api('POST /groups', { name: 'finance', servers: ['bank'] });
  expect((await configure()).status).toBe(200);
  chromium = await launchChromium();
});
afterAll(() => Promise.all([chromium?.close(), stack.stop()]));

test.each(['1.x', '2.x'])(
  'SDK %s, given only the URL, signs in with Chromium and calls a tool',
  async (sdk) => {
    const page = await chromium.newPage();
    const violations = [];
    page.on(
      'console',
      (message) => /Content Security Policy/.test(message.text()) && violations.push(message.text()),
    );
    const client = await connectThroughBrowser(sdk, `${stack.edgeUrl}/mcp`, page, async () => {
      await signInBySso(page, hire(['finance', 'lab']));
      await page.getByRole('heading', { name: `Connect SDK ${sdk}?` }).waitFor();
      await allowClient(page, workspace.id);
    });
    expect((await client.callTool({ name: 'bank__pay', arguments: {} })).content[0].text).toBe('paid');
    expect(violations).toEqual([]);
    await client.close();
  },
);

test('two people, on SDK 1.x and 2.x, are told to connect an upstream, do so, and call it as themselves', async () => {
  const upstream = await OAuthUpstream.start();
  const auth = { type: 'oauth', grant: 'per_person' };
  await other.api('POST /servers', {
    label: 'crm',
    url: upstream.url,
    auth,
    defaultEffect: 'allow',
    availability: 'everyone',
  });
  const clients = [];
  for (const sdk of ['1.x', '2.x']) {
    const page = await chromium.newPage();
    const client = await connectThroughBrowser(sdk, `${stack.edgeUrl}/mcp`, page, async () => {
      await signInBySso(page, hire(['lab']));
      await allowClient(page);
    });
    const names = async () => (await client.listTools()).tools.map(({ name }) => name);
    expect(client.getInstructions()).toContain('toolgate__connect');
    expect(await names()).not.toContain('crm__whoami');

    const { content } = await client.callTool({ name: 'toolgate__connect', arguments: { server: 'crm' } });
    upstream.account = `user of ${sdk}`;
    await page.goto(/http\S+/.exec(content[0].text)[0]);
    await page.getByRole('button', { name: 'Connect', exact: true }).click();
    await page.getByRole('heading', { name: 'Connected', exact: true }).waitFor();
    expect(await names()).toContain('crm__whoami');
    clients.push(client);
  }
  const results = await Promise.all(
    clients.map((client) => client.callTool({ name: 'crm__whoami', arguments: {} })),
  );
  expect(results.map(({ content }) => content[0].text)).toEqual(['user of 1.x', 'user of 2.x']);
  await Promise.all(clients.map((client) => client.close()));
});

test('the secret is write-only, and a mistake changes nothing', async () => {
  expect((await admin('GET /sso')).text).not.toContain(provider.clientSecret);
  expect((await configure({ clientSecret: undefined, clientId: 'another' })).status).toBe(422);
  expect((await configure({ issuer: `${provider.issuer}/wrong` })).status).toBe(502);
  expect((await configure({ mappings: [{ providerGroup: '*', workspace: 'missing' }] })).status).toBe(400);
  expect((await configure({ clientSecret: '' })).status).toBe(200);
  expect((await signIn(hire(['staff']))).status).toBe(200);
});

test('leaving a group takes its servers and role from tokens that were issued before', async () => {
  const { login, mcp, cookie } = await equipped(['staff', 'finance']);
  const me = () => workspace.api('GET /people/me', undefined, { cookie });
  expect(await me()).toMatchObject({ role: 'power_user', groups: ['finance'] });
  expect(await mcp.toolNames()).toEqual(['bank__pay']);
  provider.people.get(login).groups = ['staff'];
  await until(async () => (await mcp.toolNames()).length === 0, STATED_MS);
  expect(await me()).toMatchObject({ role: 'member', groups: [] });
});

test.each([
  ['the provider', (login) => provider.people.delete(login)],
  ['the last mapped group', (login) => (provider.people.get(login).groups = [])],
])('removal from %s ends tokens, streams, sessions and keys', async (_from, remove) => {
  const { login, mcp, cookie, client, tokens, key, managementKey } = await equipped(['staff']);
  const stream = await mcp.listen();
  remove(login);
  await until(async () => (await mcp.request('tools/list')).status === 401, STATED_MS);
  await stream.ended;
  expect(await toolsStatus(key)).toBe(401);
  expect((await client.refresh(tokens)).error).toBe('invalid_grant');
  expect((await workspace.request('GET /keys', undefined, managementKey)).status).toBe(401);
  expect([401, 404]).toContain((await workspace.request('GET /keys', undefined, { cookie })).status);
});

test('an outage of the provider ends access only after the longest age, and only until it is back', async () => {
  const { login, key } = await equipped(['staff']);
  provider.isDown = true;
  try {
    await nextCheckOf(login);
    expect(await toolsStatus(key)).toBe(200);
    await workspace.sql(
      "UPDATE registry.identities SET confirmed_at = now() - interval '13 h' WHERE subject = $1",
      [login],
    );
    await until(async () => (await toolsStatus(key)) === 401, STATED_MS);
  } finally {
    provider.isDown = false;
  }
  await until(async () => (await toolsStatus(key)) === 200);
});

test("whoever claimed an address through an invitation keeps nothing of its owner's", async () => {
  const login = hire(['staff']);
  const { email } = provider.people.get(login);
  const claimer = await TestPerson.invite(other, email, { role: 'power_user' });
  await claimer.api('POST /agents', { name: 'planted' });
  const planted = await claimer.api('POST /agents/planted/keys', {});
  const key = await claimer.personalKey();
  const upstream = await OAuthUpstream.start();
  await other.api('POST /servers', {
    label: 'files',
    url: upstream.url,
    auth: { type: 'oauth', grant: 'per_person' },
  });
  await connectServer(claimer, 'files');
  await claimer.api('POST /servers', {
    label: 'mine',
    personal: true,
    url: upstream.url,
    auth: { type: 'bearer', token: 't' },
  });
  const app = { type: 'oauth', clientId: 'app' };
  await claimer.api('POST /accounts', {
    provider: 'gmail',
    personal: true,
    auth: { ...app, clientSecret: 's' },
  });

  const { cookie } = await signIn(login);
  const dropped = { enabled: false, status: 'needs_credential' };
  const edit = async (patch) => (await other.request('PATCH /accounts/gmail', patch, { cookie })).body;
  expect(await edit({ name: 'Mail' })).toMatchObject({ ...dropped, auth: app });
  for (const patch of [{ enabled: true }, { auth: app }])
    expect((await edit(patch)).code).toBe('credential_required');
  expect((await edit({ auth: { ...app, clientSecret: 'new' }, enabled: true })).status).toBe('not_connected');
  expect((await other.api('GET /servers/files/grant', undefined, { cookie })).status).toBe('not_connected');
  expect(await other.api('GET /servers/mine', undefined, { cookie })).toMatchObject({
    ...dropped,
    auth: { type: 'none' },
    droppedAuth: { type: 'bearer' },
  });
  expect(upstream.consents).toMatchObject([{ isRevoked: true }]);
  expect((await admin('GET /session', undefined, { cookie: claimer.cookie })).status).toBe(401);
  expect((await admin('POST /session', { email, password: PASSWORD }, {})).status).toBe(401);
  expect([await toolsStatus(key), await toolsStatus(planted.key)]).toEqual([401, 401]);
  await expect(TestPerson.invite(other, email, {})).rejects.toThrow('has no password');
});

describe('a first sign-in', () => {
  let login, person, key;
  beforeEach(async () => {
    login = hire(['staff']);
    person = await TestPerson.invite(workspace, provider.people.get(login).email, {});
    ({ key } = await person.api('POST /keys', { kind: 'personal', name: 'Laptop' }));
  });

  test('says what it ends, to the operator and to the person, before it does', async () => {
    const upstream = await OAuthUpstream.start();
    const auth = { type: 'oauth', grant: 'per_person' };
    await workspace.api('POST /servers', { label: 'wiki', url: upstream.url, auth, availability: 'opt_in' });
    await person.api('PUT /people/me/servers/wiki', { on: true });
    await connectServer(person, 'wiki');
    await person.api('POST /servers', { label: 'notes', personal: true, url: upstream.url });
    const { text } = await provider.signInToConsole(stack.adminUrl, login, { confirms: false });
    for (const lost of ['password', 'Laptop', 'wiki', 'notes']) expect(text).toContain(lost);
    expect([await toolsStatus(key), (await person.request('GET /keys')).status]).toEqual([200, 200]);

    const { body } = await admin('POST /sso/preview', { settings: provider.ssoSettings([]) });
    expect(body.firstSignIns.find(({ email }) => email === person.email)).toMatchObject({
      hasPassword: true,
      losses: ['Laptop', 'notes', 'wiki'].map((name) => expect.stringContaining(name)),
    });
  });

  test('can be confirmed twice, and only by the browser that began it', async () => {
    const { browser, url } = await provider.signInToConsole(stack.adminUrl, login, { confirms: false });
    expect((await new FormBrowser([stack.adminUrl]).visit(url, {})).status).toBe(410);
    const clicks = [
      ...(await Promise.all([0, 1].map(() => browser.visit(url, {})))),
      await browser.visit(url, {}),
    ];
    expect(clicks.map((click) => click.url)).toEqual(Array(3).fill(`${stack.adminUrl}/`));
    const session = { cookie: browser.cookieFor(`${stack.adminUrl}/`) };
    expect((await admin('GET /session', undefined, session)).body.hasPassword).toBe(false);
    expect((await admin('PUT /session/password', { newPassword: PASSWORD }, session)).status).toBe(403);
    expect(await toolsStatus(key)).toBe(401);
  });

  test('can be tested with settings that are not saved, which changes nothing', async () => {
    const tryOut = async (changes) => {
      const mappings = [{ providerGroup: 'staff', workspace: other.id, role: 'admin' }];
      const { body } = await admin('POST /sso/test', { ...provider.ssoSettings(mappings), ...changes });
      const browser = new FormBrowser([stack.adminUrl, provider.issuer]);
      const { text } = await browser.visit((await browser.visit(body.url)).url, { login });
      expect(browser.cookieFor(`${stack.adminUrl}/`)).not.toContain('toolgate_session');
      return text;
    };
    const before = (await admin('GET /sso')).body;
    const text = await tryOut();
    for (const shown of [person.email, 'staff', `${other.id}: admin`, 'Laptop'])
      expect(text).toContain(shown);
    expect(await tryOut({ clientSecret: 'wrong' })).toContain('client secret');
    expect((await admin('GET /sso')).body).toEqual(before);
    expect([await toolsStatus(key), (await other.request(`GET /people/${person.email}`)).status]).toEqual([
      200, 404,
    ]);
  });
});

test('a preview names whom an end or a change would suspend', async () => {
  const login = hire(['staff', 'lab']);
  const { email } = provider.people.get(login);
  await signIn(login);
  const suspendedBy = async (body) =>
    (await admin('POST /sso/preview', body)).body.suspended.find((person) => person.email === email)
      ?.workspaces;
  expect(await suspendedBy({ settings: null })).toEqual([workspace.id, other.id].sort());
  const settings = provider.ssoSettings([{ providerGroup: 'staff', workspace: workspace.id }]);
  expect(await suspendedBy({ settings })).toEqual([other.id]);
});

test('a suspended person is told so, and an outsider nothing', async () => {
  const { login, cookie, key, managementKey, client } = await equipped(['staff']);
  provider.people.get(login).groups = [];
  await until(async () => (await workspace.request('GET /keys', undefined, { cookie })).status === 404);
  const detailOf = async (of, credentials) =>
    (await of.request('GET /keys', undefined, credentials)).body.detail;
  expect(await detailOf(workspace, { cookie })).toContain('suspended');
  expect(await detailOf(workspace, managementKey)).toContain('suspended');
  await until(async () =>
    /suspended/.test((await requestJson(`${stack.edgeUrl}/v1/tools`, key, 'GET')).text),
  );
  expect(await detailOf(other, { cookie })).toContain('There is no workspace');
  const { items } = await workspace.api('GET /keys?limit=1000');
  expect(items.findLast(({ kind }) => kind === 'personal').suspended).toBe(true);
  const { browser } = await signIn(login);
  expect((await browser.visit(await client.authorizationUrl())).text).toContain('suspended');
  expect((await admin('GET /session', undefined, { cookie })).body).toMatchObject({
    workspaces: [],
    suspendedIn: [{ id: workspace.id }],
  });
});

test('a group that a mapping names cannot be removed', async () => {
  expect((await workspace.request('DELETE /groups/finance')).body).toMatchObject({
    status: 409,
    detail: expect.stringContaining('single sign-on'),
  });
  expect((await workspace.api('GET /groups/finance/uses')).mappings).toEqual(['finance']);
});

test('error pages have a way on', async () => {
  const { text, browser } = await signIn(hire(['strangers']));
  expect(text).toContain(`href="${stack.adminUrl}/oauth/sso/start?console=%2F"`);
  for (const path of ['sso/callback?state=old', 'interaction/old', 'authorize'])
    expect((await browser.visit(`${stack.adminUrl}/oauth/${path}`)).text).toContain(
      `href="${stack.adminUrl}/"`,
    );
});

test('an account needs a mapped group and a verified address that nobody else holds', async () => {
  expect((await signIn(hire(['strangers']))).status).toBe(403);
  expect((await signIn(hire(['staff'], { email_verified: false }))).status).toBe(403);
  const email = 'reassigned@example.com';
  const [first, second] = [hire(['staff'], { email }), hire(['staff'], { email })];
  const former = await signIn(first);
  expect([former.status, (await signIn(second)).status]).toEqual([200, 403]);
  const callsAfterOneMore = async ({ cookie }) => {
    await workspace.api('POST /calls', { tool: 'toolgate__list_connections' }, { cookie });
    return (await workspace.api('GET /audit', undefined, { cookie })).items.length;
  };
  expect(await callsAfterOneMore(former)).toBe(1);

  await admin(`DELETE /sso/identities/${email}`);
  const next = await signIn(second);
  expect([next.status, await callsAfterOneMore(next)]).toEqual([200, 1]);
});

test('a removal holds through checks and sign-ins, until an admin lifts it', async () => {
  const login = hire(['staff', 'lab']);
  const { email } = provider.people.get(login);
  const statusWith = async ({ cookie }) =>
    (await workspace.request('GET /people/me', undefined, { cookie })).status;
  const session = await signIn(login);
  await workspace.api(`DELETE /people/${email}`);
  await nextCheckOf(login);
  expect([await statusWith(session), await statusWith(await signIn(login))]).toEqual([404, 404]);
  expect((await other.request('GET /people/me', undefined, { cookie: session.cookie })).status).toBe(200);
  expect((await workspace.api('GET /removals')).items).toMatchObject([{ email, removedBy: 'admin-key' }]);
  await workspace.api(`DELETE /removals/${email}`);
  expect(await statusWith(await signIn(login))).toBe(200);
});

test('a provider that keeps to the standard gives a refresh token, and admins see when there is none', async () => {
  const lacksToken = async (login) => {
    const { cookie } = await signIn(login);
    return (await workspace.api('GET /people/me', undefined, { cookie })).lacksRefreshToken;
  };
  expect(await lacksToken(hire(['staff']))).toBe(false);
  await configure({ parameters: { prompt: '' } });
  expect(await lacksToken(hire(['staff']))).toBe(true);
  expect((await configure()).body.withoutRefreshToken).toBe(1);
});

describe('the last admin', () => {
  let own, login, email;
  const bosses = (role) => [{ providerGroup: own.id, workspace: own.id, role }];
  const standing = () => own.api(`GET /people/${email}`);
  beforeEach(async () => {
    own = await TestWorkspace.create(stack);
    login = hire([own.id]);
    ({ email } = provider.people.get(login));
    await configure({}, bosses('admin'));
  });
  afterEach(async () => {
    await own.api(`DELETE /people/${email}`);
    await configure({}, [], '?force=true');
  });

  test('is not locked out by settings, unless they are forced', async () => {
    await signIn(login);
    const answers = [
      await configure({}, bosses('member')),
      await configure(),
      await configure({ groupsClaim: 'teams' }, bosses('admin')),
      await configure({ clientId: 'another' }, bosses('admin')),
      await admin('DELETE /sso'),
    ];
    expect(answers.map(({ status }) => status)).toEqual(Array(5).fill(409));
    expect(answers[0].body.detail).toContain(own.id);
    expect((await configure({}, bosses('member'), '?force=true')).status).toBe(200);
    await until(async () => (await standing()).role === 'member');
  });

  test('keeps a role that came by invitation while no other admin can sign in', async () => {
    await TestPerson.invite(own, email, { role: 'admin' });
    expect((await configure({ passwordSignIn: false }, bosses('admin'))).status).toBe(409);
    await configure({}, bosses('member'));
    await signIn(login);
    expect(await standing()).toMatchObject({ role: 'admin' });
    const successor = await own.invite('admin');
    await until(async () => (await standing()).role === 'member');
    // A role that the next check takes back makes no admin.
    await successor.api(`PATCH /people/${email}`, { role: 'admin' });
    expect((await successor.request('PATCH /people/me', { role: 'member' })).status).toBe(409);
    await own.api(`DELETE /people/${successor.email}`);
  });

  test("is suspended by the provider all the same, without their agents' keys, and the operator gets back in", async () => {
    const { cookie } = await signIn(login);
    await own.api('POST /agents', { name: 'bot' });
    const { key } = await own.api('POST /agents/bot/keys', {}, { cookie });
    const invitation = await own.api(
      'POST /invitations',
      { email: 'friend@example.com', role: 'admin' },
      { cookie },
    );
    provider.people.delete(login);
    await until(async () => (await standing()).suspended);
    expect([await toolsStatus(key), (await acceptInvitation(own, invitation)).status]).toEqual([200, 404]);

    expect((await configure({ passwordSignIn: false }, bosses('admin'))).status).toBe(200);
    expect((await own.request('POST /sign-in-links', { email: 'operator@example.com' })).status).toBe(403);
    const cli = cliOf(own);
    expect((await cli.run(`console --email ${email}`)).stderr).toContain('uses single sign-on');
    const { url } = await cli.json('console --email operator@example.com');
    const { headers } = await admin('POST /session/link', { token: new URL(url).hash.slice(1) }, {});
    const session = { cookie: headers.getSetCookie()[0].split(';')[0] };
    expect(await own.api('GET /people/me', undefined, session)).toMatchObject({ role: 'admin' });
  });
});

test('with passwords off, their sessions end and the console signs in through the provider', async () => {
  const { email, cookie } = await workspace.invite('member');
  await configure({ passwordSignIn: false });
  expect((await admin('POST /session', { email, password: PASSWORD }, {})).status).toBe(403);
  expect((await admin('GET /session', undefined, { cookie })).status).toBe(401);

  const page = await chromium.newPage();
  await page.goto(`${stack.adminUrl}/?kept=1`);
  await page.getByRole('link', { name: 'Continue with Test IdP' }).waitFor();
  expect(await page.getByLabel('Email').count()).toBe(0);
  await signInBySso(page, hire(['staff']));
  await page.getByRole('button', { name: 'Sign out' }).waitFor();
  expect(page.url()).toContain('kept=1');
});

test("neither the provider's tokens nor the client secret are in Postgres, NATS or a log", async () => {
  expect(await leaksOf([provider.clientSecret, ...provider.issued, ...OAuthClient.secrets])).toEqual([]);
});

describe('with a vendor as the provider', () => {
  const use = (issuer, changes = {}) =>
    configure(
      { issuer, clientSecret: SECRET, ...changes },
      [{ providerGroup: '*', workspace: workspace.id }],
      '?force=true',
    );

  async function signInAt(vendor, claims) {
    Object.assign(vendor, {
      account: `person-${++count}`,
      claims: { email: `person-${count}@example.com`, ...claims },
    });
    const browser = new FormBrowser([stack.adminUrl, vendor.origin]);
    return browser.visit(`${stack.adminUrl}/oauth/sso/start?console=/`);
  }

  test('Entra signs in only those whose address it has verified, and of one tenant', async () => {
    const entra = await VendorMock.start('entra');
    expect((await use(`${entra.origin}/common/v2.0`)).body.detail).toMatch(/every Microsoft tenant/);
    expect((await use(`${entra.origin}/contoso.example/v2.0`)).status).toBe(200);
    expect((await signInAt(entra, { xms_edov: true })).status).toBe(200);
    expect((await signInAt(entra, { preferred_username: 'boss@example.com' })).text).toMatch(/xms_edov/);
    await use(entra.issuer, { trustEmails: true });
    expect((await signInAt(entra, { xms_edov: false })).status).toBe(403);
  });

  test('Google gives a refresh token, which disconnecting an account of the same app leaves alone', async () => {
    const google = await VendorMock.start('google');
    await use(google.issuer);
    expect((await signInAt(google, { email_verified: true })).status).toBe(200);
    expect((await admin('GET /sso')).body.withoutRefreshToken).toBe(0);

    const auth = { type: 'oauth', clientId: provider.clientId, clientSecret: SECRET };
    await workspace.api('POST /accounts', {
      label: 'gmail',
      provider: await google.standInFor(workspace, 'gmail'),
      auth,
    });
    await connectServer(workspace, 'gmail');
    expect((await workspace.api('POST /accounts/gmail/disconnect')).revokedUpstream).toBe(false);
    expect(google.requests.filter(({ path }) => path === '/revoke')).toEqual([]);
  });

  test('a sign-in that begins at localhost ends signed in', async () => {
    const google = await VendorMock.start('google');
    google.claims = { email: 'local@example.com', email_verified: true };
    await use(google.issuer);
    const page = await chromium.newPage();
    await page.goto(
      `${stack.adminUrl.replace('127.0.0.1', 'localhost')}/oauth/sso/start?console=/api/v1/session`,
    );
    expect(await page.content()).toContain('local@example.com');
  });
});
