import { requestJson } from '#testing/request-json';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';

const MODERN = '2026-07-28';
const QUESTION = { message: 'Who?', requestedSchema: { type: 'object', properties: {} } };
const asker = {
  capabilities: { elicitation: { form: {}, url: {} }, sampling: { tools: {} }, experimental: { x: {} } },
  onQuestion: () => ({ action: 'accept', content: { name: 'Ada' } }),
};
const ask = async (_args, context) => (await context.ask('elicitation/create', QUESTION)).result.content.name;

let workspace;
beforeEach(async () => (workspace = await TestWorkspace.create()));

describe('a server that refuses capabilities which it does not know', () => {
  const knowsNoDetails = (capabilities) =>
    Object.entries(capabilities).every(
      ([name, details]) => /^(roots|sampling|elicitation)$/.test(name) && Object.keys(details).length === 0,
    );
  const message = 'Unrecognized field "form"';
  const refusals = {
    'an error': ({ id }) => [200, { jsonrpc: '2.0', id, error: { code: -32603, message } }],
    'HTTP 400': () => [400, { message, stackTrace: [] }],
    'HTTP 500': () => [500, { message }],
  };

  async function addStrict(takes, refusal) {
    const upstream = await ScriptedUpstream.start({
      revision: '2025-06-18',
      tools: { ask, echo: () => 'echo' },
      intercept: ({ message: request }, response) => {
        if (request?.method !== 'initialize' || takes(request.params.capabilities)) return false;
        const [status, body] = refusal(request);
        upstream.refused++;
        return response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
      },
    });
    upstream.refused = 0;
    await workspace.addServer('s', upstream.url);
    return upstream;
  }

  test.each(Object.keys(refusals))(
    'with %s is added, can still ask, and is not refused again',
    async (how) => {
      const upstream = await addStrict(knowsNoDetails, refusals[how]);
      const { refused } = upstream;
      expect(await (await workspace.client(['s'], asker)).text('s__ask')).toBe('Ada');
      await workspace.api('POST /servers/s/discover');
      expect(upstream.refused).toBe(refused);
    },
  );

  test('is offered nothing, if it takes nothing else', async () => {
    await addStrict((capabilities) => Object.keys(capabilities).length === 0, refusals['HTTP 400']);
    expect(await (await workspace.client(['s'], asker)).text('s__echo')).toBe('echo');
  });

  test("serves a client whose own capabilities it refuses, though it took Toolgate's", async () => {
    await addStrict((capabilities) => !capabilities.experimental, refusals['an error']);
    expect(await (await workspace.client(['s'], asker)).text('s__ask')).toBe('Ada');
  });

  test('is not taken for one after a passing fault', async () => {
    let faults = 1;
    const upstream = await addStrict(() => faults-- <= 0, refusals['HTTP 500']);
    await (await workspace.client(['s'], asker)).text('s__echo');
    expect(upstream.requests('initialize').at(-1).message.params.capabilities).toEqual(asker.capabilities);
  });
});

describe('a server that speaks both eras', () => {
  async function addBoth({ keepsSessions = true } = {}) {
    const methods = { 'resources/list': () => ({ resources: [] }), 'resources/subscribe': () => ({}) };
    const capabilities = { tools: {}, resources: { subscribe: true } };
    const tools = { era: () => '2025', ask, old: () => 'old' };
    const legacy = await ScriptedUpstream.start({ tools, methods, capabilities });
    const modern = await ScriptedUpstream.start({
      revision: MODERN,
      methods,
      capabilities,
      tools: { era: () => '2026', ask: () => 'It asks nothing in 2026.', new: () => 'new' },
      intercept: async ({ httpMethod, headers, raw }, response) => {
        if (headers['mcp-protocol-version'] === MODERN) return false;
        if (httpMethod === 'GET' && !keepsSessions) return response.writeHead(405).end();
        const session = keepsSessions ? headers['mcp-session-id'] : [...legacy.sessions.keys()][0];
        const answer = await fetch(legacy.url, {
          method: httpMethod,
          body: raw || undefined,
          headers: session ? { 'mcp-session-id': session } : {},
        });
        const passed = [...answer.headers].filter(
          ([name]) => name === 'content-type' || (keepsSessions && name === 'mcp-session-id'),
        );
        response.writeHead(answer.status, Object.fromEntries(passed)).flushHeaders();
        for await (const chunk of answer.body ?? []) response.write(chunk);
        return response.end();
      },
    });
    await workspace.addServer('s', modern.url);
    return modern;
  }

  test("is spoken to in each client's own, and in the other for a tool that only that has", async () => {
    await addBoth();
    const legacy = await workspace.client(['s'], asker);
    const modern = await workspace.client(['s'], { revision: MODERN });
    const answers = (client) => Promise.all(['era', 'old', 'new'].map((name) => client.text(`s__${name}`)));
    expect(await answers(legacy)).toEqual(['2025', 'old', 'new']);
    expect(await answers(modern)).toEqual(['2026', 'old', 'new']);
    expect(await legacy.text('s__ask')).toBe('Ada');
    const { body } = await requestJson(`${workspace.stack.edgeUrl}/v1/calls`, legacy.key, 'POST', {
      tool: 's__era',
    });
    expect(body.result.content[0].text).toBe('2026');
  });

  test('is spoken to in 2026 for a client that can be asked, if it could not ask in the older one', async () => {
    await addBoth({ keepsSessions: false });
    expect(await (await workspace.client(['s'])).text('s__era')).toBe('2025');
    expect(await (await workspace.client(['s'], asker)).text('s__era')).toBe('2026');
  });

  test("sends an older client a resource's updates, though its older era has no stream for them", async () => {
    const upstream = await addBoth({ keepsSessions: false });
    const client = await workspace.client(['s']);
    const uri = 'file:///log';
    expect((await client.request('resources/subscribe', { uri })).result).toEqual({});
    const stream = await client.listen();
    await until(() => {
      upstream.broadcast('notifications/resources/updated', { uri });
      return stream.notifications.some(({ params }) => params?.uri === uri);
    });
  });
});
