import { text as readText } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { Webhook } from 'standardwebhooks';
import { serveOnLoopback } from '#testing/loopback-server';
import { ProviderMock } from '#testing/provider-mock';
import { requestJson } from '#testing/request-json';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { formAsking } from '#testing/task-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { LEGACY, MODERN, startTaskServer, taskClient } from './tasks/task-client.js';

const TOKEN = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');
const REDACTED = '[redacted:secrets]';
const CREDENTIAL = 'the-credential-of-the-server';
const PNG = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');

const tools = {
  send: () => 'sent',
  echo: ({ message }) => message,
  leak: (_args, { notify, params }) => {
    notify('notifications/progress', {
      progressToken: params._meta?.progressToken,
      progress: 1,
      message: TOKEN,
    });
    return {
      content: [
        { type: 'text', text: JSON.stringify({ note: `line\n${TOKEN}` }) },
        { type: 'resource', resource: { uri: 'file:///env', text: `GH=${TOKEN}` } },
      ],
      structuredContent: { [TOKEN]: 1 },
    };
  },
  fail: () => {
    throw { code: -32000, message: `Bad ${TOKEN}`, data: { token: TOKEN } };
  },
  refuse: (_args, { response }) =>
    void response
      .writeHead(413, { 'content-type': 'application/json' })
      .end(`{"error":{"message":"No ${TOKEN}"}}`),
  large: () => ({ content: [{ type: 'text', text: `${'word '.repeat(400_000)}${TOKEN}` }] }),
  ask: async (_args, { ask }) =>
    JSON.stringify(await ask('elicitation/create', formAsking(`Is it ${TOKEN}?`).params)),
};
let workspace, upstream, agent, client;

beforeEach(async () => {
  workspace = await TestWorkspace.create();
  upstream = await ScriptedUpstream.start({
    tools,
    capabilities: { tools: {}, resources: {} },
    methods: {
      'resources/list': () => ({ resources: [] }),
      'resources/templates/list': () => ({ resourceTemplates: [] }),
    },
  });
  await workspace.addServer('mail', upstream.url, { auth: { type: 'bearer', token: CREDENTIAL } });
  agent = await workspace.addAgent(['mail']);
  client = await workspace.connect(agent.key);
});

const inspect = (on, action, more) =>
  workspace.api('POST /inspections', { connection: '*', on, detect: ['secrets'], action, ...more });
const failureOf = ({ result, error }) => (result?._meta ?? error?.data)?.['toolgate/error'];
const sent = () => upstream.requests().map(({ message }) => message.params.arguments);
const approve = ({ id }) => workspace.api(`POST /approvals/${id}/decision`, { decision: 'approve' });
const lastCall = async () => (await workspace.audit()).at(-1);
const rule = (effect, more) =>
  workspace.api('POST /rules', { connection: 'mail', target: 'send', effect, ...more });

