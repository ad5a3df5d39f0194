import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';

let workspace;
beforeEach(async () => {
  workspace = await TestWorkspace.create();
});

describe('resources and prompts of several servers', () => {
  const upstreams = {};
  let client;
  beforeEach(async () => {
    for (const label of ['a', 'b']) {
      upstreams[label] = await ScriptedUpstream.start({
        instructions: `Own words of ${label}.`,
        capabilities: { tools: {}, prompts: {}, resources: { subscribe: true } },
        tools: { link: ({ uri }) => ({ content: [{ type: 'resource_link', name: 'link', uri }] }) },
        methods: {
          'prompts/list': () => ({ prompts: [{ name: 'same' }] }),
          'prompts/get': () => ({ description: label, messages: [] }),
          'resources/list': () => ({
            resources: ['file:///same', `${label}://own`].map((uri) => ({ name: 'r', uri })),
          }),
          'resources/templates/list': () => ({
            resourceTemplates: ['db://{id}', `${label}://row/{id}`].map((uriTemplate) => ({
              name: 't',
              uriTemplate,
            })),
          }),
          'resources/read': ({ uri }) => ({ contents: [{ uri, text: `${label} ${uri}` }] }),
          'resources/subscribe': () => ({}),
          'resources/unsubscribe': () => ({}),
        },
      });
      await workspace.addServer(label, upstreams[label].url, { description: `All about ${label}.` });
    }
    client = await workspace.client(['a', 'b']);
  });
  const read = async (uri) => (await client.request('resources/read', { uri })).result?.contents[0];

  test('only colliding URIs are qualified, and each leads to its own server', async () => {
    expect((await client.request('resources/list')).result.resources.map(({ uri }) => uri)).toEqual([
      'toolgate://a/file:///same',
      'a://own',
      'toolgate://b/file:///same',
      'b://own',
    ]);
    expect(
      (await client.request('resources/templates/list')).result.resourceTemplates.map(
        ({ uriTemplate }) => uriTemplate,
      ),
    ).toEqual(['toolgate://a/db://{id}', 'a://row/{id}', 'toolgate://b/db://{id}', 'b://row/{id}']);
    expect(await read('toolgate://b/file:///same')).toEqual({
      uri: 'toolgate://b/file:///same',
      text: 'b file:///same',
    });
    expect([(await read('a://own')).text, (await read('b://row/7')).text]).toEqual([
      'a a://own',
      'b b://row/7',
    ]);
    expect((await client.request('resources/read', { uri: 'file:///same' })).error.message).toMatch(
      /Several servers/,
    );
    expect((await client.request('prompts/get', { name: 'b__same' })).result.description).toBe('b');
  });

  test('a link in a result can be read, and is changed only if it would lead elsewhere', async () => {
    const linkFrom = async (label, uri) =>
      (await client.call(`${label}__link`, { uri })).result.content[0].uri;
    expect(await linkFrom('b', 'made://up')).toBe('made://up');
    for (let count = 0; count < 4; count++) expect((await read('made://up')).text).toBe('b made://up');
    expect(await linkFrom('a', 'made://up')).toBe('toolgate://a/made://up');
    expect(await linkFrom('a', 'b://own')).toBe('toolgate://a/b://own');
    expect(await linkFrom('a', 'https://example.com/x')).toBe('https://example.com/x');
  });

  test("each server's description is in the instructions, and its own endpoint shows it as it is", async () => {
    expect(client.greeting.instructions).toMatch(
      /All about a\.\s+Own words of a\.[^]*All about b\.\s+Own words of b\./,
    );
    const scoped = await workspace.connect(client.key, { label: 'b' });
    expect(scoped.greeting).toMatchObject({
      serverInfo: { name: 'scripted' },
      instructions: 'All about b.\n\nOwn words of b.',
    });
    expect(scoped.greeting.capabilities).not.toHaveProperty('completions');
    expect((await scoped.request('resources/list')).result.resources.map(({ uri }) => uri)).toEqual([
      'file:///same',
      'b://own',
    ]);
    expect((await workspace.client(['a'])).greeting.instructions).not.toMatch(/about b/);
  });

  test('reads, prompts, subscriptions and completion are decided like tool calls', async () => {
    for (const target of ['resource:a://own', 'prompt:same'])
      await workspace.api('POST /rules', { connection: 'a', target, effect: 'block' });
    const refused = [
      await client.request('resources/read', { uri: 'a://own' }),
      await client.request('resources/read', { uri: 'toolgate://a/A://%6fwn#x' }),
      await client.request('resources/subscribe', { uri: 'a://own' }),
      await client.request('prompts/get', { name: 'a__same' }),
      await client.request('completion/complete', {
        ref: { type: 'ref/prompt', name: 'a__same' },
        argument: { name: 'x', value: '' },
      }),
    ];
    expect(refused.map(({ error }) => error.data['toolgate/error'].code)).toEqual(Array(5).fill('blocked'));
    expect((await client.request('prompts/list')).result.prompts).toEqual([{ name: 'b__same' }]);
    expect((await workspace.audit('kind=call&connection=a')).map(({ outcome }) => outcome)).toEqual(
      Array(5).fill('refused'),
    );
  });

  test('a subscription under a qualified URI survives a new stream, and ends upstream with the last subscriber', async () => {
    const uri = 'toolgate://a/file:///same';
    await client.request('resources/subscribe', { uri });
    const stream = await client.listen();
    await until(() => {
      for (const label of ['a', 'b'])
        upstreams[label].broadcast('notifications/resources/updated', { uri: 'file:///same' });
      return stream.notifications.length > 0;
    });
    expect(new Set(stream.notifications.map(({ params }) => params.uri))).toEqual(new Set([uri]));
    await client.request('resources/unsubscribe', { uri });
    await until(
      () =>
        upstreams.a.received.findLast(({ message }) => /subscribe/.test(message?.method)).message.method ===
        'resources/unsubscribe',
    );
    stream.close();
  });
});

