import { visit } from '#testing/connecting';
import { IdentityProvider } from '#testing/identity-provider';
import { serveOnLoopback } from '#testing/loopback-server';
import { OAuthUpstream } from '#testing/oauth-upstream';
import { ProviderMock } from '#testing/provider-mock';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { SlackMock } from '#testing/slack-mock';
import { startTestStack } from '#testing/test-stack';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { servedRoutes } from './access/routes.js';
import { adminProxy, cliOf, saved, scratch } from './cli/cli-runner.js';
import { WITHOUT_COMMAND } from './cli/without-command.js';
import { addSecondFactor } from './sign-in/authenticator.js';
import { petApi } from './providers/pet-api.js';
import { tinyPackage } from './hosted/tiny-package.js';

// Every command here goes through one proxy, and the last test holds what that has seen against the OpenAPI document.
// The stack is its own, because single sign-on is set for a whole instance.
let stack, proxy, workspace, run, ok, json;

beforeAll(async () => {
  stack = await startTestStack({
    env: { TOOLGATE_HOSTING: 'on', TOOLGATE_SLACK_URL: (await SlackMock.front()).origin },
  });
  proxy = await adminProxy({ stack });
});
afterAll(() => stack?.stop());
beforeEach(async () => {
  workspace = await TestWorkspace.create(stack);
  ({ run, ok, json } = cliOf(workspace, proxy.env));
});

/** The question that a command asks. Without a terminal, it then does nothing. */
async function questionOf(args) {
  const { code, stderr } = await run(args);
  expect([code, stderr]).toEqual([2, expect.stringContaining('add --yes')]);
  return stderr;
}

async function signInAt(link) {
  const { headers } = await fetch(link.trim(), { redirect: 'manual' });
  await visit(headers.get('location'));
}

test('signing keys', async () => {
  expect(await ok('signing-keys rotate --only audit')).toContain('the key v2');
});

test('servers, agents, keys and approvals', async () => {
  const tools = { echo: () => 'hi' };
  const upstream = await ScriptedUpstream.start({ tools });
  await ok(`servers add up ${upstream.url}`);
  await ok('servers discover up');
  Object.assign(tools, { pay: () => 'paid' });
  await ok('servers discover up');
  await ok(`servers accept up ${(await json('servers changes up'))[0].id}`);
  await ok('servers classify up echo=read');
  await ok('servers shape up echo --name say');
  expect(await ok('servers shapes up echo')).toContain('up__say');
  await ok('servers unshape up echo');
  expect(await json('servers label up echo=untrusted,private pay=none')).toEqual({
    echo: ['private', 'untrusted'],
  });
  expect(await ok('servers tools up')).toMatch(/^echo +read[^]*^pay/m);

  await ok('agents add bot');
  await ok('agents grant bot up');
  expect(await json('marks')).toEqual([]);
  expect(await ok('marks clear --agent bot')).toContain('0 callers');
  expect(await ok('agents can bot')).toMatch(/pay +destructive +review/);
  const { id, key } = await json('keys create --agent bot --name laptop');
  const env = { TOOLGATE_AGENT_KEY: key };
  expect((await run('call up__pay --async', { env })).code).toBe(8);
  const [approval] = await json('approvals');
  expect(await ok(`approvals show ${approval.id}`)).toContain('pay');
  expect(await ok(`approvals deny ${approval.id}`)).toContain('denied');
  await ok('agents update bot --hold 0 --approval-expiry 600');
  expect(await json('agents show bot')).toMatchObject({ holdSeconds: 0, approvalExpirySeconds: 600 });
  await run('call up__pay --async', { env });
  expect(await json('approvals --tool echo')).toEqual([]);
  expect(await ok('approvals deny --all --agent bot --waiting-for-me --yes')).toContain('Denied 1 call.');

  const spare = await json('keys create --agent bot');
  expect(await json(`keys rotate ${spare.id} --overlap 0`)).toMatchObject({ replaces: spare.id });
  const identity = await json('identities add bot --issuer https://ci.example --subject job --audience gate');
  expect(await ok('identities --agent bot')).toContain('https://ci.example');
  await ok(`identities remove ${identity.id}`);

  await ok('agents revoke bot up');
  const changed = await run('agents update bot --kind base', { typed: ['n'] });
  const revoked = await run(`keys revoke ${id}`, { typed: ['n'] });
  expect(changed.stderr + revoked.stderr).toMatch(/revokes every key[^]*laptop of the agent bot/);
  expect(await ok('keys --agent bot')).toContain('active');
  await ok(`keys revoke ${id}`);
  expect((await run(`keys revoke ${key}`)).stderr).toBe('Give an ID as "toolgate keys" lists it.\n');
  expect((await run('agents delete bot')).stderr).toMatch(/unknown command 'delete'.* remove/);
  const emptied = saved('no-agents.yaml', 'agents: {}');
  expect((await run(`apply ${emptied} --prune`, { typed: ['n'] })).stderr).toContain('1 deletion');
  await ok('agents update bot --tool-mode search');
  await ok('agents remove bot --yes');
  await ok('servers disable up');
  await ok('servers remove up --yes');
  expect([await json('agents'), await json('servers')]).toEqual([[], []]);
});

