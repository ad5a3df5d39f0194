import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { requestJson } from '#testing/request-json';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { LEGACY, MODERN, startTaskServer, taskClient, TASKS } from './tasks/task-client.js';

const TOKEN = 'a-token-that-must-not-come-back';
const pairings = [LEGACY, MODERN].flatMap((ours) => [LEGACY, MODERN].map((theirs) => [ours, theirs]));
const never = () => new Promise(() => undefined);

let workspace;
beforeEach(async () => (workspace = await TestWorkspace.create()));

async function serve(upstream, settings) {
  await workspace.addServer('s', upstream.url, { auth: { type: 'bearer', token: TOKEN }, ...settings });
  return { upstream, ...(await workspace.addAgent(['s'])) };
}

const lastOutcome = async () => (await workspace.audit()).at(-1)?.outcome;

describe.each(pairings)('a %s client and a %s server', (ours, theirs) => {
  test('a task shows its progress, asks its question, and ends in the audit log with its result masked', async () => {
    const mayAsk = Promise.withResolvers();
    const job = async ({ say, ask }) => {
      await say('Half way');
      await mayAsk.promise;
      return `${(await ask('Go on?')).content.word} ${TOKEN}`;
    };
    const { upstream, key } = await serve(await startTaskServer(theirs, job));
    const questions = [];
    const onQuestion = ({ params }) =>
      questions.push(params) && { action: 'accept', content: { word: 'yes' } };
    const client = await taskClient(workspace, key, ours, { capabilities: { elicitation: {} }, onQuestion });

    const { taskId, status } = await client.start('s__job');
    expect(status).toBe('working');
    await until(async () => (await client.get(taskId)).statusMessage === 'Half way');
    expect(await lastOutcome()).toBe('running');
    mayAsk.resolve();
    await until(async () => (await client.get(taskId)).status === 'input_required');
    const result = await client.result(taskId);

    expect(result.content[0].text).toBe('yes [masked by Toolgate]');
    expect(questions).toMatchObject([{ message: 'Go on?' }]);
    const related = ours === LEGACY ? { taskId } : undefined;
    for (const { _meta } of [result, questions[0]])
      expect(_meta?.['io.modelcontextprotocol/related-task']).toEqual(related);
    expect((await client.get(taskId)).status).toBe('completed');
    expect(upstream.created).toHaveLength(1);
    await until(async () => (await lastOutcome()) === 'success');
    for (const item of await workspace.audit()) expect(item).toMatchObject({ tool: 'job', taskId });
  });

  test('only its caller can see or cancel a task, and the cancellation reaches the server', async () => {
    const { upstream, key } = await serve(await startTaskServer(theirs, never));
    const client = await taskClient(workspace, key, ours);
    const other = await taskClient(workspace, (await workspace.addAgent(['s'])).key, ours);
    const { taskId } = await client.start('s__job');
    await until(() => upstream.created.length > 0);
    for (const method of ['tasks/get', 'tasks/cancel', ours === LEGACY ? 'tasks/result' : 'tasks/update']) {
      for (const [who, id] of [
        [other, taskId],
        [client, upstream.created[0]],
      ])
        expect((await who.wire.request(method, { taskId: id, inputResponses: {} })).error.code).toBe(-32602);
    }

    await until(async () => (await lastOutcome()) === 'running');
    await client.wire.request('tasks/cancel', { taskId });
    await until(() => upstream.statusOfFirst() === 'cancelled');
    await until(async () => (await client.get(taskId)).status === 'cancelled');
    await until(async () => (await lastOutcome()) === 'cancelled');
  });
});

