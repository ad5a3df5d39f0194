import { PlatformClient } from '#testing/platform-client';
import { ProviderMock } from '#testing/provider-mock';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { formAsking } from '#testing/task-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { cliOf, saved } from './cli/cli-runner.js';
import { passTime } from './quotas/ledger-clock.js';
import { LEGACY, MODERN, startTaskServer, taskClient } from './tasks/task-client.js';

const tools = {
  pay: () => 'paid',
  lose: (_args, { response }) => void response.destroy(),
  ask: (_args, { params }) =>
    params.inputResponses
      ? 'answered'
      : { resultType: 'input_required', inputRequests: { sure: formAsking('Sure?') } },
};
let workspace, upstream, agent, client;

beforeEach(async () => {
  workspace = await TestWorkspace.create();
  upstream = await ScriptedUpstream.start({ revision: MODERN, tools });
  await workspace.addServer('bank', upstream.url, { availability: 'everyone' });
  agent = await workspace.addAgent(['bank']);
  client = await workspace.connect(agent.key);
});

const plain = { connection: 'bank', target: '*', limit: 1, window: 3600 };
const addQuota = (quota, by = workspace) => by.api('POST /quotas', { ...plain, ...quota });
const usedOf = async ({ id }) => (await workspace.api(`GET /quotas/${id}`)).used;
const failureOf = ({ result }) => result._meta?.['toolgate/error'];
const pay = async (args, who = client, tool = 'bank__pay') =>
  failureOf(await who.call(tool, args))?.code ?? 'paid';
const review = () => workspace.api('POST /rules', { connection: 'bank', target: '*', effect: 'review' });
const approve = ({ id }) => workspace.api(`POST /approvals/${id}/decision`, { decision: 'approve' });

test('a sum is held to its limit, and the refusal, the log and explain name the quota', async () => {
  const quota = await addQuota({
    name: 'Refunds',
    target: 'pay',
    limit: 0.3,
    sum: 'args.amount',
    agent: agent.name,
    message: 'Ask Finance.',
  });
  expect(quota).toMatchObject({ used: 0, mode: 'enforce', matchesNothing: false });
  for (const args of [{}, { amount: -1 }, { amount: '0.1' }, { amount: 0.1, Amount: 9 }, { amount: 0.31 }])
    expect(await pay(args)).toBe('blocked');
  expect([await pay({ amount: 0.1 }), await pay({ amount: 0.2 })]).toEqual(['paid', 'paid']);

  const refused = await client.call('bank__pay', { amount: 0.01 });
  expect(failureOf(refused)).toMatchObject({
    code: 'quota_exceeded',
    ran: 'no',
    retryAfterMs: expect.any(Number),
  });
  expect(refused.result.content[0].text).toMatch(/"Refunds".*room again in 3\d{3} s, at 20.*Ask Finance/);
  expect((await workspace.audit()).at(-1)).toMatchObject({
    outcome: 'refused',
    quotaId: quota.id,
    quotaName: 'Refunds',
  });
  const explain = async (args) =>
    (
      await workspace.api('POST /policy/explain', {
        connection: 'bank',
        target: 'pay',
        agent: agent.name,
        ...args,
      })
    ).quotas;
  expect(await explain({})).toMatchObject([
    { id: quota.id, used: 0.3, hasRoom: false, retryAfterMs: expect.any(Number) },
  ]);
  expect(await explain({ at: '2099-01-01T00:00:00Z' })).toMatchObject([{ used: 0, hasRoom: true }]);
  expect(await explain({ at: '2099-01-01T00:00:00Z', arguments: {} })).toMatchObject([{ hasRoom: false }]);
  expect(await pay({}, await workspace.client(['bank']))).toBe('paid');

  await workspace.api(`PATCH /quotas/${quota.id}`, { limit: 1 });
  expect([await pay({ amount: 0.7 }), await usedOf(quota)]).toEqual(['paid', 1]);
  await workspace.api(`DELETE /agents/${agent.name}`);
  expect((await workspace.api('GET /quotas')).items).toEqual([]);
});

test('a quota that cannot work is refused, and one that exists is not made again', async () => {
  const faults = [
    [{ sum: 'args.amount > 1' }, /sum: it must be a number/],
    [{ limit: 1.5 }, /whole number/],
    [{ limit: -1 }, /limit/],
    [{ window: 0 }, /window/],
    [{ target: 'pai' }, /pay/],
    [{ agent: agent.name, group: 'g' }, /at most one/],
  ];
  for (const [fault, reason] of faults)
    expect((await workspace.request('POST /quotas', { ...plain, ...fault })).body.detail).toMatch(reason);
  expect((await addQuota()).id).toBe((await addQuota()).id);
});

