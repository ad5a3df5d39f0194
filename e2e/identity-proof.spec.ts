import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { decodeJwt, decodeProtectedHeader } from 'jose';
import { visit } from '#testing/connecting';
import { FormBrowser } from '#testing/form-browser';
import { IdentityProvider } from '#testing/identity-provider';
import { askVault, watchPlaces } from '#testing/inspection';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { cliOf, saved } from './cli/cli-runner.js';
import { features, startProtectedServer } from './proof/protected-server.js';

const BY_KEY = { type: 'client_credentials', clientId: 'gate', clientAuth: 'private_key_jwt' };
/** For tests in which nothing is called. */
const UNUSED_URL = 'http://127.0.0.1:9/mcp';

let workspace, idp, assertions;

beforeEach(async () => {
  workspace = await TestWorkspace.create();
});

/** oidc-provider with one client, whose `registered` metadata can be filled in later. It demands DPoP nonces. */
async function startProvider(registered) {
  const dPoP = { enabled: true, nonceSecret: randomBytes(32), requireNonce: () => true };
  idp = await IdentityProvider.start([], {
    clients: [],
    features: { ...features, dPoP },
    scopes: ['openid', 'offline_access', 'use'],
    // Its own fetch refuses loopback, where the edge is.
    fetch: (url) => fetch(url),
  });
  assertions = [];
  idp.provider.on('grant.success', ({ oidc }) => assertions.push(oidc.params.client_assertion));
  const client = {
    client_id: 'gate',
    token_endpoint_auth_method: 'private_key_jwt',
    grant_types: ['authorization_code', 'refresh_token', 'client_credentials'],
    redirect_uris: [`${workspace.stack.adminUrl}/api/v1/oauth/callback`],
  };
  const register = (metadata) => idp.provider.Client.adapter.upsert('gate', { ...client, ...metadata });
  if (registered) await register(registered);
  return register;
}

const add = (url, auth, more = {}) =>
  workspace.api('POST /servers', {
    label: 'crm',
    url,
    auth,
    defaultEffect: 'allow',
    availability: 'everyone',
    acceptChanges: 'automatic',
    ...more,
  });

async function whoami() {
  await workspace.api('POST /servers/crm/discover');
  return (await workspace.client(['crm'], { label: 'crm' })).text('whoami');
}

async function signIn(starter, login) {
  idp.people.set(login, { email: `${login}@example.com` });
  const { authorizationUrl } = await starter.api('POST /servers/crm/connect');
  const browser = new FormBrowser([idp.issuer]);
  const back = await browser.visit((await browser.visit(authorizationUrl)).url, { login });
  expect(await visit(back.url, starter)).toMatchObject({ status: 200 });
}

const keyNames = async () =>
  (await askVault(workspace.stack, 'GET toolgate-transit/keys?list=true')).body.data.keys.filter((name) =>
    name.includes(workspace.id),
  );

test('Vault makes a key, which is registered by its URL, and can be replaced', async () => {
  const register = await startProvider();
  const server = await startProtectedServer(idp);
  const { clientKey, auth } = await add(server.url, BY_KEY);
  expect(auth).toMatchObject({ ...BY_KEY, hasClientSecret: false });
  await register({ jwks_uri: clientKey.jwksUrl });
  // The authorization server offers DPoP, and this resource takes only bearer tokens.
  expect(await whoami()).toBe('Bearer gate');
  expect(decodeJwt(assertions[0])).toMatchObject({ aud: idp.issuer, iss: 'gate', sub: 'gate' });
  const [name] = await keyNames();
  expect((await askVault(workspace.stack, `GET toolgate-transit/export/signing-key/${name}`)).status).toBe(
    400,
  );

  expect((await workspace.api('PATCH /servers/crm', { auth })).clientKey).toEqual(clientKey);
  const replaced = await workspace.api('PATCH /servers/crm', { auth: { ...auth, newKey: true } });
  expect(replaced.clientKey.jwk).not.toEqual(clientKey.jwk);
  expect(await (await fetch(clientKey.jwksUrl)).json()).toEqual({ keys: [replaced.clientKey.jwk] });
  await register({ jwks: { keys: [replaced.clientKey.jwk] } });
  await workspace.api('PATCH /servers/crm', { auth: { ...auth, dpop: true } });
  expect(await whoami()).toBe('DPoP gate');
});

