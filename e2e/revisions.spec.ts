import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';

const MODERN = '2026-07-28';
const clientRevisions = ['2025-03-26', '2025-06-18', '2025-11-25', MODERN];
const everyCapability = { elicitation: {}, sampling: {}, roots: {} };
const questions = {
  'elicitation/create': { message: 'Name?', requestedSchema: { type: 'object', properties: {} } },
  'sampling/createMessage': { messages: [], maxTokens: 5 },
  'roots/list': {},
};

describe.each(['2024-11-05', ...clientRevisions])('an upstream of %s', (upstreamRevision) => {
  let workspace, upstream;
  const hanging = [];

  /** Asks two rounds of questions in the way of the upstream's revision. */
  async function interview({ methods }, { ask, params }) {
    if (upstreamRevision !== MODERN) {
      const first = await Promise.all(methods.map((method) => ask(method, questions[method])));
      if (first[0].error) return { isError: true, content: [{ type: 'text', text: first[0].error.message }] };
      const last = await ask(methods[0], questions[methods[0]]);
      return [...first, last].map(({ result }) => result.said).join();
    }
    const said = [
      ...JSON.parse(params.requestState ?? '[]'),
      ...Object.values(params.inputResponses ?? {}).map((answer) => answer.said),
    ];
    if (said.length > methods.length) return said.join();
    const asked = (said.length === 0 ? methods : [methods[0]]).map((method, index) => [
      `q${index}`,
      { method, params: questions[method] },
    ]);
    return {
      resultType: 'input_required',
      inputRequests: Object.fromEntries(asked),
      requestState: JSON.stringify(said),
    };
  }

  beforeAll(async () => {
    workspace = await TestWorkspace.create();
    upstream = await ScriptedUpstream.start({
      revision: upstreamRevision,
      capabilities: { tools: {}, logging: {}, prompts: {}, resources: { subscribe: true }, completions: {} },
      tools: {
        mirror: (args) => ({ content: [], structuredContent: args, 'x-extra': args }),
        chatty: (_args, { notify, params }) => {
          notify('notifications/progress', { progressToken: params._meta.progressToken, progress: 1 });
          for (const level of ['info', 'error']) notify('notifications/message', { level, data: level });
          return 'done';
        },
        interview,
        hang: ({ who }, { signal }) => new Promise((resolve) => hanging.push({ who, signal, resolve })),
      },
      methods: {
        'logging/setLevel': () => ({}),
        'prompts/list': () => ({ prompts: [{ name: 'greet' }] }),
        'prompts/get': ({ name }) => ({
          messages: [{ role: 'user', content: { type: 'text', text: name } }],
        }),
        'completion/complete': ({ ref }) => ({ completion: { values: [ref.name ?? ref.uri] } }),
        'resources/list': () => ({ resources: [{ name: 'doc', uri: 'test://doc' }] }),
        'resources/read': ({ uri }) =>
          uri === 'test://doc'
            ? { contents: [{ uri, text: 'body' }] }
            : Promise.reject({
                code: upstreamRevision === MODERN ? -32602 : -32002,
                message: 'No',
                data: { uri },
              }),
        'resources/subscribe': () => ({}),
        'resources/unsubscribe': () => ({}),
      },
    });
    expect((await workspace.addServer('a', upstream.url)).protocolVersion).toBe(upstreamRevision);
  });

  describe.each(clientRevisions)('with a client of %s', (revision) => {
    const isModern = revision === MODERN;

    test('arguments and results keep every field and digit', async () => {
      const client = await workspace.client(['a'], { revision });
      const digits = '[9007199254740993,1.10,1e400,-0,0.1000000000000000055511151231257827]';
      const args = {
        digits: digits.slice(1, -1).split(',').map(JSON.rawJSON),
        ['__proto__']: { text: '\ud800\0é' },
      };
      upstream.script.tools.mirror = (_args, { raw }) => {
        expect(raw).toContain(`"arguments":${JSON.stringify(args)}`);
        return { content: [], structuredContent: args, 'x-extra': 1 };
      };
      const { raw, result } = await client.call('a__mirror', args, { id: JSON.rawJSON('9007199254740995') });
      expect(raw).toContain(`"structuredContent":${JSON.stringify(args)},"x-extra":1`);
      expect(raw).toContain('"id":9007199254740995');
      expect(result.resultType).toBe(isModern ? 'complete' : undefined);
    });

    test('prompts, resources and completion work, and a missing resource has the code of the revision', async () => {
      const client = await workspace.client(['a'], { revision });
      const resultOf = async (method, params) => (await client.request(method, params)).result;
      expect((await resultOf('prompts/list')).prompts).toEqual([{ name: 'a__greet' }]);
      expect((await resultOf('prompts/get', { name: 'a__greet' })).messages[0].content.text).toBe('greet');
      const completing = {
        ref: { type: 'ref/prompt', name: 'a__greet' },
        argument: { name: 'x', value: '' },
      };
      expect((await resultOf('completion/complete', completing)).completion.values).toEqual(['greet']);
      expect(await resultOf('resources/read', { uri: 'test://doc' })).toEqual({
        contents: [{ uri: 'test://doc', text: 'body' }],
        ...(isModern && { resultType: 'complete', ttlMs: 0, cacheScope: 'private' }),
      });
      expect((await client.request('resources/read', { uri: 'test://none' })).error.code).toBe(
        isModern ? -32602 : -32002,
      );
    });

    test("progress has the caller's token, and logs its level", async () => {
      const client = await workspace.client(['a'], { revision });
      if (!isModern) await client.request('logging/setLevel', { level: 'warning' });
      const _meta = {
        progressToken: 'mine',
        ...(isModern && { 'io.modelcontextprotocol/logLevel': 'warning' }),
      };
      const { notifications } = await client.request('tools/call', { name: 'a__chatty', _meta });
      expect(notifications.map(({ params }) => params)).toEqual([
        { progressToken: 'mine', progress: 1 },
        { level: 'error', data: 'error' },
      ]);
    });

    test('elicitation, sampling and roots reach the right caller over several rounds', async () => {
      const methods = Object.keys(questions);
      const answers = ['ann', 'bob'].map(async (who) => {
        const onQuestion = ({ method }) => ({ said: `${who} ${method}` });
        return (await workspace.client(['a'], { revision, capabilities: everyCapability, onQuestion })).text(
          'a__interview',
          { methods },
        );
      });
      expect(await Promise.all(answers)).toEqual(
        ['ann', 'bob'].map((who) => [...methods, methods[0]].map((method) => `${who} ${method}`).join()),
      );
    });

    if (!isModern || upstreamRevision !== MODERN) {
      test('a question that the client cannot answer is refused at once', async () => {
        const reply = await (
          await workspace.client(['a'], { revision })
        ).call('a__interview', { methods: ['sampling/createMessage'] });
        expect(reply.notifications).toEqual([]);
        if (isModern)
          expect(reply).toMatchObject({
            status: 400,
            error: { code: -32021, data: { requiredCapabilities: { sampling: {} } } },
          });
        else expect(reply.raw).toMatch(/No client that supports sampling/);
      });
    }

    test('of two callers with the same request id, only the one that cancels is stopped', async () => {
      const agents = [await workspace.addAgent(['a']), await workspace.addAgent(['a'])];
      const [quitter, stayer] = await Promise.all(
        agents.map(({ key }) => workspace.connect(key, { revision })),
      );
      const closing = new AbortController();
      hanging.length = 0;
      const quit = quitter
        .call('a__hang', { who: 'quitter' }, { id: 1, signal: closing.signal })
        .catch(() => ({}));
      const stayed = stayer.call('a__hang', { who: 'stayer' }, { id: 1 });
      await until(() => hanging.length === 2);
      const upstreamCall = Object.fromEntries(hanging.map((call) => [call.who, call]));

      if (isModern) closing.abort();
      else
        await quitter.post({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 1 } });
      await until(() => upstreamCall.quitter.signal.aborted);
      expect(upstreamCall.stayer.signal.aborted).toBe(false);
      upstreamCall.stayer.resolve('finished');
      expect((await stayed).result.content[0].text).toBe('finished');
      expect((await quit).result).toBeUndefined();
      const outcomes = agents.map(
        async ({ name }) => (await workspace.audit(`kind=call&agent=${name}`))[0].outcome,
      );
      expect(await Promise.all(outcomes)).toEqual(['cancelled', 'success']);
    });

    test('a subscriber hears of updates', async () => {
      const client = await workspace.client(['a'], { revision });
      const stream = await client.listen({ resourceSubscriptions: ['test://doc'] });
      if (!isModern)
        expect((await client.request('resources/subscribe', { uri: 'test://doc' })).result).toEqual({});
      upstream.broadcast('notifications/resources/updated', { uri: 'test://doc' });
      const update = await until(() =>
        stream.notifications.find(({ method }) => method === 'notifications/resources/updated'),
      );
      expect(update.params).toEqual({
        uri: 'test://doc',
        ...(isModern && { _meta: stream.notifications[0].params._meta }),
      });
      stream.close();
    });
  });
});

