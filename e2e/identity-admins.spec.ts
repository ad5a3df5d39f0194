import { FormBrowser } from '#testing/form-browser';
import { serveOnLoopback } from '#testing/loopback-server';
import { ProviderMock } from '#testing/provider-mock';
import { requestJson } from '#testing/request-json';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { PASSWORD } from '#testing/test-person';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { cliOf, saved } from './cli/cli-runner.js';
import { post, SocketClient } from './graphql/graphql-client.js';
import { addSecondFactor, codeOf, sendTo } from './sign-in/authenticator.js';
import { OAuthClient } from './sign-in/oauth-client.js';

let workspace, ann;

const send = (...request) => sendTo(workspace.stack, ...request);
const statusOf = async (...request) => (await send(...request)).status;
const asAnn = (route, body) => send(route, body, { cookie: ann.cookie });
const signIn = (code) => send('POST /session', { email: ann.email, password: PASSWORD, code });
const sessionOf = ({ headers }) => ({ cookie: headers.getSetCookie()[0].split(';')[0] });
const tokenOf = ({ url }) => new URL(url).hash.slice(1);
const fieldOf = ({ text }, name) => new RegExp(`name="${name}" value="(.*?)"`).exec(text)[1];
const recordOf = (action) =>
  until(async () => (await workspace.audit('kind=change')).find((each) => each.action === action));

async function consentPage() {
  const { adminUrl, edgeUrls } = workspace.stack;
  const client = new OAuthClient(`${adminUrl}/oauth`);
  await client.register();
  const browser = new FormBrowser([adminUrl]);
  const { url } = await browser.visit(await client.authorizationUrl({ resource: `${edgeUrls[0]}/mcp` }));
  return (form) => browser.visit(url, form);
}

async function subscribe(headers) {
  const socket = await SocketClient.open({ headers });
  const query = `subscription { approvalRequested(workspace: "${workspace.id}") { callId } }`;
  socket.send({ type: 'subscribe', id: '1', payload: { query } });
  return socket;
}

beforeEach(async () => {
  workspace = await TestWorkspace.create();
  ann = await workspace.invite('admin');
});

