import { secretIds, watchPlaces } from '#testing/inspection';
import { requestJson } from '#testing/request-json';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { startTestStack } from '#testing/test-stack';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { cliOf, saved } from './cli/cli-runner.js';
import {
  EXCHANGE,
  GATEWAY,
  JWT_BEARER,
  startExchangingProvider,
  TYPE,
} from './exchange/exchanging-provider.js';

let stack, home, allowed, workspace, platformKey, readPlaces;
let count = 0;
const origins = [];

beforeAll(async () => {
  allowed = await startExchangingProvider('https://unused.example/');
  const env = { TOOLGATE_SSO_EXCHANGE_ORIGINS: allowed.idp.issuer };
  stack = await startTestStack({ replicas: { registry: 2, executor: 2 }, env });
  readPlaces = await watchPlaces(stack);
  home = await startExchangingProvider(`${stack.adminUrl}/oauth/sso/callback`);
  workspace = await TestWorkspace.create(stack);
  await workspace.api('POST /groups', { name: 'staff' });
  const sso = home.idp.ssoSettings([{ providerGroup: 'staff', workspace: workspace.id, groups: ['staff'] }]);
  expect((await requestJson(`${stack.adminUrl}/api/v1/sso`, stack.adminKey, 'PUT', sso)).status).toBe(200);
  await workspace.api('POST /agents', { name: 'helper', kind: 'base' });
  const binding = { kind: 'platform', agents: ['helper'], groups: ['staff'] };
  platformKey = (await workspace.api('POST /keys', binding)).key;
});
afterAll(() => stack?.stop());
beforeEach(() => {
  Object.assign(home.settings, { signOnSeconds: 600, exchangedSeconds: 600, givesRefreshToken: true });
  home.requests.length = 0;
});

const emailOf = (login) => `${login}@example.com`;
const bearerOf = ({ headers }) => headers.authorization?.slice('Bearer '.length);
const exchangedIds = async () =>
  (await secretIds(stack, workspace.id)).filter((id) => id.startsWith('exchange-'));

async function hire({ signsIn = true } = {}) {
  const login = `person-${++count}`;
  home.idp.people.set(login, { email: emailOf(login), groups: ['staff'] });
  if (signsIn) await home.idp.signInToConsole(stack.adminUrl, login);
  else await workspace.api('POST /people', { email: emailOf(login), groups: ['staff'] });
  return login;
}

/** A server that takes only the exchanged tokens of `issuer`, and says whose it got. */
async function addServer(auth = {}, { issuer = home, revision = undefined } = {}) {
  const upstream = await ScriptedUpstream.start({
    revision,
    tools: {
      who: (_args, context) => issuer.personOf(bearerOf(context)),
      echo: (_args, context) => bearerOf(context),
    },
    async intercept(request, response) {
      if (request.url.includes('oauth-protected-resource'))
        return response
          .writeHead(200, { 'content-type': 'application/json' })
          .end(JSON.stringify({ resource: upstream.url, authorization_servers: [issuer.idp.issuer] }));
      return !(await issuer.personOf(bearerOf(request))) && response.writeHead(401).end();
    },
  });
  origins.push(new URL(upstream.url).origin);
  await workspace.api('PATCH', { tokenForwardingOrigins: origins });
  const label = `server-${++count}`;
  await workspace.api('POST /servers', {
    label,
    url: upstream.url,
    availability: 'everyone',
    defaultEffect: 'allow',
    auth: { type: 'token_exchange', issuer: home.idp.issuer, ...GATEWAY, ...auth },
  });
  const ask = (route, login, body, userToken) =>
    requestJson(
      `${stack.edgeUrl}/v1${route}`,
      { authorization: `Bearer ${platformKey}`, ...(userToken && { 'x-toolgate-user-token': userToken }) },
      'POST',
      { agent: 'helper', person: emailOf(login), ...body },
    );
  /** The tool's answer, or the whole body if there is none. */
  const call = async (login, userToken = undefined, { tool = 'who', ...more } = {}) => {
    const { body, text } = await ask(
      '/calls',
      login,
      { tool: `${label}__${tool}`, arguments: {}, ...more },
      userToken,
    );
    return body.result?.content[0].text ?? text;
  };
  return { upstream, label, call };
}

test.each([
  ['rfc8693', { audience: 'crm', scope: 'read' }, '2026-07-28'],
  ['on_behalf_of', { audience: 'api://crm' }, undefined],
  ['id_jag', { issuer: undefined }, undefined],
])('%s: two people call at once, each as themselves and with one exchange', async (flow, auth, revision) => {
  const issuer = flow === 'id_jag' ? allowed : home;
  const { call, upstream } = await addServer({ flow, ...auth }, { issuer, revision });
  const people = [await hire(), await hire()];
  const callers = Array.from({ length: 12 }, (_, at) => people[at % 2]);
  expect(await Promise.all(callers.map((login) => call(login)))).toEqual(callers);

  const asked = {
    rfc8693: { grant_type: EXCHANGE, client: 'gateway', subject_token_type: `${TYPE}access_token`, ...auth },
    on_behalf_of: {
      grant_type: JWT_BEARER,
      requested_token_use: 'on_behalf_of',
      scope: 'api://crm/.default',
    },
    id_jag: { client: 'toolgate', audience: allowed.idp.issuer, resource: upstream.url },
  }[flow];
  expect(home.requests).toMatchObject([asked, asked]);
  expect(await call(people[0], undefined, { tool: 'echo' })).not.toContain(
    bearerOf(upstream.requests().at(-1)),
  );
});