test('hosted servers', async () => {
  const { folder } = tinyPackage(workspace);
  await ok(`servers add tiny --no-wait --mount ${folder} -- npx ${folder}`);
  await ok('servers upgrade tiny --no-wait');
  await ok('servers logs tiny');
  await ok('servers empty-homes tiny --yes');
  expect((await run('doctor')).stdout).toMatch(/^runner +ok/m);
});

test('inspections', async () => {
  await workspace.addServer('up', (await ScriptedUpstream.start()).url);
  expect((await run('inspections add up --on results --action flag')).stderr).toContain('--detect');
  const { id } = await json(
    'inspections add up --on results --action redact --detect secrets,card --pattern a=b+ --pattern-name ab',
  );
  expect(await ok(`inspections show ${id}`)).toMatch(/secrets, card, ab +redact[^]*Pattern ab: a=b\+/);
  expect(await ok(`inspections update ${id} --service http://127.0.0.1:9/scan`)).toContain('whsec_');
  expect(
    await json(`inspections update ${id} --detect iban --no-pattern --service-timeout-ms 50`),
  ).not.toHaveProperty('secret');
  expect(await json('inspections')).toMatchObject([
    { id, detect: ['iban', { name: 'hook', timeoutMs: 50 }] },
  ]);
  expect((await run(`inspections update ${id}`)).code).toBe(2);
  expect((await run(`inspections remove ${id}`, { typed: ['n'] })).stderr).toContain('redact iban, hook');
  await ok(`inspections remove ${id}`);
  expect(await json('inspections')).toEqual([]);
});

test('quotas', async () => {
  await workspace.addServer('up', (await ScriptedUpstream.start()).url);
  const { id } = await json(
    'quotas add up echo --limit 20.5 --window 1d --sum args.n --per agent --name Echoes',
  );
  await (await workspace.client(['up'])).text('up__echo', { n: 2.25 });
  expect((await run(`quotas show ${id}`)).stdout).toMatch(
    /2\.25 +20\.5 of args\.n per day[^]*agent agent-1 +2\.25/,
  );
  await ok(`quotas update ${id} --limit 50 --window 3600 --no-sum`);
  expect(await json('quotas')).toMatchObject([{ id, name: 'Echoes', limit: 50, window: 3600, sum: null }]);
  expect((await run(`quotas update ${id}`)).code).toBe(2);
  expect((await run(`quotas remove ${id}`, { typed: ['n'] })).stderr).toContain('50 calls per hour');
  await ok(`quotas remove ${id}`);
  expect(await json('quotas')).toEqual([]);
});

test('rules', async () => {
  await workspace.addServer('up', (await ScriptedUpstream.start()).url);
  const { id } = await json('rules add up echo review');
  await ok(`rules update ${id} --effect block`);
  await ok('agents add bot --servers up');
  expect(await json('rules explain up echo --agent bot')).toMatchObject({ effect: 'block', ruleId: id });
  expect((await run(`rules remove ${id}`, { typed: ['n'] })).stderr).toContain('block echo on up for anyone');
  await ok(`rules remove ${id}`);
  expect(await json('rules')).toEqual([]);
});

