import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { requestJson } from '#testing/request-json';
import { until } from '#testing/until';
import { cliOf } from './cli/cli-runner.js';
import { dataOf, post } from './graphql/graphql-client.js';

// access.spec.ts tries every route as an auditor. These are the cases that a status does not show.
let upstream, workspace, auditor;

beforeEach(async () => {
  upstream = await ScriptedUpstream.start({ tools: { look: () => 'it ran' } });
  workspace = await TestWorkspace.create();
  await workspace.api('POST /groups', { name: 'finance' });
  await workspace.addServer('bank', upstream.url, { availability: 'everyone' });
  auditor = await workspace.invite('auditor', ['finance']);
});

const call = (key, tool, args = {}) =>
  requestJson(`${workspace.stack.edgeUrl}/v1/calls`, key, 'POST', { tool, arguments: args, async: true });

test('their lists are as whole as an admin’s, through their key, GraphQL and the command line too', async () => {
  await workspace.addAgent(['bank']);
  await workspace.api('POST /rules', { connection: '*', target: 'destructive', effect: 'review' });
  await workspace.api('POST /rules', { connection: 'bank', target: 'look', effect: 'block' });
  const { id, key } = await auditor.api('POST /keys', { kind: 'management' });
  for (const list of ['servers', 'rules', 'keys', 'agents', 'people']) {
    const idsFor = async (by) =>
      (await workspace.api(`GET /${list}`, undefined, by)).items.map((each) => each.id);
    expect([list, await idsFor(key)]).toEqual([list, await idsFor()]);
  }
  await auditor.api('POST /policy/simulate', {
    addRules: [{ connection: '*', target: '*', effect: 'block' }],
  });

  const place = `workspace: "${workspace.id}"`;
  expect((await dataOf(`{ servers(${place}) { items { label } } }`, {}, key)).servers.items).toHaveLength(1);
  expect((await post(`mutation { deleteServer(${place}, label: "bank") }`, {}, key)).text).toContain(
    'changes nothing',
  );
  const { ok, run } = cliOf(workspace, { TOOLGATE_KEY: key });
  expect(await ok('export')).toContain('bank');
  await ok('status');
  expect((await run('servers disable bank')).stderr).toContain('changes nothing');

  await auditor.api(`DELETE /keys/${id}`);
  expect((await workspace.request('GET', undefined, key)).status).toBe(401);
});

test('they see every approval, but no private arguments, and decide none even among the approvers', async () => {
  const ann = await workspace.invite('member');
  const url = `http://localhost:${upstream.port}/mcp`;
  await ann.api('POST /servers', { label: 'mine', url, personal: true });
  await ann.api('POST /servers/mine/discover');
  await workspace.api('POST /rules', {
    connection: 'bank',
    target: 'look',
    effect: 'review',
    approvers: { group: 'finance' },
  });
  const key = await ann.personalKey();
  const shared = (await call(key, 'bank__look', { note: 'open' })).body.approval.id;
  const personal = (await call(key, 'mine__look', { note: 'private' })).body.approval.id;

  expect((await auditor.api('GET /approvals')).items).toHaveLength(2);
  expect(await auditor.api(`GET /approvals/${shared}`)).toMatchObject({
    arguments: '{"note":"open"}',
    canDecide: false,
    canAlwaysAllow: false,
  });
  expect(await auditor.api(`GET /approvals/${personal}`)).toMatchObject({
    arguments: null,
    withheld: 'personal',
  });
  for (const decision of ['approve', 'deny'])
    expect((await auditor.request(`POST /approvals/${shared}/decision`, { decision })).status).toBe(403);
  await until(async () => (await auditor.api('GET /audit?kind=call')).items.length === 2);
  const log = `${workspace.stack.adminUrl}/api/v1/workspaces/${workspace.id}/audit`;
  for (const path of ['', '/export', '/export?format=csv']) {
    const answer = await fetch(log + path, { headers: { cookie: auditor.cookie } });
    expect([answer.status, await answer.text()]).toEqual([200, expect.not.stringContaining('private')]);
  }
});

test('what a person had calls nothing while they are an auditor', async () => {
  const ann = await workspace.invite('admin', ['finance']);
  await workspace.api('POST /agents', { name: 'helper', kind: 'base' });
  const personalKey = await ann.personalKey();
  const { key: management } = await ann.api('POST /keys', { kind: 'management' });
  const { key: platform } = await workspace.api('POST /keys', {
    kind: 'platform',
    agents: ['helper'],
    groups: ['finance'],
  });
  const forAnn = {
    authorization: `Bearer ${platform}`,
    'x-toolgate-agent': 'helper',
    'x-toolgate-person': ann.email,
  };
  const tools = async (headers) => (await fetch(`${workspace.stack.edgeUrl}/v1/tools`, { headers })).status;
  expect(await tools(forAnn)).toBe(200);

  await workspace.api(`PATCH /people/${ann.email}`, { role: 'auditor' });
  expect((await call(personalKey, 'bank__look')).text).toContain('is an auditor');
  expect(await tools(forAnn)).toBe(403);
  expect((await workspace.request('POST /groups', { name: 'new' }, management)).status).toBe(403);
  expect((await workspace.request('POST /keys', { kind: 'personal', person: ann.email })).status).toBe(403);
  expect((await workspace.api('GET /keys')).items.map(({ suspended }) => suspended)).toEqual([
    true,
    false,
    false,
  ]);
  const question = { connection: 'bank', target: 'look', person: ann.email };
  expect(await ann.api('POST /policy/explain', question)).toMatchObject({
    effect: 'block',
    decidedBy: 'reach',
  });

  await workspace.api(`PATCH /people/${ann.email}`, { role: 'member' });
  expect(await (await workspace.connect(personalKey)).text('bank__look')).toBe('it ran');
});