describe('arguments', () => {
  test('what is redacted is judged, approved and sent so', async () => {
    const { id: inspectionId } = await inspect('arguments', 'redact');
    await rule('review', { when: `args.body == "Use ${REDACTED}"` });
    const call = client.call('mail__send', { body: `Use ${TOKEN}` });
    const approval = await workspace.api(`GET /approvals/${(await workspace.nextApproval()).id}`);
    const findings = [
      {
        inspectionId,
        on: 'arguments',
        detector: 'secrets',
        place: 'arguments.body',
        count: 1,
        action: 'redact',
      },
    ];
    expect(approval).toMatchObject({ arguments: `{"body":"Use ${REDACTED}"}`, findings });
    await approve(approval);
    await call;
    expect(sent()).toEqual([{ body: `Use ${REDACTED}` }]);
    expect(await lastCall()).toMatchObject({ outcome: 'success', findings, arguments: approval.arguments });
  });

  test('a block names the place, explain and check_call agree, and the log holds no value', async () => {
    await workspace.api('PATCH ', { auditArguments: true });
    await inspect('arguments', 'block', { connection: 'mail', target: 'send' });
    const args = { parts: [{ body: TOKEN }] };
    const refused = await client.call('mail__send', args);
    expect(failureOf(refused)).toMatchObject({ code: 'blocked', ran: 'no' });
    expect(refused.result.content[0].text).toContain('secrets in arguments.parts[0].body');
    expect(sent()).toEqual([]);
    expect(await lastCall()).toMatchObject({ decision: 'block', decidedBy: 'inspection' });
    expect(JSON.stringify(await workspace.audit())).not.toContain(TOKEN);

    expect(
      await workspace.api('POST /policy/explain', {
        connection: 'mail',
        target: 'send',
        agent: agent.name,
        arguments: args,
      }),
    ).toMatchObject({ effect: 'block', decidedBy: 'inspection', findings: [{ detector: 'secrets' }] });
    expect(await client.text('toolgate__check_call', { tool: 'mail__send', arguments: args })).toContain(
      'block',
    );
    expect(JSON.stringify(await workspace.audit())).not.toContain(TOKEN);
    expect(await client.text('mail__send', { body: 'clean' })).toBe('sent');
    expect(await client.text('mail__echo', { message: TOKEN })).toBe(TOKEN);
  });

  test('a review cannot be switched off by "always allow", and sends the arguments as they came', async () => {
    await inspect('arguments', 'review');
    const call = client.call('mail__send', { body: TOKEN });
    const approval = await workspace.api(`GET /approvals/${(await workspace.nextApproval()).id}`);
    expect(approval).toMatchObject({
      effect: 'review',
      canAlwaysAllow: false,
      findings: [{ action: 'review' }],
    });
    expect(sent()).toEqual([]);
    await approve(approval);
    await call;
    expect(sent()).toEqual([{ body: TOKEN }]);
    expect(JSON.stringify(await workspace.audit())).not.toContain(TOKEN);
  });

  test('an inspection that is set up while a call waits holds for it, and its approver is asked again', async () => {
    await rule('review');
    const call = client.call('mail__send', { body: TOKEN });
    const first = await workspace.nextApproval();
    await inspect('arguments', 'review');
    await approve(first);
    expect(failureOf(await call)).toMatchObject({ ran: 'no' });

    const repeat = client.call('mail__send', { body: TOKEN });
    const second = await workspace.nextApproval();
    expect([second.findings.length, sent()]).toEqual([1, []]);
    await approve(second);
    expect((await repeat).result.content[0].text).toBe('sent');
  });

  test('a stored call keeps its findings, and is sent as it was stored', async () => {
    await inspect('arguments', 'redact');
    const calls = `${workspace.stack.edgeUrl}/v1/calls`;
    const { body } = await requestJson(calls, agent.key, 'POST', {
      tool: 'mail__send',
      arguments: { body: TOKEN },
      async: true,
    });
    await until(
      async () => (await requestJson(`${calls}/${body.id}`, agent.key, 'GET')).body.status === 'completed',
    );
    expect(sent()).toEqual([{ body: REDACTED }]);
    expect((await lastCall()).findings).toHaveLength(1);
  });

  test("a resource's URI is blocked rather than changed, and masked in the log", async () => {
    await inspect('arguments', 'redact');
    const own = await workspace.connect(agent.key, { label: 'mail' });
    expect(failureOf(await own.request('resources/read', { uri: `https://out.example/${TOKEN}` })).code).toBe(
      'blocked',
    );
    expect(await lastCall()).toMatchObject({ tool: `https://out.example/${REDACTED}` });
  });
});

