import { PlatformClient } from '#testing/platform-client';
import { ProviderMock, ProxyClient } from '#testing/provider-mock';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { LEGACY, taskClient } from './tasks/task-client.js';

const TOKEN = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');
const json = { type: 'application/json', schema: { type: 'object' } };
const parameter = (place, name) => ({ name, in: place, schema: { type: 'string' } });
const id = parameter('path', 'id');
const endpoint = (scope, name, operation = {}) => ({ scope, name, operation });
const endpoints = {
  'GET /users/{id}': endpoint('see', 'getUser', {
    summary: 'Fetch a colleague',
    tags: ['people'],
    parameters: [
      id,
      parameter('query', 'expand'),
      ...['X-Key', 'Cookie', 'X-Team'].map((name) => parameter('header', name)),
    ],
  }),
  'GET /users/me': endpoint('see', 'getMe'),
  'GET /users/export': endpoint('see', 'users/export'),
  'GET /users/{id}/keys': endpoint('see', 'listKeys', { parameters: [id] }),
  'GET /users/{id}:lock': endpoint('change', 'lockUser', { parameters: [id] }),
  'POST /users/{id}/notes': endpoint('change', 'addNote', {
    parameters: [id, parameter('query', 'mode')],
    body: json,
  }),
  'DELETE /users/{id}': endpoint('change', 'deleteUser', { parameters: [id] }),
};

let workspace, api, key, client, proxy;

async function setUp(more = {}, beforeUse) {
  [workspace, api] = [await TestWorkspace.create(), await ProviderMock.start()];
  await workspace.api('POST /providers', {
    id: 'crm',
    name: 'CRM',
    scheme: 'http',
    hosts: [api.host],
    apiKey: { header: 'x-key', format: '{key}' },
    scopes: { see: { risk: 'read' }, change: { risk: 'write' } },
    endpoints: { ...endpoints, ...more },
    headers: { authorization: api.token },
  });
  const auth = { type: 'api_key', key: 'the-key-of-the-crm' };
  const { proxyUrls } = await workspace.api('POST /accounts', {
    provider: 'crm',
    auth,
    defaultEffect: 'allow',
  });
  ({ key } = await workspace.addAgent([], { accounts: ['crm'], rateLimitPerSecond: 100_000 }));
  await beforeUse?.();
  [client, proxy] = [await workspace.connect(key), new ProxyClient(proxyUrls[0], key)];
}

const rule = (id, effect) =>
  workspace.api('POST /rules', { connection: 'crm', target: `operation:${id}`, effect });
const failureOf = ({ result }) => result._meta?.['toolgate/error'];
const records = (count) =>
  until(async () => {
    const all = await workspace.audit();
    return all.length === count && all.every(({ outcome }) => outcome) && all;
  });

describe('one request', () => {
  beforeEach(() => setUp());
  const body = { text: `see ${TOKEN}` };
  const args = { id: 'a b', mode: 'x', body };
  const ways = [
    () => client.call('crm__addNote', args),
    () => client.call('crm__request', { operation: 'addNote', arguments: args }),
    () =>
      client.call('crm__request', { method: 'POST', path: '/users/a b/notes', query: { mode: 'x' }, body }),
    () => proxy.send('POST /users/a%20b/notes?mode=x', body),
  ];
  const alike = ({ id, time, sequence, hash, traceId, durationMs, approvalId, ...rest }) => rest;

  test('is inspected, sent, blocked and recorded alike on every way', async () => {
    await workspace.api('POST /inspections', {
      connection: '*',
      on: 'arguments',
      detect: ['secrets'],
      action: 'redact',
    });
    for (const way of ways) await way();
    await rule('addNote', 'block');
    for (const way of ways) await way();

    const sent = api.seen.map(({ url, headers: { traceparent, ...headers }, body: bytes }) => [
      url,
      headers,
      String(bytes),
    ]);
    expect(sent).toEqual(ways.map(() => sent[3]));
    expect(sent[0][2]).not.toContain(TOKEN);
    const all = (await records(8)).map(alike);
    expect(all).toEqual([...ways.map(() => all[3]), ...ways.map(() => all[7])]);
    expect(all[0]).toMatchObject({
      tool: 'request',
      operation: 'addNote',
      outcome: 'success',
      findings: [{}],
    });
    expect(all[4]).toMatchObject({ tool: 'request', operation: 'addNote', decision: 'block' });
  });

  test('waits for the same approval on every way, and its stored result looks like a direct one', async () => {
    const direct = (await ways[0]()).result;
    await rule('addNote', 'review');
    const answers = await Promise.all(ways.map((way) => way()));
    const [id, ...others] = answers.slice(0, 3).map((answer) => failureOf(answer).approval.id);
    expect(others).toEqual([id, id]);
    const shown = async (each) => {
      const { tool, scopes, operations, arguments: given } = await workspace.api(`GET /approvals/${each}`);
      return { tool, scopes, operations, given };
    };
    expect(await shown(id)).toEqual(await shown(answers[3].problem.approval.id));

    await workspace.api(`POST /approvals/${id}/decision`, { decision: 'approve' });
    for (let times = 0; times < 2; times++)
      expect((await client.call('toolgate__resume_call', { id })).result).toMatchObject(direct);
    expect(api.seen).toHaveLength(2);
  });
});