test('what was simulated comes into force, unless policy has changed meanwhile', async () => {
  await workspace.addServer('up', (await ScriptedUpstream.start()).url);
  const client = await workspace.client(['up']);
  for (const message of ['one', 'two']) await client.call('up__echo', { message });
  await until(async () => (await workspace.audit()).length === 2);
  const { id } = await json('rules add up echo allow');
  const simulating = `rules simulate up echo block --remove ${id} --default-effect block`;
  expect(await ok(simulating)).toMatch(
    /^\+ block echo[^]*^- allow echo[^]*^2 +up +echo +agent-1 +allow -> block$/m,
  );
  await questionOf(`${simulating} --apply`);
  expect((await run('rules simulate up echo')).code).toBe(2);

  const meddling = await adminProxy(workspace, async (request) => {
    if (request.endsWith('/apply')) await workspace.api('PATCH', { defaultEffect: 'allow' });
  });
  expect((await run(`${simulating} --apply --yes`, meddling)).code).toBe(6);
  expect(await json('rules')).toMatchObject([{ id }]);

  const file = saved('change.yaml', 'servers: { up: { risks: { echo: read } } }');
  await ok(`${simulating} --file ${file} --apply`, { typed: ['y'] });
  expect(await json('rules')).toMatchObject([{ effect: 'block' }]);
  expect([await json('workspaces show'), await json('servers show up')]).toMatchObject([
    { defaultEffect: 'block' },
    { risks: { echo: 'read' } },
  ]);
});

test('providers, accounts and their sign-ins', async () => {
  const api = await ProviderMock.start();
  const document = saved(
    'pets.yaml',
    'openapi: 3.0.0\ninfo: { title: Pets }\npaths: { /pets: { get: { tags: [pets] } } }',
  );
  const importing = `providers import pets ${document} --hosts ${api.host} --scheme http --key-header X-Key`;
  expect(await ok(`${importing} --dry-run`)).toMatch(/^\w+ +read +pets.read +GET \/pets$/m);
  expect((await run('providers show pets')).code).toBe(5);
  await ok(importing);
  const pets = await json('providers show pets');
  expect(pets).toMatchObject({ scheme: 'http', apiKey: { header: 'x-key', format: '{key}' } });
  const oauth = { authorizationUrl: `${api.origin}/oauth/authorize`, tokenUrl: `${api.origin}/oauth/token` };
  await ok(`providers add ${saved('zoo.json', JSON.stringify({ ...pets, oauth }))} --id zoo`);
  await ok(`providers update pets ${saved('pets.json', JSON.stringify({ ...pets, name: 'Animals' }))}`);
  expect(await ok('providers')).toMatch(/^pets +Animals +api_key +yes$/m);
  expect((await run(`providers add ${saved('broken.json', '{"secret": [')}`)).stderr).not.toContain('secret');

  await ok('accounts add zoo zoo --auth oauth --client-id ours', { stdin: 'secret' });
  await signInAt(await ok('accounts connect zoo'));
  await ok('accounts classify zoo pets.read=write');
  await ok('accounts label zoo pets.read=private');
  await ok('accounts shape zoo pets/later --name later --force');
  expect(await ok('accounts shapes zoo pets/later')).toContain('zoo__later');
  await ok('accounts unshape zoo pets/later');
  expect(await ok('accounts scopes zoo')).toContain('pets.read');
  await ok('agents add bot');
  await ok('agents grant bot zoo');
  await ok('agents revoke bot zoo');
  await ok(`servers add crm ${(await OAuthUpstream.start()).url} --auth oauth`);
  await signInAt(await ok('servers connect crm'));
  expect(await ok('servers sign-ins')).toMatch(/^crm +connected/m);
  expect(await questionOf('servers remove crm')).toContain('sign-in of the workspace');
  expect((await run('servers update crm --auth none', { typed: ['n'] })).code).toBe(130);
  expect((await run('servers disconnect crm', { typed: ['n'] })).stderr).toContain("Everybody's calls");
  await ok('servers disconnect crm');
  expect(await json('accounts sign-ins zoo')).toEqual([{ person: null }]);
  await ok('accounts update zoo --auth oauth --scope pets', { stdin: 'secret' });
  expect((await run('providers remove zoo')).stderr).toContain('toolgate accounts remove zoo');
  await ok('accounts disconnect zoo');
  await ok('accounts disable zoo');
  await ok('accounts remove zoo --yes');
  await questionOf('providers remove zoo');
  await ok('providers remove zoo --yes');
});

test('operations, and a new import of them', async () => {
  const [first, second] = [1, 2].map((version) =>
    saved(`store${version}.json`, JSON.stringify(petApi('https://pets.example.com', version))),
  );
  expect(await ok(`providers import ${first} --risk addPet=destructive`)).toMatch(/^addPet +destructive/m);
  await ok('accounts add store pet-store --auth none');
  expect(await ok('accounts pick store getPet')).toContain('lists 1 operation');
  expect(await ok('accounts operations store --search get')).toMatch(/^getPet +yes +read/m);
  expect(await ok(`providers import ${second}`)).toMatch(/changed +listPets[^]*3 changes held/);
  const added = (await json('accounts changes store')).find(({ change }) => change === 'added');
  await ok(`accounts accept store ${added.id}`);
  expect(await ok('providers accept pet-store --all')).toContain('Accepted 2 changes');
  await ok('accounts remove store --yes');
});

