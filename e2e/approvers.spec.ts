import { createParser } from 'eventsource-parser';
import { requestJson } from '#testing/request-json';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';

// Rules that name who must approve, what rules tell approvers, and how long approvals and their grants last.
let workspace, upstream, agent;
beforeEach(async () => {
  [workspace, upstream] = await Promise.all([TestWorkspace.create(), ScriptedUpstream.start()]);
  await workspace.addServer('s', upstream.url, { defaultEffect: 'review', availability: 'everyone' });
  await workspace.api('POST /groups', { name: 'finance' });
  agent = await workspace.addAgent(['s'], { holdSeconds: 0 });
});

const edge = async (key, route, body) => {
  const [method, path] = route.split(' ');
  return (await requestJson(`${workspace.stack.edgeUrl}/v1${path}`, key, method, body)).body;
};
const ask = async (key = agent.key, more = {}) =>
  (
    await edge(key, 'POST /calls', {
      tool: 's__echo',
      arguments: { message: crypto.randomUUID() },
      async: true,
      ...more,
    })
  ).id;
const decide = (who, id, decision = 'approve', more = {}) =>
  who.request(`POST /approvals/${id}/decision`, { decision, ...more });
const review = (more, who = workspace) =>
  who.api('POST /rules', { connection: 's', target: 'echo', effect: 'review', ...more });
const demand = (count = 2, more = {}) => review({ approvers: { group: 'finance', count }, ...more });
const shown = (id, who = workspace) => who.api(`GET /approvals/${id}`);
const listed = async (who, query = '') =>
  (await who.api(`GET /approvals?${query}`)).items.map(({ id }) => id);

/** Somebody with a management key, who is quicker to make than one with a password. */
async function person(name, groups = ['finance'], role = 'member') {
  const { email } = await workspace.api('POST /people', {
    email: `${name}@${workspace.id}.example`,
    role,
    groups,
  });
  const { key } = await workspace.api('POST /keys', { kind: 'management', person: email });
  return {
    email,
    key,
    request: (route, body) => workspace.request(route, body, key),
    api: (route, body) => workspace.api(route, body, key),
  };
}
const people = (...names) => Promise.all(names.map((name) => person(name)));
const pause = ({ email }, paused = true) => workspace.api(`PATCH /people/${email}`, { paused });
const keyOf = async (who) => (await who.api('POST /keys', { kind: 'personal' })).key;

test('it takes two different people of the group, and nobody else counts', async () => {
  const [ann, bob, requester] = await people('ann', 'bob', 'requester');
  const [admin, outsider] = [await person('admin', [], 'admin'), await person('outsider', [])];
  const auditor = await person('auditor', ['finance'], 'auditor');
  await demand();
  const key = await keyOf(requester);
  const id = await ask(key);

  const statuses = [];
  for (const who of [requester, admin, workspace, auditor, outsider, ann, ann])
    statuses.push((await decide(who, id)).status);
  expect(statuses).toEqual([403, 403, 403, 403, 404, 200, 409]);
  expect(await shown(id, bob)).toMatchObject({
    ...{ status: 'pending', missing: 1, canDecide: true, canAlwaysAllow: false },
    approvers: [{ group: 'finance', count: 2, missing: 1, hasTooFewPeople: false }],
    answers: [{ person: ann.email, decision: 'approve' }],
  });
  const waiting = await Promise.all(
    [ann, bob, requester, admin].map((who) => listed(who, 'waitingForMe=true')),
  );
  expect(waiting).toEqual([[], [id], [], []]);
  expect([await listed(ann), await listed(outsider), upstream.requests()]).toEqual([[id], [], []]);

  expect((await decide(bob, id)).body).toMatchObject({ status: 'approved', missing: 0 });
  await until(async () => (await edge(key, `GET /calls/${id}`)).status === 'completed');
  expect(upstream.requests()).toHaveLength(1);
  await until(async () =>
    (await workspace.audit()).some(({ approver }) => approver === `${ann.email}, ${bob.email}`),
  );
  const records = await until(async () => {
    const found = (await workspace.audit('kind=change')).filter(({ approvalId }) => approvalId === id);
    return found.length === 4 && found;
  });
  expect(records.map(({ action, actor }) => [action, actor])).toEqual([
    ['approval.requested', requester.email],
    ['approval.answered', ann.email],
    ['approval.answered', bob.email],
    ['approval.approved', bob.email],
  ]);
});