describe('a second factor', () => {
  test('needs the password, counts once it is confirmed, and ends the other sessions', async () => {
    expect((await asAnn('POST /session/second-factor', { password: 'wrong' })).status).toBe(401);
    const { secret, uri } = (await asAnn('POST /session/second-factor', { password: PASSWORD })).body;
    expect(new URL(uri).searchParams.get('secret')).toBe(secret);
    const other = sessionOf(await signIn());
    const code = codeOf(secret);
    expect(await statusOf('POST /session/second-factor/confirm', { code }, other)).toBe(409);
    expect((await asAnn('POST /session/second-factor/confirm', { code: codeOf(secret, 5) })).status).toBe(
      400,
    );
    const { recoveryCodes } = (await asAnn('POST /session/second-factor/confirm', { code })).body;

    expect(await statusOf('GET /session', undefined, other)).toBe(401);
    expect((await asAnn('GET /session')).body).toMatchObject({
      hasSecondFactor: true,
      recoveryCodesLeft: 10,
    });
    expect(await ann.api('GET /people/me')).toMatchObject({
      hasSecondFactor: true,
      lacksSecondFactor: false,
    });
    const refused = await signIn();
    expect([refused.status, refused.body.code, refused.headers.getSetCookie()]).toEqual([
      401,
      'second_factor_required',
      [],
    ]);
    expect((await signIn(code)).status).toBe(401);
    expect((await asAnn('POST /session/second-factor', { password: PASSWORD })).status).toBe(409);
    const stored = JSON.stringify(
      await workspace.sql('SELECT * FROM registry.accounts WHERE email = $1', [ann.email]),
    );
    expect(stored).toContain('sealed_factor');
    for (const each of [secret, ...recoveryCodes]) expect(stored).not.toContain(each);
    await recordOf('person.second_factor_added');
  });

  test('each code works once, also when it is sent several times at once', async () => {
    const { secret, recoveryCodes } = await addSecondFactor(ann);
    for (const code of [codeOf(secret, 1), recoveryCodes[0]]) {
      const answers = await Promise.all([signIn(code), signIn(code)]);
      expect(answers.map(({ status }) => status).sort()).toEqual([200, 401]);
    }
    expect((await recordOf('person.recovery_code_used')).details).toEqual({ codesLeft: 9 });
  });

  test('guesses are counted for the user, by whichever way they come', async () => {
    const { secret } = await addSecondFactor(ann);
    const token = tokenOf(await workspace.api('POST /sign-in-links', { email: ann.email }));
    for (const guess of ['000000', 'aaaa', '000001']) expect((await signIn(guess)).status).toBe(401);
    const atOnce = await Promise.all(
      [1, 2, 3, 4].map((n) => statusOf('POST /session/link', { token, code: `bbb${n}` })),
    );
    expect(atOnce.sort()).toEqual([401, 401, 429, 429]);
    expect((await signIn(codeOf(secret, 1))).status).toBe(429);
  });

  test('an invitation, a password reset and a sign-in link all ask for it, and are not spent without it', async () => {
    const { recoveryCodes } = await addSecondFactor(ann);
    const [other, { email }] = [await TestWorkspace.create(), ann];
    const ways = [
      ['POST /invitations/accept', () => other.api('POST /invitations', { email }), { password: PASSWORD }],
      ['POST /session/link', () => other.api('POST /sign-in-links', { email }), {}],
      [
        'POST /invitations/accept',
        () => other.api('POST /invitations', { email, resetPassword: true }),
        { password: PASSWORD },
      ],
    ];
    for (const [route, makeLink, fields] of ways) {
      const body = { token: tokenOf(await makeLink()), ...fields };
      expect((await send(route, body)).body.code).toBe('second_factor_required');
      expect(await statusOf(route, { ...body, code: 'wrong' })).toBe(401);
      const session = sessionOf(await send(route, { ...body, code: recoveryCodes.pop() }));
      expect((await send('GET /session', undefined, session)).body.hasSecondFactor).toBe(true);
    }
  });

  test('the consent page asks for it', async () => {
    const { secret } = await addSecondFactor(ann);
    const [submit, another] = [await consentPage(), await consentPage()];
    const asking = await submit({ action: 'sign-in', email: ann.email, password: PASSWORD });
    const form = { action: 'code', ticket: fieldOf(asking, 'ticket') };
    expect(asking.text).not.toContain(PASSWORD);
    expect((await submit()).text).toContain('name="password"');
    expect((await submit({ ...form, code: '000000' })).text).toContain('The code is wrong');
    expect((await another({ ...form, code: codeOf(secret, 1) })).text).toContain('Give your password again');
    expect((await submit({ ...form, code: codeOf(secret, 1) })).text).toContain('value="allow"');
  });

  test('changing it takes the password or a code, and only the operator resets it', async () => {
    const { recoveryCodes: old } = await addSecondFactor(ann);
    const other = sessionOf(await signIn(old[0]));
    const { recoveryCodes } = (
      await asAnn('POST /session/second-factor/recovery-codes', { password: PASSWORD })
    ).body;
    expect((await asAnn('DELETE /session/second-factor', {})).status).toBe(400);
    expect((await asAnn('DELETE /session/second-factor', { code: old[1] })).status).toBe(401);
    expect((await asAnn('DELETE /session/second-factor', { code: recoveryCodes[0] })).status).toBe(204);
    expect(await statusOf('GET /session', undefined, other)).toBe(401);

    await addSecondFactor(ann);
    expect((await ann.request(`DELETE /people/${ann.email}/second-factor`)).status).toBe(403);
    await workspace.api(`DELETE /people/${ann.email}/second-factor`);
    expect((await asAnn('GET /session')).status).toBe(401);
    expect((await signIn()).status).toBe(200);
    expect(await recordOf('person.second_factor_reset')).toMatchObject({
      actor: 'admin-key',
      subject: ann.email,
    });
  });

  test('a workspace that requires it is closed to a manager until they have one', async () => {
    const [bob, { key }] = [
      await workspace.invite('member'),
      await ann.api('POST /keys', { kind: 'management' }),
    ];
    const submit = await consentPage();
    const shown = fieldOf(await submit({ action: 'sign-in', email: ann.email, password: PASSWORD }), 'shown');
    const file = saved(
      `${workspace.id}.yaml`,
      (await cliOf(workspace).ok('export')).replace(
        'requireSecondFactor: false',
        'requireSecondFactor: true',
      ),
    );
    expect(await cliOf(workspace).ok(['apply', file])).toContain(`lets them in: ${ann.email}.`);

    for (const [route, body] of [
      ['GET /approvals'],
      ['GET /live'],
      ['POST /keys', { kind: 'personal' }],
      ['PATCH', { requireSecondFactor: false }],
    ])
      expect((await ann.request(route, body)).body.detail).toContain('requires a second factor');
    const { cookie } = ann;
    expect(
      (await post(`{ people(workspace: "${workspace.id}") { items { id } } }`, {}, { cookie })).text,
    ).toContain('requires a second factor');
    const socket = await subscribe({ cookie });
    await until(() => JSON.stringify(socket.messages).includes('requires a second factor'));
    socket.socket.close();
    expect((await submit()).text).not.toContain('value="allow"');
    expect((await submit({ action: 'allow', workspace: workspace.id, shown })).status).toBe(403);
    expect((await asAnn('GET /session')).body.needsSecondFactorIn).toEqual([workspace.id]);
    await workspace.api('GET /people', undefined, key);
    await bob.personalKey();
    await workspace.api(`PATCH /people/${bob.email}`, { role: 'power_user' });
    expect((await bob.request('GET /people')).status).toBe(403);

    await addSecondFactor(ann);
    const { items } = await ann.api('GET /people');
    expect(items.map(({ lacksSecondFactor }) => lacksSecondFactor)).toEqual([false, true]);
  });
});