test("a person's own token", async () => {
  const { key } = await (await workspace.invite('admin')).api('POST /keys', { kind: 'management' });
  const env = { TOOLGATE_KEY: key };
  const provider = await (await ProviderMock.start()).standInFor(workspace, 'github');
  await ok(`servers add up ${(await ScriptedUpstream.start()).url} --header X-Key --grant per_person`);
  await ok(`accounts add hub ${provider} --auth api_key --grant per_person`);
  for (const [kinds, label] of [
    ['servers', 'up'],
    ['accounts', 'hub'],
  ]) {
    expect(await ok(`${kinds} credential ${label}`, { env })).toContain('no token');
    await ok(`${kinds} set-credential ${label}`, { env, stdin: 'my-own-token' });
    expect(await json(`${kinds} credential ${label}`, { env })).toMatchObject({ hasCredential: true });
    await ok(`${kinds} remove-credential ${label}`, { env });
    expect(await ok(`${kinds} connect ${label}`, { env, stdin: 'my-own-token' })).toContain('Stored');
  }
});

test('people and groups', async () => {
  await workspace.addServer('up', (await ScriptedUpstream.start()).url, { availability: 'opt_in' });
  await ok('groups add sales');
  await ok('groups grant sales up');
  expect((await run('groups revoke sales pu')).code).toBe(5);
  await ok('people add bob@example.com --role admin');
  await ok('groups join sales bob@example.com');
  expect(await json('groups show sales')).toMatchObject({ servers: ['up'], people: ['bob@example.com'] });
  expect(await questionOf('groups remove sales')).toContain('bob@example.com');
  await ok('groups leave sales bob@example.com');
  await ok('groups remove sales --yes');

  expect(await ok('people invite cy@example.com')).toContain('/invitation#');
  await ok('people withdraw Cy@example.com');
  expect(await json('people invitations')).toEqual([]);
  expect((await run('people reset-password cy@example.com --yes')).code).toBe(5);
  expect(await ok('console --email dee@example.com')).toContain('#');

  const ann = await workspace.invite('admin');
  const env = { TOOLGATE_KEY: (await ann.api('POST /keys', { kind: 'management', name: 'Laptop' })).key };
  await ok('people switch-on me up', { env });
  expect(await ok('people servers me', { env })).toMatch(/^up .* yes$/m);
  expect(await ok('people tools me up', { env })).toContain('echo');
  expect(await json('people agents me', { env })).toEqual([]);

  const receiver = await serveOnLoopback((_request, response) => response.end());
  await ann.api('POST /webhooks', { name: 'Pager', url: receiver.origin });
  expect(await questionOf(`people update ${ann.email} --role member`)).toMatch(/^Webhooks .*: Pager/m);
  expect(await questionOf(`people remove ${ann.email}`)).toMatch(/Laptop[^]*Pager/);
  await ok(`people update ${ann.email} --role member --hand-over-to bob@example.com`);
  await ok(`people remove ${ann.email} --yes`);
  expect(await json('webhooks')).toMatchObject([{ owner: 'bob@example.com' }]);
  expect(await ok('people')).not.toContain(ann.email);
});

test('personal connections', async () => {
  const ann = await workspace.invite('member');
  const url = `http://localhost:${(await ScriptedUpstream.start()).port}/mcp`;
  const { id } = await ann.api('POST /servers', { label: 'mine', url, personal: true });
  const env = { TOOLGATE_KEY: (await ann.api('POST /keys', { kind: 'management' })).key };
  await ok(`personal switch-off ${id}`);
  expect(await ok('personal')).toMatch(/ mine +localhost:\d+ +person-1@\S+ +switched off$/m);
  await ok('workspaces update --personal-connections managers');
  expect(await ok(`personal switch-on ${id}`)).toContain('is not allowed');
  expect(await ok('status', { env })).toMatch(/^mine: .*only to admins and power users/m);
});

