import { requestJson } from '#testing/request-json';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';

const UI = 'io.modelcontextprotocol/ui';
const MIME_TYPE = 'text/html;profile=mcp-app';
const capabilities = { extensions: { [UI]: { mimeTypes: [MIME_TYPE] } } };
const tool = (name, _meta) => ({ name, inputSchema: { type: 'object' }, _meta });

let workspace;
beforeEach(async () => (workspace = await TestWorkspace.create()));

/** Like the SDK's examples, it shows its app only to a client that has declared the extension. It lists no resource. */
async function addApp(label, uri, helper = `refresh_${label}`) {
  const upstream = await ScriptedUpstream.start({
    methods: {
      initialize: (params, { state }) => {
        state.hasApps = params.capabilities.extensions?.[UI].mimeTypes.includes(MIME_TYPE);
        const serverInfo = { name: label, version: '1' };
        return { protocolVersion: '2025-11-25', capabilities: { tools: {}, resources: {} }, serverInfo };
      },
      'tools/list': (_params, { state }) => ({
        tools: state.hasApps
          ? [
              tool('show', { ui: { resourceUri: uri }, 'ui/resourceUri': uri }),
              tool(helper, { ui: { visibility: ['app'] } }),
              tool(`only_${label}`, { ui: { visibility: ['model'] } }),
            ]
          : [],
      }),
      'tools/call': ({ name }) => `${name} on ${label}`,
      'resources/list': () => ({ resources: [] }),
      'resources/read': (params) => ({
        contents: [{ uri: params.uri, mimeType: MIME_TYPE, text: `${label} ${params.uri}` }],
      }),
    },
  });
  await workspace.addServer(label, upstream.url);
  return upstream;
}

async function metaOf(client, name) {
  return (await client.request('tools/list')).result.tools.find((each) => each.name === name)._meta;
}

describe.each(['2025-11-25', '2026-07-28'])('a %s host', (revision) => {
  test("reads each server's unlisted app, which calls its tools by their own names", async () => {
    await addApp('a', 'ui://a/view.html');
    await addApp('b', 'ui://b/view.html');
    const client = await workspace.client(['a', 'b'], { revision, capabilities });
    expect(client.greeting.capabilities.extensions[UI]).toEqual({ mimeTypes: [MIME_TYPE] });
    for (const label of ['a', 'b']) {
      const { resourceUri: uri } = (await metaOf(client, `${label}__show`)).ui;
      expect(uri).toBe(`ui://${label}/view.html`);
      expect((await client.request('resources/read', { uri })).result.contents[0].text).toBe(
        `${label} ${uri}`,
      );
      expect(await client.text(`refresh_${label}`)).toBe(`refresh_${label} on ${label}`);
    }
    expect((await client.call('only_a')).error.code).toBe(-32602);
  });

  test('is given an address for each of two apps with one URI, and no guess at a name that both have', async () => {
    const upstreams = [await addApp('a', 'ui://view', 'refresh'), await addApp('b', 'ui://view', 'refresh')];
    const client = await workspace.client(['a', 'b'], { revision, capabilities });
    for (const label of ['a', 'b']) {
      const uri = `ui://toolgate/${label}/view`;
      expect(await metaOf(client, `${label}__show`)).toEqual({
        ui: { resourceUri: uri },
        'ui/resourceUri': uri,
      });
      expect((await client.request('resources/read', { uri })).result.contents).toMatchObject([
        { uri, text: `${label} ui://view` },
      ]);
    }
    expect((await client.call('refresh')).error.message).toContain('Several servers');
    expect(upstreams.flatMap((upstream) => upstream.requests())).toEqual([]);
  });
});

test("an app's calls and reads are judged and recorded as any other, within the key's reach", async () => {
  const upstream = await addApp('a', 'ui://a/view.html');
  await addApp('b', 'ui://b/view.html');
  for (const target of ['refresh_a', 'resource:ui://a/view.html'])
    await workspace.api('POST /rules', { connection: 'a', target, effect: 'block' });
  const client = await workspace.client(['a'], { capabilities });
  expect((await client.call('refresh_a')).result._meta['toolgate/error'].code).toBe('blocked');
  expect((await workspace.audit())[0]).toMatchObject({
    connection: 'a',
    tool: 'refresh_a',
    decision: 'block',
  });
  expect((await client.request('resources/read', { uri: 'ui://a/view.html' })).error).toBeDefined();
  expect((await client.call('refresh_b')).error.code).toBe(-32602);
  expect([...upstream.requests(), ...upstream.requests('resources/read')]).toEqual([]);
});

test('a tool that is only for its app is listed to hosts, and to no model', async () => {
  await addApp('a', 'ui://a/view.html');
  const { key } = await workspace.addAgent(['a']);
  expect(await (await workspace.connect(key, { capabilities })).toolNames()).toContain('a__refresh_a');
  expect(await (await workspace.connect(key)).toolNames()).toEqual(['a__show', 'a__only_a']);
  const searcher = await workspace.connect((await workspace.addAgent(['a'], { toolMode: 'search' })).key);
  expect(await searcher.text('toolgate__search_tools', { query: 'refresh show' })).not.toContain(
    'a__refresh_a',
  );
});

test('a bare name reaches no server that has no app', async () => {
  await workspace.addServer('plain', (await ScriptedUpstream.start()).url);
  expect((await (await workspace.client(['plain'], { capabilities })).call('echo')).error.code).toBe(-32602);
});

test("a model's or a platform's name without a label is not taken for an app's call", async () => {
  const upstream = await addApp('a', 'ui://a/view.html');
  const other = await ScriptedUpstream.start({ tools: { show: () => 'shown' } });
  await workspace.addServer('plain', other.url);
  const { key } = await workspace.addAgent(['a', 'plain'], { toolMode: 'search' });
  const searcher = await workspace.connect(key, { capabilities });
  await searcher.call('toolgate__call_tool', { name: 'show' });
  await requestJson(`${workspace.stack.edgeUrl}/v1/calls`, key, 'POST', { tool: 'show' });
  expect(upstream.requests().length).toBe(0);
  expect(await searcher.text('show')).toBe('show on a');
});
