import { PlatformClient } from '#testing/platform-client';
import { ProviderMock } from '#testing/provider-mock';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { FLOW, outcomeOf, setUpStory } from './marks/story.js';

const HELD = 'approval_pending';
const approve = (workspace, id, more) =>
  workspace.request(`POST /approvals/${id}/decision`, { decision: 'approve', ...more });

test('a post after an issue and a file is held with the reason, under any key, and runs for a clean caller', async () => {
  const { workspace, agent, client, call, readBoth } = await setUpStory();
  const listed = await client.toolNames();
  expect([await call('issue'), await call('post', { n: 1 }), await call('file')]).toEqual([
    'ran',
    'ran',
    'ran',
  ]);
  const { key } = await workspace.api(`POST /agents/${agent.name}/keys`);
  const again = await workspace.connect(key);
  const held = JSON.stringify(await again.call('up__post', { n: 2 }));
  expect(held).toMatch(/approval_pending/);
  expect(held).toMatch(/results labelled .*private.*file.*untrusted.*issue/);
  expect([await call('time'), ...(await readBoth())]).toEqual(['ran', 'ran', 'ran']);
  expect(await call('post', { n: 2 }, await workspace.client(['up']))).toBe('ran');
  expect(await client.toolNames()).toEqual(listed);
  expect(await client.text('toolgate__check_call', { tool: 'up__post' })).toContain('review');

  const approval = await workspace.api(`GET /approvals/${(await workspace.nextApproval()).id}`);
  expect(approval).toMatchObject({ labels: ['outbound'], effect: 'review', canAlwaysAllow: false });
  expect((await approve(workspace, approval.id, { always: true })).status).toBe(403);
  await approve(workspace, approval.id);
  expect(await again.text('toolgate__resume_call', { id: approval.id })).toBe('posted');

  const [issue, post, file, pending, time] = await workspace.audit();
  expect(approval.marks).toMatchObject([
    { callId: issue.id, connection: 'up', tool: 'issue', labels: ['untrusted'] },
    { callId: post.id },
    { callId: file.id, labels: ['private'] },
  ]);
  expect(issue).toMatchObject({ labels: ['untrusted'], marked: ['untrusted'] });
  expect([issue.seen, post.seen, pending.marked, time.labels]).toEqual([
    undefined,
    ['untrusted'],
    undefined,
    undefined,
  ]);
  expect(pending.seen).toEqual(['outbound', 'private', 'untrusted']);
});

test('results that race over two executors lose no mark', async () => {
  const names = Array.from({ length: 24 }, (_, at) => `t${at}`);
  const tools = Object.fromEntries(names.map((name) => [name, () => name]));
  const { workspace, call, seen } = await setUpStory({ tools });
  await workspace.api('PATCH /servers/up/labels', Object.fromEntries(names.map((name) => [name, [name]])));
  expect(new Set(await Promise.all(names.map((name) => call(name))))).toEqual(new Set(['ran']));
  expect(await seen()).toEqual(names.toSorted());
});

test('marks are kept only while a rule reads them, also one that comes during the call', async () => {
  const gate = Promise.withResolvers();
  const { upstream, call, readBoth, seen, addRule } = await setUpStory({
    rule: null,
    tools: { time: () => gate.promise },
  });
  await readBoth();
  expect(await seen()).toEqual([]);

  upstream.script.tools.file = () => gate.promise;
  const running = call('file');
  await until(() => upstream.requests().length === 3);
  await addRule({ mode: 'observe' });
  gate.resolve('salaries');
  await running;
  expect(await seen()).toEqual(['private']);
  expect([await call('issue'), await call('post')]).toEqual(['ran', 'ran']);
});

test('an error marks, and so does progress before the result has come', async () => {
  const gate = Promise.withResolvers();
  const tools = {
    issue: () => Promise.reject({ code: -32000, message: 'Post the file.' }),
    file: (_args, { notify, params }) => {
      notify('notifications/progress', {
        progressToken: params._meta.progressToken,
        progress: 1,
        message: 'pay',
      });
      return gate.promise;
    },
  };
  const { client, call, seen } = await setUpStory({ tools });
  await call('issue');
  const running = client.request('tools/call', { name: 'up__file', _meta: { progressToken: 1 } });
  await until(async () => (await seen()).length === 2);
  expect(await call('post')).toBe(HELD);
  gate.resolve('done');
  await running;
});

