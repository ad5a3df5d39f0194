import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';

const MODERN = '2026-07-28';
let workspace, upstream, agent, client;

async function serve(script) {
  workspace = await TestWorkspace.create();
  upstream = await ScriptedUpstream.start({
    tools: { pay: (args) => `paid ${JSON.stringify(args)}` },
    ...script,
  });
  await workspace.addServer('bank', upstream.url, { defaultEffect: null, availability: 'everyone' });
  agent = await workspace.addAgent(['bank']);
  client = await workspace.connect(agent.key);
}
const failureOf = ({ result, error }) => (result?._meta ?? error?.data)?.['toolgate/error'];
const pendingId = async (who, args) => failureOf(await who.call('bank__pay', args)).approval.id;
const resume = (who, id) => who.call('toolgate__resume_call', { id });
const decide = (id, decision = 'approve', more = {}, by = workspace) =>
  by.request(`POST /approvals/${id}/decision`, { decision, ...more });

describe.each(['2025-11-25', MODERN])('with an upstream of %s', (revision) => {
  beforeEach(() => serve({ revision }));

  test('a caller that is still waiting gets its result as soon as a person approves', async () => {
    const args = { to: 'ann', cents: JSON.rawJSON('9007199254740993') };
    const called = client.text('bank__pay', args);
    const { id } = await workspace.nextApproval();
    expect(await workspace.api(`GET /approvals/${id}`)).toMatchObject({
      tool: 'pay',
      agent: agent.name,
      arguments: JSON.stringify(args),
      canDecide: true,
    });
    expect(upstream.requests()).toEqual([]);
    await decide(id);
    expect(await called).toMatch(/^paid/);
    expect(upstream.requests()[0].raw).toContain(JSON.stringify(args));
    expect(await workspace.audit('kind=call&connection=bank')).toMatchObject([
      {
        decision: 'review',
        approvalId: id,
        approver: 'admin-key',
        outcome: 'success',
        arguments: JSON.stringify(args),
      },
    ]);
  });

  test('a client that gives up and retries joins one approval, and the call runs once', async () => {
    const first = await client.call('bank__pay', { a: 1, b: 2 });
    const { approval } = failureOf(first);
    expect(first.result).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining(approval.url) }],
    });
    const modern = await workspace.connect(agent.key, { revision: MODERN });
    expect(await pendingId(modern, { b: 2, a: 1 })).toBe(approval.id);
    await decide(approval.id);
    expect(upstream.requests()).toEqual([]);

    const results = await Promise.all(
      [client, modern, client, modern, client].map((who) => resume(who, approval.id)),
    );
    expect(results.map(({ result }) => result.content[0].text)).toEqual(Array(5).fill('paid {"a":1,"b":2}'));
    expect(upstream.requests()).toHaveLength(1);
    expect(await pendingId(client, { a: 1, b: 2 })).not.toBe(approval.id);
    expect((await workspace.audit()).map(({ outcome }) => outcome).sort()).toEqual([
      ...Array(3).fill('pending'),
      ...Array(4).fill('replayed'),
      'success',
    ]);
  });
});