const rpcError = (status, code) => (response, id) =>
  response
    .writeHead(status, { 'content-type': 'application/json' })
    .end(JSON.stringify({ jsonrpc: '2.0', id, error: { code, message: 'No' } }));
test.each([
  ['400', (response) => response.writeHead(400).end()],
  ['404', (response) => response.writeHead(404).end('Not found')],
  ['403', (response) => response.writeHead(403).end()],
  ['500', (response) => response.writeHead(500).end()],
  ['-32602', rpcError(200, -32602)],
  ['-32601 with 400', rpcError(400, -32601)],
  ['an empty stream', (response) => response.writeHead(200, { 'content-type': 'text/event-stream' }).end()],
  [
    'a stream that stays silent',
    (response) => response.writeHead(200, { 'content-type': 'text/event-stream' }).write(':\n\n'),
  ],
  ['a dropped connection', (response) => response.destroy()],
])('an older server that answers server/discover with %s is still found', async (_what, answer) => {
  const upstream = await ScriptedUpstream.start({
    intercept: ({ message }, response) =>
      message?.method === 'server/discover' && answer(response, message.id),
  });
  expect((await (await TestWorkspace.create()).addServer('a', upstream.url)).protocolVersion).toBe(
    '2025-11-25',
  );
});

test('a server that moves to another revision is followed', async () => {
  const workspace = await TestWorkspace.create();
  const before = await ScriptedUpstream.start({ revision: MODERN });
  await workspace.addServer('a', before.url);
  const client = await workspace.client(['a']);
  await before.stop();
  await ScriptedUpstream.start({ revision: '2025-06-18', port: before.port });
  await until(async () => (await client.text('a__echo', { message: 'x' })) === 'echo: x');
});

test('a 2025-03-26 client can send a batch', async () => {
  const workspace = await TestWorkspace.create();
  await workspace.addServer('a', (await ScriptedUpstream.start()).url);
  const client = await workspace.client(['a'], { revision: '2025-03-26' });
  const { raw } = await client.post([
    { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'a__echo', arguments: { message: 'x' } } },
    { jsonrpc: '2.0', method: 'notifications/initialized' },
    { jsonrpc: '2.0', id: 2, method: 'ping' },
  ]);
  expect(JSON.parse(raw).sort((one, other) => one.id - other.id)).toMatchObject([
    { result: { content: [{ text: 'echo: x' }] } },
    { result: {} },
  ]);
});