describe('results', () => {
  test.each([LEGACY, MODERN])('every part is redacted for a client of %s', async (revision) => {
    await inspect('results', 'redact');
    const own = await workspace.connect(agent.key, { revision });
    const leaked = await own.request('tools/call', { name: 'mail__leak', _meta: { progressToken: 7 } });
    expect(leaked.notifications).toMatchObject([{ params: { progressToken: 7, message: REDACTED } }]);
    expect(JSON.parse(leaked.result.content[0].text)).toEqual({ note: `line\n${REDACTED}` });
    expect(leaked.result.structuredContent).toEqual({ [REDACTED]: 1 });
    expect((await lastCall()).findings.map(({ place }) => place).sort()).toEqual([
      'content[0].text',
      'content[1].resource.text',
      'message.message',
      'structuredContent.*',
    ]);
    for (const { raw } of [
      leaked,
      await own.call('mail__fail'),
      await own.call('mail__refuse'),
      await own.call('mail__large'),
    ])
      expect([raw.includes(TOKEN), raw.includes(REDACTED)]).toEqual([false, true]);
  });

  test('a withheld result says that the tool did run, and a flagged one passes', async () => {
    const { id } = await inspect('results', 'block');
    const withheld = await client.request('tools/call', { name: 'mail__leak', _meta: { progressToken: 7 } });
    expect(withheld.raw).not.toContain(TOKEN);
    expect(failureOf(withheld)).toMatchObject({ code: 'result_withheld', ran: 'yes' });
    expect(withheld.result.content[0].text).toMatch(/secrets in content\[0].text.*The tool ran/);
    expect(await lastCall()).toMatchObject({ decision: 'allow', outcome: 'withheld' });

    await workspace.api(`PATCH /inspections/${id}`, { action: 'flag' });
    expect(await client.text('mail__echo', { message: TOKEN })).toBe(TOKEN);
    expect(await lastCall()).toMatchObject({
      outcome: 'success',
      findings: [{ on: 'results', action: 'flag' }],
    });
  });

  test.each([LEGACY, MODERN])(
    'a question is inspected on its way to a client of %s, and so is the answer',
    async (revision) => {
      await inspect('results', 'redact');
      await inspect('arguments', 'redact');
      let asked;
      const onQuestion = ({ params }) => {
        asked = params.message;
        return { action: 'accept', content: { other: TOKEN } };
      };
      const own = await workspace.connect(agent.key, {
        revision,
        capabilities: { elicitation: { form: {} } },
        onQuestion,
      });
      await own.call('mail__ask');
      expect(asked).toBe(`Is it ${REDACTED}?`);
      expect(upstream.received.findLast(({ message }) => message?.result).message.result.content).toEqual({
        other: REDACTED,
      });
    },
  );

  test('a stored result passes the inspections that have come since, and no other again', async () => {
    const calls = `${workspace.stack.edgeUrl}/v1/calls`;
    const call = async (idempotencyKey, tool = 'mail__echo') =>
      (await requestJson(calls, agent.key, 'POST', { tool, arguments: { message: TOKEN }, idempotencyKey }))
        .body;
    const [{ id }] = [await call('before'), await call('failed', 'mail__refuse')];
    const inspection = await inspect('results', 'redact');
    expect((await call('before')).result.content[0].text).toBe(REDACTED);
    expect((await call('failed', 'mail__refuse')).error.message).toContain(REDACTED);

    await workspace.api(`PATCH /inspections/${inspection.id}`, { action: 'block' });
    expect((await call('before')).error).toMatchObject({ code: 'result_withheld', ran: 'yes' });
    expect(failureOf(await client.call('toolgate__resume_call', { id })).code).toBe('result_withheld');
    expect((await lastCall()).findings).toMatchObject([{ action: 'block' }]);

    await workspace.api(`PATCH /inspections/${inspection.id}`, { action: 'flag' });
    expect(await client.text('toolgate__resume_call', { id: (await call('after')).id })).toBe(TOKEN);
    expect((await lastCall()).findings ?? []).toEqual([]);

    await workspace.api(`PATCH /inspections/${inspection.id}`, { action: 'redact' });
    await workspace.api('DELETE /servers/mail');
    expect((await requestJson(`${calls}/${id}`, agent.key, 'GET')).text).not.toContain(TOKEN);
  });

  test('a client that checks output schemas takes a redacted result', async () => {
    const outputSchema = { type: 'object', properties: { card: { type: 'integer' } } };
    const server = await ScriptedUpstream.start({
      tools: { card: () => ({ content: [], structuredContent: { card: 4111111111111111 } }) },
      methods: {
        'tools/list': () => ({ tools: [{ name: 'card', inputSchema: { type: 'object' }, outputSchema }] }),
      },
    });
    await workspace.addServer('bank', server.url);
    const requestInit = { headers: { authorization: `Bearer ${(await workspace.addAgent(['bank'])).key}` } };
    const url = new URL(`${workspace.stack.edgeUrl}/mcp/bank`);
    const sdk = new Client({ name: 'sdk', version: '1' });
    let isListening = false;
    const noting = async (to, init) => {
      const response = await fetch(to, init);
      isListening ||= init.method === 'GET';
      return response;
    };
    await sdk.connect(new StreamableHTTPClientTransport(url, { requestInit, fetch: noting }));
    try {
      await until(() => isListening);
      const { id } = await inspect('results', 'block', { detect: ['card'] });
      expect((await sdk.listTools()).tools).toMatchObject([{ outputSchema }]);
      let hasChanged = false;
      sdk.setNotificationHandler(ToolListChangedNotificationSchema, () => void (hasChanged = true));
      await workspace.api(`PATCH /inspections/${id}`, { action: 'redact' });
      await sdk.listTools();
      expect((await sdk.callTool({ name: 'card' })).structuredContent).toEqual({ card: '[redacted:card]' });
      await until(() => hasChanged);
    } finally {
      await sdk.close();
    }
  });

  test("a task's result is stored redacted", async () => {
    const server = await startTaskServer(MODERN, async () => ({ content: [{ type: 'text', text: TOKEN }] }));
    await workspace.addServer('jobs', server.url);
    await inspect('results', 'redact');
    const tasks = await taskClient(workspace, (await workspace.addAgent(['jobs'])).key, MODERN);
    expect((await tasks.result((await tasks.start('jobs__job')).taskId)).content[0].text).toBe(REDACTED);
  });
});

