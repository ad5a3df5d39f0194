import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { cliOf, saved } from './cli/cli-runner.js';

const TOKEN = 'a-token-that-is-secret';
const auth = { type: 'bearer', token: TOKEN };
let workspace, upstream;
beforeEach(async () => {
  workspace = await TestWorkspace.create();
  upstream = await ScriptedUpstream.start({
    methods: {
      'tools/list': (_params, { headers }) => ({
        tools: ['show', `list_${headers['x-mcp-toolsets']}`].map((name) => ({
          name,
          inputSchema: { type: 'object' },
        })),
      }),
      'tools/call': ({ arguments: { header } }, { headers }) => String(headers[header]),
    },
  });
});

test('plain headers go with every request, and are shown and never masked', async () => {
  const headers = { 'X-MCP-Toolsets': 'pull_requests', 'X-Region': 'europe-west-far' };
  await workspace.addServer('a', upstream.url, { auth, headers });
  const client = await workspace.client(['a']);
  expect(await client.toolNames()).toEqual(['a__show', 'a__list_pull_requests']);
  expect(await client.text('a__show', { header: 'x-region' })).toBe('europe-west-far');
  expect(await client.text('a__show', { header: 'authorization' })).not.toContain(TOKEN);
  expect(upstream.received.filter((request) => !request.headers['x-region'])).toEqual([]);
  expect((await workspace.api('PATCH /servers/a', { name: 'A' })).headers).toEqual(headers);
  expect((await workspace.api('PATCH /servers/a', { headers: {} })).headers).toEqual({});
  expect(
    await workspace.sql('SELECT headers FROM registry.connections WHERE workspace = $1', [workspace.id]),
  ).toEqual(Array(2).fill({ headers: null }));
});

test('in auth, a well-known setting is not masked, and any other value is', async () => {
  const headers = { 'X-MCP-Toolsets': 'pull_requests', 'X-Other': TOKEN };
  expect(
    (await workspace.addServer('a', upstream.url, { auth: { type: 'headers', headers } })).withheld,
  ).toEqual([]);
  const client = await workspace.client(['a']);
  expect(await client.toolNames()).toContain('a__list_pull_requests');
  expect(await client.text('a__show', { header: 'x-other' })).toBe('[masked by Toolgate]');
  expect(JSON.stringify(await workspace.api('GET /servers/a'))).not.toContain('pull_requests');
});

test("a plain header is none of the protocol's, and no credential", async () => {
  await workspace.addServer('a', upstream.url, { auth: { type: 'headers', headers: { 'X-Team': 't' } } });
  const names = ['Authorization', 'Cookie', 'X-Api-Key', 'Host', 'Mcp-Session-Id', 'x-TEAM', 'a b'];
  for (const headers of [...names.map((name) => ({ [name]: 'v' })), { a: 'b\r\nc: d' }, { a: '1', A: '2' }]) {
    const { status, text } = await workspace.request('PATCH /servers/a', { headers });
    expect([headers, status, text]).toEqual([headers, 400, expect.stringContaining('headers')]);
  }
});

test('an edit gives a new catalogue and session, and an earlier approval does not cover it', async () => {
  await workspace.addServer('a', upstream.url, { headers: { 'X-MCP-Toolsets': 'issues' } });
  const client = await workspace.client(['a']);
  const sessionOf = () => client.text('a__show', { header: 'mcp-session-id' });
  const before = await sessionOf();
  await workspace.api('POST /rules', { connection: 'a', target: 'list_issues', effect: 'review' });
  await client.call('a__list_issues');
  const { id } = await workspace.nextApproval();
  await workspace.api(`POST /approvals/${id}/decision`, { decision: 'approve' });

  await workspace.api('PATCH /servers/a', { headers: { 'X-MCP-Toolsets': 'issues', 'X-Tenant': 'other' } });
  const resumed = await client.call('toolgate__resume_call', { id });
  expect(resumed.result._meta['toolgate/error'].code).toBe('approval_pending');
  expect(await sessionOf()).not.toBe(before);
  await workspace.api('PATCH /servers/a', { headers: { 'X-MCP-Toolsets': 'repos' } });
  expect(await client.toolNames()).toEqual(['a__show', 'a__list_repos']);
});

test("a header cannot send another person's credential elsewhere", async () => {
  await workspace.addServer('a', upstream.url, { auth });
  const person = await workspace.invite('power_user');
  const patch = async (body) => (await person.request('PATCH /servers/a', body)).body.code;
  expect(await patch({ headers: { 'X-Backend-Url': 'https://example.com' } })).toBe('credential_required');
  expect(await patch({ headers: { 'X-MCP-Toolsets': 'issues' } })).toBeUndefined();
  expect(await patch({ headers: { 'X-Backend-Url': 'https://example.com' }, auth })).toBeUndefined();
});

test('nor the tokens of people who have connected by OAuth', async () => {
  await workspace.api('POST /servers', {
    label: 'a',
    url: upstream.url,
    auth: { type: 'oauth', grant: 'per_person' },
  });
  const person = await workspace.invite('power_user');
  const patch = async (body) => (await person.request('PATCH /servers/a', body)).body.code;
  const headers = { 'X-Backend-Url': 'https://example.com' };
  expect(await patch({ headers })).toBe('forbidden');
  // A secret of one's own does not make the others' tokens one's own.
  expect(
    await patch({
      headers: { 'X-MCP-Toolsets': 'issues' },
      auth: { type: 'oauth', clientId: 'c', clientSecret: TOKEN },
    }),
  ).toBeUndefined();
  expect(await patch({ headers, auth: { type: 'oauth', clientSecret: TOKEN } })).toBe('forbidden');
  // With another URL no grant is kept.
  expect(
    await patch({ headers, url: `${upstream.url}/other`, auth: { type: 'oauth', clientSecret: TOKEN } }),
  ).toBeUndefined();
  await workspace.api('PATCH /servers/a', { headers: {} });
});

test('the command line sets, exports, applies and imports them', async () => {
  const cli = cliOf(workspace);
  const headersOf = async (label) => (await workspace.api(`GET /servers/${label}`)).headers;
  await cli.ok(['servers', 'add', 'a', upstream.url, '--plain-header', 'X-MCP-Toolsets: issues,repos']);
  await cli.ok(['servers', 'update', 'a', '--plain-header', 'X-One: 1', '--plain-header', 'X-Two: 2']);
  await cli.ok(['servers', 'update', 'a', '--remove-plain-header', 'x-two']);
  expect(await headersOf('a')).toEqual({ 'X-MCP-Toolsets': 'issues,repos', 'X-One': '1' });

  const exported = await cli.ok('export');
  expect(exported).toContain('X-MCP-Toolsets: issues,repos');
  await cli.ok(['apply', saved('headers.yaml', exported.replace('issues,repos', 'actions'))]);
  expect(await headersOf('a')).toEqual({ 'X-MCP-Toolsets': 'actions', 'X-One': '1' });

  const headers = { Authorization: `Bearer ${TOKEN}`, 'X-MCP-Readonly': 'true' };
  const file = saved(
    'mcp.json',
    JSON.stringify({ mcpServers: { b: { url: `${upstream.url}/b`, headers } } }),
  );
  await cli.ok(['import', file, '--yes']);
  expect(await workspace.api('GET /servers/b')).toMatchObject({
    auth: { type: 'bearer' },
    headers: { 'X-MCP-Readonly': 'true' },
  });
});