describe.each([LEGACY, MODERN])('a %s client with tasks', (revision) => {
  const reviewed = async () => serve(await ScriptedUpstream.start(), { defaultEffect: 'review' });
  const decide = (id, decision) => workspace.api(`POST /approvals/${id}/decision`, { decision });

  test('gets a call under review as a task, which runs once when it is approved', async () => {
    const { upstream, key } = await reviewed();
    const client = await taskClient(workspace, key, revision);
    const { taskId, statusMessage } = await client.start('s__echo', { message: 'hi' });
    const approval = await workspace.nextApproval();
    expect(statusMessage).toContain(`/approvals/${approval.id}`);
    expect((await client.start('s__echo', { message: 'hi' })).taskId).toBe(taskId);
    expect(upstream.requests()).toEqual([]);

    await decide(approval.id, 'approve');
    await until(async () => (await lastOutcome()) === 'success');
    expect((await client.result(taskId)).content[0].text).toBe('echo: hi');
    expect(upstream.requests().map(({ message }) => message.params)).toEqual([
      { name: 'echo', arguments: { message: 'hi' } },
    ]);
  });

  test('learns of a denial, and can withdraw a call that waits', async () => {
    const { upstream, key } = await reviewed();
    const client = await taskClient(workspace, key, revision);
    const denied = await client.start('s__echo');
    await decide(denied.taskId, 'deny');
    const { isError, _meta } = await client.result(denied.taskId);
    expect([isError, _meta['toolgate/error']]).toEqual([true, { code: 'approval_denied', ran: 'no' }]);
    expect((await client.get(denied.taskId)).status).toBe(revision === LEGACY ? 'failed' : 'completed');

    const { taskId } = await client.start('s__echo');
    expect(taskId).not.toBe(denied.taskId);
    await client.wire.request('tasks/cancel', { taskId });
    expect((await client.get(taskId)).status).toBe('cancelled');
    expect((await workspace.api(`GET /approvals/${taskId}`)).status).toBe('cancelled');
    expect(upstream.requests()).toEqual([]);
  });

  test('that can open links is given the link once', async () => {
    const { key } = await reviewed();
    const links = [];
    const onQuestion = ({ params }) => links.push(params.url) && { action: 'accept' };
    const client = await taskClient(workspace, key, revision, {
      capabilities: { elicitation: { url: {} } },
      onQuestion,
    });
    const { taskId } = await client.start('s__echo', { message: 'hi' });
    const result = client.result(taskId);
    await until(async () => links.length > 0 && (await client.get(taskId)).status === 'working');
    await decide(taskId, 'approve');
    expect((await result).content[0].text).toBe('echo: hi');
    expect(links).toEqual([expect.stringContaining(`/approvals/${taskId}`)]);
  });

  test('gets no task for a blocked tool', async () => {
    const { upstream, key } = await serve(await startTaskServer(revision, never), { defaultEffect: 'block' });
    await expect((await taskClient(workspace, key, revision)).start('s__job')).rejects.toThrow('"blocked"');
    expect(upstream.created).toEqual([]);
  });
});

test('a task that nobody asks after is followed to its end, even past a new block', async () => {
  const mayEnd = Promise.withResolvers();
  const { key } = await serve(await startTaskServer(MODERN, () => mayEnd.promise), { callTimeoutSeconds: 1 });
  await (await taskClient(workspace, key, MODERN)).start('s__job');
  await workspace.api('POST /rules', { connection: 's', target: 'job', effect: 'block' });
  await until(async () => {
    const { outcome, time } = (await workspace.audit()).at(-1);
    return outcome === 'running' && Date.now() - Date.parse(time) > 1200;
  });
  mayEnd.resolve({ content: [], isError: true });
  await until(async () => (await lastOutcome()) === 'error');
  expect((await workspace.audit()).map(({ decision, outcome }) => [decision, outcome])).toEqual([
    ['allow', 'task'],
    [undefined, 'error'],
  ]);
});

