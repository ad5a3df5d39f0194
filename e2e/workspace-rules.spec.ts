import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';

let workspace, upstream, agent, client;

beforeEach(async () => {
  workspace = await TestWorkspace.create();
  upstream = await ScriptedUpstream.start({ tools: { query: () => 'rows', drop: () => 'dropped' } });
  await workspace.addServer('db', upstream.url);
  agent = await workspace.addAgent(['db']);
  client = await workspace.connect(agent.key);
});

const addRule = (rule, by = workspace) =>
  by.api('POST /rules', { connection: '*', target: '*', effect: 'block', ...rule });
const refusal = async (rule, by = workspace) =>
  (await by.request('POST /rules', { connection: '*', target: '*', effect: 'block', ...rule })).body;
const listed = async () => (await client.request('tools/list')).result.tools.map(({ name }) => name);
const outcomeOf = async (who, name, args) => {
  const { result } = await who.call(name, args);
  return result._meta?.['toolgate/error']?.code ?? result.content[0].text;
};
const ruleNamed = async (name) =>
  (await workspace.api('GET /rules')).items.find((rule) => rule.name === name);

test("a workspace's rule holds on later and personal servers, whatever their owner sets", async () => {
  const { id } = await addRule({ name: 'No drops', target: 'destructive', message: 'Ask the data team.' });
  await workspace.api('PATCH /servers/db/risks', { query: 'read' });
  expect(await outcomeOf(client, 'db__query')).toBe('rows');
  expect(await client.text('db__drop')).toMatch(/blocked.*The rule says: Ask the data team\./);
  expect((await workspace.audit()).at(-1)).toMatchObject({ ruleId: id, ruleName: 'No drops' });

  const ann = await workspace.invite('member');
  await ann.api('POST /servers', {
    label: 'mine',
    url: upstream.url.replace('127.0.0.1', 'localhost'),
    personal: true,
    defaultEffect: 'allow',
  });
  await ann.api('PATCH /servers/mine/risks', { drop: 'read' });
  await addRule({ connection: 'mine', target: 'drop', effect: 'allow' }, ann);
  const hers = await workspace.connect((await ann.api('POST /keys', { kind: 'personal' })).key);
  expect(await outcomeOf(hers, 'mine__drop')).toBe('blocked');
  expect(await ann.api('POST /policy/explain', { connection: 'mine', target: 'drop' })).toMatchObject({
    effect: 'block',
    ruleName: 'No drops',
    message: 'Ask the data team.',
  });

  await workspace.api(`DELETE /rules/${id}`);
  expect(await outcomeOf(hers, 'mine__drop')).toBe('dropped');
});

test('only admins write them, by any route, and managers see them', async () => {
  const [{ id }, manager, member] = await Promise.all([
    addRule(),
    workspace.invite('power_user'),
    workspace.invite('member'),
  ]);
  const tries = [
    manager.request('POST /rules', { connection: '*', target: '*', effect: 'allow' }),
    manager.request(`PATCH /rules/${id}`, { mode: 'observe' }),
    manager.request(`DELETE /rules/${id}`),
    manager.request('POST /policy/apply', { removeRules: [id] }),
  ];
  expect((await Promise.all(tries)).map(({ status }) => status)).toEqual([403, 403, 403, 403]);
  expect((await member.request(`DELETE /rules/${id}`)).status).toBe(404);
  expect((await manager.api('GET /rules?connection=*')).items).toMatchObject([{ id, connection: '*' }]);
  expect((await member.api('GET /rules')).items).toEqual([]);
  expect((await addRule()).id).toBe(id);
  expect((await (await TestWorkspace.create()).api('GET /rules?connection=*')).items).toEqual([]);
});

test('a rule that cannot work is refused', async () => {
  await workspace.api('POST /groups', { name: 'finance' });
  const approvers = { group: 'finance', count: 2 };
  expect((await refusal({ target: 'db__drop' })).detail).toMatch(/without a label/);
  expect((await refusal({ expiresAt: '2020-01-01T00:00:00Z' })).detail).toMatch(/in the future/);
  expect((await refusal({ approvers })).detail).toMatch(/only a rule with the effect "review"/);
  const own = { connection: 'db', own: true, effect: 'review', approvers };
  expect((await refusal(own, await workspace.invite('member'))).code).toBe('forbidden');

  await addRule({ effect: 'review', approvers });
  expect((await workspace.request('DELETE /groups/finance')).status).toBe(409);
  const question = { connection: 'db', target: 'drop', agent: agent.name };
  expect((await workspace.api('POST /policy/explain', question)).approvers).toEqual([approvers]);
});

test('a rule that expires is removed, with a record', async () => {
  const { id } = await addRule({ name: 'Freeze', expiresAt: '2099-01-01T00:00:00+01:00' });
  expect(await listed()).not.toContain('db__query');
  await workspace.api(`PATCH /rules/${id}`, { expiresAt: new Date(Date.now() + 1500).toISOString() });
  await until(async () => (await outcomeOf(client, 'db__query')) === 'rows');
  const last = () => workspace.audit('kind=change').then((items) => items.at(-1));
  await until(async () => (await last()).action === 'rule.expired');
  expect((await last()).subject).toBe('Freeze: block * on *');
  expect(await ruleNamed('Freeze')).toBeUndefined();
});

test('an observing rule changes nothing, and the log and the list say what it would have done', async () => {
  const when = 'sqlKinds(args.sql) != ["SELECT"]';
  const { id } = await addRule({
    name: 'Read only',
    connection: 'db',
    target: 'query',
    when,
    mode: 'observe',
  });
  expect(await ruleNamed('Read only')).toMatchObject({
    mode: 'observe',
    lastMatchedAt: null,
    observedCalls: 0,
  });
  for (const sql of ['SELECT 1', 'DELETE FROM orders', 'SELECT 2'])
    expect(await outcomeOf(client, 'db__query', { sql })).toBe('rows');

  const observed = await workspace.audit(`observed=${id}`);
  expect(observed).toMatchObject([{ decision: 'allow', observed: [{ ruleId: id, effect: 'block' }] }]);
  expect(await workspace.audit(`observed=${id}&outcome=success`)).toEqual(observed);
  expect(await ruleNamed('Read only')).toMatchObject({ lastMatchedAt: observed[0].time, observedCalls: 1 });

  await workspace.api(`PATCH /rules/${id}`, { mode: 'enforce' });
  expect(await outcomeOf(client, 'db__query', { sql: 'DELETE FROM orders' })).toBe('blocked');
});

test('a condition on the time keeps its tool listed, and is explained and simulated at the time of the call', async () => {
  await client.text('db__query');
  const rule = {
    connection: '*',
    target: 'query',
    effect: 'block',
    when: 'now < timestamp("2099-01-01T00:00:00Z")',
  };
  const { changed } = await workspace.api('POST /policy/simulate', { addRules: [rule] });
  expect(changed).toMatchObject([{ before: 'allow', after: 'block' }]);
  await addRule(rule);
  expect(await listed()).toContain('db__query');
  expect(await outcomeOf(client, 'db__query')).toBe('blocked');
  const question = { connection: 'db', target: 'query', agent: agent.name, at: '2099-06-01T00:00:00Z' };
  expect((await workspace.api('POST /policy/explain', question)).effect).toBe('allow');
});