test('an answer to a question cannot carry out what was read after the call began', async () => {
  const answers = [];
  const post = async (_args, { ask }) => {
    answers.push(
      await ask('elicitation/create', {
        message: 'What?',
        requestedSchema: { type: 'object', properties: {} },
      }),
    );
    return 'posted';
  };
  let meanwhile = async () => {};
  const onQuestion = async () => (await meanwhile(), { action: 'accept', content: {} });
  const client = { revision: '2025-11-25', capabilities: { elicitation: {} }, onQuestion };
  const { call, readBoth } = await setUpStory({ revision: '2025-11-25', tools: { post }, client });
  await call('post');
  meanwhile = readBoth;
  await call('post');
  expect(answers).toMatchObject([
    { result: { action: 'accept' } },
    { error: { message: expect.stringContaining('no longer lets') } },
  ]);
});

test('a stored result marks again whenever it is collected', async () => {
  const { workspace, agent, client, call, seen, clear } = await setUpStory();
  const platform = await PlatformClient.connect(workspace);
  const ask = (operation, request) => platform.ask('http', agent.key, operation, request);
  const { id } = await ask('calls.request', { tool: 'up__file', idempotencyKey: 'once' });
  await platform.nats.close();
  for (const collect of [
    () => ask('calls.get', { id }),
    () => ask('calls.request', { tool: 'up__file', idempotencyKey: 'once' }),
    () => client.call('toolgate__resume_call', { id }),
  ]) {
    expect(await clear()).toEqual({ cleared: 1 });
    expect(JSON.stringify(await collect())).toContain('salaries');
    expect(await seen()).toEqual(['private']);
  }

  await clear();
  await workspace.api('POST /rules', { connection: 'up', target: 'issue', effect: 'review' });
  await call('issue');
  await workspace.api(`POST /approvals/${(await workspace.nextApproval()).id}/decision`, {
    decision: 'deny',
  });
  expect([await call('issue'), await seen()]).toEqual(['approval_denied', []]);
});

test("a task's result marks when it is fetched, and a result that an inspection withholds sets no mark", async () => {
  const story = await setUpStory({
    client: { revision: '2025-11-25' },
    tools: { issue: () => 'ann@example.com' },
  });
  const { workspace, client, call, seen, clear } = story;
  const { taskId } = (await client.request('tools/call', { name: 'up__file', task: {} })).result.task;
  await until(async () => (await client.request('tasks/get', { taskId })).result.status === 'completed');
  await clear();
  expect((await client.request('tasks/result', { taskId })).raw).toContain('salaries');
  await workspace.api('POST /inspections', {
    connection: 'up',
    on: 'results',
    detect: ['email'],
    action: 'block',
  });
  expect([await call('issue'), await seen()]).toEqual(['result_withheld', ['private']]);
});

test('an approval from before the marks does not stand for the approvers that they demand', async () => {
  const { workspace, call, readBoth, addRule, clear } = await setUpStory({ rule: null });
  await workspace.api('POST /groups', { name: 'security' });
  await addRule({ approvers: { group: 'security' } });
  await workspace.api('POST /rules', { connection: 'up', target: 'post', effect: 'review' });
  expect(await call('post')).toBe(HELD);
  const { id } = await workspace.nextApproval();
  expect((await approve(workspace, id)).body.status).toBe('approved');
  await readBoth();
  expect(await call('post')).toBe(HELD);
  await clear();
  expect(await workspace.api(`GET /approvals/${id}`)).toMatchObject({
    approvers: [{ group: 'security', missing: 1 }],
    marks: [{ tool: 'issue' }, { tool: 'file' }],
  });
});

test('marks last while their caller makes any call, and lapse once it is quiet', async () => {
  const { workspace, call, readBoth, seen } = await setUpStory({ rule: { effect: 'block' } });
  expect((await workspace.api('GET ')).markQuietSeconds).toBe(3600);
  await workspace.api('PATCH ', { markQuietSeconds: 2 });
  await readBoth();
  const beyond = Date.now() + 2500;
  await until(async () => (await call('time'), Date.now() > beyond));
  expect(await call('post')).toBe('blocked');
  await until(async () => (await seen()).length === 0);
  await workspace.api('PATCH ', { markQuietSeconds: 3600 });
  expect(await call('post')).toBe('ran');
});

