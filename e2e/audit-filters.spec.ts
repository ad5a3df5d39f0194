import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';

let workspace, ann, agent;
const find = async (query, who = workspace) => (await who.api(`GET /audit?${query}`)).items;
const headlines = async (query) => (await find(query)).map(({ action, outcome }) => action ?? outcome);

beforeAll(async () => {
  workspace = await TestWorkspace.create();
  const upstream = await ScriptedUpstream.start({ tools: { send: () => 'sent' } });
  await workspace.addServer('mail', upstream.url, { defaultEffect: null });
  await workspace.addServer('other', upstream.url);
  ann = await workspace.invite('power_user');
  agent = await workspace.addAgent(['mail']);
  await workspace.addAgent(['other']);
  await ann.api('POST /rules', { connection: 'mail', target: 'send', effect: 'review', agent: agent.name });
  const called = (await workspace.connect(agent.key)).text('mail__send', {});
  await ann.api(`POST /approvals/${(await workspace.nextApproval()).id}/decision`, { decision: 'approve' });
  await called;
  const { items } = await workspace.api('GET /keys');
  await workspace.api(`DELETE /keys/${items.find((key) => key.agent === agent.name).id}`);
  await until(async () => (await headlines('kind=change')).includes('approval.approved'));
});

test('a filter by agent finds its calls, keys, rules and approvals', async () => {
  expect((await headlines(`agent=${agent.name}`)).sort()).toEqual([
    'agent.created',
    'approval.approved',
    'approval.requested',
    'key.issued',
    'key.revoked',
    'rule.created',
    'success',
  ]);
});

test('a filter by person finds what they did and what was done to them', async () => {
  expect(await headlines(`person=${ann.email.toUpperCase()}`)).toEqual(
    expect.arrayContaining(['approval.approved', 'rule.created', 'person.signed_in', 'person.invited']),
  );
  expect(await find(`person=x${ann.email}`)).toEqual([]);
});

test('filters combine', async () => {
  expect(await headlines('connection=other')).toEqual(['agent.created', 'server.created']);
  expect(await headlines(`connection=mail&person=${ann.email}`)).toEqual([
    'approval.approved',
    'rule.created',
  ]);
  expect(await headlines('connection=mail&kind=call')).toEqual(['success']);
  expect(await headlines('connection=mail&tool=send')).toEqual(['success']);
  expect(await headlines('connection=mail&kind=change')).not.toContain('success');
});

test.each(['', '&since=2020-01-01T00:00:00Z'])('pages hold each item once, with "%s"', async (more) => {
  const query = `connection=mail${more}`;
  const paged = [];
  for (let cursor = ''; cursor !== null;) {
    const page = await workspace.api(`GET /audit?${query}&limit=2${cursor && `&cursor=${cursor}`}`);
    paged.push(...page.items);
    cursor = page.nextCursor;
  }
  expect(paged.length).toBeGreaterThan(4);
  expect(paged).toEqual(await find(query));
});

test('subjects are names', async () => {
  const subjects = (await find('kind=change')).map(({ subject }) => subject);
  expect(subjects.filter((subject) => /[\da-f]{8}-[\da-f]{4}-/.test(subject))).toEqual([]);
  expect(subjects).toContain(`review send on mail for ${agent.name}`);
});

test('a member finds only their own calls', async () => {
  const bob = await workspace.invite('member');
  expect(await find('connection=mail', bob)).toEqual([]);
  expect(await find(`person=${bob.email}`, bob)).toEqual([]);
});