test("the workspace's quota is the admins', holds on personal servers, and can give each a pool", async () => {
  const [ann, manager] = await Promise.all([workspace.invite('member'), workspace.invite('power_user')]);
  const wide = { connection: '*', target: 'destructive', per: 'person' };
  const { id } = await addQuota(wide);
  const tries = [
    manager.request('POST /quotas', { ...plain, ...wide }),
    manager.request(`PATCH /quotas/${id}`, { limit: 9 }),
    manager.request(`DELETE /quotas/${id}`),
    ann.request(`GET /quotas/${id}`),
  ];
  expect((await Promise.all(tries)).map(({ status }) => status)).toEqual([403, 403, 403, 404]);

  const url = upstream.url.replace('127.0.0.1', 'localhost');
  await ann.api('POST /servers', { label: 'mine', url, personal: true, defaultEffect: 'allow' });
  await ann.api('PATCH /servers/mine/risks', { pay: 'read' });
  await addQuota({ connection: 'mine', limit: 5 }, ann);
  const hers = await workspace.connect((await ann.api('POST /keys', { kind: 'personal' })).key);
  expect([await pay({}, hers, 'mine__pay'), await pay({}, hers), await pay()]).toEqual([
    'paid',
    'quota_exceeded',
    'paid',
  ]);
  const { items } = await manager.api('GET /quotas');
  expect(items).toMatchObject([{ id, used: 1 }]);
  expect(items[0].pools.map((pool) => pool.agent ?? pool.person).sort()).toEqual([agent.name, ann.email]);
  expect((await ann.api('GET /quotas')).items).toMatchObject([{ connection: 'mine', used: 1 }]);
});

test('a call that was not sent is given back, and one that may have run is not', async () => {
  const quota = await addQuota({ limit: 5 });
  expect(failureOf(await client.call('bank__lose')).ran).toBe('unknown');
  await upstream.stop();
  await until(async () => failureOf(await client.call('bank__pay')).ran === 'no');
  const used = await usedOf(quota);
  expect(failureOf(await client.call('bank__pay')).ran).toBe('no');
  expect([used > 0, await usedOf(quota)]).toEqual([true, used]);
});

test('a waiting call takes nothing, and keeps its approval while the quota is full', async () => {
  const quota = await addQuota({ limit: 10, sum: 'args.amount' });
  await pay({ amount: 6 });
  await review();
  expect(await pay({ amount: 11 })).toBe('blocked');
  expect((await workspace.api('GET /approvals')).items).toEqual([]);

  const held = pay({ amount: 7 });
  const approval = await workspace.nextApproval();
  expect(await usedOf(quota)).toBe(6);
  await approve(approval);
  await held;
  expect(await pay({ amount: 7 })).toBe('quota_exceeded');
  await passTime(workspace, 3600);
  expect(await pay({ amount: 7 })).toBe('paid');
  await workspace.api(`PATCH /quotas/${quota.id}`, { limit: 2 });
  expect(await client.text('toolgate__resume_call', { id: approval.id })).toBe('paid');
  expect([await usedOf(quota), upstream.requests().length]).toEqual([7, 2]);
});

test("a platform's call is charged once, and waits for room only if it was approved", async () => {
  const quota = await addQuota();
  const platform = await PlatformClient.connect(workspace);
  const request = (fields) =>
    platform.ask('http', agent.key, 'calls.request', { tool: 'bank__pay', ...fields });
  const ending = ({ id }) =>
    until(async () => {
      const call = await platform.ask('http', agent.key, 'calls.get', { id });
      return call.status !== 'accepted' && call.status !== 'running' && call;
    });
  for (let times = 0; times < 2; times++)
    expect((await request({ idempotencyKey: 'a' })).status).toBe('completed');
  expect(await ending(await request({ async: true, idempotencyKey: 'b' }))).toMatchObject({
    status: 'refused',
    error: { code: 'quota_exceeded', retryAfterMs: expect.any(Number) },
  });
  await passTime(workspace, 3600);
  expect((await request({ idempotencyKey: 'b' })).status).toBe('completed');

  await review();
  const call = await request({ async: true });
  await passTime(workspace, 3598);
  await approve(call);
  expect((await ending(call)).status).toBe('completed');
  expect([await usedOf(quota), upstream.requests().length]).toEqual([1, 3]);
});