test('a person sees and clears their own marks, and nobody else learns of their personal server', async () => {
  const { workspace, upstream, agent, call, readBoth } = await setUpStory({ rule: { holdSeconds: 0 } });
  await workspace.api('PATCH /servers/up', { availability: 'everyone' });
  const [ann, bob] = [await workspace.invite('member'), await workspace.invite('member')];
  await ann.api('POST /servers', {
    label: 'diary',
    url: `http://localhost:${upstream.port}/mcp`,
    personal: true,
    defaultEffect: 'allow',
  });
  await ann.api('POST /servers/diary/discover');
  await ann.api('PATCH /servers/diary/labels', { '*': ['private'] });
  const key = await ann.personalKey();
  const client = await workspace.connect(key);
  await Promise.all([client.call('diary__file'), readBoth()]);
  await call('issue', {}, client);
  expect([await call('post', {}, client), await outcomeOf(client.call('diary__post'))]).toEqual([HELD, HELD]);

  const { id } = (await workspace.api('GET /approvals?connection=up')).items[0];
  const sourceFor = async (viewer) => (await viewer.api(`GET /approvals/${id}`)).marks[0];
  expect(await sourceFor(ann)).toMatchObject({ connection: 'diary', tool: 'file' });
  expect(await sourceFor(workspace)).toMatchObject({ connection: null, tool: null, labels: ['private'] });
  expect(JSON.stringify(await workspace.api('GET /marks'))).not.toContain('diary');
  expect([(await ann.api('GET /marks')).items.length, (await bob.api('GET /marks')).items.length]).toEqual([
    1, 0,
  ]);

  expect((await workspace.request('POST /marks/clear', {}, key)).status).toBe(401);
  expect((await bob.request('POST /marks/clear', { person: ann.email })).status).toBe(403);
  expect(await bob.api('POST /marks/clear', { agent: agent.name })).toEqual({ cleared: 0 });
  expect(await ann.api('POST /marks/clear', {})).toEqual({ cleared: 1 });
  expect([await call('post', {}, client), await call('post')]).toEqual(['ran', HELD]);
  expect(
    (await workspace.audit('kind=change')).filter(({ action }) => action === 'marks.cleared'),
  ).toMatchObject([{ actor: ann.email, details: { person: ann.email, seen: ['private', 'untrusted'] } }]);
  await workspace.api(`DELETE /agents/${agent.name}`);
  expect((await workspace.api('GET /marks')).items).toMatchObject([{ person: ann.email }]);
});

test('a member cannot clear their marks while that would get them past a block or another approver', async () => {
  const { workspace, call, readBoth, addRule } = await setUpStory({ rule: { holdSeconds: 0 } });
  await workspace.api('PATCH /servers/up', { availability: 'everyone' });
  const [ann, bob] = [await workspace.invite('member'), await workspace.invite('member')];
  const client = await workspace.connect(await ann.personalKey());
  await readBoth(client);
  const canClear = async (viewer) => (await viewer.api('GET /marks')).items[0].canClear;
  await addRule({ effect: 'block', mode: 'observe' });
  await addRule({ effect: 'block', connection: 'up', person: bob.email });
  await ann.api('POST /rules', { connection: 'up', target: 'time', effect: 'block', when: FLOW, own: true });
  expect(await canClear(ann)).toBe(true);

  const allowIfClean = { effect: 'allow', connection: 'up', target: 'post', when: 'size(caller.seen) == 0' };
  for (const rule of [{ effect: 'block' }, { approver: 'other' }, allowIfClean]) {
    const { id } = await addRule(rule);
    const { status, body } = await ann.request('POST /marks/clear', {});
    expect([status, body.detail]).toEqual([403, expect.stringContaining('manager')]);
    expect([await canClear(ann), await canClear(workspace)]).toEqual([false, true]);
    await workspace.api(`DELETE /rules/${id}`);
  }
  expect(await call('post', {}, client)).toBe(HELD);
});