describe.each([LEGACY, MODERN])('a running task of a %s server', (revision) => {
  async function running() {
    const mayEnd = Promise.withResolvers();
    const says = Promise.withResolvers();
    const job = ({ say }) => (says.resolve(say), mayEnd.promise);
    const served = await serve(await startTaskServer(revision, job), { headers: { 'X-Tenant': 'first' } });
    const client = await taskClient(workspace, served.key, revision);
    const { taskId } = await client.start('s__job');
    const hear = async (message) => {
      await (
        await says.promise
      )(message);
      await until(async () => (await client.get(taskId)).statusMessage === message);
    };
    await hear('Begun');
    return { ...served, hear, end: mayEnd.resolve, result: () => client.result(taskId) };
  }

  test('is still asked after where it was made, when the server is pointed at another tenant', async () => {
    const { upstream, hear, end, result } = await running();
    await workspace.api('PATCH /servers/s', { headers: { 'X-Tenant': 'second' } });
    await hear('Still at it');
    end('done');
    expect((await result()).content[0].text).toBe('done');
    expect(new Set(upstream.taskHeaders().map((headers) => headers['x-tenant']))).toEqual(new Set(['first']));
  });

  test('is cancelled when the server is removed', async () => {
    const { upstream, result } = await running();
    await workspace.api('DELETE /servers/s');
    await until(async () => (await lastOutcome()) !== 'running');
    expect((await result())._meta['toolgate/error']).toEqual({ code: 'withdrawn', ran: 'unknown' });
    await until(() => upstream.statusOfFirst() === 'cancelled');
  });
});

test("a platform key's task is that of the person for whom it was made", async () => {
  await serve(await startTaskServer(MODERN, () => 'done'));
  await workspace.api('POST /groups', { name: 'users', servers: ['s'] });
  await workspace.api('POST /agents', { name: 'assistant', kind: 'base' });
  const binding = { kind: 'platform', agents: ['assistant'], groups: ['users'] };
  const { key } = await workspace.api('POST /keys', binding);
  const clientFor = async (name) => {
    const email = `${name}@${workspace.id}.example`;
    await workspace.api('POST /people', { email, groups: ['users'] });
    const headers = { 'x-toolgate-agent': 'assistant', 'x-toolgate-person': email };
    return taskClient(workspace, key, LEGACY, { headers });
  };
  const [ann, bob] = [await clientFor('ann'), await clientFor('bob')];
  const { taskId } = await ann.start('s__job');
  expect((await ann.result(taskId)).content[0].text).toBe('done');
  expect((await bob.wire.request('tasks/result', { taskId })).error.code).toBe(-32602);
  expect((await bob.wire.request('tasks/list', { cursor: '' })).result.tasks).toEqual([]);
});

test('in search mode, the tool that runs all others offers a task to a 2025-11-25 client that has them', async () => {
  const { key } = await workspace.addAgent([], { toolMode: 'search' });
  const offers = async (client) =>
    (await client.request('tools/list')).result.tools.map(({ execution }) => execution?.taskSupport);
  expect(await offers((await taskClient(workspace, key, LEGACY)).wire)).toEqual([undefined, 'optional']);
  expect(await offers(await workspace.connect(key))).toEqual([undefined, undefined]);
});

test('a task that Toolgate cannot store is cancelled upstream', async () => {
  const { upstream, key } = await serve(await startTaskServer(MODERN, never));
  const constraint = `"no tasks in ${workspace.id}"`;
  await workspace.alterTable(
    `ALTER TABLE executor.calls ADD CONSTRAINT ${constraint} CHECK (workspace <> '${workspace.id}') NOT VALID`,
  );
  try {
    await expect((await taskClient(workspace, key, MODERN)).start('s__job')).rejects.toThrow(
      '"ran":"unknown"',
    );
  } finally {
    await workspace.alterTable(`ALTER TABLE executor.calls DROP CONSTRAINT ${constraint}`);
  }
  await until(() => upstream.statusOfFirst() === 'cancelled');
});

test('a task that its server has forgotten ends as unknown, and is not made again', async () => {
  const { upstream, key } = await serve(await startTaskServer(MODERN, never));
  const client = await taskClient(workspace, key, MODERN);
  const { taskId } = await client.start('s__job');
  upstream.store.forgetAll();
  expect((await client.result(taskId))._meta['toolgate/error'].ran).toBe('unknown');
  expect(upstream.created).toHaveLength(1);
});

