import { askVault, dumpPostgres, readLogs, secretIds } from '#testing/inspection';
import { PlatformClient } from '#testing/platform-client';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { requestJson } from '#testing/request-json';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';

let workspace, upstream, platform, key, hanging;
const ann = { agent: 'helper', person: 'ann@example.com' };
const bob = { agent: 'helper', person: 'bob@example.com' };
const platformKey = async (more) =>
  (await workspace.api('POST /keys', { kind: 'platform', agents: ['helper'], groups: ['Users'], ...more }))
    .key;

beforeEach(async () => {
  workspace = await TestWorkspace.create();
  hanging = [];
  upstream = await ScriptedUpstream.start({
    tools: {
      look: (args) => `seen ${JSON.stringify(args)}`,
      pay: () => 'paid',
      hang: (_args, { signal }) => new Promise(() => hanging.push(signal)),
    },
  });
  await workspace.addServer('a', upstream.url, { availability: 'everyone', description: 'The bank' });
  await workspace.api('POST /rules', { connection: 'a', target: 'pay', effect: 'review' });
  await workspace.api('POST /groups', { name: 'Users' });
  for (const { person } of [ann, bob])
    await workspace.api('POST /people', { email: person, groups: ['Users'] });
  await workspace.api('POST /agents', { name: 'helper', kind: 'base' });
  key = await platformKey({ canDecide: true });
  platform = await PlatformClient.connect(workspace);
});
afterEach(() => platform.nats.close());

/** During the work, PostgreSQL ends the connection that commits such a write to one of the workspace's calls. */
async function hangingUpAtCommit(write, condition, work) {
  await workspace.alterTable(`
    CREATE FUNCTION executor.hang_up() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS $$
      BEGIN PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(10); RETURN NULL; END $$;
    CREATE CONSTRAINT TRIGGER hang_up AFTER ${write} ON executor.calls INITIALLY DEFERRED FOR EACH ROW
      WHEN (NEW.workspace = '${workspace.id}' AND ${condition}) EXECUTE FUNCTION executor.hang_up()`);
  return work().finally(() => workspace.alterTable('DROP FUNCTION executor.hang_up CASCADE'));
}

