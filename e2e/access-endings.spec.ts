import pg from 'pg';
import { FormBrowser } from '#testing/form-browser';
import { serveOnLoopback } from '#testing/loopback-server';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { acceptInvitation, PASSWORD, TestPerson } from '#testing/test-person';
import { requestJson } from '#testing/request-json';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { cliOf } from './cli/cli-runner.js';
import { OAuthClient } from './sign-in/oauth-client.js';

let workspace, ann, bob;
beforeEach(async () => {
  workspace = await TestWorkspace.create();
  [ann, bob] = await Promise.all([workspace.invite('admin'), workspace.invite('admin')]);
  await workspace.api('POST /agents', { name: 'bot' });
});

const address = (name) => `${name}@${workspace.id}.example`;
const agentKey = { kind: 'agent', agent: 'bot' };
const platformKey = { kind: 'platform', agents: ['bot'] };
const issueWith = ({ key }, body) => workspace.api('POST /keys', body, key);
const accept = async (invitation) => (await acceptInvitation(workspace, invitation)).status;
const listed = async ({ id }) => (await workspace.api('GET /keys')).items.find((key) => key.id === id);

async function works({ key, kind }, agent = 'bot') {
  const headers = {
    authorization: `Bearer ${key}`,
    ...(kind === 'platform' && { 'x-toolgate-agent': agent }),
  };
  const { status } = await (kind === 'management'
    ? workspace.request('GET /keys', undefined, key)
    : requestJson(`${workspace.stack.edgeUrl}/v1/tools`, headers, 'GET'));
  return status === 200;
}
const whichWork = (...keys) => Promise.all(keys.map((key) => works(key)));

/** Waits until the log has that many records of an action. */
const recordsOf = (action, count, where = workspace) =>
  until(async () => {
    const records = (await where.audit('kind=change')).filter((record) => record.action === action);
    return records.length === count && records;
  });

test('what a management key made ends with it at any depth, each with a record in words', async () => {
  const first = await ann.api('POST /keys', { kind: 'management', name: 'CI' });
  const second = await issueWith(first, { kind: 'management' });
  const [deep, own] = [await issueWith(second, agentKey), await issueWith(second, { kind: 'personal' })];
  const invitation = await workspace.api('POST /invitations', { email: address('cy') }, second.key);
  const fromBrowser = await ann.api('POST /keys', agentKey);
  expect(deep).toMatchObject({ madeBy: ann.email, madeWith: second.id, owner: ann.email });

  await bob.api(`DELETE /keys/${first.id}`);
  expect(await whichWork(second, deep, own, fromBrowser)).toEqual([false, false, false, true]);
  expect(await accept(invitation)).toBe(404);
  const title = `management key "CI" (${first.prefix}) of ${ann.email}`;
  const records = await recordsOf('key.revoked', 4);
  expect(records[0]).toMatchObject({ actor: bob.email, subject: title });
  expect(records[2]).toMatchObject({
    actor: bob.email,
    subject: `agent key (${deep.prefix}) of bot`,
    details: { id: deep.id, reason: `it came from the ${title}, which was revoked` },
  });
  expect(await recordsOf('invitation.ended', 1)).toMatchObject([{ subject: address('cy') }]);
});

test('an invitation does not outlive the key that made it', async () => {
  const expiresAt = new Date(Date.now() + 3600_000).toISOString();
  const { key } = await ann.api('POST /keys', { kind: 'management', expiresAt });
  expect(await workspace.api('POST /invitations', { email: address('cy') }, key)).toMatchObject({
    expiresAt,
  });
});