test.each([false, true])('the rounds of a call are charged once (reviewed: %s)', async (isReviewed) => {
  const quota = await addQuota();
  const modern = await workspace.connect(agent.key, { revision: MODERN, capabilities: { elicitation: {} } });
  const params = { name: 'bank__ask', arguments: {} };
  if (isReviewed) await review();
  const first = modern.request('tools/call', params);
  if (isReviewed) await approve(await workspace.nextApproval());
  const { requestState } = (await first).result;
  const answer = () =>
    modern.request('tools/call', { ...params, requestState, inputResponses: { sure: { action: 'accept' } } });
  expect((await answer()).result.content[0].text).toBe('answered');
  expect((await answer()).raw).toMatch(isReviewed ? /used already/ : /quota_exceeded/);
  expect([await usedOf(quota), upstream.requests().length]).toEqual([1, 2]);
});

test.each([LEGACY, MODERN])('a task of a %s client is charged once', async (revision) => {
  await workspace.addServer('jobs', (await startTaskServer(MODERN, () => 'done')).url, {
    availability: 'everyone',
  });
  const quota = await addQuota({ connection: 'jobs' });
  const tasks = await taskClient(workspace, agent.key, revision);
  expect((await tasks.result((await tasks.start('jobs__job')).taskId)).content[0].text).toBe('done');
  expect(await usedOf(quota)).toBe(1);
});

test("/proxy and an account's tool share a quota, and a batch is no way round it", async () => {
  const api = await ProviderMock.start();
  const gmail = await api.addAccount(workspace, 'gmail');
  await addQuota({ connection: 'gmail', target: 'gmail.send' });
  const path = '/gmail/v1/users/me/messages';
  expect((await gmail.send(`POST ${path}/send`, { raw: '' })).status).toBe(200);
  const refused = await gmail.send(`POST ${path}/send`, { raw: '' });
  expect(refused.problem).toMatchObject({ status: 429, code: 'quota_exceeded' });
  expect(Number(refused.headers['retry-after'])).toBeGreaterThan(3000);
  const tool = await workspace.connect(gmail.key);
  expect(await pay({ method: 'POST', path: `${path}/send` }, tool, 'gmail__request')).toBe('quota_exceeded');
  expect((await gmail.send('POST /batch/gmail/v1', 'parts')).problem.detail).toMatch(/inside a batch/);
  expect((await gmail.send(`GET ${path}`)).status).toBe(200);
});

test('an observing quota refuses nothing, and records what it would have', async () => {
  const quota = await addQuota({ limit: 5, sum: 'args.amount', mode: 'observe' });
  for (const amount of [4, 2, 'many', 1]) expect(await pay({ amount })).toBe('paid');
  const observed = [{ quotaId: quota.id, effect: 'block' }];
  expect(await workspace.audit(`observed=${quota.id}`)).toMatchObject([{ observed }, { observed }]);
  expect(await workspace.api(`PATCH /quotas/${quota.id}`, { mode: 'enforce' })).toMatchObject({
    used: 5,
    observedCalls: 2,
  });
  expect(await pay({ amount: 1 })).toBe('quota_exceeded');
});

test('the workspace file makes, edits and prunes quotas, and an edit keeps the count', async () => {
  const { ok, run, json } = cliOf(workspace);
  const fileOf = (...quotas) =>
    saved(
      `${workspace.id}.yaml`,
      `quotas:\n${quotas.map((each) => `  - {connection: bank, ${each}}\n`).join('')}`,
    );
  const [daily, hourly] = [
    'name: Refunds, target: pay, sum: args.amount, per: agent',
    'target: write, window: 3600',
  ];
  await ok(['apply', fileOf(`${daily}, limit: 20.5, window: 86400`, `${hourly}, limit: 50`)]);
  await pay({ amount: 3 });
  const edited = fileOf(`${daily}, limit: 10, window: 60`, `${hourly}, limit: 60, mode: observe`);
  expect((await json(['apply', edited])).changes).toMatchObject([{ action: 'update' }, { action: 'update' }]);
  expect((await workspace.api('GET /quotas')).items).toMatchObject([
    { limit: 10, window: 60, used: 3 },
    { limit: 60, mode: 'observe' },
  ]);
  const exported = saved(`${workspace.id}-export.yaml`, await ok('export'));
  expect(await ok(['apply', exported, '--prune'])).toContain('Nothing to change');

  const { stderr } = await run([
    'apply',
    fileOf(
      'target: pai, limit: 1.5, window: 1, agent: nobody',
      'target: pay, limit: 1, window: 1, sum: amount',
    ),
  ]);
  for (const fault of [/:2.*no agent "nobody"/, /:2.*whole number/, /:2.*"pai"/, /:3.*"amount" is not known/])
    expect(stderr).toMatch(fault);
  const fewer = fileOf(`${hourly}, limit: 60, mode: observe`);
  expect((await json(['apply', fewer])).kept).toMatchObject([{ kind: 'quota' }]);
  await ok(['apply', fewer, '--prune', '--yes']);
  expect((await workspace.api('GET /quotas')).items).toMatchObject([{ limit: 60 }]);
});
