import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { text } from 'node:stream/consumers';
import { inspect } from 'node:util';
import { Bus } from '#infrastructure/nats/bus';
import { readSettings } from '#infrastructure/settings';
import { TransitCipher } from '#infrastructure/vault/transit-cipher';
import { Vault } from '#infrastructure/vault/vault';
import { connectServer } from '#testing/connecting';
import { askVault } from '#testing/inspection';
import { serveOnLoopback } from '#testing/loopback-server';
import { OAuthUpstream } from '#testing/oauth-upstream';
import { sharedStack } from '#testing/test-stack';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { tokenOf } from '#upstream/oauth/grant';
import { SecretReader } from '#upstream/secrets/secret-reader';

const closers = [];
afterEach(() => Promise.all(closers.splice(0).map((each) => each.onApplicationShutdown())));

/** An executor's reader, on the real Vault. What lies between the two notes each request, and can hold or replace its answer. */
async function replica() {
  const { serviceEnv, vaultAddress } = sharedStack().internals;
  const tap = { asked: [], answer: () => undefined };
  const { origin } = await serveOnLoopback(async (request, response) => {
    const { method, url, headers } = request;
    const body = (await text(request)) || undefined;
    const verb = /decrypt|encrypt|data|login/.exec(url)[0];
    const token = { 'x-vault-token': headers['x-vault-token'] ?? '' };
    const answer = await fetch(vaultAddress + url, { method, headers: token, body });
    if (verb !== 'login') tap.asked.push(verb);
    response.writeHead((await tap.answer(verb)) ?? answer.status).end(await answer.text());
  });
  const settings = readSettings({ ...serviceEnv.executor, VAULT_ADDR: origin });
  const [vault, bus, state] = [
    new Vault(settings),
    await Bus.connect('executor', settings),
    new EventEmitter(),
  ];
  closers.push(vault, bus);
  const reader = new SecretReader(vault, bus, state as never);
  const askedFor = async (work) => (tap.asked.splice(0), await work(), tap.asked.splice(0));
  const untilKept = (work) => until(async () => (await askedFor(work)).join() === 'decrypt');
  return { tap, vault, state, reader, askedFor, untilKept };
}

async function store(data, path = `credentials/kept-secrets/${randomUUID()}`) {
  await askVault(sharedStack(), `POST toolgate/data/${path}`, { body: { data } });
  return path;
}

test('each read asks Vault, reads at once share one request, and no plain text is kept', async () => {
  const { reader, askedFor, untilKept } = await replica();
  const secrets = Array.from({ length: 20 }, () => ({ token: `cänary-${randomUUID()}` }));
  const paths = await Promise.all(secrets.map((secret) => store(secret)));
  const readAll = async () =>
    expect(await Promise.all(paths.map((path) => reader.read(path)))).toEqual(secrets);
  await untilKept(readAll);

  expect([await askedFor(readAll), await askedFor(readAll)]).toEqual([['decrypt'], ['decrypt']]);
  const held = inspect([...reader.entered.values()], { depth: null, maxStringLength: null });
  expect(held.match(/vault:v\d+:/g)).toHaveLength(20);
  expect(held).not.toContain('nary-');
});

test("a large secret stays out of the batches that others' calls wait for", async () => {
  const { reader, askedFor, untilKept } = await replica();
  // It is large in bytes, though not in characters.
  const secret = { token: '€'.repeat(6000) };
  const [large, small] = await Promise.all([store(secret), store({ token: 't' })]);
  await reader.read(large);
  // Encryptions go in order, so the large one would be kept by the time the small one is.
  await untilKept(() => reader.read(small));
  expect(await askedFor(async () => expect(await reader.read(large)).toEqual(secret))).toEqual(['data']);
});

test('while Vault is sealed, a kept secret is of no use', async () => {
  const { tap, reader, untilKept } = await replica();
  const path = await store({ token: 't' });
  await untilKept(() => reader.read(path));
  tap.answer = () => 503;
  await expect(reader.read(path)).rejects.toThrow('sealed');
});

test('a ciphertext opens only under its own path', async () => {
  const cipher = new TransitCipher((await replica()).vault, 'credentials');
  const ciphertext = await cipher.encrypt('credentials/a/1', 'secret');
  expect(await cipher.decrypt('credentials/a/1', ciphertext)).toBe('secret');
  await expect(cipher.decrypt('credentials/b/1', ciphertext)).rejects.toThrow('400');
});

test('a ciphertext that Vault no longer opens costs no call', async () => {
  const { tap, reader, untilKept } = await replica();
  const path = await store({ token: 't' });
  await untilKept(() => reader.read(path));
  tap.answer = (verb) => (verb === 'decrypt' ? 400 : undefined);
  expect(await reader.read(path)).toEqual({ token: 't' });
});