describe.each(['nats', 'http'])('over %s', (transport) => {
  const ask = (operation, request, as = key) => platform.ask(transport, as, operation, request);
  const ended = (id, status) => until(async () => (await ask('calls.get', { ...ann, id })).status === status);

  test("tools are listed in each format, with their server's description", async () => {
    const parameters = { type: 'object' };
    const second = async (format) => (await ask('tools.list', { ...ann, format })).tools[1];
    expect(await second('mcp')).toEqual({ name: 'a__look', inputSchema: parameters });
    expect(await second('openai')).toEqual({ type: 'function', function: { name: 'a__look', parameters } });
    expect(await second('anthropic')).toEqual({ name: 'a__look', input_schema: parameters });
    expect(await ask('tools.list', ann)).toMatchObject({
      servers: [{ label: 'a', description: 'The bank' }],
      nextCursor: null,
    });
  });

  test('a call is made as its agent and person, and refused outside the binding', async () => {
    expect(await ask('calls.request', { ...ann, tool: 'a__look', arguments: { n: 1 } })).toEqual({
      status: 'completed',
      result: { content: [{ type: 'text', text: 'seen {"n":1}' }] },
    });
    expect(await workspace.audit()).toMatchObject([ann]);
    await workspace.api('POST /people', { email: 'eve@example.com' });
    await workspace.api('POST /agents', { name: 'other' });
    for (const who of [
      {},
      { ...ann, agent: 'other' },
      { ...ann, person: 'eve@example.com' },
      { ...ann, person: 'nobody@example.com' },
    ]) {
      expect((await ask('calls.request', { ...who, tool: 'a__look' })).error.code).toBe('not_bound');
    }
    expect((await ask('calls.request', { ...ann, tol: 'a__look' })).error).toMatchObject({
      code: 'invalid_request',
      message: expect.stringMatching(/tol/),
    });
    expect(upstream.requests()).toHaveLength(1);
  });

  test('an asynchronous call waits for a decision that the platform passes on, and its end is an event', async () => {
    const events = [];
    platform.nats.subscribe(`toolgate.v1.${workspace.id}.events.*`, {
      callback: (_error, message) => void events.push([message.subject.split('.').at(-1), message.json()]),
    });
    await platform.nats.flush();
    const { id, status } = await ask('calls.request', {
      ...ann,
      tool: 'a__pay',
      arguments: { iban: 'private' },
      async: true,
    });
    expect(status).toBe('pending');
    expect((await ask('approvals.decide', { ...bob, id, decision: 'approve' })).error.code).toBe(
      'unknown_call',
    );
    expect(
      (await ask('approvals.decide', { ...ann, id, decision: 'approve' }, await platformKey())).error.code,
    ).toBe('forbidden');
    await ask('approvals.decide', { ...ann, id, decision: 'approve' });

    await until(() => events.some(([name]) => name === 'call-finished'));
    expect((await ask('calls.get', { ...ann, id })).result.content[0].text).toBe('paid');
    const expected = [
      ['approval-requested', { callId: id }],
      ['approval-decided', { status: 'approved' }],
      ['call-finished', { status: 'completed' }],
    ];
    expect(events.filter(([, { callId }]) => callId)).toMatchObject(expected);
    expect(JSON.stringify(events)).not.toMatch(/private|paid/);

    const history = await ask('history.read');
    expect(
      history.items.filter(({ data }) => data.callId).map(({ event, data }) => [event, data]),
    ).toMatchObject(expected);
    expect((await ask('history.read', { after: history.cursor })).items).toEqual([]);
  });

  test('a waiting call that has become pending runs when it is fetched after its approval', async () => {
    const { id, approval } = await ask('calls.request', { ...ann, tool: 'a__pay' });
    await workspace.api(`POST /approvals/${approval.id}/decision`, { decision: 'approve' });
    const fetched = await Promise.all([1, 2].map(() => ask('calls.get', { ...ann, id })));
    expect(fetched.map(({ status }) => status)).toContain('completed');
    expect(upstream.requests()).toHaveLength(1);
  });

  test('an idempotency key returns the first outcome, and conflicts with other arguments', async () => {
    const request = { ...ann, tool: 'a__look', arguments: { n: 1 }, idempotencyKey: 'k' };
    const answers = await Promise.all(Array.from({ length: 5 }, () => ask('calls.request', request)));
    await workspace.api('POST /rules', {
      connection: 'a',
      target: 'look',
      effect: 'block',
      person: ann.person,
    });
    answers.push(await ask('calls.request', request));
    expect(answers).toEqual(
      Array(6).fill({
        id: answers[0].id,
        status: 'completed',
        result: { content: [{ type: 'text', text: 'seen {"n":1}' }] },
      }),
    );
    expect((await ask('calls.request', { ...request, arguments: { n: 2 } })).error.code).toBe('conflict');
    expect((await ask('calls.request', { ...request, ...bob })).id).not.toBe(answers[0].id);
    expect(upstream.requests()).toHaveLength(2);
  });

  test('a call can be cancelled while it waits or runs', async () => {
    const waiting = await ask('calls.request', { ...ann, tool: 'a__pay', async: true });
    expect((await ask('calls.cancel', { ...ann, id: waiting.id })).status).toBe('cancelled');
    expect(
      (await workspace.request(`POST /approvals/${waiting.id}/decision`, { decision: 'approve' })).status,
    ).toBe(409);
    const running = await ask('calls.request', { ...ann, tool: 'a__hang', async: true });
    await until(() => hanging.length === 1);
    await ask('calls.cancel', { ...ann, id: running.id });
    await ended(running.id, 'cancelled');
    await until(() => hanging[0].aborted);
  });

  test('an accepted call is refused if its person has left the group by the time it is approved', async () => {
    const { id } = await ask('calls.request', { ...ann, tool: 'a__pay', async: true });
    await workspace.api(`PATCH /people/${ann.person}`, { groups: [] });
    await workspace.api(`POST /approvals/${id}/decision`, { decision: 'approve' });
    await until(async () => (await workspace.api(`GET /approvals/${id}`)).state === 'finished');
    expect(upstream.requests()).toEqual([]);
  });
});

test('an asynchronous call whose commit gets no answer is not said to have been refused', async () => {
  const view = await hangingUpAtCommit('INSERT', 'true', () =>
    platform.ask('http', key, 'calls.request', { ...ann, tool: 'a__look', async: true }),
  );
  expect(view).toMatchObject({ status: 'unknown', error: { code: 'unavailable', ran: 'unknown' } });
});

