import { createParser } from 'eventsource-parser';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { requestJson } from '#testing/request-json';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';

let workspace, upstream;

beforeEach(async () => {
  [workspace, upstream] = [await TestWorkspace.create(), await ScriptedUpstream.start()];
  await workspace.addServer('a', upstream.url);
});

async function follow(headers) {
  const response = await fetch(`${workspace.stack.adminUrl}/api/v1/workspaces/${workspace.id}/live`, {
    headers,
  });
  const stream = { events: [], hasEnded: false };
  const parser = createParser({
    onEvent: ({ event, data }) => stream.events.push({ event, ...JSON.parse(data) }),
  });
  void (async () => {
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) parser.feed(text);
    stream.hasEnded = true;
  })();
  return stream;
}

test('live events reach only those who may see them, and end with the right to', async () => {
  const [manager, member] = [await workspace.invite('power_user'), await workspace.invite('member')];
  await workspace.api('PATCH /servers/a', { defaultEffect: 'review', availability: 'everyone' });
  const [all, own] = [await follow({ cookie: manager.cookie }), await follow({ cookie: member.cookie })];
  const requested = ({ events }) =>
    events.filter(({ event }) => event === 'approval-requested').map(({ person }) => person);
  for (const person of [manager, member]) await person.api('POST /calls', { tool: 'a__echo', async: true });
  await until(() => requested(all).length === 2 && requested(own).length > 0);
  expect(requested(own)).toEqual([member.email]);

  for (const { email } of [member, manager]) await workspace.api(`DELETE /people/${email}`);
  await until(() => own.hasEnded && all.hasEnded);
  expect(own.events.filter(({ action }) => action)).toEqual([]);
});

test('a manager tries any shared tool under its policy; a member only what they reach', async () => {
  const [manager, member] = [await workspace.invite('power_user'), await workspace.invite('member')];
  const call = { tool: 'a__echo', arguments: { message: 'hi' } };
  expect((await manager.api('POST /calls', call)).result.content[0].text).toBe('echo: hi');
  expect((await member.api('POST /calls', call)).error.code).toBe('unknown_name');
  await workspace.api('POST /rules', { connection: 'a', target: 'echo', effect: 'block' });
  expect((await manager.api('POST /calls', call)).error.code).toBe('blocked');
  expect((await workspace.api('GET /keys')).items).toEqual([]);
  expect((await workspace.audit()).map(({ person }) => person)).toEqual([
    manager.email,
    member.email,
    manager.email,
  ]);
});

test("an agent's capabilities have the effect of each tool, and say where arguments matter", async () => {
  const { name } = await workspace.addAgent(['a']);
  await workspace.api('POST /rules', {
    connection: 'a',
    target: 'echo',
    effect: 'block',
    when: 'args.message == "x"',
  });
  const { items } = await workspace.api(`GET /agents/${name}/capabilities`);
  expect(items).toContainEqual(
    expect.objectContaining({ connection: 'a', name: 'echo', effect: 'block', mildestEffect: 'allow' }),
  );
  expect(items.filter(({ connection }) => connection === 'toolgate').map((item) => item.name)).toEqual([
    'list_connections',
    'check_call',
  ]);
});

test('activity counts calls, decisions and errors', async () => {
  upstream.script.tools.fail = () => ({ content: [], isError: true });
  await workspace.api('POST /servers/a/discover');
  const client = await workspace.client(['a']);
  await until(async () => (await client.toolNames()).includes('a__fail'));
  for (const tool of ['a__echo', 'a__echo', 'a__fail', 'a__nothing']) await client.call(tool);
  const { total, steps } = await until(
    async () =>
      (await workspace.api('GET /activity?range=1h')).total.calls === 4 &&
      workspace.api('GET /activity?range=1h'),
  );
  expect(total).toMatchObject({
    calls: 4,
    allowed: 3,
    blocked: 1,
    reviewed: 0,
    errors: 1,
    medianMs: expect.any(Number),
  });
  expect([steps.length, steps.reduce((sum, { calls }) => sum + calls, 0)]).toEqual([12, 4]);
});

async function approvedCall() {
  await workspace.api('PATCH /servers/a', { defaultEffect: 'review' });
  const client = await workspace.client(['a']);
  await client.call('a__echo');
  const { id } = await workspace.nextApproval();
  await workspace.api(`POST /approvals/${id}/decision`, { decision: 'approve' });
  return { client, id };
}

test('activity counts a reviewed call once, however often its caller asks after it', async () => {
  const { client, id } = await approvedCall();
  for (let times = 0; times < 3; times++) await client.call('toolgate__resume_call', { id });
  await client.call('a__echo');
  await until(async () => (await workspace.audit()).length === 5);
  expect((await workspace.api('GET /activity?range=1h')).total).toMatchObject({ calls: 2, reviewed: 2 });
});

test('activity counts a reviewed call that keeps failing as one call and one error', async () => {
  const { client, id } = await approvedCall();
  await upstream.stop();
  for (let times = 0; times < 2; times++) await client.call('toolgate__resume_call', { id });
  await workspace.api('PATCH /servers/a', { defaultEffect: 'block' });
  await client.call('toolgate__resume_call', { id });
  const outcomes = async () => (await workspace.audit()).map(({ outcome }) => outcome).join();
  await until(async () => (await outcomes()) === 'pending,failed,failed,refused');
  expect((await workspace.api('GET /activity?range=1h')).total).toMatchObject({ calls: 1, errors: 1 });
});

test('a sign-in link works once, is replaced by the next, and brings in no account from elsewhere', async () => {
  const email = `first@${workspace.id}.example`;
  const issue = () => workspace.api('POST /sign-in-links', { email, role: 'admin' });
  const redeem = ({ url }) =>
    requestJson(`${workspace.stack.adminUrl}/api/v1/session/link`, undefined, 'POST', {
      token: new URL(url).hash.slice(1),
    });
  const [replaced, link] = [await issue(), await issue()];
  expect((await redeem(replaced)).status).toBe(404);
  expect((await redeem(link)).body).toMatchObject({
    email,
    workspaces: [{ id: workspace.id, role: 'admin' }],
  });
  expect((await redeem(link)).status).toBe(404);

  const stranger = await (await TestWorkspace.create()).invite('member');
  expect((await workspace.request('POST /sign-in-links', { email: stranger.email })).status).toBe(409);
});