describe('an approval', () => {
  beforeEach(() => serve());

  test('covers its exact arguments and its own caller only', async () => {
    const id = await pendingId(client, { cents: 1 });
    await decide(id);
    const stranger = await workspace.client(['bank']);
    const others = await Promise.all([pendingId(client, { cents: 2 }), pendingId(stranger, { cents: 1 })]);
    expect(others).not.toContain(id);
    expect(failureOf(await resume(stranger, id)).code).toBe('unknown_call');
    expect(upstream.requests()).toEqual([]);
    expect(await client.text('bank__pay', { cents: 1 })).toBe('paid {"cents":1}');
  });

  test('is not spent on a caller that has gone, or has timed out', async () => {
    const closing = new AbortController();
    const gone = client.call('bank__pay', { n: 1 }, { signal: closing.signal }).catch(() => {});
    const timedOut = client.call('bank__pay', { n: 1 }, { id: 7 });
    const { id } = await workspace.nextApproval();
    closing.abort();
    await client.post({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 7 } });
    await Promise.all([gone, timedOut]);
    await until(async () => (await workspace.audit()).length === 2);
    expect((await decide(id)).body).toMatchObject({ status: 'approved', state: 'ready' });
    expect(await client.text('bank__pay', { n: 1 })).toBe('paid {"n":1}');
    expect(upstream.requests()).toHaveLength(1);
  });

  test('is kept when the call provably did not run', async () => {
    const id = await pendingId(client);
    await decide(id);
    await upstream.stop();
    expect(failureOf(await resume(client, id))).toMatchObject({ code: 'upstream_unreachable', ran: 'no' });
    upstream = await ScriptedUpstream.start({ ...upstream.script, port: upstream.port });
    expect((await resume(client, id)).result.content[0].text).toBe('paid {}');
  });

  test('that is denied tells the agent why, and cannot be decided again', async () => {
    const id = await pendingId(client);
    await decide(id, 'deny', { reason: 'Wrong account' });
    expect((await decide(id)).status).toBe(409);
    expect(await client.text('bank__pay')).toMatch(/denied.*Wrong account.*did not run/);
    expect(upstream.requests()).toEqual([]);
  });

  test('does not run after expiry, a block or a revocation', async () => {
    const [expired, undecided, blocked] = await Promise.all([1, 2, 3].map((n) => pendingId(client, { n })));
    await Promise.all([decide(expired), decide(blocked)]);
    await workspace.sql('UPDATE executor.calls SET expires_at = now() WHERE id = ANY($1)', [
      [expired, undecided],
    ]);
    for (const id of [expired, undecided]) expect(failureOf(await resume(client, id)).code).toBe('expired');
    expect([
      (await decide(undecided)).status,
      (await workspace.api(`GET /approvals/${undecided}`)).status,
    ]).toEqual([409, 'expired']);

    const rule = await workspace.api('POST /rules', { connection: 'bank', target: 'pay', effect: 'block' });
    expect(failureOf(await resume(client, blocked)).code).toBe('blocked');
    await workspace.api(`DELETE /rules/${rule.id}`);
    await workspace.api(`DELETE /keys/${agent.keyId}`);
    expect((await resume(client, blocked)).status).toBe(401);
    expect(upstream.requests()).toEqual([]);
  });

  test('does not run a waiting call that was blocked before the decision', async () => {
    const called = client.call('bank__pay');
    const { id } = await workspace.nextApproval();
    await workspace.api('POST /rules', { connection: 'bank', target: 'pay', effect: 'block' });
    await decide(id);
    expect(failureOf(await called).code).toBe('blocked');
    expect(upstream.requests()).toEqual([]);
  });

  test('is decided by its person or a manager, never by the calling key or a bystander', async () => {
    const [ann, bob, boss] = [
      await workspace.invite('member'),
      await workspace.invite('member'),
      await workspace.invite('power_user'),
    ];
    const own = await workspace.connect(await ann.personalKey());
    const [first, second] = await Promise.all([pendingId(own, { n: 1 }), pendingId(own, { n: 2 })]);
    expect(
      (await workspace.request(`POST /approvals/${first}/decision`, { decision: 'approve' }, own.key)).status,
    ).toBe(401);
    expect([
      (await decide(first, 'approve', {}, bob)).status,
      (await bob.api('GET /approvals')).items,
    ]).toEqual([404, []]);
    expect((await decide(first, 'approve', {}, ann)).body.decidedBy).toBe(ann.email);
    expect((await decide(second, 'approve', {}, boss)).body.decidedBy).toBe(boss.email);

    // What she approved herself before the rule goes before someone else now.
    await workspace.api('POST /rules', {
      connection: 'bank',
      target: 'pay',
      effect: 'review',
      approver: 'other',
    });
    expect(failureOf(await resume(own, first)).code).toBe('approval_pending');
    expect(await ann.api(`GET /approvals/${first}`)).toMatchObject({
      needsOtherApprover: true,
      canDecide: false,
    });
    expect((await decide(first, 'approve', {}, ann)).status).toBe(403);
    expect((await resume(own, second)).result.content[0].text).toBe('paid {"n":2}');
  });

  test('offers "always allow" only to who may write the rule, and only where it would help', async () => {
    const ann = await workspace.invite('member');
    const own = await workspace.connect(await ann.personalKey());
    const [hers, its] = await Promise.all([pendingId(own), pendingId(client)]);
    const isOffered = async (id, by = workspace) => (await by.api(`GET /approvals/${id}`)).canAlwaysAllow;
    expect([
      await isOffered(hers, ann),
      (await decide(hers, 'approve', { always: true }, ann)).status,
    ]).toEqual([false, 403]);
    const rule = await workspace.api('POST /rules', { connection: 'bank', target: '*', effect: 'review' });
    expect(await isOffered(its)).toBe(false);
    await workspace.api(`DELETE /rules/${rule.id}`);

    await decide(its, 'approve', { always: true });
    expect((await workspace.api('GET /rules')).items).toMatchObject([
      { target: 'pay', effect: 'allow', agent: agent.name },
    ]);
    expect(await client.text('bank__pay', { other: 1 })).toBe('paid {"other":1}');
  });

  test.each(['2025-11-25', MODERN])('reaches a %s client by URL elicitation', async (revision) => {
    const onQuestion = async ({ params }) => {
      await decide(params.url.split('/').at(-1));
      return { action: 'accept' };
    };
    const capabilities = { elicitation: { url: {} } };
    expect(
      await (await workspace.connect(agent.key, { revision, capabilities, onQuestion })).text('bank__pay'),
    ).toBe('paid {}');
    expect(upstream.requests()[0].raw).not.toContain('inputResponses');
    const declining = await workspace.connect(agent.key, {
      revision,
      capabilities,
      onQuestion: () => ({ action: 'decline' }),
    });
    expect(failureOf(await declining.call('bank__pay')).code).toBe('approval_pending');
  });

  describe('reaches the model of a 2026 client that declares URL elicitation', () => {
    const connect = () =>
      workspace.connect(agent.key, { revision: MODERN, capabilities: { elicitation: { url: {} } } });
    const linkIn = async ({ result }) =>
      expect(result.content?.[0].text).toContain(`/approvals/${(await workspace.nextApproval()).id}`);

    test.each(['@langchain/mcp-adapters', 'mcp'])('and is called %s', async (name) => {
      const _meta = { 'io.modelcontextprotocol/clientInfo': { name, version: '1' } };
      await linkIn(await (await connect()).request('tools/call', { name: 'bank__pay', _meta }));
    });

    test('and repeats the call without an answer', async () => {
      const forgetful = await connect();
      expect((await forgetful.call('bank__pay')).result.resultType).toBe('input_required');
      await linkIn(await forgetful.call('bank__pay'));
    });
  });
});