test('nor is one that joins a waiting call, which then needs no caller to run', async () => {
  const pay = (more) => platform.ask('http', key, 'calls.request', { ...ann, tool: 'a__pay', ...more });
  await workspace.api('PATCH /agents/helper', { holdSeconds: 0 });
  expect((await pay()).status).toBe('pending');
  const view = await hangingUpAtCommit('UPDATE', 'NEW.is_async', () => pay({ async: true }));
  expect(view).toMatchObject({ status: 'unknown', error: { code: 'unavailable', ran: 'unknown' } });
});

test('a stored call that may have run is reported so, also if PostgreSQL fails right afterwards', async () => {
  await workspace.api('PATCH /servers/a', { callTimeoutSeconds: 1 });
  // With this policy, the executor can store the call's outcome but cannot lock its row again.
  await workspace.alterTable(`CREATE POLICY out_of_reach ON executor.calls AS RESTRICTIVE FOR UPDATE
    USING (workspace <> '${workspace.id}' OR state <> 'finished') WITH CHECK (true)`);
  const view = await platform
    .ask('http', key, 'calls.request', { ...ann, tool: 'a__hang', idempotencyKey: 'once' })
    .finally(() => workspace.alterTable('DROP POLICY out_of_reach ON executor.calls'));
  expect(hanging).toHaveLength(1);
  expect(view).toMatchObject({ status: 'unknown', error: { code: 'upstream_timeout', ran: 'unknown' } });
});

test('HTTP statuses follow the call', async () => {
  const statusOf = async (request) =>
    (await requestJson(`${workspace.stack.edgeUrl}/v1/calls`, key, 'POST', { ...ann, ...request })).status;
  const requests = [{ tool: 'a__look' }, { tool: 'a__look', async: true }, { tool: 'a__none' }, { tool: 1 }];
  expect(await Promise.all(requests.map(statusOf))).toEqual([200, 202, 404, 400]);
});

test('a long list comes in pages that fit a NATS message, and a result that does not fit is named', async () => {
  const tools = Array.from({ length: 1500 }, (_, n) => ({
    name: `t${n}`,
    description: 'd'.repeat(1000),
    inputSchema: { type: 'object' },
  }));
  const large = await ScriptedUpstream.start({
    methods: { 'tools/list': () => ({ tools }), 'tools/call': () => 'x'.repeat(2 ** 21) },
  });
  await workspace.addServer('big', large.url, { availability: 'everyone' });
  const names = new Set();
  for (let cursor; cursor !== null;) {
    const page = await platform.ask('nats', key, 'tools.list', { ...ann, cursor });
    for (const { name } of page.tools) names.add(name);
    cursor = page.nextCursor;
  }
  expect(names.size).toBe(1503);
  const { id, error } = await platform.ask('nats', key, 'calls.request', {
    ...ann,
    tool: 'big__t1',
    idempotencyKey: 'k',
  });
  expect(error).toMatchObject({ ran: 'yes', message: expect.stringMatching(/max_payload/) });
  expect((await platform.ask('http', key, 'calls.get', { ...ann, id })).result.content[0].text).toHaveLength(
    2 ** 21,
  );
});