test('sinks', async () => {
  const { origin } = await serveOnLoopback(({ headers }, response) =>
    response.writeHead(headers.authorization === 'Splunk right' ? 200 : 401).end(),
  );
  await ok(`sinks add siem ${origin} --header Authorization`, { stdin: 'Splunk wrong\n' });
  expect(await run('sinks test siem')).toMatchObject({ code: 9, stderr: expect.stringContaining('401') });
  await until(async () =>
    /^siem +http +http\S+ +failing +\d+ \(\d+ s\) +0 +It answered/m.test(await ok('sinks')),
  );
  expect(await ok('status')).toContain('siem: The audit sink is failing');
  await ok('sinks update siem --name splunk --header Authorization', { stdin: 'Splunk right\n' });
  await ok('sinks test splunk');
  await ok('sinks adopt splunk');
  expect(await json('sinks show splunk')).toMatchObject({ headerNames: ['authorization'] });
  await questionOf('sinks remove splunk');
  await ok('sinks remove splunk --yes');
  expect((await run('sinks show splunk')).code).toBe(5);
});

test('webhooks', async () => {
  let status = 500;
  const { origin } = await serveOnLoopback((_request, response) => response.writeHead(status).end());
  const added = await ok('webhooks add ops --format slack', { stdin: `${origin}/T0123456789\n` });
  expect(added).toMatch(/^whsec_\S+\n$/);
  expect(await run('webhooks test ops')).toMatchObject({ code: 9, stderr: expect.stringContaining('500') });
  expect(await ok('webhooks')).toMatch(/^ops +http\S+ +slack +failing +It answered HTTP 500/m);
  status = 200;
  expect((await run('webhooks update ops --events nothing')).code).toBe(2);
  await ok('webhooks update ops --name pager --events call-finished');
  await ok('webhooks test pager');
  expect(await json('webhooks show pager')).toMatchObject({ status: 'healthy', events: ['call-finished'] });
  expect(await ok('webhooks deliveries pager')).toMatch(/test +delivered[^]*test +failed/);
  await questionOf('webhooks remove pager');
  await ok('webhooks remove pager --yes');
  expect((await run('webhooks show pager')).code).toBe(5);
});

test('payloads', async () => {
  await ok('workspaces update --audit-arguments --audit-results');
  await workspace.addServer('up', (await ScriptedUpstream.start()).url, { availability: 'everyone' });
  await ok('servers update up --no-audit-arguments --audit-results');
  expect(await ok('export')).toMatch(/auditArguments: false\n +auditResults: true/);
  await ok('servers update up --audit-as-workspace');
  const ann = await workspace.invite('member');
  await (await workspace.connect(await ann.personalKey())).call('up__echo', { message: 'hers' });
  const [{ id }] = await workspace.audit();
  expect(await ok(`audit timeline --person ${ann.email}`)).toMatch(
    new RegExp(`key.issued.*up echo.*\\n +arguments and result: toolgate audit payload ${id}`, 's'),
  );
  expect((await run('audit timeline')).stderr).toContain('--agent or --person');
  expect(await ok(`audit payload ${id}`)).toMatch(/Arguments: {"message":"hers"}\nResult .*\n.*echo: hers/);
  expect(await questionOf(`people erase-payloads ${ann.email}`)).toContain('for good');
  expect(await ok(`people erase-payloads ${ann.email} --yes`)).toContain('1 audit record');
  expect(await ok(`audit payload ${id}`)).toContain('erased');
});

test('workspaces and the audit log', async () => {
  await ok('workspaces add lab --audit-arguments');
  await ok('workspaces update lab --default-effect block');
  expect(await json('workspaces show -w lab')).toMatchObject({
    auditArguments: true,
    defaultEffect: 'block',
  });
  expect(await ok('workspaces')).toMatch(/^lab +lab +block$/m);
  expect(await ok('workspaces nats-access lab')).toContain('toolgate.v1.lab');

  await until(async () => (await ok('audit -w lab')).includes('workspace.updated'));
  await ok(`audit export -w lab --output ${scratch}/lab.jsonl`);
  expect(await ok('audit verify -w lab')).toContain('intact');
  expect(await ok('audit public-key')).toContain('PUBLIC KEY');
  expect(await ok('audit activity --range 1h')).toMatch(/^calls +0$/m);
  await ok('audit --instance');
  await ok('doctor');
});

