import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createRemoteJWKSet, decodeJwt, jwtVerify } from 'jose';
import { serveOnLoopback } from '#testing/loopback-server';
import { requestJson } from '#testing/request-json';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { cliOf, saved } from './cli/cli-runner.js';
import { petApi } from './providers/pet-api.js';

const EXAMPLE = path.join(import.meta.dirname, '../examples/identity-server/main.ts');
const ASSERTING = { assertIdentity: true, availability: 'everyone' };
const statementOf = ({ headers }) => headers['toolgate-identity'];
const textOf = ({ result }) => result.content[0].text;
let workspace, issuer, jwksUrl;

beforeEach(async () => {
  workspace = await TestWorkspace.create();
  issuer = `${workspace.stack.edgeUrl}/workspaces/${workspace.id}`;
  jwksUrl = `${workspace.stack.edgeUrl}/.well-known/toolgate/jwks.json`;
});

async function person(role = 'member', groups = undefined) {
  const invited = await workspace.invite(role, groups);
  const { id } = await workspace.api(`GET /people/${invited.email}`);
  return { id, email: invited.email, mcp: await workspace.connect(await invited.personalKey()) };
}

test("the example server is discovered, learns who calls, and refuses another workspace's statements", async () => {
  const example = spawn(process.execPath, [EXAMPLE], {
    env: { PORT: '0', ISSUER: issuer, JWKS_URL: jwksUrl },
  });
  try {
    const url = String((await once(example.stdout, 'data'))[0]).trim();
    await workspace.addServer('hr', url, ASSERTING);
    expect((await workspace.api('GET /servers/hr')).identityAssertion).toEqual({
      issuer,
      audience: url,
      jwksUrl,
    });
    await workspace.api('POST /groups', { name: 'finance' });
    const ann = await person('member', ['finance']);
    const whoami = async (mcp) => JSON.parse(textOf(await mcp.call('hr__whoami')));
    expect(await whoami(ann.mcp)).toEqual({
      sub: ann.id,
      email: ann.email,
      email_verified: false,
      groups: ['finance'],
    });

    const { name, key } = await workspace.addAgent(['hr']);
    await workspace.api('POST /rules', { connection: 'hr', target: 'whoami', effect: 'review' });
    const calling = whoami(await workspace.connect(key));
    const { id } = await workspace.nextApproval();
    await workspace.api(`POST /approvals/${id}/decision`, { decision: 'approve' });
    expect(await calling).toEqual({
      sub: expect.stringMatching(/^agent:/),
      groups: [],
      agent: name,
      approval: id,
    });

    const other = await TestWorkspace.create();
    await expect(other.addServer('hr', url, ASSERTING)).rejects.toThrow(/401/);
  } finally {
    example.kill();
  }
});

test.each(['2024-11-05', '2025-11-25', '2026-07-28'])(
  'each request to a server of %s has a statement of its own, which is masked when echoed',
  async (revision) => {
    const upstream = await ScriptedUpstream.start({
      revision,
      tools: { echo: (_args, sent) => statementOf(sent) },
    });
    await workspace.addServer('up', upstream.url, {
      ...ASSERTING,
      auth: { type: 'bearer', token: 'the-shared-token' },
    });
    expect(decodeJwt(statementOf(upstream.requests('tools/list')[0])).sub).toBe('toolgate:discovery');
    const people = [await person(), await person()];
    const calls = [...people, ...people, ...people].map(({ id, mcp }) => mcp.call('up__echo', { id }));
    for (const result of await Promise.all(calls)) expect(textOf(result)).toBe('[masked by Toolgate]');
    for (const sent of upstream.requests()) {
      expect(decodeJwt(statementOf(sent)).sub).toBe(sent.message.params.arguments.id);
      expect(sent.headers.authorization).toBe('Bearer the-shared-token');
    }

    const keys = createRemoteJWKSet(new URL(jwksUrl));
    const statements = upstream.received.map(statementOf);
    for (const each of statements) {
      const { payload } = await jwtVerify(each, keys, {
        issuer,
        audience: upstream.url,
        typ: 'toolgate-identity+jwt',
      });
      expect([payload.workspace, payload.exp - payload.iat]).toEqual([workspace.id, 60]);
    }
    expect(new Set(statements.map((each) => decodeJwt(each).jti)).size).toBe(statements.length);
  },
);