test('a reset ends all that the earlier holder has, in every workspace, and the console still calls tools', async () => {
  const upstream = await ScriptedUpstream.start();
  await workspace.addServer('s', upstream.url, { availability: 'everyone' });
  const elsewhere = await TestWorkspace.create();
  const there = await TestPerson.invite(elsewhere, ann.email, {});
  const [client, { adminUrl }] = [new OAuthClient(`${workspace.stack.adminUrl}/oauth`), workspace.stack];
  await client.register();
  const browser = new FormBrowser([new URL(adminUrl).origin]);
  const page = await browser.visit(await client.authorizationUrl());
  await browser.visit(page.url, { action: 'sign-in', email: ann.email, password: PASSWORD });
  const tokens = await client.exchange(await client.code(browser, workspace.id));
  const keys = [
    await there.api('POST /keys', { kind: 'personal' }),
    ...(await Promise.all([{ kind: 'management' }, agentKey].map((body) => ann.api('POST /keys', body)))),
  ];
  const invitation = await ann.api('POST /invitations', { email: address('accomplice'), role: 'admin' });
  const olderReset = await elsewhere.api('POST /invitations', { email: ann.email, resetPassword: true });
  const link = await workspace.api('POST /sign-in-links', { email: ann.email });
  const call = { tool: 's__echo', arguments: { message: 'x' } };
  await ann.api('POST /calls', call);
  expect(await whichWork(...keys)).toEqual([true, true, true]);
  const mcp = await workspace.connect(tokens.access_token);

  const heir = await TestPerson.invite(workspace, ann.email, { resetPassword: true });
  expect(await whichWork(...keys)).toEqual([false, false, false]);
  expect((await mcp.request('tools/list')).status).toBe(401);
  expect((await client.refresh(tokens)).error).toBe('invalid_grant');
  expect([await accept(invitation), await accept(olderReset)]).toEqual([404, 404]);
  const token = new URL(link.url).hash.slice(1);
  expect((await requestJson(`${adminUrl}/api/v1/session/link`, undefined, 'POST', { token })).status).toBe(
    404,
  );
  expect(await heir.api('GET /people/me')).toMatchObject({ role: 'admin' });
  expect(await heir.api('POST /calls', call)).toMatchObject({ status: 'completed' });
  expect(await recordsOf('key.revoked', 1, elsewhere)).toMatchObject([
    { actor: ann.email, details: { reason: `the password of ${ann.email} was reset` } },
  ]);
});

describe('when an admin goes', () => {
  test('their invitations and keys end, but not a key whose maker is unknown', async () => {
    const [made, older] = [await ann.api('POST /keys', platformKey), await ann.api('POST /keys', agentKey)];
    await workspace.sql(
      "UPDATE registry.keys SET made_by = NULL, owner_id = NULL, holder_ids = '{}' WHERE id = $1",
      [older.id],
    );
    const invitation = await ann.api('POST /invitations', { email: address('cy'), role: 'admin' });
    await bob.api(`DELETE /people/${ann.email}`);
    expect([await accept(invitation), ...(await whichWork(made, older))]).toEqual([404, false, true]);
    expect([await listed(made), await listed(older)]).toMatchObject([
      { madeBy: ann.email },
      { madeBy: null },
    ]);
  });

  test('keys go only to somebody who could make them, leave their parent, and end with their new owner', async () => {
    const [member, powerUser] = await Promise.all([
      workspace.invite('member'),
      workspace.invite('power_user'),
    ]);
    const parent = await ann.api('POST /keys', { kind: 'management' });
    const keys = [await issueWith(parent, agentKey), await issueWith(parent, platformKey), parent];
    const remove = (person, heir) => workspace.request(`DELETE /people/${person.email}?handOverTo=${heir}`);
    for (const heir of [member.email, powerUser.email, ann.email, address('nobody')])
      expect((await remove(ann, heir)).body).toMatchObject({
        status: 400,
        detail: expect.stringMatching(/^handOverTo/),
      });

    await remove(ann, bob.email);
    expect(await whichWork(...keys)).toEqual([true, true, false]);
    expect(await listed(keys[0])).toMatchObject({ madeBy: ann.email, madeWith: null, owner: bob.email });
    expect(await recordsOf('key.handed_over', 2)).toMatchObject(
      Array(2).fill({ details: { from: ann.email, to: bob.email } }),
    );

    // Ann is no stranger to the key when she comes back.
    const ids = [
      await workspace.api('POST /people', { email: ann.email }),
      await bob.api('GET /people/me'),
    ].map(({ id }) => id);
    const [{ holder_ids }] = await workspace.sql('SELECT holder_ids FROM registry.keys WHERE id = $1', [
      keys[0].id,
    ]);
    expect(holder_ids).toEqual(expect.arrayContaining(ids));
    await workspace.api(`DELETE /people/${bob.email}`);
    expect(await whichWork(...keys)).toEqual([false, false, false]);
  });

  test('their portable agent takes its keys in other workspaces with it', async () => {
    await ann.api('POST /agents', { name: 'traveller', kind: 'portable' });
    expect((await bob.request('POST /keys', { kind: 'platform', agents: ['traveller'] })).status).toBe(403);
    const elsewhere = await TestWorkspace.create();
    const there = await TestPerson.invite(elsewhere, ann.email, {});
    expect((await there.api('GET /people/me/agents')).items).toEqual([
      { name: 'traveller', kind: 'portable' },
    ]);
    const keys = [{ key: await there.personalKey('traveller') }, { key: await there.personalKey() }];
    await bob.api(`DELETE /people/${ann.email}`);
    expect(await whichWork(...keys)).toEqual([false, true]);
    expect(await recordsOf('key.revoked', 1, elsewhere)).toMatchObject([{ actor: bob.email }]);
    expect((await there.request('GET /people/me')).status).toBe(200);
  });

  test('stepping down ends what only an admin can grant, unless it is handed over', async () => {
    const cy = await workspace.invite('admin');
    const keys = [
      await ann.api('POST /keys', agentKey),
      await ann.api('POST /keys', platformKey),
      await cy.api('POST /keys', platformKey),
    ];
    const ownWayBack = await ann.api('POST /invitations', { email: ann.email, role: 'admin' });
    await bob.api(`PATCH /people/${ann.email}`, { role: 'member' });
    await bob.api(`PATCH /people/${cy.email}`, { role: 'member', handOverTo: bob.email });
    expect([await accept(ownWayBack), ...(await whichWork(...keys))]).toEqual([404, true, false, true]);
  });
});