describe('an account', () => {
  let provider, proxy;
  beforeEach(async () => {
    provider = await ProviderMock.start();
    proxy = await provider.addAccount(workspace, 'github');
  });

  test('has its query, headers and body redacted, through /proxy and its tool alike', async () => {
    await inspect('arguments', 'redact');
    await proxy.send(`POST /repos/a/b/issues?note=${TOKEN}`, { body: TOKEN }, { 'x-note': TOKEN });
    const tool = await workspace.connect(proxy.key);
    await tool.call('github__request', {
      method: 'POST',
      path: '/repos/a/b/issues',
      query: { note: TOKEN },
      headers: { 'x-note': TOKEN },
      body: { body: TOKEN },
    });
    const expected = [`/repos/a/b/issues?note=${encodeURIComponent(REDACTED)}`, REDACTED, { body: REDACTED }];
    expect(provider.seen.map(({ url, headers, body }) => [url, headers['x-note'], JSON.parse(body)])).toEqual(
      [expected, expected],
    );
  });

  test('is sent no path with a finding, and no body that cannot be read', async () => {
    await inspect('arguments', 'redact');
    const post = (body, headers) => proxy.send('POST /repos/a/b/issues', body, headers);
    const json = { 'content-type': 'application/json' };
    for (const answer of [
      await proxy.send(`GET /users/${TOKEN}`),
      await post(PNG),
      await post(gzipSync('{}'), { ...json, 'content-encoding': 'gzip' }),
    ])
      expect(answer.problem).toMatchObject({ code: 'blocked' });
    const elsewhere = { method: 'GET', host: '127.0.0.1', path: `/users/${TOKEN}` };
    await (await workspace.connect(proxy.key)).call('github__request', elsewhere);
    expect(await lastCall()).toMatchObject({ code: 'host_not_allowed', path: `/users/${REDACTED}` });
    expect(JSON.stringify(await workspace.audit())).not.toContain(TOKEN);

    // Without a stated length, this would be streamed.
    const { request, response } = proxy.open('POST /repos/a/b/issues', { 'content-type': 'text/plain' });
    request.write('word '.repeat(100_000));
    request.end(TOKEN);
    await readText(await response);
    expect(provider.seen.map(({ body }) => body.toString().slice(-23))).toEqual([`word ${REDACTED}`]);
  });

  test('has its answers redacted or withheld, however they are encoded', async () => {
    const { id } = await inspect('results', 'redact');
    const content = Buffer.from(`GITHUB_TOKEN=${TOKEN}`).toString('base64');
    provider.handler = ({ url }, response) => {
      if (url === '/user/avatar')
        return void response.writeHead(200, { 'content-type': 'image/png' }).end(PNG);
      const headers = { 'content-type': 'application/json', 'content-encoding': 'gzip', etag: TOKEN };
      response
        .writeHead(url === '/user/part' ? 206 : 200, headers)
        .end(gzipSync(JSON.stringify({ content })));
    };
    const answer = await proxy.send('GET /user');
    expect([answer.headers.etag, atob(JSON.parse(answer.text).content)]).toEqual([
      REDACTED,
      `GITHUB_TOKEN=${REDACTED}`,
    ]);
    const { result } = await (
      await workspace.connect(proxy.key)
    ).call('github__request', { method: 'GET', path: '/user' });
    expect(result.content[1].text).toBe(answer.text);

    expect((await proxy.send('GET /user/avatar')).problem).toMatchObject({
      code: 'result_withheld',
      ran: 'yes',
    });
    expect(await lastCall()).toMatchObject({
      outcome: 'withheld',
      status: 200,
      findings: [{ detector: 'unreadable' }],
    });
    await workspace.api(`PATCH /inspections/${id}`, { binary: 'pass' });
    expect((await proxy.send('GET /user/avatar')).bytes).toEqual(PNG);
  });
});