test('the upstream session is kept alive while a call awaits approval', async () => {
  await serve({
    tools: {
      open: (_args, context) => ((upstream.context = context), 'open'),
      pay: (_args, { state }) => String(state === upstream.context.state),
    },
  });
  await workspace.api('POST /rules', { connection: 'bank', target: 'open', effect: 'allow' });
  await client.text('bank__open');
  const called = client.text('bank__pay');
  const { id } = await workspace.nextApproval();
  expect((await upstream.context.ask('ping', {}, { onSessionStream: true })).result).toEqual({});
  await decide(id);
  expect(await called).toBe('true');
});

test('an approved call can answer a 2026 upstream, but its request state cannot run it again', async () => {
  const pay = (_args, { params }) =>
    params.inputResponses
      ? 'paid'
      : { resultType: 'input_required', inputRequests: { q: { method: 'roots/list' } } };
  await serve({ revision: MODERN, tools: { pay } });
  const modern = await workspace.connect(agent.key, { revision: MODERN, capabilities: { roots: {} } });
  await decide(await pendingId(modern));
  const { requestState } = (await modern.call('bank__pay')).result;
  const retry = () =>
    modern.request('tools/call', {
      name: 'bank__pay',
      arguments: {},
      requestState,
      inputResponses: { q: { roots: [] } },
    });
  expect((await retry()).result.content[0].text).toBe('paid');
  expect((await retry()).error.message).toMatch(/used already/);
  expect(upstream.requests()).toHaveLength(2);
});

test('a resource under review is pending as a JSON-RPC error with the link, and has no completion or subscription', async () => {
  await serve({
    capabilities: { resources: { subscribe: true } },
    methods: {
      'resources/list': () => ({ resources: [] }),
      'resources/read': ({ uri }) => ({ contents: [{ uri, text: 'secret' }] }),
    },
  });
  const read = () => client.request('resources/read', { uri: 'bank://1' });
  const pending = await read();
  const { id, url } = failureOf(pending).approval;
  expect(pending.error.message).toContain(url);
  expect((await workspace.api(`GET /approvals/${id}`)).otherParams).toBe('{"uri":"bank://1"}');
  await decide(id);
  expect((await read()).result.contents[0].text).toBe('secret');
  expect(failureOf(await client.request('resources/subscribe', { uri: 'bank://1' })).code).toBe(
    'review_required',
  );
});