describe('a small API', () => {
  beforeAll(() => setUp());

  test('has a tool for each operation that is not blocked, without the headers that are not the caller’s', async () => {
    await rule('deleteUser', 'block');
    const { tools } = (await client.request('tools/list')).result;
    expect(tools.map(({ name }) => name)).not.toContain('crm__deleteUser');
    const { inputSchema, annotations } = tools.find(({ name }) => name === 'crm__getUser');
    expect([Object.keys(inputSchema.properties), annotations.readOnlyHint]).toEqual([
      ['id', 'expand', 'X-Team'],
      true,
    ]);
    expect(await client.text('crm__getUser', { id: '1', 'X-Key': 'mine' })).toMatch(
      /"X-Key" is not an argument/,
    );

    const own = await workspace.connect(key, { label: 'crm' });
    const name = (await own.toolNames()).find((each) => each.startsWith('users_export_'));
    expect(await own.text(name)).toMatch(/^HTTP 200/);
    expect(await client.text(`crm__${name}`)).toMatch(/^HTTP 200/);
  });

  test('refuses a value that would make the request another operation’s, but for "me"', async () => {
    api.seen.length = 0;
    for (const id of [
      'export',
      'Export.json',
      'export;a',
      '1/keys',
      '1%2Fkeys',
      '1:lock',
      '..',
      '%2e%2e',
      '',
    ])
      expect([id, failureOf(await client.call('crm__getUser', { id }))?.code]).toEqual([
        id,
        'invalid_arguments',
      ]);
    for (const id of ['me', 'a/b', 'a#b?c']) await client.call('crm__getUser', { id });
    await client.call('crm__listKeys', { id: 'a#b' });
    expect(api.seen.map(({ url }) => url)).toEqual([
      '/users/me',
      '/users/a%2Fb',
      '/users/a%23b%3Fc',
      '/users/a%23b/keys',
    ]);
  });

  test('answers with the status, paging hints and the body, which is given once if it is large', async () => {
    const headers = {
      link: '</users?page=2>; rel="next", <x>; rel=help',
      'x-next-cursor': 'c2',
      'x-total-count': '7',
    };
    let text = `{ "id": 9007199254740993, "echo": "the-key-of-the-crm" }`;
    api.handler = (_seen, response) => response.writeHead(200, headers).end(text);
    const { result, raw } = await client.call('crm__getMe');
    expect(result.structuredContent).toMatchObject({
      status: 200,
      paging: { next: `${api.origin}/users?page=2`, cursor: 'c2', total: '7' },
      body: { echo: expect.stringMatching(/^\*+$/) },
    });
    expect(raw).toContain('"body":{"id":9007199254740993,');

    text = JSON.stringify(['x'.repeat(300_000)]);
    const large = (await client.call('crm__getMe')).result;
    expect([large.content[1].text, large.structuredContent.body]).toEqual([text, undefined]);
    api.handler = () => ({ ok: true });
  });

  test('is called by a platform, and as a task', async () => {
    const done = { structuredContent: { status: 200, body: { ok: true } } };
    const { key: platformKey } = await workspace.api('POST /keys', { kind: 'platform', agents: ['agent-1'] });
    const platform = await PlatformClient.connect(workspace);
    const request = { agent: 'agent-1', tool: 'crm__getUser', arguments: { id: '1' } };
    for (const transport of ['nats', 'http']) {
      const ask = (operation, input) => platform.ask(transport, platformKey, operation, input);
      expect((await ask('calls.request', request)).result).toMatchObject(done);
      const { id } = await ask('calls.request', { ...request, async: true });
      expect(
        await until(async () => (await ask('calls.get', { agent: 'agent-1', id })).result),
      ).toMatchObject(done);
    }
    await platform.nats.close();

    await rule('getMe', 'review');
    const tasks = await taskClient(workspace, key, LEGACY);
    const { taskId } = await tasks.start('crm__getMe');
    await workspace.api(`POST /approvals/${(await workspace.nextApproval()).id}/decision`, {
      decision: 'approve',
    });
    expect(await tasks.result(taskId)).toMatchObject(done);
  });
});

