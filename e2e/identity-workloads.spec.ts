import { readFileSync } from 'node:fs';
import { generateKeyPair, UnsecuredJWT } from 'jose';
import { PlatformClient } from '#testing/platform-client';
import { ProviderMock, ProxyClient } from '#testing/provider-mock';
import { requestJson } from '#testing/request-json';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { cliOf, saved } from './cli/cli-runner.js';
import { sendTo } from './sign-in/authenticator.js';
import { AUDIENCE, Issuer } from './workloads/issuer.js';

let workspace, upstream;

async function workspaceWithBot() {
  const made = await TestWorkspace.create();
  await made.addServer('bank', upstream.url);
  await made.api('POST /rules', { connection: 'bank', target: 'tool:pay', effect: 'review' });
  await made.api('POST /agents', { name: 'bot', servers: ['bank'], holdSeconds: 0 });
  return made;
}

beforeEach(async () => {
  upstream = await ScriptedUpstream.start({ tools: { look: () => 'seen', pay: () => 'paid' } });
  workspace = await workspaceWithBot();
});

const v1 = (token, route = 'GET /tools', body = undefined, headers = {}) => {
  const [method, path] = route.split(' ');
  const credentials = { authorization: `Bearer ${token}`, ...headers };
  return requestJson(`${workspace.stack.edgeUrl}/v1${path}`, credentials, method, body);
};
const statusOf = async (token) => (await v1(token)).status;
const pay = async (token) =>
  (await v1(token, 'POST /calls', { tool: 'bank__pay', async: true, idempotencyKey: 'once' })).body;