test('a kept token serves only calls that bring what it was exchanged for', async () => {
  const { call, upstream } = await addServer();
  const [ann, bob] = [await hire({ signsIn: false }), await hire({ signsIn: false })];
  const [annsToken, bobsToken] = [await home.tokenOf(ann), await home.tokenOf(bob)];
  expect([await call(ann, annsToken), await call(ann, annsToken)]).toEqual([ann, ann]);
  expect(home.requests).toMatchObject([{ subject_token: annsToken, resource: upstream.url }]);

  expect(await call(ann)).toMatch(/credential_required.*sso\/start|sso\/start.*credential_required/);
  const refusal = await call(ann, 'a-made-up-token');
  expect(refusal).toMatch(/forwarded token could not be exchanged.*invalid_grant/);
  expect(refusal).not.toContain('a-made-up-token');
  expect([await call(ann, bobsToken), await call(ann, annsToken)]).toEqual([bob, ann]);
  expect(home.requests).toHaveLength(3);
  expect(upstream.requests()).toHaveLength(4);
});

test('a refused or expired token is exchanged anew, and a refused exchange ends the call', async () => {
  const { call, upstream, label } = await addServer();
  const ann = await hire();
  const revokeLatest = () => home.revoke(bearerOf(upstream.requests().at(-1)));
  await call(ann);
  await revokeLatest();
  home.settings.exchangedSeconds = 2;
  expect([await call(ann), home.requests.length]).toEqual([ann, 2]);
  home.settings.exchangedSeconds = 600;
  await until(async () => (await call(ann)) === ann && home.requests.length === 3);

  await revokeLatest();
  home.refused.add(ann);
  expect(await call(ann)).toMatch(/single-sign-on token could not be exchanged.*invalid_grant/);
  const sent = upstream.requests().length;
  expect(await call(ann, 'no-good')).toMatch(/invalid_grant/);
  expect(await call(ann)).toMatch(/invalid_grant/);
  expect(upstream.requests()).toHaveLength(sent);

  await expect(workspace.client([label], { label })).rejects.toThrow('this call is made for none');
});

test('an old sign-on token is renewed without losing the rotating refresh token', async () => {
  home.settings.signOnSeconds = 5;
  const ann = await hire();
  const first = home.idp.issued.at(-3);
  const servers = [await addServer(), await addServer(), await addServer()];
  expect(await Promise.all(servers.map(({ call }) => call(ann)))).toEqual([ann, ann, ann]);
  expect(home.requests.map(({ subject_token }) => subject_token)).not.toContain(first);
  expect(await (await addServer()).call(ann)).toBe(ann);
});

test('without a refresh token it works while the token lasts, and again after a sign-in', async () => {
  Object.assign(home.settings, { givesRefreshToken: false, signOnSeconds: 3, exchangedSeconds: 2 });
  const { call } = await addServer();
  const ann = await hire();
  expect(await call(ann)).toBe(ann);
  await until(async () => /sign in again at .*sso\/start/.test(await call(ann)));
  await home.idp.signInToConsole(stack.adminUrl, ann);
  expect(await call(ann)).toBe(ann);
});

test('a sign-on token goes only to the identity provider and the origins that the operator allows', async () => {
  const ann = await hire();
  const other = await startExchangingProvider('https://unused.example/');
  const { call } = await addServer({ issuer: other.idp.issuer }, { issuer: other });
  expect(await call(ann)).toContain('TOOLGATE_SSO_EXCHANGE_ORIGINS');
  const asIdp = { flow: 'id_jag', idpTokenEndpoint: `${other.idp.issuer}/token`, idpClientId: 'gateway' };
  expect(await (await addServer(asIdp)).call(ann)).toContain('TOOLGATE_SSO_EXCHANGE_ORIGINS');
  const elsewhere = await addServer({ flow: 'id_jag', tokenEndpoint: `${other.idp.issuer}/token` });
  expect(await elsewhere.call(ann)).toContain('neither at the origin of the issuer');
  expect(other.requests).toEqual([]);
  expect(await call(ann, await other.tokenOf(ann))).toBe(ann);

  await (await addServer({ issuer: allowed.idp.issuer })).call(ann);
  expect(home.idp.issued).toContain(allowed.requests.at(-1).subject_token);
});

test('an approved call runs with the token that came with it', async () => {
  const { call, label, upstream } = await addServer();
  await workspace.api('POST /rules', { connection: label, target: '*', effect: 'review' });
  const ann = await hire({ signsIn: false });
  await call(ann, await home.tokenOf(ann), { async: true });
  await workspace.api(`POST /approvals/${(await workspace.nextApproval()).id}/decision`, {
    decision: 'approve',
  });
  expect(await home.personOf(bearerOf(await until(() => upstream.requests()[0])))).toBe(ann);
  expect(await call(ann)).toContain('sso/start');
});