test('an RSA key is imported, signs either way with its thumbprint, and is nowhere outside Vault', async () => {
  const places = await watchPlaces(workspace.stack);
  const { privateKey, publicKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const pem = privateKey.export({ type: 'pkcs1', format: 'pem' });
  await startProvider({ jwks: { keys: [{ ...publicKey.export({ format: 'jwk' }) }] } });
  const thumbprint = randomBytes(20);
  const auth = { ...BY_KEY, certificateThumbprint: thumbprint.toString('hex') };
  await add((await startProtectedServer(idp)).url, { ...auth, privateKey: pem.replaceAll('\n', '\\n') });
  expect(await whoami()).toBe('Bearer gate');
  await workspace.api('PATCH /servers/crm', { auth: { ...BY_KEY, signingAlgorithm: 'PS256' } });
  expect(await whoami()).toBe('Bearer gate');
  const x5t = thumbprint.toString('base64url');
  expect(assertions.map(decodeProtectedHeader)).toEqual(
    ['RS256', 'PS256'].map((alg) => ({ alg, typ: 'JWT', x5t })),
  );
  const lines = [pem, privateKey.export({ type: 'pkcs8', format: 'pem' })].map(
    (text) => text.split('\n')[12],
  );
  for (const text of Object.values(await places()))
    for (const line of lines) expect(text).not.toContain(line);
});

test('two people have DPoP grants, through a redirect, nonces, a refresh and revocation', async () => {
  const register = await startProvider();
  const server = await startProtectedServer(idp, { wantsDpop: true });
  server.nonce = 'first';
  const { clientKey } = await add(server.url.replace('/mcp', '/old'), {
    ...BY_KEY,
    type: 'oauth',
    grant: 'per_person',
  });
  await register({ jwks: { keys: [clientKey.jwk] } });
  const clients = [];
  for (const login of ['ann', 'bob']) {
    const person = await workspace.invite('member');
    await signIn(person, login);
    const client = await workspace.connect(
      (await person.api('POST /keys', { kind: 'personal', name: 'own' })).key,
      { label: 'crm' },
    );
    await until(async () => (await client.toolNames()).includes('whoami'));
    clients.push(client);
  }
  const both = () => Promise.all([...clients, ...clients].map((client) => client.text('whoami')));
  const expected = ['DPoP ann', 'DPoP bob', 'DPoP ann', 'DPoP bob'];
  expect(await both()).toEqual(expected);
  server.nonce = 'second';
  expect(await both()).toEqual(expected);
  for (const token of idp.issued) await (await idp.provider.AccessToken.find(token))?.destroy();
  expect(await both()).toEqual(expected);
  expect(server).toMatchObject({ runs: 12, faults: [] });
  const keys = server.upstream.requests().map(({ headers }) => decodeProtectedHeader(headers.dpop).jwk.x);
  expect(new Set(keys).size).toBe(2);

  server.refusesEveryNonce = true;
  expect((await clients[0].call('whoami')).raw).toContain('refuses the DPoP nonce');
  expect(server.runs).toBe(12);

  await workspace.api('DELETE /servers/crm');
  const findLive = async () =>
    (await Promise.all(idp.issued.map((token) => idp.provider.RefreshToken.find(token)))).filter(Boolean);
  await until(async () => (await findLive()).length === 0);
  expect((await fetch(clientKey.jwksUrl)).status).toBe(404);
  await workspace.sql(
    'UPDATE registry.client_keys SET destroy_at = now() WHERE workspace = $1 AND destroy_at IS NOT NULL',
    [workspace.id],
  );
  await until(async () => (await keyNames()).length === 0);
});

test('only an admin keeps a key for another audience', async () => {
  const editor = await workspace.invite('power_user');
  const { clientKey } = await editor.api('POST /servers', { label: 'crm', url: UNUSED_URL, auth: BY_KEY });
  const elsewhere = 'http://127.0.0.1:9/other';
  for (const patch of [
    { url: elsewhere },
    { auth: { ...BY_KEY, issuer: elsewhere } },
    { auth: { ...BY_KEY, tokenEndpoint: elsewhere } },
    { auth: { ...BY_KEY, type: 'oauth' } },
  ])
    await expect(editor.api('PATCH /servers/crm', patch)).rejects.toThrow(
      'Only an admin can keep the client',
    );
  const named = await editor.api('PATCH /servers/crm', { auth: { ...BY_KEY, clientId: 'given-later' } });
  expect(named.clientKey).toEqual(clientKey);
  expect((await workspace.api('PATCH /servers/crm', { url: elsewhere })).clientKey).toEqual(clientKey);
  const anew = await editor.api('PATCH /servers/crm', {
    auth: { ...BY_KEY, issuer: elsewhere, newKey: true },
  });
  expect(anew.clientKey.jwk).not.toEqual(clientKey.jwk);
  await expect(
    workspace.api('PATCH /servers/crm', { auth: { ...BY_KEY, clientAuth: null } }),
  ).rejects.toThrow('auth.clientSecret: a value is required');
});

test('the command line changes a setting of a client without its secret, but replaces no secret with nothing', async () => {
  const cli = cliOf(workspace);
  await cli.ok(`servers add crm ${UNUSED_URL} --auth client_credentials --client-id gate`, {
    stdin: 'first',
  });
  const update = 'servers update crm --auth client_credentials';
  const stored = async () => (await workspace.api('GET /servers/crm')).auth;

  await cli.ok(`${update} --scope read`);
  expect(await stored()).toMatchObject({ scope: 'read', hasClientSecret: true });
  expect((await cli.run(`${update} --scope write`, { typed: [''] })).stderr).toContain('Enter keeps');
  expect(await stored()).toMatchObject({ scope: 'write', hasClientSecret: true });

  expect((await cli.run(update)).stderr).toContain('No value for clientSecret');
  expect((await cli.run(`${update} --client-id other`)).stderr).toContain('for another client');
  await cli.ok(`${update} --client-id other`, { stdin: 'second' });
  expect(await stored()).toMatchObject({ clientId: 'other', hasClientSecret: true });
});

test('the command line and the workspace file set it, and the file asks for an imported key', async () => {
  const cli = cliOf(workspace);
  const options = '--auth client_credentials --client-id gate --client-auth private_key_jwt --dpop always';
  expect(await cli.ok(`servers add crm ${UNUSED_URL} ${options}`)).toContain('BEGIN PUBLIC KEY');
  await cli.ok('servers update crm --auth client_credentials --key-id one');
  const file = await cli.ok('export');
  expect(await cli.ok(['apply', saved('same.yaml', file)])).toContain('Nothing to change');

  const { privateKey, publicKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const stdin = `crm.privateKey=${privateKey.export({ type: 'sec1', format: 'pem' }).replaceAll('\n', '')}`;
  const importing = saved('importing.yaml', file.replace('keyId: one', 'importedKey: true'));
  await cli.ok(['apply', importing, '--secrets-stdin'], { stdin });
  const { auth, clientKey } = await workspace.api('GET /servers/crm');
  expect([auth.dpop, clientKey.jwk.x]).toEqual([true, publicKey.export({ format: 'jwk' }).x]);
  expect(await cli.ok(['apply', importing])).toContain('Nothing to change');
  await cli.ok(['apply', saved('made.yaml', file)]);
  expect(await cli.ok('export')).toBe(file);
});