test('under a policy without the transit key, it reads the KV store and does not keep asking', async () => {
  const { tap, reader, askedFor } = await replica();
  const path = await store({ token: 't' });
  tap.answer = (verb) => (verb === 'encrypt' ? 403 : undefined);
  await reader.read(path);
  await until(() => reader.encryptsAgainAt > 0);
  const read = async () => expect(await reader.read(path)).toEqual({ token: 't' });
  expect([await askedFor(read), await askedFor(read)]).toEqual([['data'], ['data']]);
});

const onlyToken = ({ token }) => ({ token });

test('of a grant, however large, only what a call needs is kept', async () => {
  const { reader, untilKept } = await replica();
  const needed = { accessToken: 'access', connectedAt: 'today', expiresAt: 1 };
  const server = { scopes_supported: Array(5000).fill('scope') };
  const path = await store({
    ...needed,
    server,
    client: { client_secret: 'client' },
    refreshToken: 'refresh',
  });
  await untilKept(async () =>
    expect(await reader.findTokens(path, tokenOf)).toEqual({ ...needed, hasRefreshToken: true }),
  );
});

const newsOf = {
  "another replica's message": async (_replica, path) => (await replica()).reader.forgetTokens(path),
  'a change of the state, if that message is lost': ({ state }) => state.emit('change'),
};

test.each(Object.keys(newsOf))('kept tokens are dropped at %s', async (news) => {
  const one = await replica();
  const path = await store({ token: 'old' });
  await one.untilKept(() => one.reader.findTokens(path, onlyToken));
  await store({ token: 'new' }, path);
  await newsOf[news](one, path);
  await until(async () => (await one.reader.findTokens(path, onlyToken)).token === 'new');
});

test('reads of tokens share a request, unless the state has changed since it was sent', async () => {
  const { tap, state, reader } = await replica();
  const path = await store({ token: 'old' });
  const changed = Promise.withResolvers();
  tap.answer = (verb) => (verb === 'data' ? changed.promise : undefined);
  const read = async () => (await reader.findTokens(path, onlyToken)).token;
  const reads = [read()];
  await until(() => tap.asked.includes('data'));
  await store({ token: 'new' }, path);
  reads.push(read());
  state.emit('change');
  reads.push(read());
  changed.resolve(undefined);
  expect(await Promise.all(reads)).toEqual(['old', 'old', 'new']);
});

test('tokens that were being read while they were rewritten are not kept', async () => {
  const { tap, reader, untilKept } = await replica();
  const path = await store({ token: 'old' });
  const rewritten = Promise.withResolvers();
  tap.answer = (verb) => (verb === 'data' ? rewritten.promise : undefined);
  const reading = reader.findTokens(path, onlyToken);
  await until(() => tap.asked.includes('data'));
  await store({ token: 'new' }, path);
  reader.forgetTokens(path);
  rewritten.resolve(undefined);
  expect(await reading).toEqual({ token: 'old' });
  await until(() => tap.asked.includes('encrypt'));
  await untilKept(async () => expect(await reader.findTokens(path, onlyToken)).toEqual({ token: 'new' }));
});

test('every executor follows a refresh, another account and a disconnection at once', async () => {
  // Calls to a 2026 server belong to no session, so both executors take some.
  const upstream = await OAuthUpstream.start({
    revision: '2026-07-28',
    metadata: { revocation_endpoint: undefined },
  });
  const workspace = await TestWorkspace.create();
  await workspace.api('POST /servers', { label: 'crm', url: upstream.url, defaultEffect: 'allow' });
  await connectServer(workspace, 'crm');
  const client = await workspace.client(['crm']);
  const answers = async () => [
    ...new Set(await Promise.all(Array.from({ length: 10 }, () => client.text('crm__whoami')))),
  ];

  for (let round = 0; round < 8; round++) {
    if (round % 4 === 0) expect([await answers(), await answers()]).toEqual([['ada'], ['ada']]);
    upstream.accessTokens.clear();
    expect(await client.text('crm__whoami')).toBe('ada');
  }
  await answers();
  upstream.account = 'grace';
  await connectServer(workspace, 'crm');
  expect([await answers(), await answers()]).toEqual([['grace'], ['grace']]);

  await workspace.api('POST /servers/crm/disconnect');
  const sent = upstream.mcp.requests().length;
  await Promise.all(Array.from({ length: 10 }, () => client.call('crm__whoami')));
  expect(upstream.mcp.requests()).toHaveLength(sent);
});
