import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { cliOf, saved } from './cli/cli-runner.js';

let workspace, cli;

beforeEach(async () => {
  workspace = await TestWorkspace.create();
  cli = cliOf(workspace);
  const upstream = await ScriptedUpstream.start({ tools: { pay: () => 'paid' } });
  await workspace.addServer('bank', upstream.url);
  await workspace.api('POST /groups', { name: 'Finance' });
});

const apply = (text, ...flags) => cli.run(['apply', saved('rules.yaml', text), ...flags]);
const rules = async () => (await workspace.api('GET /rules')).items;

test('a file holds every field of a rule, and a rule that stops observing keeps its id', async () => {
  const file = (mode, count) => `
rules:
  - name: Two for a payment
    connection: '*'
    target: pay
    effect: review
    mode: ${mode}
    expiresAt: 2099-01-02T17:00:00+01:00
    approvers: { group: Finance, count: ${count} }
    holdSeconds: 0
    approvalExpirySeconds: 600
    message: Ask Finance.
  - { connection: bank, target: pay, effect: allow, person: gone@example.com, expiresAt: 2020-01-01T00:00:00Z }
`;
  expect((await apply(file('observe', 2))).stdout).toMatch(
    /\+ rule \* pay for anyone until 2099-01-02T16:00:00.000Z \(approved by 2 of Finance\) \(observing\): review\n.*:13: this rule has expired/,
  );
  const [rule] = await rules();
  expect(rule).toMatchObject({ name: 'Two for a payment', holdSeconds: 0, approvalExpirySeconds: 600 });
  expect((await apply(await cli.ok('export'), '--prune')).stdout).toBe('Nothing to change.\n');

  await apply(file('enforce', 2));
  expect((await apply(file('enforce', 3).replace(/ +message.*/, ''))).stdout).toMatch(
    /message: "Ask Finance." -> null/,
  );
  expect(await rules()).toMatchObject([
    { id: rule.id, mode: 'enforce', approvers: { count: 3 }, message: null },
  ]);
  expect((await apply('groups: []', '--prune')).stderr).toMatch(/still needs "Finance"/);
});

test.each([
  ['{ connection: *, target: pay, effect: block }', /:2: write "\*" with its quotes/],
  ['connection: bank\n    target: *\n    effect: block', /:3: write "\*" with its quotes/],
  ['{ connection: bank, target: pay, effect: allow, expiresAt: Friday }', /must be a time with its zone/],
  ['{ connection: bank, target: pay, effect: allow, expiresAt: }', /expiresAt: a value is required/],
  [
    '{ connection: bank, target: pay, effect: block, holdSeconds: 1 }',
    /only a rule with the effect "review"/,
  ],
  ['{ connection: bank, target: pay, effect: review, approvers: { group: Finanse } }', /no group "Finanse"/],
])('a file with the rule %j is refused', async (rule, message) => {
  expect(await apply(`rules:\n  - ${rule}`)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
});

test('commands set and clear the fields, and show what a rule has matched', async () => {
  const { id } = await cli.json(
    'rules add * pay review --name Payments --message Ask --mode observe --expires 2d --approvers Finance --approvals 2 --hold 0 --approval-expiry 60',
  );
  expect(await rules()).toMatchObject([
    {
      connection: '*',
      name: 'Payments',
      approvers: { group: 'Finance', count: 2 },
      holdSeconds: 0,
      approvalExpirySeconds: 60,
    },
  ]);
  const agent = await workspace.addAgent(['bank']);
  await (await workspace.connect(agent.key)).call('bank__pay');
  await until(async () =>
    /Payments.*review by 2 of Finance.*Z.*observing: 1 call/.test(await cli.ok('rules')),
  );
  expect(await cli.json(`audit --observed ${id}`)).toHaveLength(1);

  await cli.ok(`rules update ${id} --mode enforce --approvals 3`);
  const explain = `rules explain bank pay --agent ${agent.name}`;
  expect(await cli.json(explain)).toMatchObject({
    effect: 'review',
    approvers: [{ group: 'Finance', count: 3 }],
  });
  expect(await cli.json(`${explain} --at 3d`)).toMatchObject({ effect: 'allow' });
  expect(await cli.json(`rules update ${id} --effect block --no-name --no-expires`)).toMatchObject({
    approvers: null,
    holdSeconds: null,
    name: null,
    expiresAt: null,
    message: 'Ask',
  });
});
