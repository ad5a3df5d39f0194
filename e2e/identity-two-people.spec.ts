import { decodeJwt } from 'jose';
import { visit } from '#testing/connecting';
import { FormBrowser } from '#testing/form-browser';
import { IdentityProvider } from '#testing/identity-provider';
import { serveOnLoopback } from '#testing/loopback-server';
import { ProviderMock, ProxyClient } from '#testing/provider-mock';
import { requestJson } from '#testing/request-json';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { EXCHANGE, GATEWAY, startExchangingProvider, thumbprintOf } from './exchange/exchanging-provider.js';
import { features } from './proof/protected-server.js';
import { LEGACY, MODERN } from './tasks/task-client.js';

// Both people call through one platform key and one agent, so nothing but the person tells their calls apart.

const OPEN = { availability: 'everyone', defaultEffect: 'allow' };
const ROUNDS = 6;
let workspace, platformKey, people, oauth, exchange;
let count = 0;

beforeAll(async () => {
  workspace = await TestWorkspace.create();
  await workspace.api('POST /groups', { name: 'staff' });
  await workspace.api('POST /agents', { name: 'helper', kind: 'base' });
  const binding = { kind: 'platform', agents: ['helper'], groups: ['staff'] };
  platformKey = (await workspace.api('POST /keys', binding)).key;
  oauth = await IdentityProvider.start([`${workspace.stack.adminUrl}/api/v1/oauth/callback`], {
    features,
    scopes: ['openid', 'offline_access', 'use'],
  });
  exchange = await startExchangingProvider('https://unused.example/');
  people = await Promise.all(
    ['ann', 'bob'].map(async (login) => {
      const session = await workspace.invite('member', ['staff']);
      const { id, email } = await workspace.api(`GET /people/${session.email}`);
      oauth.people.set(login, { email });
      return { login, id, email, session };
    }),
  );
});

const tokenIn = (headers) => headers['x-key'] ?? headers.authorization?.split(' ')[1] ?? '';
const nameIn = (headers) => /^token-of-(\w+)$/.exec(tokenIn(headers))?.[1];
const subjectIn = ({ 'toolgate-identity': statement }) => statement && decodeJwt(statement).sub;
const entering =
  (bodyOf) =>
  (label, { login, session }) =>
    session.api(`PUT /servers/${label}/credential`, bodyOf(`token-of-${login}`));

const exchanging = (authOf) => ({
  auth: () => ({ type: 'token_exchange', issuer: exchange.idp.issuer, ...GATEWAY, ...authOf() }),
  issuer: () => exchange.idp.issuer,
  forwarded: (login) => exchange.tokenOf(login),
  personIn: (headers) => exchange.personOf(tokenIn(headers)),
  exchanges: 2,
});

const BY_KEY_AND_DPOP = {
  ...exchanging(() => ({
    ...{ clientId: `signer-${count}`, clientSecret: undefined },
    ...{ clientAuth: 'private_key_jwt', dpop: true },
  })),
  register: ({ auth, clientKey }) =>
    exchange.idp.provider.Client.adapter.upsert(auth.clientId, {
      client_id: auth.clientId,
      token_endpoint_auth_method: 'private_key_jwt',
      jwks: { keys: [clientKey.jwk] },
      grant_types: [EXCHANGE],
      response_types: [],
    }),
  async personIn(headers) {
    const token = await exchange.idp.provider.AccessToken.find(tokenIn(headers));
    return token?.jkt && token.jkt === (await thumbprintOf(headers.dpop)) && token.accountId;
  },
};

/** For each mode: how a person gets a credential, and how the server tells whose it is. */
const MODES = {
  'an own token': {
    auth: () => ({ type: 'bearer', grant: 'per_person' }),
    connect: entering((token) => ({ token })),
    personIn: nameIn,
  },
  'own headers': {
    auth: () => ({ type: 'headers', grant: 'per_person', headerNames: ['x-key'] }),
    connect: entering((token) => ({ headers: { 'x-key': token } })),
    personIn: nameIn,
  },
  OAuth: {
    auth: () => ({
      ...{ type: 'oauth', grant: 'per_person' },
      ...{ clientId: oauth.clientId, clientSecret: oauth.clientSecret },
    }),
    issuer: () => oauth.issuer,
    async connect(label, { login, session }) {
      const { authorizationUrl } = await session.api(`POST /servers/${label}/connect`);
      const browser = new FormBrowser([oauth.issuer]);
      const back = await browser.visit((await browser.visit(authorizationUrl)).url, { login });
      expect(await visit(back.url, session)).toMatchObject({ status: 200 });
    },
    personIn: async (headers) => (await oauth.provider.AccessToken.find(tokenIn(headers)))?.accountId,
  },
  'a forwarded token': {
    auth: () => ({ type: 'forward_user_token' }),
    forwarded: (login) => `token-of-${login}`,
    personIn: nameIn,
  },
  rfc8693: exchanging(() => ({})),
  'rfc8693 by a client key, with DPoP': BY_KEY_AND_DPOP,
  on_behalf_of: exchanging(() => ({ flow: 'on_behalf_of', audience: 'api://crm' })),
  id_jag: {
    ...exchanging(() => ({
      flow: 'id_jag',
      idpTokenEndpoint: `${exchange.idp.issuer}/token`,
      idpClientId: GATEWAY.clientId,
      idpClientSecret: GATEWAY.clientSecret,
    })),
    forwarded: (login) => exchange.idTokenOf(login),
    exchanges: 4,
  },
};