describe('a workload', () => {
  let issuer;
  const register = (more = {}, where = workspace) =>
    where.api('POST /agents/bot/identities', { ...issuer.identity, ...more });

  beforeEach(async () => {
    issuer = await Issuer.start();
  });

  test('calls on every entrance, is named in the log, and does not reach the admin API', async () => {
    const { id } = await register();
    const token = await issuer.token();
    expect(await (await workspace.connect(token)).text('bank__look')).toBe('seen');
    expect(
      await (await workspace.connect(token, { label: 'bank', revision: '2026-07-28' })).text('look'),
    ).toBe('seen');
    const platform = await PlatformClient.connect(workspace);
    for (const transport of ['nats', 'http'] as const)
      expect(await platform.ask(transport, token, 'calls.request', { tool: 'bank__look' })).toMatchObject({
        status: 'completed',
      });
    await platform.nats.close();
    expect(await statusOf(await issuer.sign({ aud: ['other', AUDIENCE] }))).toBe(200);
    expect((await workspace.request('GET /agents', undefined, token)).status).toBe(401);
    expect(issuer.requests).toBeLessThanOrEqual(4);
    expect(await workspace.audit('subject=job')).toMatchObject(
      Array(4).fill({ agent: 'bot', subject: 'job', keyId: id }),
    );
    expect(await workspace.audit('subject=other')).toEqual([]);
  });

  test('uses the proxy wherever a key may stand, and its token stays behind', async () => {
    const api = await ProviderMock.start();
    const { baseUrl, agent } = await api.addAccount(workspace, 'gmail');
    await workspace.api(`POST /agents/${agent}/identities`, issuer.identity);
    const token = await issuer.token();
    const gmail = new ProxyClient(baseUrl, token);
    const path = '/gmail/v1/users/me/messages';
    for (const headers of [
      { 'x-toolgate-workspace': workspace.id },
      { authorization: `token ${token}` },
      { authorization: `Basic ${btoa(`me:${token}`)}` },
      { authorization: '', 'x-api-key': token },
    ])
      expect((await gmail.send(`GET ${path}`, undefined, headers)).status).toBe(200);
    const refused = [
      await gmail.send(`GET ${path}?access_token=${token}`),
      await gmail.send(`GET ${path}`, undefined, { 'x-api-key': token }),
      await gmail.send(`GET ${path}`, undefined, { 'x-toolgate-user-token': token }),
      await gmail.send(`POST ${path}/send`, { raw: token }),
    ];
    expect(refused.map(({ status }) => status)).toEqual([400, 400, 403, 400]);
    expect(JSON.stringify(api.seen)).not.toMatch(new RegExp(`${token.split('.')[2]}|x-toolgate`));
  });

  test('is refused, and counted, for each fault of its token; a flood fetches little', async () => {
    await register();
    const stranger = await Issuer.start();
    const { privateKey } = await generateKeyPair('ES256');
    const tokens = await Promise.all([
      stranger.token(),
      issuer.sign({ aud: 'other' }),
      issuer.sign({ sub: 'other' }),
      issuer.sign({ exp: Math.floor(Date.now() / 1000) - 1 }),
      issuer.sign({ exp: undefined }),
      new UnsecuredJWT(issuer.claims()).encode(),
      issuer.sign({}, { alg: 'HS256' }, Buffer.from(JSON.stringify(issuer.jwks))),
      issuer.sign({}, {}, privateKey),
      ...Array.from({ length: 30 }, (_, kid) =>
        issuer.sign({}, { kid: `k${kid}`, jku: stranger.url }, privateKey),
      ),
    ]);
    const startedAt = Date.now();
    for (const token of tokens) expect(await statusOf(token)).toBe(401);
    expect(stranger.requests).toBe(0);
    expect(issuer.requests).toBeLessThanOrEqual(2 * 2 * (2 + (Date.now() - startedAt) / 5000));
    // The stranger's token fits the identities of other tests too, so whose it is cannot be told.
    const counted = async () =>
      (await workspace.audit('kind=count')).reduce((sum, { count }) => sum + count, 0);
    await until(async () => (await counted()) >= tokens.length - 1);
  });

  test("follows its issuer's new key, and outlasts its outage; a silent issuer delays nobody else", async () => {
    const silent = await Issuer.start();
    silent.state = 'silent';
    await Promise.all([register(), register(silent.identity)]);
    let hasEnded = false;
    const waiting = statusOf(await silent.sign()).finally(() => (hasEnded = true));
    await until(() => silent.requests);
    expect([await statusOf(await issuer.token()), hasEnded]).toEqual([200, false]);
    await issuer.rotate();
    // Each executor has to have seen the new key.
    for (let round = 0; round < 16; round++) expect(await statusOf(await issuer.sign())).toBe(200);
    issuer.state = 'down';
    expect(await statusOf(await issuer.sign())).toBe(200);
    await silent.stop();
    expect(await waiting).toBe(503);
  });

  test('is told to come back when too many of its workspace wait for an issuer', async () => {
    issuer.state = 'silent';
    await register();
    const token = await issuer.sign();
    // Each of the two executors lets 256 wait.
    const answers = Array.from({ length: 520 }, () => v1(token));
    expect(await Promise.race(answers)).toMatchObject({
      status: 503,
      text: expect.stringContaining('Too many'),
    });
    await issuer.stop();
    expect(new Set((await Promise.all(answers)).map(({ status }) => status))).toEqual(new Set([503]));
  });

  test('stays one caller over its tokens, and ends with its identity', async () => {
    const { id } = await register();
    const brief = await workspace.connect(await issuer.sign({ exp: Date.now() / 1000 + 2 }));
    await (
      await brief.listen()
    ).ended;
    const token = await issuer.token();
    const client = Object.assign(brief, { key: token });
    expect(await client.text('bank__look')).toBe('seen');
    const call = await pay(token);
    expect((await pay(await issuer.token())).id).toBe(call.id);

    const stream = await client.listen();
    await workspace.api(`DELETE /agents/bot/identities/${id}`);
    expect(await statusOf(token)).toBe(401);
    await stream.ended;
    await until(async () => (await workspace.api(`GET /approvals/${call.id}`)).status === 'cancelled');
    expect((await workspace.api('GET /agents/bot/identities')).items).toEqual([]);

    await register();
    // A handshake passes both edges, of which one still remembers the token.
    await workspace.connect(token);
    await workspace.api('DELETE /agents/bot');
    expect(await statusOf(token)).toBe(401);
  });

  test('is neither captured nor blocked by another workspace', async () => {
    const [other, forger] = [await workspaceWithBot(), await Issuer.start()];
    const { id } = await register();
    expect(await register({ jwks: forger.jwks }, other)).toMatchObject({ needsWorkspace: true });
    const inOther = { 'x-toolgate-workspace': other.id };
    const forged = await forger.sign({ iss: issuer.url });
    expect([(await v1(forged, undefined, undefined, inOther)).status, await statusOf(forged)]).toEqual([
      200, 401,
    ]);

    await register({ jwks: issuer.jwks }, other);
    const token = await issuer.token();
    const look = async (headers) => (await v1(token, 'POST /calls', { tool: 'bank__look' }, headers)).status;
    expect([await look({}), await look({}), await look(inOther)]).toEqual([200, 200, 200]);
    expect([(await workspace.audit()).length, (await other.audit()).length]).toEqual([2, 1]);
    await workspace.api(`DELETE /agents/bot/identities/${id}`);
    expect([await look({}), await look({}), await look(inOther)]).toEqual([401, 401, 200]);
  });

  test('cannot be registered twice, or with values that are unsafe', async () => {
    const { edgeUrl, adminUrl } = workspace.stack;
    await register();
    const answerTo = (more) =>
      workspace.request('POST /agents/bot/identities', { ...issuer.identity, ...more });
    expect((await answerTo({})).status).toBe(409);
    for (const more of [
      { issuer: `${adminUrl}/oauth` },
      { issuer: `${edgeUrl}/anything`, jwks: issuer.jwks },
      { issuer: 'http://ci.example' },
      { audience: `${edgeUrl}/workspaces/default` },
      { ca: 'nonsense' },
      { jwks: { keys: [{ kty: 'oct', k: 'c2VjcmV0' }] } },
    ])
      expect(await answerTo(more)).toMatchObject({
        status: 400,
        text: expect.stringContaining(Object.keys(more)[0]),
      });
  });

  test('is kept in the workspace file', async () => {
    const { ok } = cliOf(workspace);
    const apply = (bot) => ok(`apply ${saved('workloads.json', JSON.stringify({ agents: { bot } }))} --yes`);
    await apply({ identities: [{ ...issuer.identity, jwks: JSON.stringify(issuer.jwks) }] });
    const exported = saved('workloads.yaml', await ok('export'));
    expect(readFileSync(exported, 'utf8')).toContain('subject: job');
    expect(await ok(`apply ${exported} --yes`)).not.toContain('identity');
    await apply({});
    expect([await statusOf(await issuer.token()), issuer.requests]).toEqual([200, 0]);
    await apply({ identities: [] });
    expect(await statusOf(await issuer.token())).toBe(401);
  });
});