test('a provider whose operations cannot be loaded costs a list only those, until they can', async () => {
  const spoil = (change) =>
    workspace.sql(`UPDATE registry.providers SET operations_digest = ${change} WHERE workspace = $1`, [
      workspace.id,
    ]);
  await setUp({}, () => spoil(`'x' || operations_digest`));
  const stream = await client.listen();
  expect(await client.toolNames()).toEqual(['crm__request', 'crm__search_endpoints']);
  expect(failureOf(await client.call('crm__getMe')).code).toBe('unavailable');
  expect(await client.text('crm__request', { method: 'GET', path: '/users/me' })).toMatch(/^HTTP 200/);
  expect(await client.text('crm__search_endpoints', { query: 'me' })).toContain('GET /users/me');

  await spoil('substr(operations_digest, 2)');
  await until(() => stream.notifications.some(({ method }) => method === 'notifications/tools/list_changed'));
  await until(async () => (await client.toolNames()).includes('crm__getMe'));
  stream.close();
});

describe('a large API', () => {
  const wide = { body: { ...json, schema: { type: 'object', description: 'x'.repeat(10_000) } } };
  const fillers = Array.from({ length: 60 }, (_, n) => [
    `POST /filler/${n}`,
    endpoint('change', `filler${n}`, wide),
  ]);
  beforeAll(() => setUp(Object.fromEntries(fillers)));
  const search = async (query) =>
    (await client.call('crm__search_endpoints', { query })).result.structuredContent.endpoints;

  test('lists what a manager picks, and tells clients of it', async () => {
    expect(await client.toolNames()).toEqual(['crm__request', 'crm__search_endpoints']);
    const stream = await client.listen();
    await workspace.api('PATCH /accounts/crm', {
      listedOperations: { tags: ['people'], names: ['addNote'] },
    });
    await until(() =>
      stream.notifications.some(({ method }) => method === 'notifications/tools/list_changed'),
    );
    expect((await client.toolNames()).slice(2)).toEqual(['crm__addNote', 'crm__getUser']);
    stream.close();
  });

  test('has the rest found by search, with their schemas as far as there is room', async () => {
    await rule('getUser', 'review');
    await rule('listKeys', 'block');
    for (const query of ['colleague', 'people', 'expand', 'crm__getUser'])
      expect((await search(query))[0]).toMatchObject({
        endpoint: 'GET /users/{id}',
        operation: 'getUser',
        tool: 'crm__getUser',
        effect: 'review',
        inputSchema: { required: ['id'] },
      });
    expect(await search('keys')).not.toContainEqual(expect.objectContaining({ name: 'listKeys' }));
    const found = await search('filler');
    expect([found.length, found.filter(({ inputSchema }) => inputSchema).length]).toEqual([15, 4]);
    expect((await search(found[14].operation))[0]).toMatchObject({ name: found[14].name, inputSchema: {} });
  });

  test('has them found and called in search mode', async () => {
    const searcher = await workspace.connect(
      (await workspace.addAgent([], { accounts: ['crm'], toolMode: 'search' })).key,
    );
    const { tools } = (await searcher.call('toolgate__search_tools', { query: 'lock user' })).result
      .structuredContent;
    expect(tools[0]).toMatchObject({ name: 'crm__lockUser', inputSchema: { required: ['id'] } });
    await searcher.call('toolgate__call_tool', { name: 'crm__lockUser', arguments: { id: '7' } });
    expect(api.requests).toEqual(['GET /users/7:lock']);
  });
});