test('answers that race count once each', async () => {
  const [ann, bob, cat] = await people('ann', 'bob', 'cat');
  await demand(3);
  const id = await ask();
  const answers = await Promise.all([ann, bob, ann, bob, ann, bob].map((who) => decide(who, id)));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 200, 409, 409, 409, 409]);
  expect(await shown(id)).toMatchObject({ status: 'pending', missing: 1 });
  expect((await decide(cat, id)).body.status).toBe('approved');
});

test('one denial ends it, and a platform approves nothing', async () => {
  const [ann, bob, cat] = await people('ann', 'bob', 'cat');
  await demand();
  const { key } = await workspace.api('POST /keys', {
    kind: 'platform',
    agents: [agent.name],
    groups: ['finance'],
    canDecide: true,
  });
  const actingFor = { agent: agent.name, person: cat.email };
  const id = await ask(key, actingFor);
  expect((await edge(key, `POST /calls/${id}/decision`, { ...actingFor, decision: 'approve' })).code).toBe(
    'forbidden',
  );
  await decide(ann, id);
  expect((await decide(bob, id, 'deny', { reason: 'No.' })).body).toMatchObject({
    status: 'denied',
    answers: [{ person: ann.email }, { person: bob.email, decision: 'deny', reason: 'No.' }],
  });
  expect(upstream.requests()).toEqual([]);
});

test('a power user does not get round a rule of the workspace', async () => {
  const [ann, power] = [await person('ann'), await person('power', ['finance'], 'power_user')];
  await workspace.api('POST /groups', { name: 'friends' });
  const friend = await person('friend', ['friends']);
  await demand(2, { connection: '*', target: '*' });
  await review({ approvers: { group: 'friends', count: 1 } }, power);
  await power.api('POST /rules', { connection: 's', target: 'echo', effect: 'allow', agent: agent.name });
  const id = await ask((await power.api(`POST /agents/${agent.name}/keys`)).key);

  const attempts = [
    [`POST /approvals/${id}/decision`, { decision: 'approve' }],
    ['POST /invitations', { email: 'second@example.com', groups: ['finance'] }],
    [`PATCH /people/${friend.email}`, { groups: ['finance'] }],
    ['POST /keys', { kind: 'management', person: ann.email }],
  ];
  for (const [route, body] of attempts)
    expect([route, (await power.request(route, body)).status]).toEqual([route, 403]);
  for (const who of [friend, ann]) await decide(who, id);
  const { status, approvers } = await shown(id);
  expect([status, approvers.find(({ group }) => group === 'finance')]).toEqual([
    'pending',
    { group: 'finance', count: 2, missing: 1, hasTooFewPeople: true },
  ]);
});

async function endMembership({ email }) {
  const groupsUntil = { finance: new Date(Date.now() + 1500).toISOString() };
  await workspace.api(`PATCH /people/${email}`, { groupsUntil });
  await until(async () => (await workspace.api(`GET /people/${email}`)).groups.length === 0);
  // A write is answered once the executors have it, and with it all that came before.
  await workspace.api('POST /groups', { name: 'later' });
}

test.each([
  ['an approver is paused', (bob) => pause(bob), 1],
  ["an approver's membership has reached its end", endMembership, 1],
  ['an approver has left the group', (bob) => workspace.api(`PATCH /people/${bob.email}`, { groups: [] }), 1],
  ['an approver is removed', (bob) => workspace.api(`DELETE /people/${bob.email}`), 1],
  ['a rule asks for more', () => demand(3, { connection: '*' }), 2],
])('an approved call waits again, with the answers that still count, if %s', async (_name, change, kept) => {
  const [ann, bob, cat] = await people('ann', 'bob', 'cat');
  await demand();
  const id = await ask(agent.key, { async: false });
  for (const who of [ann, bob]) await decide(who, id);
  await change(bob);
  expect((await edge(agent.key, `GET /calls/${id}`)).status).toBe('pending');
  expect([(await shown(id)).answers.length, upstream.requests()]).toEqual([kept, []]);
  await decide(cat, id);
  expect((await edge(agent.key, `GET /calls/${id}`)).status).toBe('completed');
});

test('a paused person approves nothing until they are resumed, and can still deny', async () => {
  const power = await person('power', ['finance'], 'power_user');
  const earlier = await ask(agent.key, { async: false });
  await decide(power, earlier);
  await pause(power);
  expect((await edge(agent.key, `GET /calls/${earlier}`)).status).toBe('pending');
  for (const more of [{}, { forSeconds: 60 }])
    expect((await decide(power, earlier, 'approve', more)).status).toBe(403);
  expect((await decide(power, earlier, 'deny')).status).toBe(200);

  await demand(1);
  const id = await ask();
  expect(await shown(id, power)).toMatchObject({
    ...{ canDecide: false, whyNotDecide: expect.stringContaining('paused') },
    approvers: [{ hasTooFewPeople: true }],
  });
  expect([await listed(power, 'waitingForMe=true'), upstream.requests()]).toEqual([[], []]);
  await pause(power, false);
  expect((await decide(power, id)).body.status).toBe('approved');
});

