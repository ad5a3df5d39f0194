import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';

let workspace, upstream, agent, client;

beforeEach(async () => {
  workspace = await TestWorkspace.create();
  upstream = await ScriptedUpstream.start({
    tools: { send: ({ to }) => (to ? `sent to ${to}` : { content: [], isError: true }) },
  });
  await workspace.addServer('mail', upstream.url, { defaultEffect: null, availability: 'everyone' });
  agent = await workspace.addAgent(['mail']);
  client = await workspace.connect(agent.key);
});

const failureOf = ({ result }) => result._meta?.['toolgate/error'];
const pendingId = async (who, args) => failureOf(await who.call('mail__send', args)).approval.id;
const resume = (id) => client.call('toolgate__resume_call', { id });
const approve = (id, more) =>
  workspace.request(`POST /approvals/${id}/decision`, { decision: 'approve', ...more });
const approvalOf = (id) => workspace.api(`GET /approvals/${id}`);
const changesOf = (id) =>
  workspace.api('GET /audit?kind=change').then(({ items }) => items.filter((item) => item.approvalId === id));

test.each([
  ['repeats', () => client.call('mail__send', { to: 'bob' })],
  ['resumes', resume],
])(
  'a waiting call that a new rule allows has run under that rule once its caller %s it',
  async (_, collect) => {
    const [first, second] = await Promise.all(['ann', 'bob'].map((to) => pendingId(client, { to })));
    await approve(first, { always: true });
    const [rule] = (await workspace.api('GET /rules')).items;
    expect(await approvalOf(second)).toMatchObject({ status: 'pending', effect: 'allow' });

    expect((await collect(second)).result.content[0].text).toBe('sent to bob');
    const ran = { status: 'approved', decidedBy: 'policy', ruleId: rule.id, outcome: 'success', ran: 'yes' };
    expect(await approvalOf(second)).toMatchObject(ran);
    await until(async () => (await changesOf(second)).length === 2);
    expect((await changesOf(second))[0]).toMatchObject({ action: 'approval.approved', ruleId: rule.id });
    const [call] = await workspace.audit('outcome=success');
    expect(call).toMatchObject({ approvalId: second, decision: 'allow', ruleId: rule.id });
    expect(call.approver).toBeUndefined();
    expect((await approve(second)).status).toBe(409);
    expect(upstream.requests()).toHaveLength(1);
  },
);

test('a call that a rule released, and that could not be sent, needs a person again when the rule has gone', async () => {
  const id = await pendingId(client, { to: 'ann' });
  const rule = await workspace.api('POST /rules', { connection: 'mail', target: 'send', effect: 'allow' });
  await workspace.sql(
    `UPDATE executor.calls SET state = 'ready', approval = 'approved', decided_by = 'policy' WHERE id = '${id}'`,
  );
  await workspace.api(`DELETE /rules/${rule.id}`);
  expect(failureOf(await resume(id)).code).toBe('approval_pending');
  expect(await approvalOf(id)).toMatchObject({ status: 'pending', decidedBy: null, ruleId: null });
  expect(upstream.requests()).toEqual([]);
});

test('an approval tells how its call ended', async () => {
  const ids = await Promise.all([{ to: 'ann' }, {}, { to: 'bob' }].map((args) => pendingId(client, args)));
  const [sent, failed, denied] = ids;
  await Promise.all([approve(sent), approve(failed), approve(denied, { decision: 'deny' })]);
  expect(await approvalOf(sent)).toMatchObject({
    state: 'ready',
    outcome: null,
    ran: null,
    finishedAt: null,
  });
  await Promise.all([resume(sent), resume(failed)]);
  expect(await Promise.all(ids.map(approvalOf))).toMatchObject([
    { outcome: 'success', ran: 'yes', code: null, finishedAt: expect.any(String) },
    { outcome: 'error', ran: 'yes' },
    { outcome: 'denied', ran: 'no' },
  ]);
});

test('an approved call that nobody collects has an ending on its page and in the log', async () => {
  const id = await pendingId(client, { to: 'ann' });
  await approve(id);
  await workspace.sql(`UPDATE executor.calls SET expires_at = now() WHERE id = '${id}'`);
  await until(async () => (await changesOf(id)).length === 3);
  expect((await changesOf(id))[0]).toMatchObject({
    action: 'approval.expired',
    actor: 'toolgate',
    subject: `send on mail for ${agent.name}`,
  });
  expect(await approvalOf(id)).toMatchObject({ status: 'approved', outcome: 'expired', ran: 'no' });
});

describe('"always allow" for a person with two agents', () => {
  let ann, one, other;
  const through = async (name) => {
    await workspace.api('POST /agents', { name, kind: 'base', everyone: true });
    return workspace.connect((await ann.api('POST /keys', { kind: 'personal', agent: name })).key);
  };

  beforeEach(async () => {
    ann = await workspace.invite('member');
    [one, other] = [await through('one'), await through('other')];
  });

  test('frees only the agent that asked, and no later one of its name', async () => {
    const id = await pendingId(one, { to: 'ann' });
    expect(await approvalOf(id)).toMatchObject({ alwaysFor: ['caller', 'person'], whyNotAlways: null });
    await approve(id, { always: true });
    expect(await one.text('mail__send', { to: 'bob' })).toBe('sent to bob');
    await pendingId(other, { to: 'bob' });

    await workspace.api('DELETE /agents/one');
    expect((await workspace.api('GET /rules')).items).toEqual([]);
  });

  test('frees both if that is asked for, beside the narrow rule', async () => {
    const [first, second] = await Promise.all(['ann', 'bob'].map((to) => pendingId(other, { to })));
    await approve(await pendingId(one, { to: 'ann' }), { always: true });
    await approve(first, { always: true, alwaysFor: 'person' });
    expect(await other.text('mail__send', { to: 'cy' })).toBe('sent to cy');
    expect((await workspace.api('GET /rules')).items.map(({ when }) => when).sort()).toEqual([
      'caller.agent == "one"',
      null,
    ]);
    expect((await approvalOf(second)).whyNotAlways).toMatch(/already allows/);
  });

  test('says why it is not offered', async () => {
    const id = await pendingId(one, { to: 'ann' });
    expect((await ann.api(`GET /approvals/${id}`)).whyNotAlways).toMatch(/admins and power users/);
    await workspace.api('POST /rules', { connection: 'mail', target: 'send', effect: 'review' });
    const { canAlwaysAllow, alwaysFor, whyNotAlways } = await approvalOf(id);
    expect([canAlwaysAllow, alwaysFor]).toEqual([false, []]);
    expect(whyNotAlways).toMatch(/rule asks for this review/);
    expect((await approve(id, { always: true })).body.detail).toContain(whyNotAlways);
  });
});
