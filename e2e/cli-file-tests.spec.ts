import { readFileSync } from 'node:fs';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { adminProxy, cliOf, saved, start } from './cli/cli-runner.js';

const POLICY = `
servers:
  bank: { url: 'https://bank.example/mcp', auth: bearer, defaultEffect: allow }
  wiki: { url: 'https://wiki.example/mcp', availability: opt_in, risks: { search: read } }
accounts:
  mail: { provider: gmail, auth: { type: oauth, clientId: app }, defaultEffect: allow }
groups:
  Finance: { servers: [bank] }
agents:
  bot: { servers: [bank], accounts: [mail] }
  idle: { servers: [bank], paused: true }
  temp: { servers: [bank], until: { bank: 2020-01-01T00:00:00Z } }
  chat: { kind: base, groups: [Finance] }
rules:
  - { name: Large, connection: bank, target: refund, effect: review, when: args.amount > 500, approvers: { group: Finance, count: 2 } }
  - { connection: bank, target: close, effect: block, when: args.id == 9007199254740993 }
  - { connection: bank, target: flag, effect: block, when: args.on == true }
  - { connection: bank, target: pay, effect: block, mode: observe }
  - { connection: bank, target: pay, effect: block, person: ann@example.com }
  - { connection: bank, target: old, effect: block, expiresAt: 2020-01-01T00:00:00Z }
  - { connection: bank, target: night, effect: review, when: 'now.getHours("Europe/Berlin") < 25' }
  - { name: One, connection: bank, target: wipe, effect: block }
  - { name: Other, connection: '*', target: wipe, effect: block }
  - { connection: '*', target: read, effect: allow }
  - { connection: mail, target: gmail.send, effect: review }
tests:
`;

/** No setting says where a Toolgate is. */
const alone = (tests, ...flags) =>
  start(['test', saved('alone.yaml', POLICY + tests.map((test) => `  - { ${test} }\n`).join('')), ...flags], {
    env: {},
  }).ended;

test('a file is tested with no Toolgate, key or secret', async () => {
  const tests = [
    'caller: bot, tool: bank__refund, arguments: { amount: 500.0 }, expect: allow',
    'caller: bot, tool: bank__refund, arguments: { amount: "5" }, expect: review',
    'caller: bot, tool: bank__refund, arguments: { amount: 501 }, expect: review, rule: Large, approvers: { group: Finance, count: 2 }',
    'caller: bot, tool: bank__close, arguments: { id: 9007199254740993 }, expect: block',
    'caller: bot, tool: bank__close, arguments: { id: 9007199254740992 }, expect: allow',
    'caller: bot, tool: bank__flag, arguments: { on: false }, expect: allow',
    'caller: bot, tool: bank__pay, expect: allow',
    'caller: { person: ann@example.com, groups: [Finance] }, tool: bank__pay, expect: block',
    'caller: { agent: chat, groups: [Finance] }, tool: bank__pay, expect: allow',
    'caller: { agent: chat, groups: [] }, tool: wiki__search, expect: unreachable',
    'caller: { role: member }, tool: wiki__search, expect: allow',
    'caller: bot, tool: wiki__search, expect: unreachable',
    'caller: idle, tool: bank__pay, expect: paused',
    'caller: temp, tool: bank__pay, expect: unreachable',
    'caller: temp, tool: bank__pay, at: 2019-12-31T23:59:59Z, expect: allow',
    'caller: bot, tool: bank__old, expect: allow',
    'caller: bot, tool: bank__old, at: 2019-12-31T23:59:59Z, expect: block',
    'caller: bot, tool: bank__wipe, expect: block, rule: One',
    'caller: bot, tool: bank__wipe, expect: block, rule: Other',
    'caller: { groups: [] }, tool: mine__wipe, personal: true, expect: block, rule: Other',
    'caller: { groups: [] }, tool: bank__refund, personal: true, expect: allow',
    'caller: bot, connection: mail, tool: gmail.send, expect: review',
    'caller: bot, connection: mail, tool: POST /gmail/v1/users/me/messages/send, expect: review',
    'caller: bot, connection: mail, tool: GET /gmail/v1/users/me/messages, expect: allow',
    'caller: { role: admin }, tool: toolgate__add_server, expect: review',
  ];
  expect(await alone(tests)).toEqual({ code: 0, stdout: `${tests.length} tests passed.\n`, stderr: '' });
});

