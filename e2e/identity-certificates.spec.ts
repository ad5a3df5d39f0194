import { once } from 'node:events';
import { createServer as createHttpServer, request as forward } from 'node:http';
import { createServer } from 'node:https';
import { connect } from 'node:net';
import Provider from 'oidc-provider';
import { TestAuthority } from '#testing/certificates';
import { askVault, secretIds, watchPlaces } from '#testing/inspection';
import { ProviderMock } from '#testing/provider-mock';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { startTestStack } from '#testing/test-stack';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { cliOf, saved } from './cli/cli-runner.js';
import { features, startProtectedServer } from './proof/protected-server.js';

const authority = new TestAuthority();
const [own, ann, bob] = ['server', 'ann', 'bob'].map((name) => authority.issue(name));
const listening = [];
const tunnels = [];
let stack, workspace, proxiedPort;

beforeAll(async () => {
  // Whatever it is asked for, it leads to one server of this test.
  const proxy = createHttpServer().on('connect', ({ url }, socket) => {
    tunnels.push(url);
    const onward = connect(proxiedPort, '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
    for (const end of [socket, onward]) end.on('error', () => undefined);
    socket.pipe(onward).pipe(socket);
  });
  const env = {
    NODE_EXTRA_CA_CERTS: authority.file,
    NO_PROXY: '127.0.0.1',
    HTTPS_PROXY: await listen(proxy, 'http'),
  };
  stack = await startTestStack({ env });
}, 120_000);
afterAll(async () => {
  await stack?.stop();
  for (const server of listening) server.close().closeAllConnections();
  authority.remove();
});
beforeEach(async () => {
  workspace = await TestWorkspace.create(stack);
});

async function listen(server, scheme = 'https') {
  listening.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `${scheme}://127.0.0.1:${server.address().port}`;
}

function serveTls(listener, rejectUnauthorized = true) {
  const options = { cert: own.certificate, key: own.privateKey, ca: authority.certificate };
  return listen(createServer({ ...options, requestCert: true, rejectUnauthorized }, listener));
}

/** Ends TLS before a plain server, and tells that whose certificate came. */
function front(url, rejectUnauthorized) {
  return serveTls((request, response) => {
    const headers = { ...request.headers, peer: request.socket.getPeerCertificate().subject?.CN ?? 'nobody' };
    const onward = forward(new URL(request.url, url), { method: request.method, headers }, (answer) => {
      response.writeHead(answer.statusCode, answer.headers).flushHeaders();
      answer.pipe(response);
    });
    request.pipe(onward.on('error', () => response.destroy()));
  }, rejectUnauthorized);
}

async function startUpstream(rejectUnauthorized = true) {
  const upstream = await ScriptedUpstream.start({ tools: { peer: (_args, { headers }) => headers.peer } });
  return `${await front(upstream.url, rejectUnauthorized)}/mcp`;
}

test('each connection to one origin has its own certificate or none, also after a change', async () => {
  const places = await watchPlaces(stack);
  const url = await startUpstream(false);
  await workspace.addServer('a', url, { clientCertificate: ann });
  await workspace.addServer('b', url, {
    clientCertificate: bob,
    auth: { type: 'bearer', token: 'beside-it' },
  });
  await workspace.addServer('c', url);
  const client = await workspace.client(['a', 'b', 'c']);
  const peers = () => Promise.all(['a', 'b', 'c'].map((label) => client.text(`${label}__peer`)));
  for (let round = 0; round < 3; round++) expect(await peers()).toEqual(['ann', 'bob', 'nobody']);
  await workspace.api('PATCH /servers/a', { clientCertificate: null });
  await workspace.api('PATCH /servers/b', { name: 'Still Bob' });
  const view = await workspace.api('PATCH /servers/c', { clientCertificate: ann });
  expect(await peers()).toEqual(['nobody', 'bob', 'ann']);
  expect(view.clientCertificate).toEqual({
    subject: 'CN=ann',
    issuer: 'CN=ca',
    expiresAt: expect.any(String),
    fingerprint: expect.any(String),
  });
  for (const text of Object.values(await places())) expect(text).not.toContain(ann.privateKey.split('\n')[1]);
  for (const label of ['b', 'c']) await workspace.api(`DELETE /servers/${label}`);
  await until(async () => (await secretIds(stack, workspace.id)).length === 0);
});

test('a missing certificate is named, and a stored one stays with its origin', async () => {
  const url = await startUpstream();
  await expect(workspace.addServer('crm', url)).rejects.toThrow('client certificate');
  await workspace.api('PATCH /servers/crm', { clientCertificate: ann });
  await workspace.api('POST /servers/crm/discover');
  await expect(workspace.api('PATCH /servers/crm', { url: await startUpstream() })).rejects.toThrow(
    'another origin',
  );
  const editor = await workspace.invite('power_user');
  await expect(editor.api('PATCH /servers/crm', { url: `${url}/other` })).rejects.toThrow('Only an admin');
  for (const auth of [{ headers: { 'X-Backend': 'mine' } }, { grant: 'per_person' }])
    await expect(editor.api('PATCH /servers/crm', { auth: { type: 'headers', ...auth } })).rejects.toThrow(
      'Only an admin',
    );
  await editor.api('PATCH /servers/crm', { auth: { type: 'bearer', token: 'a-token' } });
  await editor.api('PATCH /servers/crm', { url: `${url}/other`, clientCertificate: bob });
});

test('oidc-provider knows a client by its certificate', async () => {
  const issuer = await serveTls((...exchange) => provider.callback()(...exchange), false);
  const mTLS = {
    enabled: true,
    tlsClientAuth: true,
    getCertificate: ({ socket }) => socket.getPeerX509Certificate(),
    certificateAuthorized: ({ socket }) => socket.authorized,
    certificateSubjectMatches: ({ socket }, _property, name) =>
      socket.getPeerX509Certificate().subject === name,
  };
  const client = {
    client_id: 'gate',
    token_endpoint_auth_method: 'tls_client_auth',
    tls_client_auth_subject_dn: 'CN=ann',
  };
  const provider = new Provider(issuer, {
    clients: [{ ...client, grant_types: ['client_credentials'], response_types: [] }],
    clientAuthMethods: ['tls_client_auth'],
    features: { ...features, mTLS },
  });
  const metadata = {};
  const server = await startProtectedServer({ issuer, provider }, { metadata });
  metadata.resource = await front(server.url, true);
  const auth = { type: 'client_credentials', clientId: 'gate', clientAuth: 'tls_client_auth' };
  await expect(
    workspace.addServer('crm', `${metadata.resource}/mcp`, { auth, clientCertificate: bob }),
  ).rejects.toThrow('invalid_client');
  await workspace.api('PATCH /servers/crm', { clientCertificate: ann });
  await workspace.api('POST /servers/crm/discover');
  expect(await (await workspace.client(['crm'])).text('crm__whoami')).toBe('Bearer gate');
});

test('an account presents its certificate', async () => {
  const api = await ProviderMock.start();
  const provider = await api.standInFor(workspace, 'github', {
    scheme: 'https',
    hosts: [new URL(await front(api.origin, true)).host],
  });
  const auth = { type: 'api_key', key: api.token };
  await workspace.api('POST /accounts', {
    label: 'code',
    provider,
    auth,
    defaultEffect: 'allow',
    clientCertificate: bob,
  });
  const { proxyUrls } = await workspace.api('PATCH /accounts/code', { auth: { type: 'api_key' } });
  const { key } = await workspace.addAgent([], { accounts: ['code'] });
  await fetch(`${proxyUrls[0]}/user`, { headers: { authorization: `Bearer ${key}` } });
  expect(api.seen.map(({ headers }) => headers.peer)).toEqual(['bob']);
});

test('the command line and the workspace file set and remove it', async () => {
  const cli = cliOf(workspace);
  await cli.ok([
    'servers',
    'add',
    'crm',
    await startUpstream(),
    '--client-certificate',
    saved('both.pem', ann.privateKey + ann.certificate),
  ]);
  const file = saved('certificate.yaml', await cli.ok('export'));
  expect(await cli.ok(['apply', file])).toContain('Nothing to change');
  await cli.ok('servers update crm --no-client-certificate');
  const [certificate, key] = [bob.certificate, bob.privateKey].map((pem) => pem.replaceAll('\n', ' '));
  await cli.ok(['apply', file, '--secrets-stdin'], {
    stdin: `crm.clientCertificate=${certificate}\ncrm.clientCertificateKey=${key}`,
  });
  expect(await cli.ok('servers show crm')).toContain('CN=bob');
});

test('with the policies of an earlier release, only a client key is refused, with what to run', async () => {
  const route = 'sys/policies/acl/toolgate-registry';
  const { policy } = (await askVault(stack, `GET ${route}`)).body.data;
  await askVault(stack, `PUT ${route}`, { body: { policy: policy.replace(/.*toolgate-transit.*/g, '') } });
  const auth = { type: 'client_credentials', clientId: 'gate', clientAuth: 'private_key_jwt' };
  const url = await startUpstream();
  await expect(workspace.addServer('crm', url, { auth })).rejects.toThrow('toolgate provision vault');
  await workspace.addServer('crm', url, { clientCertificate: ann });
  await askVault(stack, `PUT ${route}`, { body: { policy } });
});

test('the certificate goes through an outbound proxy', async () => {
  proxiedPort = Number(new URL(await startUpstream()).port);
  await workspace.addServer('far', `https://localhost:${proxiedPort}/mcp`, { clientCertificate: ann });
  expect(await (await workspace.client(['far'])).text('far__peer')).toBe('ann');
  expect(new Set(tunnels)).toEqual(new Set([`localhost:${proxiedPort}`]));
});