describe('a webhook', () => {
  let receiver, received;
  beforeEach(async () => {
    received = [];
    receiver = await serveOnLoopback((request, response) => {
      received.push(request.url);
      response.writeHead(204).end();
    });
  });
  const hookAt = (path) => ({ url: `${receiver.origin}/${path}` });
  const webhooks = async () => (await workspace.api('GET /webhooks')).items;
  const webhookIds = async () => (await webhooks()).map(({ id }) => id);

  test.each([
    ['removed', 'was removed', () => bob.api(`DELETE /people/${ann.email}`)],
    ['demoted', 'is no longer an admin', () => bob.api(`PATCH /people/${ann.email}`, { role: 'power_user' })],
    ['reset', 'was reset', () => TestPerson.invite(workspace, ann.email, { resetPassword: true })],
  ])('gets no more events once its maker is %s, unless the maker is unknown', async (_how, reason, end) => {
    const anns = await ann.api('POST /webhooks', hookAt('ann'));
    const bobs = await bob.api('POST /webhooks', hookAt('bob'));
    const older = await ann.api('POST /webhooks', hookAt('older'));
    await workspace.sql('UPDATE registry.webhooks SET made_by = NULL, owner_id = NULL WHERE id = $1', [
      older.id,
    ]);

    await end();
    expect(await webhooks()).toMatchObject([
      { id: bobs.id, madeBy: bob.email, madeWith: null, owner: bob.email },
      { id: older.id, madeBy: null, owner: null },
    ]);
    expect(await recordsOf('webhook.ended', 1)).toMatchObject([
      {
        subject: anns.name,
        details: { id: anns.id, reason: expect.stringContaining(reason) },
      },
    ]);
    await workspace.addServer('s', (await ScriptedUpstream.start()).url);
    await until(() => received.includes('/bob') && received.includes('/older'));
    expect(received).not.toContain('/ann');
  });

  test('ends with the management key that made it, at any depth', async () => {
    const first = await workspace.api('POST /keys', { kind: 'management', person: ann.email });
    const second = await issueWith(first, { kind: 'management' });
    await workspace.api('POST /webhooks', hookAt('first'), first.key);
    const deep = await workspace.api('POST /webhooks', hookAt('second'), second.key);
    const fromBrowser = await ann.api('POST /webhooks', hookAt('browser'));
    await bob.api(`DELETE /keys/${first.id}`);
    expect(await webhookIds()).toEqual([fromBrowser.id]);
    expect(deep).toMatchObject({ madeBy: ann.email, madeWith: second.id });
    await recordsOf('webhook.ended', 2);
  });

  test('ends when the management key that made it expires', async () => {
    const expiresAt = new Date(Date.now() + 3600_000).toISOString();
    const brief = await workspace.api('POST /keys', { kind: 'management', expiresAt });
    const lasting = await workspace.api('POST /keys', { kind: 'management', expiresAt });
    await workspace.api('POST /webhooks', hookAt('brief'), brief.key);
    const kept = await workspace.api('POST /webhooks', hookAt('lasting'), lasting.key);
    await workspace.sql('UPDATE registry.keys SET expires_at = now() WHERE id = $1', [brief.id]);
    expect(await recordsOf('webhook.ended', 1)).toMatchObject([
      { actor: 'toolgate', details: { reason: expect.stringContaining('expired') } },
    ]);
    expect(await webhookIds()).toEqual([kept.id]);
  });

  test.each([
    ['removal', (heir) => workspace.request(`DELETE /people/${ann.email}?handOverTo=${heir}`)],
    [
      'demotion',
      (heir) => workspace.request(`PATCH /people/${ann.email}`, { role: 'member', handOverTo: heir }),
    ],
  ])('is handed over in a %s, only to an admin, and then ends with them', async (_how, handOver) => {
    const powerUser = await workspace.invite('power_user');
    const parent = await ann.api('POST /keys', { kind: 'management' });
    const { id } = await workspace.api('POST /webhooks', hookAt('ann'), parent.key);
    expect((await handOver(powerUser.email)).body).toMatchObject({
      status: 400,
      detail: expect.stringContaining('webhooks'),
    });

    await handOver(bob.email);
    expect(await webhooks()).toMatchObject([{ id, madeBy: ann.email, madeWith: null, owner: bob.email }]);
    expect(await recordsOf('webhook.handed_over', 1)).toMatchObject([
      { details: { id, from: ann.email, to: bob.email } },
    ]);
    await workspace.api(`DELETE /people/${bob.email}`);
    expect(await webhooks()).toEqual([]);
  });
});

