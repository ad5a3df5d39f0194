import { ProviderMock } from '#testing/provider-mock';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';

let workspace, upstream;
beforeEach(async () => {
  workspace = await TestWorkspace.create();
  upstream = await ScriptedUpstream.start({ tools: { look: () => 'seen', pay: () => 'paid' } });
  await workspace.addServer('a', upstream.url, { availability: 'everyone' });
});

const rule = (target, effect, more?) => ({ connection: 'a', target, effect, ...more });
const addRule = (...given: Parameters<typeof rule>) => workspace.api('POST /rules', rule(...given));
const simulate = (proposal) => workspace.api('POST /policy/simulate', proposal);
const rulesNow = async () =>
  (await workspace.api('GET /rules')).items.map(({ effect, target }) => `${effect} ${target}`);
const actionsNow = async () => (await workspace.audit('kind=change')).map(({ action }) => action);

test("a simulation compares the proposal with today's policy", async () => {
  const client = await workspace.client([]);
  for (const tool of ['look', 'pay']) await client.call(`a__${tool}`, { cents: 5 });
  await until(async () => (await workspace.audit()).length === 2);
  const { id } = await addRule('look', 'block');
  await addRule('pay', 'review', { when: 'args.cents > 100' });

  expect(await simulate({})).toMatchObject({ examined: 2, changed: [], unjudged: [] });
  expect(await simulate({ removeRules: [id] })).toMatchObject({
    changed: [{ tool: 'look', before: 'block', after: 'allow' }],
    unjudged: [],
  });
  const { name } = await workspace.addAgent([]);
  const forAnother = await simulate({ addRules: [rule('pay', 'block', { agent: name })] });
  expect(forAnother).toMatchObject({ changed: [], unjudged: [] });
  expect((await simulate({ addRules: [rule('pay', 'block')] })).changed).toMatchObject([{ after: 'block' }]);
  expect(await simulate({ addRules: [rule('pay', 'review')] })).toMatchObject({
    changed: [],
    unjudged: [{ tool: 'pay' }],
  });
});

describe('a proposal', () => {
  let proposal;
  beforeEach(async () => {
    proposal = {
      addRules: [rule('look', 'allow'), rule('look', 'allow')],
      removeRules: [(await addRule('pay', 'allow')).id],
      defaultEffect: 'block',
      servers: { a: { defaultEffect: null, risks: { look: 'read' } } },
    };
  });
  const apply = (body, by = workspace) => by.request('POST /policy/apply', body);

  test('comes into force whole, and once if it is sent twice', async () => {
    const { version } = await simulate(proposal);
    const answers = await Promise.all([1, 2].map(() => apply({ ...proposal, version })));
    expect(answers.map(({ status }) => status)).toEqual([200, 200]);
    expect(await rulesNow()).toEqual(['allow look']);
    expect(await workspace.api('GET /servers/a')).toMatchObject({ risks: { look: 'read' } });
    expect(await (await workspace.client([])).toolNames()).toEqual(['a__look']);
    expect(answers[0].body.version).toBe((await simulate({})).version);
    const actions = await until(async () => {
      const all = await actionsNow();
      return all.includes('key.issued') && all;
    });
    expect(actions.filter((action) => action === 'policy.applied')).toHaveLength(1);
    expect(actions).toEqual(
      expect.arrayContaining(['rule.removed', 'workspace.updated', 'server.updated', 'server.risks_set']),
    );
  });

  test('is refused after any other change of policy, but not after a member sets a limit', async () => {
    for (const change of [
      () => addRule('*', 'review'),
      () => workspace.api(`PATCH /rules/${proposal.removeRules[0]}`, { effect: 'block' }),
      () => workspace.api('PATCH', { defaultEffect: 'allow' }),
      () => workspace.api('PATCH /servers/a', { defaultEffect: 'review' }),
      () => workspace.api('PATCH /servers/a/risks', { pay: 'write' }),
    ]) {
      const { version } = await simulate(proposal);
      await change();
      expect((await apply({ ...proposal, version })).body).toMatchObject({ code: 'conflict' });
    }
    expect(await rulesNow()).toEqual(['block pay', 'review *']);

    const { version } = await simulate(proposal);
    await (await workspace.invite('member')).api('POST /rules', rule('pay', 'block', { own: true }));
    expect((await apply({ ...proposal, version })).status).toBe(200);
  });

  test('changes nothing if one part of it is refused', async () => {
    const manager = await workspace.invite('power_user');
    const own = await manager.api('POST /rules', rule('pay', 'block', { own: true }));
    const statuses = [
      await apply(proposal, manager),
      await apply({ ...proposal, addRules: [...proposal.addRules, rule('pya', 'block')] }),
      await apply({ ...proposal, servers: { a: { risks: { pya: 'read' } } } }),
      await apply({ ...proposal, removeRules: [...proposal.removeRules, own.id] }),
    ].map(({ status }) => status);
    expect(statuses).toEqual([403, 400, 400, 404]);
    expect(await rulesNow()).toEqual(['allow pay']);
    expect((await workspace.api('GET')).defaultEffect).toBe('review');
  });
});

test('a rule that is sent several times at once is saved once', async () => {
  const saved = await Promise.all(['pay', 'pay', 'tool:pay', 'pay'].map((name) => addRule(name, 'review')));
  expect(new Set(saved.map(({ id }) => id)).size).toBe(1);
  await addRule('pay', 'review', { approver: 'other' });
  await addRule('pay', 'review', { when: 'args.cents > 100' });
  expect(await rulesNow()).toHaveLength(3);
  await until(async () => (await actionsNow()).filter((action) => action === 'rule.created').length === 3);
});

