import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { adminProxy, cliOf, saved } from './cli/cli-runner.js';

test('the workspace file exports, tests and applies shapes', async () => {
  const workspace = await TestWorkspace.create();
  const inputSchema = { type: 'object', properties: { id: {}, owner: {} } };
  const tools = ['create', 'close'].map((name) => ({ name, inputSchema }));
  const upstream = await ScriptedUpstream.start({ methods: { 'tools/list': () => ({ tools }) } });
  await workspace.addServer('up', upstream.url);
  const { ok, run } = cliOf(workspace, (await adminProxy(workspace)).env);
  await workspace.api(
    'PUT /servers/up/tools/create',
    '{"name":"file_bug","fixedArguments":{"id":9007199254740993,"owner":"007"}}',
  );
  await ok('servers shape up create --description Ours');
  const exported = await ok('export');
  expect(exported).toMatch(/description: Ours\s+fixedArguments:\s+id: 9007199254740993\s+owner: "007"/);
  expect(await ok(`apply ${saved('same.yaml', exported)} --yes`)).not.toContain('shapes');

  const fileWith = (target) =>
    saved(
      'shapes.yaml',
      `servers:
  up:
    url: ${upstream.url}
    defaultEffect: allow
    shapes:
      close: { name: file_bug, fixedArguments: { id: 9007199254740995 } }
agents: { bot: { servers: [up] } }
rules: [{ connection: up, target: '${target}', effect: block, when: args.id == 9007199254740995 }]
tests: [{ caller: bot, tool: up__file_bug, arguments: { id: 1 }, expect: block }]`,
    );
  expect((await run(`apply ${fileWith('tool:file_bug')} --yes`)).stderr).toContain('own name, "close"');
  await ok(`apply ${fileWith('close')} --yes`);
  const { text: shapes, body } = await workspace.request('GET /servers/up/shapes');
  expect(body.items).toMatchObject([{ tool: 'close', name: 'file_bug' }]);
  expect(shapes).toContain('9007199254740995');
});

test("a new account gets its shapes from the file, and the file's tests their fixed arguments", async () => {
  const workspace = await TestWorkspace.create();
  const { ok } = cliOf(workspace, (await adminProxy(workspace)).env);
  const operation = { parameters: [{ name: 'tenant', in: 'query', schema: {} }] };
  await workspace.api('POST /providers', {
    ...{ id: 'hub', name: 'Hub', hosts: ['hub.example'], scopes: { issues: { risk: 'read' } } },
    endpoints: { 'GET /issues': { scope: 'issues', name: 'issues/list', operation } },
  });
  const file = `accounts:
  hub: { provider: hub, auth: none, defaultEffect: allow, shapes: { issues/list: { fixedArguments: { tenant: t1 } } } }
agents: { bot: { accounts: [hub] } }
rules: [{ connection: hub, target: 'operation:issues/list', effect: review, when: args.query.tenant == "t1" }]
tests: [{ caller: bot, connection: hub, tool: 'operation:issues/list', arguments: { query: { tenant: x } }, expect: review }]`;
  await ok(`apply ${saved('account.yaml', file)} --yes`);
  expect((await workspace.api('GET /accounts/hub/tools/issues/list')).fixedArguments).toEqual({
    tenant: 't1',
  });
});