describe('at the same moment', () => {
  /** Lets requests pass the guard, and then take the write lock in this order. */
  async function inOrder(...requests) {
    const client = new pg.Client(workspace.stack.internals.databaseUrl);
    await client.connect();
    const answers = [];
    try {
      await client.query('BEGIN; SELECT FROM registry.revision FOR UPDATE');
      // Another spec's write can upset the order, so what is asserted must hold for any.
      const waiting = async () =>
        (
          await workspace.sql(
            "SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query LIKE '%registry.revision%'",
          )
        ).length;
      for (const request of requests) {
        const before = await waiting();
        answers.push(request());
        await until(async () => (await waiting()) > before);
      }
    } finally {
      await client.end();
    }
    return (await Promise.all(answers)).map(({ status }) => status);
  }

  test.each([
    ['removed', () => bob.request(`DELETE /people/${ann.email}`)],
    ['demoted', () => bob.request(`PATCH /people/${ann.email}`, { role: 'member' })],
    ['revoked', ({ id }) => bob.request(`DELETE /keys/${id}`)],
  ])('a key or invitation does not slip past its maker being %s', async (_how, end) => {
    const parent = await ann.api('POST /keys', { kind: 'management' });
    await inOrder(
      () => end(parent),
      () => workspace.request('POST /keys', platformKey, parent.key),
      () => workspace.request('POST /invitations', { email: address('cy'), role: 'admin' }, parent.key),
    );
    expect((await workspace.api('GET /invitations')).items).toEqual([]);
    const keys = (await workspace.api('GET /keys')).items;
    expect(keys.filter(({ kind, revokedAt }) => kind === 'platform' && !revokedAt)).toEqual([]);
  });

  test('a key does not slip past a reset in a browser that was signed in before it', async () => {
    const reset = await workspace.api('POST /invitations', { email: ann.email, resetPassword: true });
    await inOrder(
      () => acceptInvitation(workspace, reset),
      () => ann.request('POST /keys', platformKey),
    );
    expect((await workspace.api('GET /keys')).items.filter(({ revokedAt }) => !revokedAt)).toEqual([]);
  });

  test('of two admins who step down, one stays', async () => {
    const stepDown = (admin) => () => admin.request('PATCH /people/me', { role: 'member' });
    expect((await inOrder(stepDown(ann), stepDown(bob))).sort()).toEqual([200, 409]);
  });
});