describe('an operator key', () => {
  const issue = async (fields = {}) =>
    (await send('POST /operator-keys', { name: 'CI', ...fields }, workspace.stack.adminKey)).body;
  const listed = async ({ id }) =>
    (await send('GET /operator-keys?limit=1000', undefined, workspace.stack.adminKey)).body.items.find(
      (each) => each.id === id,
    );

  test('does what the admin key does, under its own name, but makes no other', async () => {
    const issued = await issue();
    const actor = `operator key "CI" (${issued.prefix})`;
    expect(await statusOf('POST /operator-keys', { name: 'More' }, issued.key)).toBe(403);
    expect(await statusOf('POST /workspaces', { id: `${workspace.id}-b` }, issued.key)).toBe(201);
    expect(await statusOf('GET /workspaces/_instance/keys', undefined, issued.key)).toBe(404);
    await cliOf(workspace, { TOOLGATE_KEY: issued.key }).ok(`people reset-password ${ann.email} --yes`);
    expect(await recordOf('person.password_reset_issued')).toMatchObject({ actor });
    expect(await ann.api('GET /keys')).toMatchObject({ items: [] });
    expect((await ann.request(`DELETE /keys/${issued.id}`)).status).toBe(404);
    expect(await listed(issued)).not.toHaveProperty('key');
    await until(async () => (await listed(issued)).lastUsedAt);
  });

  test('takes what it made with it, and its subscriptions, links and sessions', async () => {
    const issued = await issue();
    const as = (route, body) => workspace.api(route, body, issued.key);
    const sink = await serveOnLoopback((_request, response) => response.end());
    const child = await as('POST /keys', { kind: 'management' });
    await as('POST /webhooks', { url: sink.origin });
    const invitation = await as('POST /invitations', { email: `new@${workspace.id}.example` });
    const session = sessionOf(
      await send('POST /session/link', {
        token: tokenOf(await as('POST /sign-in-links', { email: ann.email })),
      }),
    );
    const link = await as('POST /sign-in-links', { email: ann.email });
    const live = await fetch(`${workspace.stack.adminUrl}/api/v1/workspaces/${workspace.id}/live`, {
      headers: { authorization: `Bearer ${issued.key}` },
    });
    expect((await listed(issued)).dependents).toEqual({
      keys: 1,
      invitations: 1,
      webhooks: 1,
      outsideServices: 0,
    });

    expect(await statusOf(`DELETE /operator-keys/${issued.id}`, undefined, workspace.stack.adminKey)).toBe(
      204,
    );
    await live.text();
    for (const credentials of [issued.key, child.key, session])
      expect((await workspace.request('GET', undefined, credentials)).status).toBe(401);
    expect(await statusOf('POST /session/link', { token: tokenOf(link) })).toBe(404);
    expect(await statusOf('POST /invitations/inspect', { token: tokenOf(invitation) })).toBe(404);
    expect((await recordOf('webhook.ended')).details.reason).toContain('operator key "CI"');
    await ann.api('GET');
  });

  test('expires, and so does what it made', async () => {
    const issued = await issue({ expiresAt: new Date(Date.now() + 3600_000).toISOString() });
    const as = (route, body) => workspace.api(route, body, issued.key);
    expect((await as('POST /keys', { kind: 'management' })).expiresAt).toBe(issued.expiresAt);
    await as('POST /webhooks', {
      url: (await serveOnLoopback((_request, response) => response.end())).origin,
    });
    const session = sessionOf(
      await send('POST /session/link', {
        token: tokenOf(await as('POST /sign-in-links', { email: ann.email })),
      }),
    );
    await workspace.sql('UPDATE registry.keys SET expires_at = now() WHERE id = $1', [issued.id]);
    for (const credentials of [issued.key, session])
      expect((await workspace.request('GET', undefined, credentials)).status).toBe(401);
    expect((await recordOf('webhook.ended')).details.reason).toMatch(/operator key "CI".*expired/);
  });

  test('counts as the operator under approver: other', async () => {
    const { key } = await issue();
    await workspace.addServer('s', (await ScriptedUpstream.start({ tools: { pay: () => 'paid' } })).url);
    await workspace.api('POST /rules', {
      connection: 's',
      target: 'pay',
      effect: 'review',
      approver: 'other',
    });
    const agent = await workspace.addAgent(['s']);
    await requestJson(`${workspace.stack.edgeUrls[0]}/v1/calls`, agent.key, 'POST', {
      tool: 's__pay',
      async: true,
    });
    const route = `POST /approvals/${(await workspace.nextApproval()).id}/decision`;
    expect((await workspace.request(route, { decision: 'approve' }, key)).status).toBe(403);
    expect((await workspace.api(route, { decision: 'deny' }, key)).decidedBy).toContain('operator key "CI"');
  });

  test('calls no tools, and reaches no upstream', async () => {
    const { key } = await issue();
    const mock = await ProviderMock.start();
    await mock.addAccount(workspace, 'gmail', { availability: 'everyone' });
    const agent = await workspace.addAgent([]);
    const proxy = (credentials, query = '') =>
      requestJson(
        `${workspace.stack.edgeUrls[0]}/proxy/gmail/${mock.host}/gmail/v1/users/me/messages${query}`,
        credentials,
        'GET',
      );
    expect((await proxy(key)).status).toBe(401);
    expect((await proxy(agent.key, `?q=${key}`)).text).toContain('must not reach the provider');
    const forwarding = (own) => ({ authorization: `Bearer ${own}`, 'x-toolgate-user-token': key });
    expect((await proxy(forwarding(agent.key))).text).toContain('must not be a Toolgate key');
    expect((await workspace.request('GET', undefined, forwarding(key))).text).toContain('never passed on');
  });
});