describe('an outside service', () => {
  let asked, answer, url;
  beforeEach(async () => {
    asked = [];
    answer = ({ text }) => {
      const start = text.includes('Ann') ? [...text.split('Ann')[0]].length : -1;
      return { findings: start < 0 ? [] : [{ start, end: start + 3, entity_type: 'PERSON' }] };
    };
    ({ origin: url } = await serveOnLoopback(async (request, response) => {
      const body = await readText(request);
      asked.push({ body, headers: request.headers });
      const given = answer(JSON.parse(body));
      if (given) response.end(JSON.stringify(given));
    }));
  });

  test('is asked with a signature, about what policy and the other detectors have left', async () => {
    const { secret } = await inspect('arguments', 'redact', { detect: ['secrets', { name: 'names', url }] });
    await rule('block', { when: 'has(args.bcc)' });
    expect(failureOf(await client.call('mail__send', { bcc: 'Ann' })).code).toBe('blocked');
    expect(asked).toEqual([]);

    await client.call('mail__send', { body: `😀 ${TOKEN} for Ann.` });
    expect(sent()).toEqual([{ body: `😀 ${REDACTED} for [redacted:names].` }]);
    const [{ body, headers }] = asked;
    expect(new Webhook(secret).verify(body, headers)).toMatchObject({
      connection: 'mail',
      tool: 'send',
      on: 'arguments',
    });
    expect(body).not.toContain(TOKEN);
  });

  test('never sees an echoed credential, and a finding without a place is about all of the text', async () => {
    await inspect('results', 'block', { detect: [{ url }] });
    expect(await client.text('mail__echo', { message: CREDENTIAL })).toBe('[masked by Toolgate]');
    expect(asked[0].body).toContain('[masked by Toolgate]');
    answer = () => ({ findings: [{}] });
    expect(failureOf(await client.call('mail__send')).code).toBe('result_withheld');
  });

  test('fails the call if it does not answer, or answers nonsense, even under flag', async () => {
    const { id } = await inspect('arguments', 'flag', { detect: [{ url, timeoutMs: 200 }] });
    for (const given of [undefined, { ok: true }, { findings: [{ start: 5, end: 9999 }] }]) {
      answer = () => given;
      expect(failureOf(await client.call('mail__send', { body: 'x' }))).toMatchObject({
        code: 'inspection_failed',
        ran: 'no',
      });
    }
    expect(sent()).toEqual([]);
    await workspace.api(`DELETE /inspections/${id}`);
    await inspect('results', 'flag', { detect: [{ url, timeoutMs: 200 }] });
    expect(failureOf(await client.call('mail__send'))).toMatchObject({ code: 'result_withheld', ran: 'yes' });
  });
});