describe("forwarding the person's token", () => {
  const tokens = { ann: `ann-${crypto.randomUUID()}`, bob: `bob-${crypto.randomUUID()}` };
  const server = {
    label: 'host',
    auth: { type: 'forward_user_token' },
    availability: 'everyone',
    defaultEffect: 'allow',
  };
  let host;
  beforeEach(async () => {
    const who = ({ headers }) => headers.authorization.slice('Bearer '.length).slice(0, 3);
    host = await ScriptedUpstream.start({
      methods: {
        'tools/list': (_params, context) => ({
          tools: [{ name: `of_${who(context)}`, inputSchema: { type: 'object' } }],
        }),
        'tools/call': (_params, { headers }) => headers.authorization,
      },
    });
    expect((await workspace.request('POST /servers', { ...server, url: host.url })).body.detail).toMatch(
      /tokenForwardingOrigins/,
    );
    await workspace.api('PATCH', { tokenForwardingOrigins: [new URL(host.url).origin] });
    await workspace.api('POST /servers', { ...server, url: host.url });
  });
  const call = (request) =>
    platform.ask('nats', key, 'calls.request', {
      ...ann,
      tool: 'host__of_ann',
      userToken: tokens.ann,
      ...request,
    });

  test('each person sees their own tools, and only that server gets the token', async () => {
    const seen = async (who, userToken) =>
      (await platform.ask('http', key, 'tools.list', { ...who, userToken })).tools
        .map(({ name }) => name)
        .filter((name) => name.startsWith('host'));
    // Ann's is the server's first catalogue, so the tool that only Bob has waits for a manager.
    expect([await seen(ann, tokens.ann), await seen(bob, tokens.bob)]).toEqual([['host__of_ann'], []]);
    const { items } = await workspace.api('GET /servers/host/changes');
    await workspace.api('POST /servers/host/changes/accept', { ids: items.map(({ id }) => id) });
    await until(async () => (await seen(bob, tokens.bob)).length > 0);
    expect([await seen(ann, tokens.ann), await seen(bob, tokens.bob)]).toEqual([
      ['host__of_ann'],
      ['host__of_bob'],
    ]);
    expect((await call()).result.content[0].text).toBe('Bearer [masked by Toolgate]');
    expect(host.requests()[0].headers.authorization).toBe(`Bearer ${tokens.ann}`);
    expect((await call({ ...bob, userToken: tokens.bob })).error.code).toBe('unknown_name');
    await call({ tool: 'a__look' });
    expect(JSON.stringify(upstream.received)).not.toContain(tokens.ann);

    const headers = {
      'x-toolgate-agent': ann.agent,
      'x-toolgate-person': ann.person,
      'x-toolgate-user-token': tokens.ann,
    };
    expect(await (await workspace.connect(key, { headers })).text('host__of_ann')).toMatch(/masked/);
    expect([
      (await call({ userToken: undefined })).error.code,
      (await call({ userToken: key })).error.code,
    ]).toEqual(['credential_required', 'not_bound']);
    await workspace.api('PATCH', { tokenForwardingOrigins: [] });
    expect((await call()).error.code).toBe('forbidden');
    expect(host.requests()).toHaveLength(2);
  });

  test('a call that is stored with its token is accepted, also if PostgreSQL fails right afterwards', async () => {
    const view = await hangingUpAtCommit('UPDATE', 'true', () => call({ async: true }));
    // Spares the test the pause that a call gets for the write to Vault.
    await workspace.sql(`UPDATE executor.calls SET touched_at = now() WHERE workspace = '${workspace.id}'`);
    await until(() => host.requests().length === 1);
    expect(view).toEqual({ id: expect.any(String), status: 'accepted' });
  });

  test('a call whose token Vault has not confirmed is in doubt, unless PostgreSQL could end it', async () => {
    const path = 'sys/policies/acl/toolgate-executor';
    const { policy } = (await askVault(workspace.stack, `GET ${path}`)).body.data;
    const setPolicy = (text) => askVault(workspace.stack, `PUT ${path}`, { body: { policy: text } });
    await setPolicy(
      `${policy}\npath "toolgate/data/credentials/${workspace.id}/call-*" { capabilities = ["deny"] }`,
    );
    try {
      expect(await call({ async: true })).toMatchObject({ status: 'failed', error: { ran: 'no' } });
      const view = await hangingUpAtCommit('UPDATE', 'NEW.has_token', () => call({ async: true }));
      expect(view).toMatchObject({ status: 'unknown', error: { ran: 'unknown' } });
    } finally {
      await setPolicy(policy);
    }
  });

  test('while a call waits, the token is in Vault and nowhere else, and then it is deleted', async () => {
    await workspace.api('POST /rules', { connection: 'host', target: '*', effect: 'review' });
    const { id } = await call({ async: true });
    expect(await secretIds(workspace.stack, workspace.id)).toEqual([`call-${id}`]);
    expect((await dumpPostgres(workspace.stack)) + readLogs(workspace.stack)).not.toContain(tokens.ann);
    await workspace.api(`POST /approvals/${id}/decision`, { decision: 'approve' });
    await until(async () => (await secretIds(workspace.stack, workspace.id)).length === 0);
    expect(host.requests().map(({ headers }) => headers.authorization)).toEqual([`Bearer ${tokens.ann}`]);
  });
});