/** A server to which both people are connected. `refuse` sees each request before its credential is checked. */
async function addServer(mode, revision, refuse = undefined) {
  const upstream = await ScriptedUpstream.start({
    revision,
    tools: {
      who: (_args, { headers }) => mode.personIn(headers),
      echo: (_args, { headers }) => `${tokenIn(headers)} ${headers['toolgate-identity']}`,
    },
    async intercept({ url, headers }, response) {
      if (url.includes('oauth-protected-resource')) {
        const metadata = { resource: upstream.url, authorization_servers: [mode.issuer()] };
        return response
          .writeHead(200, { 'content-type': 'application/json' })
          .end(JSON.stringify({ ...metadata, scopes_supported: ['use'] }));
      }
      return (
        refuse?.(headers, response) || (!(await mode.personIn(headers)) && response.writeHead(401).end())
      );
    },
  });
  const label = `server-${++count}`;
  await workspace.api('PATCH', { tokenForwardingOrigins: [new URL(upstream.url).origin] });
  const settings = { label, url: upstream.url, auth: mode.auth(), acceptChanges: 'automatic', ...OPEN };
  const server = await workspace.api('POST /servers', settings);
  await mode.register?.(server);
  const forwarded = {};
  for (const person of people) {
    await mode.connect?.(label, person);
    forwarded[person.login] = await mode.forwarded?.(person.login);
  }
  const call = async ({ login, email }, tool = 'who') => {
    const token = forwarded[login];
    const { body, text } = await requestJson(
      `${workspace.stack.edgeUrls[++count % 2]}/v1/calls`,
      { authorization: `Bearer ${platformKey}`, ...(token && { 'x-toolgate-user-token': token }) },
      'POST',
      { agent: 'helper', person: email, tool: `${label}__${tool}`, arguments: { login } },
    );
    return body.result?.content[0].text ?? text;
  };
  return { upstream, label, call };
}

async function callAtOnce(call) {
  const callers = Array.from({ length: ROUNDS }, () => people).flat();
  expect(await Promise.all(callers.map((person) => call(person)))).toEqual(callers.map(({ login }) => login));
}

describe.each([LEGACY, MODERN])('each request to a server of %s is for its own person', (revision) => {
  test.each(Object.keys(MODES))('with %s, alone and beside a statement', async (name) => {
    const mode = MODES[name];
    const { upstream, label, call } = await addServer(mode, revision);
    exchange.requests.length = 0;
    await callAtOnce(call);
    expect(upstream.received.filter(({ headers }) => subjectIn(headers))).toEqual([]);
    await workspace.api(`PATCH /servers/${label}`, { assertIdentity: true });
    await callAtOnce(call);
    // One exchange for each person served all of their calls, on both executors.
    expect(exchange.requests).toHaveLength(mode.exchanges ?? 0);

    const calls = upstream.requests();
    expect(calls.map(({ headers }) => Boolean(subjectIn(headers))).lastIndexOf(false)).toBe(2 * ROUNDS - 1);
    const holders = new Map();
    for (const { headers } of upstream.received.filter((each) => tokenIn(each.headers))) {
      const login = await mode.personIn(headers);
      const { id } = people.find((person) => person.login === login);
      expect([id, 'toolgate:discovery', undefined]).toContain(subjectIn(headers));
      const session = headers['mcp-session-id'];
      if (session) expect(holders.get(session) ?? login).toBe(login);
      holders.set(session, login);
    }
    expect(calls.map(({ headers }) => subjectIn(headers))).not.toContain('toolgate:discovery');
    expect(await call(people[0], 'echo')).toBe('[masked by Toolgate] [masked by Toolgate]');
  });
});

test("each request of an account has its own person's key and statement", async () => {
  const { origin } = await serveOnLoopback(({ headers }, response) => {
    const stated = people.find(({ id }) => id === subjectIn(headers))?.login;
    response.end(stated === nameIn(headers) ? stated : 'mixed up');
  });
  const provider = await (
    await ProviderMock.start()
  ).standInFor(workspace, 'github', {
    hosts: [new URL(origin).host],
  });
  const auth = { type: 'api_key', grant: 'per_person' };
  const account = { label: 'hub', provider, auth, assertIdentity: true, ...OPEN };
  const { proxyUrls } = await workspace.api('POST /accounts', account);
  const clients = {};
  for (const { login, session } of people) {
    await session.api('PUT /accounts/hub/credential', { token: `token-of-${login}` });
    clients[login] = new ProxyClient(proxyUrls[0], await session.personalKey());
  }
  await callAtOnce(async ({ login }) => (await clients[login].send('GET /user')).text);
});

test('a call that needs a DPoP nonce and a new exchange learns the nonce for the new key too', async () => {
  let nonce = 'a-first-nonce';
  const demandNonce = ({ dpop }, response) =>
    decodeJwt(dpop).nonce !== nonce &&
    response.writeHead(401, { 'www-authenticate': 'DPoP error="use_dpop_nonce"', 'dpop-nonce': nonce }).end();
  const { upstream, call } = await addServer(BY_KEY_AND_DPOP, MODERN, demandNonce);
  expect(await call(people[0])).toBe('ann');
  await exchange.revoke(tokenIn(upstream.requests()[0].headers));
  nonce = 'a-new-nonce';
  expect(await call(people[0])).toBe('ann');
});

test('nobody chooses a header of their own to go beside a statement', async () => {
  const { url } = await ScriptedUpstream.start();
  await workspace.api('POST /servers', { label: 'hr', url, assertIdentity: true });
  const power = await workspace.invite('power_user');
  const auth = { type: 'headers', grant: 'per_person' };
  await expect(power.api('PATCH /servers/hr', { auth })).rejects.toThrow('Only an admin');
  await expect(workspace.api('PATCH /servers/hr', { auth })).rejects.toThrow('auth.headerNames');
});