test('Slack', async () => {
  const slack = await SlackMock.start();
  const ann = await workspace.invite('admin');
  expect((await run('slack')).stderr).toContain('toolgate slack manifest');
  expect(JSON.parse(await ok('slack manifest')).settings.socket_mode_enabled).toBe(true);
  expect(await questionOf(`slack set ${slack.channel}`)).toContain('will read the arguments');
  await ok(`slack set ${slack.channel} --yes`, {
    stdin: `botToken=${slack.botToken}\nappToken=${slack.appToken}\n`,
  });
  await ok(`slack set ${slack.channel}`);
  await until(async () => (await json('slack')).status === 'connected');
  await ok(`slack link ${ann.email} U0ANN`);
  expect(await ok('slack links')).toContain('U0ANN');
  await ok(`slack unlink ${ann.email}`);
  await ann.api('PUT /slack/links/me', { userId: 'U0ANN' });
  expect(await questionOf(`people remove ${ann.email}`)).toContain('Slack links that end');
  const { key } = await ann.api('POST /keys', { kind: 'management' });
  const command = await cliOf(workspace, { ...proxy.env, TOOLGATE_KEY: key }).ok('slack link');
  await slack.command(command.trim(), 'U0OWN');
  expect(await json('slack links')).toMatchObject([{ userId: 'U0OWN' }]);
  await questionOf('slack remove');
  await ok('slack remove --yes');
  await slack.stop();
});

test('operator keys and second factors', async () => {
  const { id, key } = await json('operator-keys create --name CI --expires 30d');
  const ann = await workspace.invite('admin');
  const env = { TOOLGATE_KEY: key };
  expect((await run('workspaces update --require-second-factor', { env })).stderr).toContain(ann.email);
  await addSecondFactor(ann);
  expect(await ok('people')).toMatch(/active +yes/);
  await questionOf(`people reset-second-factor ${ann.email}`);
  await ok(`people reset-second-factor ${ann.email} --yes`, { env });
  await ok('keys create --kind management', { env });
  expect(await questionOf(`operator-keys revoke ${id}`)).toContain('1 key,');
  await ok(`operator-keys revoke ${id} --yes`);
  expect(await ok('operator-keys')).toMatch(/CI +revoked/);
});

test('single sign-on', async () => {
  const provider = await IdentityProvider.start([`${stack.adminUrl}/oauth/sso/callback`]);
  provider.people.set('eve', { email: 'eve@example.com', groups: ['staff'] });
  expect((await run('sso')).stderr).toContain('toolgate sso set');
  const setting = `sso set --issuer ${provider.issuer} --client-id ${provider.clientId}`;
  expect(await ok(`${setting} --yes`, { stdin: provider.clientSecret })).not.toContain(provider.clientSecret);
  await ok('sso map staff --role power_user');
  await ok('sso set --name Acme --parameter hd=example.com');
  await ok('workspaces update --require-second-factor');
  const { cookie } = await provider.signInToConsole(stack.adminUrl, 'eve');
  // A second factor is the identity provider's matter.
  await workspace.api('GET /people', undefined, { cookie });
  expect(await json('people show eve@example.com')).toMatchObject({ role: 'power_user' });
  expect(await json('sso')).toMatchObject({ name: 'Acme', parameters: { hd: 'example.com' } });

  expect(await questionOf('sso unmap staff')).toContain('eve@example.com');
  await questionOf('sso set --no-password-sign-in');
  expect(await questionOf('sso remove')).toContain('eve@example.com');
  expect(await ok('sso test --groups-claim roles')).toContain(provider.issuer);
  await ok('sso unlink eve@example.com --yes');
  await ok('people remove eve@example.com --yes');
  expect(await ok('people removed')).toContain('eve@example.com');
  await ok('people readmit eve@example.com');
  expect(await json('sso unmap staff --yes')).toMatchObject({ mappings: [] });
  await ok('sso remove --yes');
});

test('a command above has used each operation of the admin API, unless there is a reason to have none', async () => {
  const operations = (await servedRoutes(stack)).flatMap((route) => /(?<=^admin ).*/.exec(route) ?? []);
  const patternOf = (operation) =>
    new RegExp(`^${operation.replace('~', '/api/v1/workspaces/{id}').replace(/\{\w+\}/g, '[^/]+')}(\\?|$)`);
  // As in the router, a literal segment wins over a parameter.
  const literalFirst = operations.toSorted((a, b) => a.split('{').length - b.split('{').length);
  const used = new Set(
    proxy.successes.map((sent) => literalFirst.find((each) => patternOf(each).test(sent))),
  );

  // A new route needs a command that a test above runs, or a reason. A reason goes when its route does, or gets a command.
  const unused = operations.filter((operation) => !used.has(operation));
  expect(unused.sort()).toEqual(Object.keys(WITHOUT_COMMAND).sort());
});
