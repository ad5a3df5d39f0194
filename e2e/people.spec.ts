import { secretIds } from '#testing/inspection';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { PASSWORD, TestPerson } from '#testing/test-person';
import { requestJson } from '#testing/request-json';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';

let workspace, upstream;
beforeEach(async () => {
  workspace = await TestWorkspace.create();
  upstream = await ScriptedUpstream.start();
});
const outside = (route, body, credentials) =>
  requestJson(
    `${workspace.stack.adminUrl}/api/v1${route.split(' ')[1]}`,
    credentials,
    route.split(' ')[0],
    body,
  );
const tokenOf = ({ url }) => new URL(url).hash.slice(1);
const labelsSeenWith = async (key) =>
  (await (await workspace.connect(key)).toolNames()).map((name) => name.split('__')[0]);

describe('signing in', () => {
  test('an invitation works once, and the session ends with signing out', async () => {
    const email = `ann@${workspace.id}.example`;
    const token = tokenOf(
      await workspace.api('POST /invitations', { email: ` ${email.toUpperCase()} `, role: 'admin' }),
    );
    expect((await outside('POST /invitations/inspect', { token })).body).toMatchObject({
      email,
      role: 'admin',
      hasAccount: false,
    });
    expect((await outside('POST /invitations/accept', { token, password: 'short' })).body.detail).toMatch(
      /at least 12/,
    );
    const accept = () => outside('POST /invitations/accept', { token, password: PASSWORD });
    expect([(await accept()).status, (await accept()).status]).toEqual([200, 404]);

    const { headers, body } = await outside('POST /session', { email, password: PASSWORD });
    expect(body.workspaces).toMatchObject([{ id: workspace.id, role: 'admin' }]);
    expect(headers.getSetCookie()[0]).toMatch(/HttpOnly; SameSite=Lax/);
    const cookie = headers.getSetCookie()[0].split(';')[0];
    await until(
      async () =>
        (await workspace.audit('kind=change')).filter(({ action }) => action === 'person.signed_in')
          .length === 2,
    );
    await outside('DELETE /session', undefined, { cookie });
    expect((await outside('GET /session', undefined, { cookie })).status).toBe(401);
  });

  test('guesses are throttled, also when sent at once, and an unknown address looks the same', async () => {
    const { email } = await workspace.invite('member');
    for (const address of [email, `nobody@${workspace.id}.example`]) {
      const guesses = await Promise.all(
        Array.from({ length: 8 }, () => outside('POST /session', { email: address, password: 'wrong' })),
      );
      expect(guesses.map(({ status }) => status).sort()).toEqual([
        ...Array(5).fill(401),
        ...Array(3).fill(429),
      ]);
    }
    const { status, headers } = await outside('POST /session', { email, password: PASSWORD });
    expect([status, Number(headers.get('retry-after')) > 0]).toEqual([429, true]);
  });

  test("another workspace's admin cannot take over an account; the operator can reset its password", async () => {
    const ann = await workspace.invite('member');
    const admin = await (await TestWorkspace.create()).invite('admin');
    const password = 'chosen by somebody else';
    const token = tokenOf(await admin.api('POST /invitations', { email: ann.email }));
    expect((await outside('POST /invitations/accept', { token, password })).status).toBe(401);
    expect((await admin.request('POST /invitations', { email: ann.email, resetPassword: true })).status).toBe(
      403,
    );

    const reset = tokenOf(
      await workspace.api('POST /invitations', { email: ann.email, resetPassword: true }),
    );
    expect((await outside('POST /invitations/accept', { token: reset, password })).status).toBe(200);
    expect((await ann.request('GET /people/me')).status).toBe(401);
  });

  test.each([
    { 'sec-fetch-site': 'cross-site' },
    { 'sec-fetch-site': 'same-site' },
    { origin: 'https://evil.example' },
  ])('a write with the cookie and %j is refused', async (forged) => {
    const { cookie } = await workspace.invite('admin');
    expect((await workspace.request('POST /agents', { name: 'a' }, { cookie, ...forged })).status).toBe(403);
  });

  test('the last admin cannot step down, and a management key follows its person', async () => {
    const ann = await workspace.invite('admin');
    expect((await ann.request('PATCH /people/me', { role: 'member' })).status).toBe(409);
    const { key } = await ann.api('POST /keys', { kind: 'management' });
    expect((await workspace.request('GET /invitations', undefined, key)).status).toBe(200);
    await workspace.api(`PATCH /people/${ann.email}`, { role: 'member' });
    expect((await workspace.request('GET /invitations', undefined, key)).status).toBe(403);
  });
});