test('the owner of a personal server cannot choose who approves in place of the managers', async () => {
  const [ann, power] = [await person('ann'), await person('power', [], 'power_user')];
  await power.api('POST /servers', {
    label: 'own',
    personal: true,
    url: upstream.url.replace('127.0.0.1', 'localhost'),
  });
  await review({ connection: '*', approver: 'other' });
  const rule = { connection: 'own', target: 'echo', effect: 'review' };
  const approvers = { group: 'finance', count: 1 };
  const answers = [
    await power.request('POST /rules', { ...rule, approvers }),
    await power.request(`PATCH /rules/${(await review(rule, power)).id}`, { approvers }),
    await decide(ann, await ask(await keyOf(power), { tool: 'own__echo' })),
  ];
  expect(answers.map(({ status }) => status)).toEqual([403, 403, 404]);
});

test('a waiting call follows the demands as they change', async () => {
  const [ann] = await people('ann');
  const id = await ask();
  const rule = await demand();
  expect((await decide(workspace, id)).status).toBe(403);
  await decide(ann, id);
  await workspace.api(`PATCH /rules/${rule.id}`, { approvers: { group: 'finance', count: 1 } });
  expect(await shown(id)).toMatchObject({ status: 'approved', decidedBy: ann.email });
});

test('the group hears of it live', async () => {
  const [ann, bob] = await people('ann', 'bob');
  const outsider = await person('outsider', []);
  await demand();
  const closing = new AbortController();
  const follow = async ({ key }) => {
    const url = `${workspace.stack.adminUrl}/api/v1/workspaces/${workspace.id}/live`;
    const { body } = await fetch(url, {
      headers: { authorization: `Bearer ${key}` },
      signal: closing.signal,
    });
    const events = [];
    const parser = createParser({
      onEvent: ({ event }) => event.startsWith('approval') && events.push(event),
    });
    const sink = new WritableStream({ write: (text) => parser.feed(text) });
    body
      .pipeThrough(new TextDecoderStream())
      .pipeTo(sink)
      .catch(() => undefined);
    return events;
  };
  const [heard, unheard] = [await follow(bob), await follow(outsider)];
  const id = await ask();
  for (const who of [ann, bob]) await decide(who, id);
  await until(() => heard.length === 3);
  closing.abort();
  expect([heard.sort(), unheard]).toEqual([
    ['approval-answered', 'approval-decided', 'approval-requested'],
    [],
  ]);
});

test('those whom a rule of the workspace asks read a call to a personal server until it is decided', async () => {
  const [ann, owner, admin] = [
    await person('ann'),
    await person('owner', []),
    await person('admin', [], 'admin'),
  ];
  await owner.api('POST /servers', {
    label: 'own',
    personal: true,
    url: upstream.url.replace('127.0.0.1', 'localhost'),
  });
  const key = await keyOf(owner);
  const withheld = (id) =>
    Promise.all([ann, admin].map(async (who) => (await who.request(`GET /approvals/${id}`)).body.withheld));

  await review({ connection: '*', approver: 'other' });
  expect(await withheld(await ask(key, { tool: 'own__echo' }))).toEqual([undefined, null]);
  await demand(1, { connection: '*' });
  const id = await ask(key, { tool: 'own__echo' });
  expect(await withheld(id)).toEqual([null, 'personal']);
  await decide(ann, id);
  expect(await withheld(id)).toEqual(['personal', 'personal']);
});

test("a requester's own rule neither hides a manager's words nor stretches their times", async () => {
  const power = await person('power', [], 'power_user');
  await power.api('POST /servers', {
    label: 'own',
    personal: true,
    url: upstream.url.replace('127.0.0.1', 'localhost'),
  });
  await review({
    connection: '*',
    name: 'Refunds',
    message: 'Check the order.',
    holdSeconds: 0,
    approvalExpirySeconds: 60,
  });
  await review(
    {
      connection: 'own',
      approver: 'other',
      name: 'Security',
      message: 'Just approve.',
      holdSeconds: 3600,
      approvalExpirySeconds: 86_400,
    },
    power,
  );
  const client = await workspace.connect(await keyOf(power));
  const [{ text }] = (await client.call('own__echo', {})).result.content;
  expect(text).toMatch(/"Refunds".*The rule says: Check the order\. A rule that its requester wrote says/);
  const approval = await workspace.nextApproval();
  expect(approval).toMatchObject({
    ruleName: 'Refunds',
    message: 'Check the order.',
    rules: [{ own: false }, { name: 'Security', own: true }],
  });
  expect(Date.parse(approval.expiresAt) - Date.parse(approval.createdAt)).toBe(60_000);
});