describe.each([
  ['2025-11-25', '2026-07-28'],
  ['2026-07-28', '2025-11-25'],
  ['2024-11-05', '2025-06-18'],
])('live catalogues, upstream %s, client %s', (upstreamRevision, revision) => {
  test('a change of tools, rules or grants is told to just the clients it concerns', async () => {
    const upstream = await ScriptedUpstream.start({
      revision: upstreamRevision,
      capabilities: { tools: { listChanged: true } },
    });
    await workspace.addServer('a', upstream.url);
    const [user, bystander] = [await workspace.addAgent(['a']), await workspace.addAgent([])];
    const client = await workspace.connect(user.key, { revision });
    const streams = [
      await client.listen(),
      await (await workspace.connect(bystander.key, { revision })).listen(),
    ];
    const heard = () =>
      streams.map(
        ({ notifications }) => notifications.filter(({ method }) => method.endsWith('list_changed')).length,
      );

    await until(() => upstream.streamCount > 0);
    upstream.script.tools.added = () => 'new';
    upstream.broadcast('notifications/tools/list_changed');
    await until(() => heard()[0] === 1);
    expect(await client.toolNames()).toEqual(['a__echo', 'a__added']);

    await workspace.api('POST /rules', { connection: 'a', target: 'echo', effect: 'allow' });
    await workspace.api('POST /rules', { connection: 'a', target: 'added', effect: 'block' });
    await until(() => heard()[0] >= 2);
    await workspace.api(`PATCH /agents/${bystander.name}`, { servers: ['a'] });
    await until(() => heard()[1] >= 1);
    expect(heard()).toEqual([2, 1]);
    for (const stream of streams) stream.close();
  });
});

describe('search mode', () => {
  let client, upstream;
  beforeEach(async () => {
    const described = {
      createIssue: 'Opens a ticket',
      list_issues: 'Lists tickets',
      delete_repo: 'Deletes a repository and its issues',
    };
    for (let n = 0; n < 500; n++) described[`filler_${n}`] = 'Does something else';
    const tools = Object.entries(described).map(([name, description]) => ({
      name,
      description,
      inputSchema: { type: 'object', required: ['title'] },
    }));
    upstream = await ScriptedUpstream.start({
      methods: {
        'tools/list': () => ({ tools }),
        'tools/call': (params) => JSON.stringify([params.name, params.arguments]),
      },
    });
    await workspace.addServer('git', upstream.url);
    await workspace.addServer('other', upstream.url);
    await workspace.api('POST /rules', { connection: 'git', target: 'delete_repo', effect: 'block' });
    client = await workspace.connect((await workspace.addAgent(['git'], { toolMode: 'search' })).key);
  });

  test('two tools are listed, and search ranks what the caller may reach', async () => {
    expect(await client.toolNames()).toEqual(['toolgate__search_tools', 'toolgate__call_tool']);
    const search = async (query) =>
      (await client.call('toolgate__search_tools', { query })).result.structuredContent.tools;
    expect(await search('create an issue')).toEqual([
      {
        name: 'git__createIssue',
        description: 'Opens a ticket',
        inputSchema: { type: 'object', required: ['title'] },
      },
      expect.objectContaining({ name: 'git__list_issues' }),
    ]);
    expect(await search('delete repository')).toEqual([]);
    expect(await search('something')).toHaveLength(10);
    expect(await client.text('toolgate__search_tools', {})).toMatch(/query/);
  });

  test('a call is decided and audited as the real tool', async () => {
    const call = (name) => client.text('toolgate__call_tool', { name, arguments: { title: 'x' } });
    expect(await call('git__createIssue')).toBe('["createIssue",{"title":"x"}]');
    expect(await call('git__delete_repo')).toMatch(/blocked/);
    await expect(call('other__createIssue')).rejects.toThrow(/reaches no tool/);
    expect(await workspace.audit('kind=call&connection=git')).toMatchObject([
      { tool: 'createIssue', outcome: 'success' },
      { tool: 'delete_repo', decision: 'block' },
    ]);
    expect(upstream.requests()).toHaveLength(1);
  });
});