test('a large result arrives with every digit', async () => {
  const numbers = Array(20_000).fill(JSON.rawJSON('9007199254740993'));
  const { key } = await serve(
    await startTaskServer(MODERN, () => ({ content: [], structuredContent: { numbers } })),
  );
  const client = await taskClient(workspace, key, MODERN);
  const { taskId } = await client.start('s__job');
  await client.result(taskId);
  expect((await client.wire.request('tasks/get', { taskId })).raw).toContain(JSON.stringify(numbers));
});

test.each([LEGACY, MODERN])(
  'a tool of a %s server that needs a task serves callers without tasks too',
  async (revision) => {
    const { key } = await serve(await startTaskServer(revision, () => 'done'));
    expect(await (await workspace.connect(key)).text('s__job')).toBe('done');
    const { body } = await requestJson(`${workspace.stack.edgeUrl}/v1/calls`, key, 'POST', {
      tool: 's__job',
    });
    expect(body.result.content[0].text).toBe('done');
  },
);

test('each revision is told of tasks in its own way, and has only its own methods', async () => {
  const { key } = await serve(await ScriptedUpstream.start());
  for (const label of [undefined, 's']) {
    const [oldest, legacy, modern] = await Promise.all(
      ['2025-06-18', LEGACY, MODERN].map((revision) => workspace.connect(key, { revision, label })),
    );
    const declared = ({ greeting: { capabilities } }) => [
      capabilities.tasks?.requests,
      capabilities.extensions?.[TASKS],
    ];
    expect([oldest, legacy, modern].map(declared)).toEqual([
      [undefined, undefined],
      [{ tools: { call: {} } }, undefined],
      [undefined, {}],
    ]);
    const codeOf = async (client, method) => (await client.request(method, { taskId: 'x' })).error.code;
    expect(await codeOf(oldest, 'tasks/get')).toBe(-32601);
    expect(await codeOf(legacy, 'tasks/update')).toBe(-32601);
    expect(await codeOf(modern, 'tasks/result')).toBe(-32601);
    expect(await codeOf(modern, 'tasks/get')).toBe(-32021);
  }
});

test("the 1.x SDK's client makes a task of a reviewed call by itself, and lists only its own", async () => {
  const tools = { echo: ({ message }) => message, free: () => 'free' };
  const { key } = await serve(await ScriptedUpstream.start({ tools }));
  await workspace.api('POST /rules', { connection: 's', target: 'echo', effect: 'review' });
  await (await taskClient(workspace, (await workspace.addAgent(['s'])).key, LEGACY)).start('s__free');
  const client = new Client({ name: 'test', version: '1' }, { capabilities: { tasks: {} } });
  const requestInit = { headers: { authorization: `Bearer ${key}` } };
  await client.connect(
    new StreamableHTTPClientTransport(new URL('/mcp/s', workspace.stack.edgeUrl), { requestInit }),
  );
  const listed = (await client.listTools()).tools;
  expect(listed.map(({ execution }) => execution?.taskSupport)).toEqual(['optional', undefined]);

  const messages = [];
  for await (const message of client.experimental.tasks.callToolStream({
    name: 'echo',
    arguments: { message: 'hi' },
  })) {
    messages.push(message);
    if (message.type === 'taskCreated')
      await workspace.api(`POST /approvals/${message.task.taskId}/decision`, { decision: 'approve' });
  }
  expect(messages.at(-1)).toMatchObject({ type: 'result', result: { content: [{ text: 'hi' }] } });
  const { taskId } = messages[0].task;
  expect((await client.experimental.tasks.listTasks()).tasks).toMatchObject([
    { taskId, status: 'completed' },
  ]);
  await expect(client.experimental.tasks.cancelTask(taskId)).rejects.toThrow('-32602');
  await client.close();
});