test.each([
  [
    1,
    'caller: bot, tool: bank__wipe, expect: allow',
    /:27: bot calls bank__wipe: expected allow, got block by the rule "One" \(.*:22\)/,
  ],
  [
    1,
    'caller: bot, tool: wiki__wipe, expect: block',
    /cannot reach the tool. If that is meant, expect "unreachable"/,
  ],
  [1, 'caller: bot, tool: bank__wipe, expect: block, rule: Large', /expected the rule "Large"/],
  [
    1,
    'caller: bot, tool: bank__refund, arguments: { amount: 600 }, expect: review, approvers: { group: Finance }',
    /by 1 of Finance, got 2 of Finance/,
  ],
  [1, 'caller: bot, tool: bank__refund, arguments: { amuont: 600 }, expect: review', /Did you mean "amount"/],
  [1, 'caller: idle, tool: bank__pay, expect: allow', /the file pauses the caller/],
  [1, 'caller: bot, tool: bank__pay, expect: paused', /expected paused, got allow/],
  [0, 'caller: bot, tool: bank__refund, expect: review', /because it lacks "amount"/],
  [0, 'caller: bot, tool: bank__refnud, expect: allow', /Did you mean "refund"/],
  [0, 'caller: bot, tool: bank__night, expect: review', /depends on when it is run/],
  [2, 'caller: bto, tool: bank__pay, expect: unreachable', /no agent "bto".*Did you mean "bot"/],
  [2, 'caller: bot, tool: bnak__pay, expect: unreachable', /no connection "bnak"/],
  [2, 'caller: { groups: [Finanse] }, tool: bank__pay, expect: unreachable', /no group "Finanse"/],
  [2, 'caller: anne@example.com, tool: bank__pay, expect: unreachable', /nothing else in the file names/],
  [2, 'caller: bot, connection: mail, tool: gmail.sned, expect: review', /Did you mean "gmail.send"/],
  [2, 'caller: bot, tool: bank__wipe, expect: block, rule: Onne', /no rule or quota is named "Onne"/],
  [2, 'caller: bot, tool: bank__pay, argumnets: {}, expect: allow', /argumnets: unknown field/],
  [2, 'caller: bot, tool: bank__pay, arguments: { pin: 007 }, expect: allow', /each number as JSON does/],
  [2, 'caller: bot, tool: bank__pay, arguments: &a { a: *a }, expect: allow', /contain themselves/],
  [2, 'caller: bot, tool: pay, expect: allow', /give its connection/],
  [2, 'tool: bank__pay, expect: allow', /caller: give an agent/],
  [2, 'caller: bot, tool: bank__pay', /tests.expect/],
])('it exits with %i for { %s }', async (exit, test, message) => {
  const { code, stdout, stderr } = await alone([test]);
  expect([code, stdout + stderr]).toEqual([exit, expect.stringMatching(message)]);
});

test('a file without tests does not pass, and --json has each result', async () => {
  expect(await alone([])).toMatchObject({ code: 2, stderr: expect.stringContaining('none to run') });
  const { code, stdout } = await alone(['caller: bot, tool: bank__wipe, expect: allow'], '--json');
  expect([code, JSON.parse(stdout)]).toMatchObject([
    1,
    { passed: false, tests: [{ expected: 'allow', actual: 'block' }] },
  ]);
});

test('apply tests the file together with what stays of the workspace, before it changes anything', async () => {
  const workspace = await TestWorkspace.create();
  await workspace.addServer('bank', (await ScriptedUpstream.start({ tools: { pay: () => 'paid' } })).url);
  await workspace.api('POST /groups', { name: 'Finance', servers: ['bank'] });
  await workspace.api('POST /people', { email: 'ann@example.com', groups: ['Finance'] });
  await workspace.api('POST /rules', { connection: '*', target: 'pay', effect: 'block' });
  await workspace.api('PATCH', { paused: true });
  const proxy = await adminProxy(workspace);
  const cli = cliOf(workspace, proxy.env);
  const tests = 'tests:\n  # Ann pays.\n  - { caller: ann@example.com, tool: bank__pay, expect: review }\n';
  const text = `rules: [{ connection: bank, target: pay, effect: review }]\n${tests}`;
  const apply = (content, ...flags) => cli.run(['apply', saved('w.yaml', content), ...flags]);

  for (const flags of [[], ['--dry-run']])
    expect(await apply(text, ...flags)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(
        /1 of 1 test failed. Nothing was changed.\n.*got block.*kept from the workspace/,
      ),
    });
  expect((await apply(text.replace('bank__pay', 'bank__pya'), '--prune')).stderr).toMatch(
    /has no tool "pya"/,
  );
  expect((await apply(text.replace('ann@', 'anne@'), '--prune')).stderr).toMatch(
    /anne@example.com is not in this workspace/,
  );
  expect(proxy.writes).toEqual([]);
  expect(await apply(text, '--prune')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('1 test passed.'),
  });

  await workspace.api('PATCH', { paused: false });
  const file = saved('w.yaml', text);
  await cli.ok(`export --output ${file}`);
  expect(readFileSync(file, 'utf8')).toContain(tests);
  expect(await cli.ok(`apply ${file}`)).toBe('1 test passed.\nNothing to change.\n');
});