test('a statement holds no secret of the URL, and opens nothing in Toolgate', async () => {
  const upstream = await ScriptedUpstream.start();
  await workspace.addServer('up', `${upstream.url}?key=Secret0123456789`, ASSERTING);
  const { id, identityAssertion } = await workspace.api('GET /servers/up');
  const { key } = await workspace.addAgent(['up']);
  await (await workspace.connect(key)).call('up__echo');
  const statement = statementOf(upstream.requests()[0]);
  expect([decodeJwt(statement).aud, identityAssertion.audience]).toEqual(
    Array(2).fill(`${upstream.url}?***#${id}`),
  );

  const { edgeUrl } = workspace.stack;
  expect((await requestJson(`${edgeUrl}/mcp`, statement, 'POST', {})).status).toBe(401);
  expect((await requestJson(`${edgeUrl}/v1/tools`, statement, 'GET')).status).toBe(401);
  expect((await workspace.request('GET /servers', undefined, statement)).status).toBe(401);
  const headers = { authorization: `Bearer ${key}`, 'x-toolgate-user-token': statement };
  expect((await fetch(`${edgeUrl}/v1/tools`, { headers })).status).toBe(403);
});

test("an account's requests have Toolgate's statement or none, whatever the caller sends", async () => {
  const seen = [];
  const api = await serveOnLoopback(({ headers }, response) => {
    seen.push(Object.entries(headers).filter(([name]) => /identity/.test(name)));
    response
      .setHeader('content-type', 'application/json')
      .end(JSON.stringify({ echo: statementOf({ headers }) }));
  });
  await workspace.api('POST /providers/import', { id: 'pets', document: petApi(api.origin) });
  const account = { label: 'pets', provider: 'pets', auth: { type: 'none' }, defaultEffect: 'allow' };
  await workspace.api('POST /accounts', { ...account, availability: 'everyone' });
  const { key, name } = await workspace.addAgent([]);
  const mcp = await workspace.connect(key);
  const mine = { 'Toolgate-Identity': 'mine', Toolgate_Identity: 'mine', 'toolgate~identity': 'mine' };
  const callAll = async () => [
    await (
      await fetch(`${workspace.stack.edgeUrl}/proxy/pets/127.0.0.1:${api.port}/pets`, {
        headers: { ...mine, authorization: `Bearer ${key}` },
      })
    ).text(),
    (await mcp.call('pets__request', { method: 'GET', path: '/pets', headers: mine })).raw,
    (await mcp.call('pets__listPets')).raw,
  ];
  await callAll();
  expect(seen.splice(0)).toEqual([[], [], []]);

  const { identityAssertion } = await workspace.api('PATCH /accounts/pets', { assertIdentity: true });
  for (const answer of await callAll()) expect(answer).toContain('[masked by Toolgate]');
  expect(seen.map((headers) => headers.map(([, value]) => decodeJwt(value)))).toMatchObject(
    Array(3).fill([{ aud: identityAssertion.audience, agent: name }]),
  );
});

test('only admins set it or move its server, and only where it can work', async () => {
  const { url } = await ScriptedUpstream.start();
  await workspace.addServer('up', url, ASSERTING);
  const [power, admin] = [await workspace.invite('power_user'), await workspace.invite('admin')];
  const byHeader = (name) => ({ auth: { type: 'headers', headers: { [name]: 'value' } } });
  for (const [who, route, body, status] of [
    [power, 'POST /servers', { label: 'new', url, assertIdentity: true }, 403],
    [power, 'PATCH /servers/up', { assertIdentity: false }, 403],
    [power, 'PATCH /servers/up', { url: `${url}/other` }, 403],
    [power, 'PATCH /servers/up', { headers: { 'x-backend': 'other' } }, 403],
    [power, 'PATCH /servers/up', byHeader('x-backend'), 403],
    [power, 'PATCH /servers/up', { url, assertIdentity: true, auth: { type: 'bearer', token: 'new' } }, 200],
    [power, 'POST /servers', { label: 'plain', url, assertIdentity: false }, 201],
    [admin, 'PATCH /servers/up', { sessionMode: 'shared' }, 400],
    [admin, 'PATCH /servers/plain', { headers: { Toolgate_Identity: 'mine' } }, 400],
    [admin, 'PATCH /servers/plain', byHeader('Toolgate-Identity'), 400],
    [admin, 'POST /servers', { label: 'own', url, personal: true, assertIdentity: true }, 400],
    [admin, 'POST /servers', { label: 'run', command: 'node', assertIdentity: true }, 400],
    [
      admin,
      'POST /accounts',
      { provider: 'github', auth: { type: 'api_key', key: 'k' }, assertIdentity: true },
      400,
    ],
  ])
    expect([body, (await who.request(route, body)).status]).toEqual([body, status]);
});

test('the command line and the workspace file set it', async () => {
  const upstream = await ScriptedUpstream.start();
  const { ok } = cliOf(workspace);
  await ok(`servers add up ${upstream.url} --assert-identity`);
  expect(await ok('servers show up')).toContain(jwksUrl);
  const file = await ok('export');
  expect(file).toContain('assertIdentity: true');
  await ok('servers update up --no-assert-identity --session-mode shared');
  await ok(`apply ${saved('asserting.yaml', file)} --yes`);
  expect(await workspace.api('GET /servers/up')).toMatchObject({
    assertIdentity: true,
    sessionMode: 'caller',
  });
  await until(() => statementOf(upstream.received.at(-1) ?? { headers: {} }));
});