describe('invitations', () => {
  test('change nothing until accepted, keep role and groups when sent again, and leave nothing', async () => {
    await workspace.api('POST /groups', { name: 'Team' });
    const email = address('cy');
    await ann.api('POST /invitations', { email, role: 'admin', groups: ['Team'] });
    const again = await ann.api('POST /invitations', { email });
    expect(again).toMatchObject({ role: 'admin', groups: ['Team'], madeBy: ann.email });
    expect((await ann.request(`GET /people/${email}`)).status).toBe(404);
    await ann.api(`DELETE /invitations/${again.id}`);
    expect(await recordsOf('invitation.withdrawn', 1)).toMatchObject([{ actor: ann.email, subject: email }]);
    expect(await ann.api('POST /invitations', { email })).toMatchObject({ role: 'member', groups: [] });

    await ann.api('POST /invitations', { email, role: 'admin' });
    await workspace.sql('UPDATE registry.invitations SET expires_at = now() WHERE email = $1', [email]);
    expect(await ann.api('POST /invitations', { email })).toMatchObject({ role: 'member' });
  });

  test('an admin who cannot sign in does not let the last one who can step down', async () => {
    await ann.api('POST /people', { email: address('robot'), role: 'admin' });
    await ann.api('POST /invitations', { email: address('invited'), role: 'admin' });
    const demotion = await workspace.api('POST /invitations', { email: ann.email, role: 'member' });
    await ann.api(`DELETE /people/${bob.email}`);
    expect([
      (await ann.request('PATCH /people/me', { role: 'power_user' })).status,
      (await ann.request('DELETE /people/me')).status,
      await accept(demotion),
    ]).toEqual([409, 409, 409]);
  });
});

test("a change of kind ends the agent's keys, and takes it out of platform keys", async () => {
  await workspace.api('POST /agents', { name: 'helper', kind: 'base', everyone: true });
  const personal = await ann.api('POST /keys', { kind: 'personal', agent: 'helper' });
  const platform = await ann.api('POST /keys', { kind: 'platform', agents: ['bot', 'helper'] });
  await ann.api('PATCH /agents/helper', { kind: 'base' });
  expect([await works(personal), await works(platform, 'helper')]).toEqual([true, true]);
  expect(await ann.api('PATCH /agents/helper', { kind: 'bound' })).toMatchObject({ everyone: false });
  expect([await works(personal), await works(platform, 'helper'), await works(platform)]).toEqual([
    false,
    false,
    true,
  ]);
  expect(await recordsOf('key.narrowed', 1)).toMatchObject([{ details: { id: platform.id } }]);
  expect((await ann.request('PATCH /agents/helper', { everyone: true })).body.detail).toMatch(/base agent/);
});

test('taking somebody off a base agent ends their open stream', async () => {
  const cy = await workspace.invite('member');
  await workspace.api('POST /agents', { name: 'helper', kind: 'base' });
  expect((await cy.api('GET /people/me/agents')).items).toEqual([]);
  const { key } = await workspace.api('POST /keys', { kind: 'personal', person: cy.email, agent: 'helper' });
  expect((await cy.api('GET /people/me/agents')).items).toEqual([{ name: 'helper', kind: 'base' }]);
  const client = await workspace.connect(key);
  const stream = await client.listen();
  await ann.api('PATCH /agents/helper', { people: [] });
  await stream.ended;
  expect((await client.request('tools/list')).status).toBe(401);
});

test('the CLI chooses who may act through an agent, and shows who made a key', async () => {
  const cli = cliOf(workspace);
  expect(await cli.json(`agents add helper --kind base --everyone --people ${ann.email}`)).toMatchObject({
    everyone: true,
    people: [ann.email],
  });
  expect(await cli.json('agents update helper --tool-mode search')).toMatchObject({ everyone: true });
  expect(await cli.json('agents update helper --no-everyone')).toMatchObject({ everyone: false });
  await ann.api('POST /keys', agentKey);
  await workspace.api(`DELETE /people/${ann.email}?handOverTo=${bob.email}`);
  expect(await cli.ok('keys list')).toContain(`${ann.email}, handed to ${bob.email}`);
});