describe('a rotation', () => {
  const rotate = (key, overlapSeconds, by = undefined) =>
    workspace.api(`POST /keys/${key.id}/rotate`, { overlapSeconds }, by);
  const asAdmin = (route, body = undefined) => sendTo(workspace.stack, route, body, workspace.stack.adminKey);
  const manages = async ({ key }) => (await workspace.request('GET /agents', undefined, key)).status === 200;
  const refusalOf = async (key, by = undefined) =>
    (await workspace.request(`POST /keys/${key.id}/rotate`, {}, by)).status;

  test('keeps the caller: its session, its idempotency keys and its waiting calls', async () => {
    const first = await workspace.api('POST /agents/bot/keys', { name: 'CI' });
    const client = await workspace.connect(first.key);
    const call = await pay(first.key);
    const second = await workspace.api(`POST /keys/${first.id}/rotate`);
    expect(second).toMatchObject({
      name: 'CI',
      kind: 'agent',
      agent: 'bot',
      expiresAt: null,
      replaces: first.id,
    });
    expect([await statusOf(first.key), (await pay(second.key)).id]).toEqual([200, call.id]);

    const stream = await (await workspace.connect(second.key)).listen();
    const third = await rotate(second, 0);
    await stream.ended;
    expect([await statusOf(first.key), await statusOf(second.key)]).toEqual([200, 401]);
    expect(await Object.assign(client, { key: third.key }).text('bank__look')).toBe('seen');

    const later = (
      await v1(third.key, 'POST /calls', { tool: 'bank__pay', arguments: { n: 2 }, async: true })
    ).body;
    const fourth = await rotate(third, 0);
    await workspace.api(`POST /approvals/${later.id}/decision`, { decision: 'approve' });
    await until(async () => (await v1(fourth.key, `GET /calls/${later.id}`)).body.status === 'completed');
  });

  test('passes on what the old key made, and ends what it makes meanwhile', async () => {
    const expiresAt = new Date(Date.now() + 86_400_000).toISOString();
    const old = await workspace.api('POST /keys', { kind: 'management', expiresAt });
    const child = await workspace.api('POST /agents/bot/keys', {}, old.key);
    const heir = await workspace.api('POST /keys', {
      kind: 'management',
      person: (await workspace.invite('admin')).email,
    });
    await workspace.api('POST /invitations', { email: 'new@example.com' }, old.key);
    await workspace.api('POST /webhooks', { url: upstream.url }, old.key);
    expect(await refusalOf(old, heir.key)).toBe(403);
    const fresh = await rotate(old, 600, old.key);
    expect(fresh.expiresAt).toBe(expiresAt);
    const late = await workspace.api('POST /agents/bot/keys', {}, old.key);
    expect([late.expiresAt, await refusalOf(child, old.key)]).toEqual([fresh.overlapEndsAt, 403]);
    expect(await cliOf(workspace).ok('status')).toContain(`toolgate keys revoke ${fresh.id}`);

    const left = async () => [
      await statusOf(child.key),
      await statusOf(late.key),
      (await workspace.api('GET /invitations')).items.length,
      (await workspace.api('GET /webhooks')).items.length,
    ];
    await workspace.api(`DELETE /keys/${old.id}`, undefined, fresh.key);
    expect(await left()).toEqual([200, 401, 1, 1]);
    await workspace.api(`DELETE /keys/${fresh.id}`);
    expect(await left()).toEqual([401, 401, 0, 0]);
  });

  test.each([0, 600])('by the key itself does not outlast its revocation (overlap: %d)', async (overlap) => {
    const leaked = await workspace.api('POST /keys', { kind: 'management' });
    const child = await workspace.api('POST /agents/bot/keys', {}, leaked.key);
    const second = await rotate(leaked, overlap, leaked.key);
    const third = await rotate(second, overlap, second.key);
    // That it shows as revoked already must not make the admin's revocation do nothing.
    await workspace.api(`DELETE /keys/${leaked.id}`, undefined, third.key);
    expect([await manages(third), await statusOf(child.key)]).toEqual([true, 200]);
    const { stderr } = await cliOf(workspace).run(`keys revoke ${leaked.id}`);
    expect([await manages(second), await manages(third), await statusOf(child.key)]).toEqual([
      false,
      false,
      401,
    ]);
    expect(stderr).toContain(third.id);
  });

  test('by somebody else outlasts the revocation of the old key, and the old key that of the new', async () => {
    const first = await workspace.api('POST /keys', { kind: 'management' });
    const second = await rotate(first, 600, first.key);
    const third = await rotate(second, 600);
    await workspace.api(`DELETE /keys/${first.id}`);
    expect([await manages(second), await manages(third)]).toEqual([false, true]);
    const fourth = await rotate(third, 600);
    await workspace.api(`DELETE /keys/${fourth.id}`);
    expect([await manages(third), await manages(fourth)]).toEqual([true, false]);
  });

  test('by a key that has since expired hides nothing from a revocation further up', async () => {
    const make = (by = undefined) => workspace.api('POST /keys', { kind: 'management' }, by);
    const operator = (await asAdmin('POST /operator-keys', { name: workspace.id })).body;
    const ann = await workspace.invite('admin');
    const ofAnn = (more = {}) =>
      workspace.api('POST /keys', { kind: 'management', person: ann.email, ...more }, operator.key);
    const [maker, brief] = [await ofAnn(), await ofAnn({ expiresAt: new Date(Date.now() + 60_000) })];
    const hidden = await make(maker.key);
    const fresh = await rotate(maker, 0, brief.key);
    await workspace.sql('UPDATE registry.keys SET expires_at = now() WHERE id = ANY($1)', [
      [brief.id, fresh.id],
    ]);
    await asAdmin(`DELETE /operator-keys/${operator.id}`);
    expect(await manages(hidden)).toBe(false);
  });

  test('lets a call that is held over the end of the overlap run once it is approved', async () => {
    await workspace.api('PATCH /agents/bot', { holdSeconds: 30 });
    const old = await workspace.api('POST /agents/bot/keys', {});
    const answer = (await workspace.connect(old.key)).text('bank__pay').catch(String);
    const { id } = await until(async () => (await workspace.api('GET /approvals')).items[0]);
    const shown = await workspace.api(`GET /approvals/${id}`);
    await rotate(old, 0);
    expect(await workspace.api(`GET /approvals/${id}`)).toEqual(shown);
    await workspace.api(`POST /approvals/${id}/decision`, { decision: 'approve' });
    expect(await answer).toBe('paid');
  });

  test('ends with the operator key that asked for it, or that made the old key', async () => {
    const expiresAt = new Date(Date.now() + 86_400_000).toISOString();
    const operator = (await asAdmin('POST /operator-keys', { name: workspace.id, expiresAt })).body;
    const make = (by = undefined) => workspace.api('POST /keys', { kind: 'management' }, by);
    const [lasting, one, other] = [await make(), await make(operator.key), await make(operator.key)];
    const { run } = cliOf(workspace, { TOOLGATE_KEY: operator.key });
    const { stdout, stderr } = await run(`keys rotate ${lasting.id} --json`);
    const fresh = [JSON.parse(stdout), await rotate(one, 0, one.key), await rotate(other, 0)];
    expect(fresh).toMatchObject(Array(3).fill({ madeWith: operator.id, expiresAt }));
    expect(await refusalOf(operator, operator.key)).toBe(404);
    await asAdmin(`DELETE /operator-keys/${operator.id}`);
    expect(await Promise.all(fresh.map(manages))).toEqual([false, false, false]);
    expect(stderr).toMatch(new RegExp(`ends with the key that you are using[^]*${expiresAt}`));
  });

  test("on the command line rewrites the local stack's key file, if that holds the old key", async () => {
    const { adminUrl, edgeUrl, adminKey } = workspace.stack;
    await workspace.api('POST /agents', { name: 'default' });
    const make = () => workspace.api('POST /agents/default/keys', {});
    const [kept, other] = [await make(), await make()];
    saved('connection.json', JSON.stringify({ adminUrl, edgeUrl, adminKey }));
    const file = saved('default-agent.key', `${kept.key}\n`);
    const { ok } = cliOf(workspace);
    await ok(`keys rotate ${other.id}`);
    expect(readFileSync(file, 'utf8')).toBe(`${kept.key}\n`);
    const printed = await ok(`keys rotate ${kept.id}`);
    expect(readFileSync(file, 'utf8')).toBe(printed);
  });

  test('happens once, and gives nobody more than they could create', async () => {
    const ann = await workspace.invite('admin');
    const key = await workspace.api('POST /agents/bot/keys', {});
    await workspace.api('POST /rules', {
      connection: 'bank',
      target: 'tool:pay',
      agent: 'bot',
      effect: 'review',
      approver: 'other',
    });
    const call = await pay(key.key);
    const expiresAt = new Date(Date.now() + 60_000).toISOString();
    const brief = await ann.api('POST /keys', { kind: 'management', expiresAt });
    const child = await workspace.api('POST /keys', { kind: 'management' }, brief.key);
    expect(await refusalOf(brief, child.key)).toBe(403);
    expect((await Promise.all([refusalOf(key, brief.key), refusalOf(key, brief.key)])).sort()).toEqual([
      201, 409,
    ]);
    const fresh = (await workspace.api('GET /agents/bot/keys')).items[1];
    expect(fresh).toMatchObject({ expiresAt, madeWith: brief.id, owner: ann.email });

    const decision = await workspace.request(
      `POST /approvals/${call.id}/decision`,
      { decision: 'approve' },
      brief.key,
    );
    expect(decision.status).toBe(403);
    await workspace.api(`DELETE /keys/${fresh.id}`);
    expect(await refusalOf(fresh)).toBe(409);
  });
});