test('tokens end with a change of the settings, the listed origin, a suspension and the membership', async () => {
  const before = await exchangedIds();
  const { call, label } = await addServer();
  const [ann, bob] = [await hire(), await hire()];
  const kept = (number) =>
    until(async () => (await exchangedIds()).filter((id) => !before.includes(id)).length === number);
  await call(ann);
  const first = (await exchangedIds()).find((id) => !before.includes(id));
  await workspace.api(`PATCH /servers/${label}`, {
    auth: { type: 'token_exchange', clientId: 'gateway', audience: 'other' },
  });
  await until(async () => !(await exchangedIds()).includes(first));
  expect([await call(ann), await call(bob)]).toEqual([ann, bob]);
  expect(home.requests.map(({ audience }) => audience)).toEqual([undefined, 'other', 'other']);

  await workspace.api('PATCH', { tokenForwardingOrigins: origins.slice(0, -1) });
  expect(await call(ann)).toContain('tokenForwardingOrigins');
  await workspace.api(`DELETE /people/${emailOf(ann)}`);
  await kept(1);
  home.idp.people.get(bob).groups = [];
  await home.idp.signInToConsole(stack.adminUrl, bob);
  await kept(0);
});

test('only an admin sets it or edits its destination, on a shared server at a listed origin', async () => {
  const { label, upstream } = await addServer();
  const [power, admin] = [await workspace.invite('power_user'), await workspace.invite('admin')];
  const auth = { type: 'token_exchange', issuer: home.idp.issuer, ...GATEWAY };
  const add = async (who, more) =>
    (await who.request('POST /servers', { label: 'new', url: upstream.url, auth, ...more })).body.detail;
  expect(await add(power, {})).toMatch(/Only an admin/);
  expect(await add(admin, { personal: true })).toMatch(/only for shared/);
  expect(await add(admin, { url: 'https://unlisted.example/mcp' })).toMatch(/tokenForwardingOrigins/);
  expect(await add(admin, { auth: { ...auth, issuer: null } })).toMatch(/^auth.tokenEndpoint/);
  expect(await add(admin, { auth: { ...auth, flow: 'on_behalf_of' } })).toMatch(/^auth.scope/);
  expect(await add(admin, { auth: { ...auth, flow: 'id_jag', audience: 'a' } })).toMatch(/^auth.audience/);

  const shown = (await workspace.api(`GET /servers/${label}`)).auth;
  const edit = async (patch) => (await power.request(`PATCH /servers/${label}`, patch)).status;
  for (const patch of [
    { url: `${upstream.url}/other`, auth },
    { auth: { ...shown, audience: 'payroll' } },
    { auth: { type: 'bearer', token: 'shared' } },
    { headers: { 'X-Backend': 'mine' } },
  ])
    expect([403, 422]).toContain(await edit(patch));
  expect(await edit({ description: 'The CRM', auth: shown, headers: {} })).toBe(200);
});

test('the command line and the workspace file have every field, and both secrets', async () => {
  const [from, to] = [await TestWorkspace.create(stack), await TestWorkspace.create(stack)];
  await from.api('PATCH', { tokenForwardingOrigins: ['https://crm.example'] });
  const add = (words, stdin) =>
    cliOf(from).ok(`servers add ${words} --auth token_exchange --client-id ours`, { stdin });
  await add(
    'a https://crm.example/a --issuer https://id.example --audience crm --subject-token-type jwt',
    'one\n',
  );
  const idp = '--idp-token-endpoint https://id.example/token --idp-client-id theirs --ask-idp-client-secret';
  await add(`b https://crm.example/b --flow id_jag ${idp}`, 'clientSecret=one\nidpClientSecret=two\n');
  const halfway = { type: 'token_exchange', clientId: 'ours', clientSecret: 'three' };
  expect((await from.request('PATCH /servers/b', { auth: halfway })).body.detail).toMatch(/Give both/);

  const text = await cliOf(from).ok('export');
  expect(text).toMatch(/audience: crm[^]*hasIdpClientSecret: true/);
  const stdin = 'a.clientSecret=one\nb.clientSecret=one\nb.idpClientSecret=two\n';
  await cliOf(to).ok(`apply ${saved('w.yaml', text)} --secrets-stdin`, { stdin });
  expect(await cliOf(to).ok('export')).toBe(text);
  await cliOf(to).ok(`apply ${saved('w.yaml', text.replace('audience: crm', 'resource: urn:crm'))}`);
  expect((await to.api('GET /servers/a')).auth).toMatchObject({ resource: 'urn:crm', hasClientSecret: true });
});

test('no token of the provider was in NATS, PostgreSQL or a log', async () => {
  const places = Object.values(await readPlaces()).join();
  const tokens = [...home.idp.issued, ...allowed.idp.issued];
  expect(tokens.length).toBeGreaterThan(20);
  expect(tokens.filter((token) => places.includes(token))).toEqual([]);
});