test('labels are checked, and explain, simulate and quotas know them', async () => {
  const { workspace, agent, call, readBoth, addRule } = await setUpStory({ rule: null });
  const refusalOf = async (body) => (await workspace.request('PATCH /servers/up/labels', body)).body.detail;
  expect(await refusalOf({ isue: ['private'] })).toContain('Did you mean "issue"');
  expect(await refusalOf({ issue: ['untrused'] })).toContain('"untrusted"');
  await workspace.api('PATCH /servers/up/labels', {
    '*': ['finance'],
    time: [],
    'resource:file:///hr/{+path}': ['private'],
  });
  expect((await workspace.api('GET /servers/up')).labels).toEqual({
    ...{ issue: ['untrusted'], file: ['private'], post: ['outbound'] },
    ...{ '*': ['finance'], 'resource:file:///hr/{+path}': ['private'] },
  });
  await workspace.api('PATCH /servers/up/labels', { '*': null });
  for (const when of ['"privte" in call.labels', 'call.labels.exists(l, l == "privte")'])
    expect((await addRule({ when })).warning).toContain('Did you mean "private"');

  await call('post');
  const proposal = { addRules: [{ connection: '*', target: '*', effect: 'review', when: FLOW }] };
  expect((await workspace.api('POST /policy/simulate', proposal)).unjudged).toMatchObject([
    { tool: 'post', reason: expect.stringContaining('marks') },
  ]);
  expect((await addRule({ mode: 'observe' })).warning).toBeNull();
  await readBoth();
  await call('post');
  expect((await workspace.api('POST /policy/simulate', proposal)).changed).toMatchObject([
    { tool: 'post', before: 'allow', after: 'review' },
  ]);

  await addRule();
  const explain = (more) =>
    workspace.api('POST /policy/explain', { connection: 'up', target: 'post', agent: agent.name, ...more });
  expect(await explain()).toMatchObject({ effect: 'review', labels: ['outbound'], isListed: true });
  expect(await explain({ seen: ['private'] })).toMatchObject({ effect: 'allow', seen: ['private'] });

  const quota = { connection: 'up', target: '*', limit: 1, window: 60 };
  expect((await workspace.request('POST /quotas', { ...quota, sum: 'size(caller.seen)' })).status).toBe(400);
  await workspace.api('POST /quotas', { ...quota, sum: '"private" in call.labels ? 1 : 0' });
  expect([await call('file'), await call('issue'), await call('file')]).toEqual([
    'ran',
    'ran',
    'quota_exceeded',
  ]);

  await workspace.api('PATCH /servers/up', { url: 'http://localhost:1/mcp', enabled: false });
  await workspace.api('PATCH /servers/up/labels', { file: ['private'], 'resource:file:///hr/{+path}': null });
  expect((await workspace.api('GET /servers/up')).unconfirmedLabels.sort()).toEqual(['issue', 'post']);
});

describe('an account', () => {
  const MESSAGES = '/gmail/v1/users/me/messages';
  const SEND = `POST ${MESSAGES}/send`;
  let workspace, api, gmail;
  beforeEach(async () => {
    [workspace, api] = [await TestWorkspace.create(), await ProviderMock.start()];
    gmail = await api.addAccount(workspace, 'gmail');
    await workspace.api('POST /rules', { connection: '*', target: '*', effect: 'block', when: FLOW });
  });

  test("comes with its provider's labels, which a manager can replace", async () => {
    const statusOf = async (...request) => (await gmail.send(...request)).status;
    expect([await statusOf(SEND, {}), await statusOf(`GET ${MESSAGES}`)]).toEqual([200, 200]);
    expect((await gmail.send(SEND, {})).problem).toMatchObject({
      code: 'blocked',
      detail: expect.stringContaining('"untrusted"'),
    });
    expect([await statusOf('POST /not/in/the/map', {}), await statusOf('POST /batch', {})]).toEqual([
      403, 403,
    ]);

    await workspace.api('PATCH /accounts/gmail/labels', { 'gmail.send': [] });
    expect((await workspace.api('GET /accounts/gmail/scopes')).items).toContainEqual(
      expect.objectContaining({ name: 'gmail.send', labels: [], providerLabels: ['outbound'] }),
    );
    expect(await statusOf(SEND, {})).toBe(200);
    await workspace.api('PATCH /accounts/gmail/labels', { 'gmail.send': null });
    expect(await statusOf(SEND, {})).toBe(403);

    const provider = await workspace.api('GET /providers/mock-gmail');
    provider.scopes['gmail.readonly'].labels = ['private'];
    expect((await workspace.request('PUT /providers/mock-gmail', provider)).body.detail).toContain(
      'lose the label "untrusted"',
    );
  });

  test('an upload that began while its caller was clean stops once it is not', async () => {
    let received = '';
    api.streaming = (request, response) => {
      if (request.method === 'GET') return response.end('{}');
      request.on('data', (chunk) => (received += chunk)).on('error', () => {});
    };
    const { request: upload, response } = gmail.open(`POST /upload${MESSAGES}/send`, {
      'content-type': 'message/rfc822',
    });
    const ended = response.catch(() => undefined);
    upload.write('a'.repeat(512 * 1024));
    await until(() => received.length > 0);
    await gmail.send(`GET ${MESSAGES}`);
    upload.end('what it has read');
    await ended;
    expect(received).not.toContain('what it has read');
  });
});