test('an allow with a condition says when it restricts nothing, and offers the rule that does', async () => {
  const onlySmall = rule('pay', 'allow', { when: 'args.cents < 100' });
  const warnings = async (more?) => (await simulate({ addRules: [onlySmall], ...more })).warnings;
  expect(await warnings()).toMatchObject([{ index: 0, suggestedRule: { effect: 'block' } }]);
  expect(await warnings({ servers: { a: { defaultEffect: 'block' } } })).toEqual([]);

  const { warning, suggestedRule } = await workspace.api('POST /rules', onlySmall);
  expect(warning).toMatch(/restricts nothing/);
  expect((await workspace.api('GET /rules')).items).toMatchObject([{ warning, suggestedRule }]);
  await workspace.api('POST /rules', suggestedRule);
  const client = await workspace.client([]);
  const ran = async (args) => !(await client.call('a__pay', args)).result.isError;
  expect([await ran({ cents: 5 }), await ran({ cents: 500 }), await ran({})]).toEqual([true, false, false]);
  expect((await workspace.api('GET /rules')).items).toMatchObject([{ warning: null }, { warning: null }]);
});

test("a manager sees the names of everybody's tools on a per-person server, and a member their own", async () => {
  const host = await ScriptedUpstream.start({
    methods: {
      'tools/list': (_params, { headers }) => {
        const who = headers.authorization!.split('-').at(-1);
        const annotations = { readOnlyHint: true, title: `private-${who}` };
        const definition = { description: `private-${who}`, inputSchema: { type: 'object' }, annotations };
        return { tools: ['search', `of_${who}`].map((name) => ({ name, ...definition })) };
      },
    },
  });
  await workspace.api('PATCH', { tokenForwardingOrigins: [new URL(host.url).origin] });
  const settings = { availability: 'everyone', acceptChanges: 'automatic' };
  const auth = { type: 'forward_user_token' };
  await workspace.api('POST /servers', { label: 'host', url: host.url, auth, ...settings });
  const [ann, bob] = await Promise.all([workspace.invite('power_user'), workspace.invite('power_user')]);
  const discover = ({ cookie }, who) =>
    workspace.api('POST /servers/host/discover', undefined, {
      cookie,
      'x-toolgate-user-token': `the-token-of-${who}`,
    });
  await discover(ann, 'ann');

  for (const manager of [bob, workspace]) {
    const { body, text } = await manager.request('GET /servers/host/catalogue');
    expect(body).toMatchObject({
      tools: [{ name: 'search', suggestedRisk: 'read' }, { name: 'of_ann' }],
      othersTools: ['search', 'of_ann'],
    });
    expect(text).not.toContain('private');
  }
  await discover(bob, 'bob');
  const { body, text } = await bob.request('GET /servers/host/catalogue');
  expect(body.tools.map(({ name }) => name)).toEqual(['search', 'of_bob', 'of_ann']);
  expect(text).not.toContain('private-ann');

  await workspace.api(`PATCH /people/${bob.email}`, { role: 'member' });
  const { items } = await bob.api('GET /people/me/servers/host/tools');
  expect(items.map(({ name }) => name)).toEqual(['search', 'of_bob']);
  const guess = { connection: 'host', target: 'of_an', effect: 'block', own: true };
  expect((await bob.request('POST /rules', guess)).text).not.toContain('of_ann');
});

test('a member sees the tools and scopes that they could call, also while they are switched off', async () => {
  await (await ProviderMock.start()).addAccount(workspace, 'gmail', { availability: 'opt_in' });
  await workspace.addServer('hidden', upstream.url);
  await addRule('pay', 'block');
  const member = await workspace.invite('member');
  const names = async (label) =>
    (await member.api(`GET /people/me/servers/${label}/tools`)).items.map(({ name }) => name);
  expect(await names('a')).toEqual(['look']);
  expect(await names('gmail')).toContain('gmail.send');
  expect(await names('toolgate')).toEqual(['list_connections', 'check_call']);
  expect((await member.request('GET /people/me/servers/hidden/tools')).status).toBe(404);
});

test('a proposed quota is replayed on recent calls, and comes into force with the proposal', async () => {
  const own = await TestWorkspace.create();
  await own.addServer('bank', (await ScriptedUpstream.start({ tools: { refund: () => 'done' } })).url);
  const caller = await own.client(['bank']);
  await caller.text('bank__refund', { amount: 1 });
  await own.api('PATCH', { auditArguments: true });
  for (const amount of [60, 50, 40]) await caller.text('bank__refund', { amount });

  const quota = { connection: 'bank', target: 'refund', limit: 100, window: 3600, sum: 'args.amount' };
  const { changed, unjudged, version } = await own.api('POST /policy/simulate', { addQuotas: [quota] });
  const [unrecorded, , tooMuch] = await own.audit();
  expect(changed).toMatchObject([{ id: tooMuch.id, before: 'allow', after: 'block', quota: 0 }]);
  expect(unjudged).toMatchObject([{ id: unrecorded.id }]);
  for (let times = 0; times < 2; times++)
    await own.api('POST /policy/apply', { addQuotas: [quota], version });
  expect((await own.api('GET /quotas')).items).toMatchObject([quota]);
  expect(await caller.text('bank__refund', { amount: 101 })).not.toBe('done');
});