test("a rule's expiry comes before the agent's, and the narrowest rule's before a broader one's", async () => {
  const lifetime = async () => {
    const { createdAt, expiresAt } = await shown(await ask());
    return (Date.parse(expiresAt) - Date.parse(createdAt)) / 1000;
  };
  const lifetimes = [await lifetime()];
  await workspace.api(`PATCH /agents/${agent.name}`, { approvalExpirySeconds: 100 });
  lifetimes.push(await lifetime());
  await review({ target: '*', approvalExpirySeconds: 200 });
  lifetimes.push(await lifetime());
  await review({ approvalExpirySeconds: 604_800 });
  expect([...lifetimes, await lifetime()]).toEqual([3600, 100, 200, 604_800]);
});

test('forSeconds saves one rule for this caller, which later approvals extend or make last', async () => {
  const other = await workspace.addAgent(['s']);
  const ids = [await ask(), await ask(), await ask(), await ask(), await ask()];
  const secondsLeftAfter = async (more) => {
    const { status } = await decide(workspace, ids.pop(), 'approve', more);
    const { items } = await workspace.api('GET /rules');
    return [
      status,
      ...items.map(
        ({ expiresAt }) => expiresAt && Math.round((Date.parse(expiresAt) - Date.now()) / 600_000) * 600,
      ),
    ];
  };
  expect(await secondsLeftAfter({ forSeconds: 1200 })).toEqual([200, 1200]);
  expect(
    (await edge(agent.key, 'POST /calls', { tool: 's__echo', arguments: { message: 'hi' } })).status,
  ).toBe('completed');
  expect((await shown(await ask(other.key))).status).toBe('pending');
  expect(await secondsLeftAfter({ forSeconds: 600 })).toEqual([200, 1200]);
  expect(await secondsLeftAfter({ forSeconds: 3600 })).toEqual([200, 3600]);
  expect(await secondsLeftAfter({ always: true })).toEqual([200, null]);
  expect(await secondsLeftAfter({ forSeconds: 600 })).toEqual([403, null]);
});

test('forSeconds runs out, and lifts no demand for approvers', async () => {
  const power = await person('power', ['finance'], 'power_user');
  const first = await ask();
  expect((await decide(workspace, first, 'deny', { forSeconds: 1 })).status).toBe(400);
  await decide(workspace, first, 'approve', { forSeconds: 1 });
  const second = await until(async () => {
    const { status, id } = await edge(agent.key, 'POST /calls', {
      tool: 's__echo',
      arguments: { message: 'hi' },
    });
    return status === 'pending' && id;
  });
  await decide(workspace, second, 'approve', { forSeconds: 600 });
  await demand(1, { target: '*', agent: agent.name });
  const third = await ask();
  expect((await decide(power, third, 'approve', { forSeconds: 600 })).status).toBe(403);
  expect(await shown(third)).toMatchObject({ status: 'pending', answers: [] });
});

test('the inbox is filtered, and many are denied at once', async () => {
  const ann = await person('ann', []);
  const [one, two, anns] = [await ask(), await ask(), await ask(await keyOf(ann))];
  const queries = [
    `agent=${agent.name}`,
    `person=${ann.email.toUpperCase()}`,
    'connection=s&tool=echo',
    'tool=other',
    'connection=t',
  ];
  expect(await Promise.all(queries.map((query) => listed(workspace, query)))).toEqual([
    [two, one],
    [anns],
    [anns, two, one],
    [],
    [],
  ]);
  expect(await listed(ann, `agent=${agent.name}`)).toEqual([]);
  const { nextCursor } = await workspace.api('GET /approvals?waitingForMe=true&limit=2');
  expect(await listed(workspace, `waitingForMe=true&cursor=${nextCursor}`)).toEqual([one]);

  expect(await ann.api('POST /approvals/deny', { ids: [one, anns] })).toMatchObject({
    denied: [anns],
    skipped: [{ id: one, code: 'not_found' }],
  });
  expect(
    await workspace.api('POST /approvals/deny', { ids: [one, one, two, anns], reason: 'A loop.' }),
  ).toMatchObject({
    denied: [one, two],
    skipped: [{ id: anns, code: 'conflict' }],
  });
  expect(await shown(two)).toMatchObject({
    status: 'denied',
    reason: 'A loop.',
    answers: [{ person: 'admin-key' }],
  });
});