describe('reach', () => {
  test("availability, groups and a person's switches decide what they and each kind of agent get", async () => {
    for (const [label, availability] of [
      ['all', 'everyone'],
      ['opt', 'opt_in'],
      ['team', 'granted'],
      ['pinned', 'granted'],
    ]) {
      await workspace.addServer(label, upstream.url, { availability });
    }
    await workspace.api('POST /groups', { name: 'Team', servers: ['team'] });
    await workspace.api('POST /agents', { name: 'helper', kind: 'base', everyone: true });
    const bound = await workspace.addAgent([]);
    await workspace.api(`PUT /agents/${bound.name}/servers/pinned`);
    const ann = await workspace.invite('member', ['Team']);
    const keys = [await ann.personalKey(), await ann.personalKey('helper'), bound.key];
    const seen = () => Promise.all(keys.map(labelsSeenWith));
    expect(await seen()).toEqual([
      ['all', 'team'],
      ['all', 'team'],
      ['all', 'pinned'],
    ]);
    expect((await ann.api('GET /people/me/servers')).items.map(({ label, on }) => [label, on])).toEqual([
      ['all', true],
      ['opt', false],
      ['team', true],
    ]);

    const stream = await (await workspace.connect(keys[0])).listen();
    await ann.api('PUT /people/me/servers/opt', { on: true });
    await ann.api('PUT /people/me/servers/all', { on: false });
    expect((await ann.request('PUT /people/me/servers/pinned', { on: true })).status).toBe(404);
    await workspace.api(`PATCH /people/${ann.email}`, { groups: [] });
    expect(await seen()).toEqual([['opt'], ['opt'], ['all', 'pinned']]);
    await until(() => stream.notifications.length > 0);
    stream.close();
    expect((await workspace.request('PUT /agents/helper/servers/all')).body.detail).toMatch(
      /only to a bound agent/,
    );
  });

  test("a portable agent works in its person's other workspaces, with no server", async () => {
    const ann = await workspace.invite('power_user');
    await ann.api('POST /agents', { name: 'traveller', kind: 'portable' });
    const elsewhere = await TestWorkspace.create();
    await elsewhere.addServer('all', upstream.url, { availability: 'everyone' });
    const there = await TestPerson.invite(elsewhere, ann.email, { role: 'member' });
    const client = await elsewhere.connect(await there.personalKey('traveller'));
    expect((await client.request('tools/list')).result.tools.map(({ name }) => name)).toEqual([
      'toolgate__list_connections',
      'toolgate__check_call',
      'toolgate__resume_call',
    ]);
    await expect((await elsewhere.invite('admin')).personalKey('traveller')).rejects.toThrow(/no agent/);
    await ann.api('DELETE /agents/traveller');
    expect((await client.request('ping')).status).toBe(401);
  });

  test("a personal server is its owner's alone, and goes with them", async () => {
    const own = await ScriptedUpstream.start();
    const [ann, bob, admin] = [
      await workspace.invite('member'),
      await workspace.invite('member'),
      await workspace.invite('admin'),
    ];
    const server = {
      label: 'notes',
      url: own.url.replace('127.0.0.1', 'localhost'),
      personal: true,
      defaultEffect: 'allow',
      availability: 'everyone',
      auth: { type: 'bearer', token: 't' },
    };
    await ann.api('POST /servers', server);
    const key = await ann.personalKey();
    expect(await (await workspace.connect(key)).text('notes__echo', { message: 'x' })).toBe('echo: x');
    for (const other of [
      await bob.personalKey(),
      await admin.personalKey(),
      (await workspace.addAgent([])).key,
    ]) {
      expect((await (await workspace.connect(other)).call('notes__echo')).error.code).toBe(-32602);
    }
    expect([
      (await admin.request('GET /servers/notes')).status,
      (await admin.request('POST /agents', { name: 'a', servers: ['notes'] })).status,
    ]).toEqual([404, 400]);
    expect((await admin.request('POST /keys', { kind: 'personal', person: ann.email })).status).toBe(403);

    // The same label is free for another person, and loopback is not open to personal servers unless listed.
    await bob.api('POST /servers', { label: 'notes', url: upstream.url, personal: true });
    expect((await bob.request('POST /servers/notes/discover')).body).toMatchObject({
      code: 'egress_refused',
      detail: expect.stringMatching(/ALLOW_PERSONAL/),
    });
    expect(upstream.received).toEqual([]);

    await admin.api(`DELETE /people/${ann.email}`);
    await expect(workspace.connect(key)).rejects.toThrow(/revoked/);
    await until(async () => (await secretIds(workspace.stack, workspace.id)).length === 0);
  });

  test('members see only their own calls in the audit log', async () => {
    await workspace.addServer('all', upstream.url, { availability: 'everyone' });
    const [ann, bob] = [await workspace.invite('member'), await workspace.invite('member')];
    for (const person of [ann, bob])
      await (await workspace.connect(await person.personalKey())).text('all__echo');
    expect((await ann.api(`GET /audit?kind=call&person=${bob.email}`)).items).toMatchObject([
      { kind: 'call', person: ann.email },
    ]);
  });
});
