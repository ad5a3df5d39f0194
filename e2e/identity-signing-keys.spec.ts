import { createLocalJWKSet, decodeJwt, decodeProtectedHeader, jwtVerify } from 'jose';
import { IdentityProvider } from '#testing/identity-provider';
import { askVault } from '#testing/inspection';
import { requestJson } from '#testing/request-json';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { startTestStack } from '#testing/test-stack';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { cliOf } from './cli/cli-runner.js';
import { OAuthClient } from './sign-in/oauth-client.js';

const kidOf = (token) => decodeProtectedHeader(token).kid;
let stack, workspace, upstream, client, tokens, cli;

const admin = (route, body) =>
  requestJson(`${stack.adminUrl}/api/v1${route.split(' ')[1]}`, stack.adminKey, route.split(' ')[0], body);
const jwks = async () => (await fetch(`${stack.edgeUrl}/.well-known/toolgate/jwks.json`)).json();
const ping = { jsonrpc: '2.0', id: 1, method: 'tools/list' };
const statusOf = async (token) => (await requestJson(`${stack.edgeUrl}/mcp`, token, 'POST', ping)).status;
async function refreshed() {
  tokens = await client.refresh(tokens);
  return tokens.access_token;
}
async function statement(token = tokens.access_token) {
  await (await workspace.connect(token)).call('up__echo');
  return upstream.requests().at(-1).headers['toolgate-identity'];
}

// The stack is its own, because its keys and single sign-on are those of a whole instance.
beforeAll(async () => {
  stack = await startTestStack({ replicas: { registry: 2, executor: 2 } });
  workspace = await TestWorkspace.create(stack);
  cli = cliOf(workspace);
  const provider = await IdentityProvider.start([`${stack.adminUrl}/oauth/sso/callback`]);
  await admin('PUT /sso', provider.ssoSettings([{ providerGroup: 'staff', workspace: workspace.id }]));
  provider.people.set('ann', { email: 'ann@example.com', groups: ['staff'] });
  const { browser } = await provider.signInToConsole(stack.adminUrl, 'ann');
  upstream = await ScriptedUpstream.start({ revision: '2026-07-28' });
  await workspace.addServer('up', upstream.url, { assertIdentity: true, availability: 'everyone' });
  client = new OAuthClient(`${stack.adminUrl}/oauth`);
  await client.register();
  tokens = await client.exchange(await client.code(browser, workspace.id));
});
afterAll(() => stack?.stop());

test('an address counts as verified once the identity provider has vouched for it, and only where that is told', async () => {
  expect(decodeJwt(await statement())).toMatchObject({ email: 'ann@example.com', email_verified: true });
  const marked = () => workspace.sql('SELECT FROM registry.members WHERE email_verified');
  await workspace.api('PATCH /servers/up', { assertIdentity: false });
  expect([await statement(), await marked()]).toEqual([undefined, []]);
  await workspace.api('PATCH /servers/up', { assertIdentity: true });
  expect(decodeJwt(await statement()).email_verified).toBe(true);
});

test('a key that was stored without a schedule goes on signing', async () => {
  const path = 'toolgate/data/services/registry/token-signing';
  const read = async () => (await askVault(stack, `GET ${path}`)).body.data.data;
  const { schedule, ...jwk } = await read();
  await askVault(stack, `POST ${path}`, { body: { data: jwk } });
  await admin('POST /signing-keys/rotate', { only: ['identity_assertions'] });
  expect((await until(async () => (await read()).schedule))[0].jwk).toEqual(jwk);
  expect(kidOf(await refreshed())).toBe(jwk.kid);
});

test('rotations at once sign nobody out, and use only keys that were published ahead', async () => {
  const [oldToken, oldStatement, cached] = [tokens.access_token, await statement(), await jwks()];
  const answers = await Promise.all([1, 2, 3, 4].map(() => admin('POST /signing-keys/rotate')));
  expect(answers.map(({ status }) => status)).toEqual([200, 200, 200, 200]);
  expect(new Set(answers.map(({ body }) => body.keys[0].keyId)).size).toBe(2);

  await until(async () => kidOf(await refreshed()) !== kidOf(oldToken));
  expect([await statusOf(oldToken), await statusOf(tokens.access_token)]).toEqual([200, 200]);
  await jwtVerify(await statement(), createLocalJWKSet(cached));
  await jwtVerify(oldStatement, createLocalJWKSet(await jwks()));
  expect(JSON.stringify(await jwks())).not.toContain('"d"');
  await cli.ok('audit verify');
  await until(async () => (await admin('GET /audit')).text.includes('signing_keys.rotated'));
});

test('after a leak the old keys are dropped, and a client only has to refresh', async () => {
  const [oldToken, old] = [tokens.access_token, (await jwks()).keys.map(({ kid }) => kid)];
  expect((await cli.run('signing-keys rotate --drop-old')).stderr).toContain('add --yes');
  const { keys } = await cli.json('signing-keys rotate --drop-old --yes');
  await until(async () => kidOf(await refreshed()) === keys[0].keyId);
  expect(await statusOf(tokens.access_token)).toBe(200);
  await until(async () => (await statusOf(oldToken)) === 401);
  await until(async () => !(await jwks()).keys.some(({ kid }) => old.includes(kid)));
  for (let call = 0; call < 6; call++) expect(kidOf(await statement())).toBe(keys[1].keyId);
});

test("a policy in Vault from before costs only the audit key's rotation", async () => {
  const path = 'sys/policies/acl/toolgate-audit';
  const { policy } = (await askVault(stack, `GET ${path}`)).body.data;
  await askVault(stack, `PUT ${path}`, { body: { policy: policy.replace(/.*\/rotate.*\n/, '') } });
  expect((await admin('POST /signing-keys/rotate')).text).toMatch(
    /provision vault.*Rotated: access_tokens, identity/,
  );
});
