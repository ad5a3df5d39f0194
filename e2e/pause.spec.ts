import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { cliOf, saved } from './cli/cli-runner.js';

let workspace, upstream, ann, key, client;

beforeEach(async () => {
  workspace = await TestWorkspace.create();
  upstream = await ScriptedUpstream.start({
    tools: { pay: () => 'paid', slow: () => new Promise(() => undefined) },
  });
  await workspace.addServer('s', upstream.url, { availability: 'everyone' });
  await workspace.api('POST /agents', { name: 'helper', kind: 'base', everyone: true });
  ann = await workspace.invite('member');
  key = await ann.personalKey('helper');
  client = await workspace.connect(key);
});

const failureOf = ({ result }) => result._meta?.['toolgate/error'];
const overV1 = (body) =>
  fetch(`${workspace.stack.edgeUrl}/v1/calls`, {
    method: 'POST',
    headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
    body: JSON.stringify(body),
  }).then((answer) => answer.json());

test.each([
  ['agent', () => 'PATCH /agents/helper'],
  ['person', () => `PATCH /people/${ann.email}`],
  ['workspace', () => 'PATCH'],
])('a paused %s is refused with the reason, and what runs is cancelled', async (noun, route) => {
  const running = client.call('s__slow');
  await until(() => upstream.requests().length === 1);
  const paused = await workspace.api(route(), { paused: true, pauseReason: 'Incident 7' });
  expect(paused).toMatchObject({ paused: true, pauseReason: 'Incident 7' });
  expect(failureOf(await running)).toEqual({ code: 'paused', ran: 'unknown' });
  await until(() => upstream.requests('notifications/cancelled').length === 1);

  expect(await client.text('s__pay')).toMatch(/is paused.*Incident 7.*was not made/);
  expect(await overV1({ tool: 's__pay', async: true })).toMatchObject({ error: { code: 'paused' } });
  expect((await client.request('tools/list')).result.tools.map(({ name }) => name)).toContain('s__pay');
  const question = { connection: 's', target: 'pay', agent: 'helper', person: ann.email };
  expect(await workspace.api('POST /policy/explain', question)).toMatchObject({
    effect: 'block',
    decidedBy: 'paused',
  });
  expect((await workspace.audit()).map(({ outcome, code }) => `${outcome} ${code}`)).toEqual([
    'cancelled paused',
    'refused paused',
    'refused paused',
  ]);

  expect(await workspace.api(route(), { paused: false })).toMatchObject({ paused: false, pauseReason: null });
  expect(await client.text('s__pay')).toBe('paid');
  const actions = (await workspace.audit('kind=change')).map(({ action }) => action);
  expect(actions.slice(-2)).toEqual([`${noun}.paused`, `${noun}.resumed`]);
});

test("a pause lets a held caller go, keeps its approval, and leaves others' calls alone", async () => {
  await workspace.api('POST /rules', { connection: 's', target: 'pay', effect: 'review', agent: 'helper' });
  const held = client.call('s__pay');
  const { id } = await workspace.nextApproval();
  await workspace.api('PATCH /agents/helper', { paused: true });
  expect(failureOf(await held)).toEqual({ code: 'paused', ran: 'no' });
  expect(await (await workspace.connect(await ann.personalKey())).text('s__pay')).toBe('paid');

  await workspace.api(`POST /approvals/${id}/decision`, { decision: 'approve' });
  expect(failureOf(await client.call('toolgate__resume_call', { id })).code).toBe('paused');
  expect(upstream.requests()).toHaveLength(1);
  await workspace.api('PATCH /agents/helper', { paused: false });
  expect(await client.text('toolgate__resume_call', { id })).toBe('paid');
});

test('applying an export does not lift a pause, and "resume" does', async () => {
  const cli = cliOf(workspace);
  const file = saved('workspace.yaml', (await cli.run(['export'])).stdout);
  await cli.run(['agents', 'pause', 'helper', '--reason', 'Incident 7']);
  await cli.run(['workspaces', 'pause']);
  expect((await cli.run(['apply', file])).code).toBe(0);
  expect(await workspace.api('GET /agents/helper')).toMatchObject({
    paused: true,
    pauseReason: 'Incident 7',
  });
  await cli.run(['agents', 'resume', 'helper']);
  expect(await client.text('s__pay')).toMatch(/workspace is paused/);
  expect((await ann.request('PATCH', { paused: false })).status).toBe(403);
});
