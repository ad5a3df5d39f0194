import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { cliOf, saved } from './cli/cli-runner.js';

const LATER = '2099-06-05T15:00:00.000Z';
let workspace;

beforeEach(async () => {
  workspace = await TestWorkspace.create();
  const upstream = await ScriptedUpstream.start({ tools: { read: () => 'read' } });
  await Promise.all(['jira', 'wiki'].map((label) => workspace.addServer(label, upstream.url)));
  await workspace.api('POST /groups', { name: 'contractors', servers: ['jira', 'wiki'] });
});

const reach = (client) =>
  Promise.all(
    ['jira', 'wiki'].map(
      async (label) => (await client.call(`${label}__read`)).result?.content[0].text === 'read',
    ),
  );
const passTime = () =>
  workspace.sql('UPDATE registry.expiries SET expires_at = now() WHERE workspace = $1', [workspace.id]);
const recorded = (action) =>
  until(async () => (await workspace.audit('kind=change')).find((item) => item.action === action));

test('a membership ends at its time, and an older invitation does not bring it back', async () => {
  const ann = await workspace.invite('member', ['contractors']);
  const client = await workspace.connect(await ann.personalKey());
  await workspace.api('POST /invitations', { email: ann.email, groups: ['contractors'] });
  await workspace.api(`PATCH /people/${ann.email}`, { groupsUntil: { contractors: LATER } });
  // Saving the same groups again keeps the end.
  const again = await workspace.api(`PATCH /people/${ann.email}`, { groups: ['contractors'] });
  expect(again.groupsUntil).toEqual({ contractors: LATER });
  expect(await reach(client)).toEqual([true, true]);

  await passTime();
  expect(await recorded('person.membership_expired')).toMatchObject({
    actor: 'toolgate',
    subject: ann.email,
  });
  await until(async () => !(await reach(client)).includes(true));
  expect(await workspace.api(`GET /people/${ann.email}`)).toMatchObject({ groups: [], groupsUntil: {} });
  expect((await workspace.api('GET /invitations')).items).toMatchObject([{ groups: [] }]);
});

test("an agent's and a group's assignment ends, and the others last", async () => {
  const agent = await workspace.addAgent(['jira', 'wiki'], { until: { jira: LATER } });
  const gone = await workspace.addAgent(['jira'], { until: { jira: LATER } });
  await workspace.api(`DELETE /agents/${gone.name}`);
  await workspace.api('PATCH /groups/contractors', { until: { wiki: LATER } });
  await passTime();
  expect((await recorded('agent.assignment_expired')).details).toEqual({ unassigned: ['jira'] });
  await recorded('group.assignment_expired');
  expect(await reach(await workspace.connect(agent.key))).toEqual([false, true]);
  expect((await workspace.api('GET /groups')).items).toMatchObject([{ servers: ['jira'], until: {} }]);
  const left = () => workspace.sql('SELECT FROM registry.expiries WHERE workspace = $1', [workspace.id]);
  await until(async () => (await left()).length === 0);
});

test('explain knows what will have ended at the time that it is asked about', async () => {
  const ann = await workspace.invite('member', ['contractors']);
  const agent = await workspace.addAgent(['jira', 'wiki'], { until: { jira: LATER } });
  const reachAt = (who, at) =>
    Promise.all(
      ['jira', 'wiki'].map(async (connection) => {
        const question = { connection, target: 'read', at, ...who };
        return (await workspace.api('POST /policy/explain', question)).decidedBy !== 'reach';
      }),
    );
  expect(await reachAt({ agent: agent.name }, '2099-06-05T14:59:59Z')).toEqual([true, true]);
  expect(await reachAt({ agent: agent.name }, LATER)).toEqual([false, true]);
  await workspace.api('PATCH /groups/contractors', { until: { wiki: LATER } });
  expect(await reachAt({ person: ann.email }, LATER)).toEqual([true, false]);
  await workspace.api(`PATCH /people/${ann.email}`, { groupsUntil: { contractors: LATER } });
  expect(await reachAt({ person: ann.email }, LATER)).toEqual([false, false]);
  expect(await reachAt({ person: ann.email })).toEqual([true, true]);
});

test('the end of an assignment whose server has been removed is not recorded', async () => {
  await workspace.addAgent(['jira'], { until: { jira: LATER } });
  await workspace.api('PATCH /groups/contractors', { until: { jira: LATER } });
  await workspace.api('DELETE /servers/jira');
  await passTime();
  const left = () => workspace.sql('SELECT FROM registry.expiries WHERE workspace = $1', [workspace.id]);
  await until(async () => (await left()).length === 0);
  // Records arrive in order, so this one comes after any of an end.
  await workspace.api('POST /rules', { connection: 'wiki', target: '*', effect: 'block' });
  await recorded('rule.created');
  const actions = (await workspace.audit('kind=change')).map(({ action }) => action);
  expect(actions.filter((action) => action.endsWith('_expired'))).toEqual([]);
});

test('an end goes with its assignment, and one that cannot hold is refused', async () => {
  const patch = async (body) => (await workspace.request('PATCH /groups/contractors', body)).body;
  await patch({ until: { jira: LATER } });
  await patch({ servers: ['wiki'] });
  expect((await patch({ servers: ['jira', 'wiki'] })).until).toEqual({});
  expect((await patch({ until: { mail: LATER } })).detail).toMatch(/"mail" is not among/);
  expect((await patch({ until: { jira: '2020-01-01T00:00:00Z' } })).detail).toMatch(/in the future/);
});

test('the command line and the workspace file give ends, and a file does not bring back what has ended', async () => {
  const cli = cliOf(workspace);
  const { name } = await workspace.addAgent([]);
  expect((await cli.run(['agents', 'grant', name, 'jira', '--until', LATER])).stdout).toContain(
    `jira (until ${LATER})`,
  );
  const exported = (await cli.run(['export'])).stdout;
  expect((await cli.run(['apply', saved('same.yaml', exported), '--json'])).stdout).not.toContain(
    'set agent',
  );
  await cli.run(['apply', saved('ended.yaml', exported.replace('2099', '2020'))]);
  expect(await workspace.api(`GET /agents/${name}`)).toMatchObject({ servers: [], until: {} });
});
