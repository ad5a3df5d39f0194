import { watchPlaces } from '#testing/inspection';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { cliOf, saved } from './cli/cli-runner.js';
import {
  EXCHANGE,
  GATEWAY,
  JWT_BEARER,
  startExchangingProvider,
  TYPE,
} from './exchange/exchanging-provider.js';
import { addServer, allowed, hire, home, stack, workspace } from './exchange/scene.js';

let readPlaces;
beforeAll(async () => {
  readPlaces = await watchPlaces(stack);
});

test.each([
  ['rfc8693', { audience: 'crm', scope: 'read' }, '2026-07-28'],
  ['on_behalf_of', { audience: 'api://crm' }, undefined],
  ['id_jag', { issuer: undefined }, undefined],
])("%s: two people's sign-on tokens are exchanged, each once", async (flow, auth, revision) => {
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

test('a platform learns what id_jag lacks for a person who has never signed in', async () => {
  const { call } = await addServer({ flow: 'id_jag', issuer: undefined }, { issuer: allowed });
  expect(await call(await hire({ signsIn: false }), 'an-id-token')).toContain('auth.idpClientId');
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

test('only an admin sets it or edits its destination, on a shared server at a listed origin', async () => {
  const { label, upstream } = await addServer();
  const [power, admin] = [await workspace.invite('power_user'), await workspace.invite('admin')];
  const auth = { type: 'token_exchange', issuer: home.idp.issuer, ...GATEWAY };
  const add = async (who, more) =>
    (await who.request('POST /servers', { label: 'new', url: upstream.url, auth, ...more })).body.detail;
  expect(await add(power, {})).toMatch(/Only an admin/);
  expect(await add(admin, { personal: true })).toMatch(/only for shared/);
  expect(await add(admin, { url: (await ScriptedUpstream.start()).url })).toMatch(/tokenForwardingOrigins/);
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
  const { origin } = new URL((await ScriptedUpstream.start()).url);
  await from.api('PATCH', { tokenForwardingOrigins: [origin] });
  const add = (words, stdin) =>
    cliOf(from).ok(`servers add ${words} --auth token_exchange --client-id ours`, { stdin });
  await add(`a ${origin}/a --issuer ${origin} --audience crm --subject-token-type jwt`, 'one\n');
  const idp = `--idp-token-endpoint ${origin}/token --idp-client-id theirs --ask-idp-client-secret`;
  await add(`b ${origin}/b --flow id_jag ${idp}`, 'clientSecret=one\nidpClientSecret=two\n');
  const halfway = { type: 'token_exchange', clientId: 'ours', clientSecret: 'three' };
  expect((await from.request('PATCH /servers/b', { auth: halfway })).body.detail).toMatch(/Give both/);

  const text = await cliOf(from).ok('export');
  expect(text).toMatch(/audience: crm[^]*hasIdpClientSecret: true/);
  const stdin = 'a.clientSecret=one\nb.clientSecret=one\nb.idpClientSecret=two\n';
  await cliOf(to).ok(`apply ${saved('w.yaml', text)} --secrets-stdin`, { stdin });
  expect(await cliOf(to).ok('export')).toBe(text);
  expect(await cliOf(to).ok(`apply ${saved('w.yaml', text)}`)).not.toContain('~');
  await cliOf(to).ok(`apply ${saved('w.yaml', text.replace('audience: crm', 'resource: urn:crm'))}`);
  expect((await to.api('GET /servers/a')).auth).toMatchObject({ resource: 'urn:crm', hasClientSecret: true });
});

test('no token of the provider was in NATS, PostgreSQL or a log', async () => {
  const places = Object.values(await readPlaces()).join();
  const tokens = [...home.idp.issued, ...allowed.idp.issued];
  expect(tokens.length).toBeGreaterThan(20);
  expect(tokens.filter((token) => places.includes(token))).toEqual([]);
});
