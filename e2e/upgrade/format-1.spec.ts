import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { jest } from '@jest/globals';
import { jetstreamManager } from '@nats-io/jetstream';
import { verifyExport } from '#contracts/audit-chain';
import { runHostedServer } from '#launcher/demo/hosted-server';
import { connectServer } from '#testing/connecting';
import { connectNats } from '#testing/inspection';
import { stopLoopbackServers } from '#testing/loopback-server';
import { OAuthUpstream } from '#testing/oauth-upstream';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { PASSWORD } from '#testing/test-person';
import { requestJson } from '#testing/request-json';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { launch, temporaryFolder, TOOLGATE, whenReady } from '../launcher/launched-command.js';
import { startReceiver } from '../sinks/receiver.js';
import { releasedCommand, RELEASES } from './release.js';

// The released code fills a home through its own API. Today's code then starts on that home.
const folder = temporaryFolder();
const home = path.join(folder, 'home');
const settings = { TOOLGATE_APPROVAL_HOLD_SECONDS: '0', TOOLGATE_EGRESS_ALLOW_PERSONAL: 'localhost' };
const [TOKEN, URL_KEY] = ['token-from-the-release', 'Key4TheQuery'];
const keys = {};
let running, workspace, bank, host, ann, invitation, pending, denied, before;

async function start(command, at = home) {
  running = launch(at, settings, [...command, 'start']);
  const connection = await whenReady(running, at);
  const stack = { ...connection, edgeUrls: [connection.edgeUrl] };
  workspace = workspace ? Object.assign(workspace, { stack }) : await TestWorkspace.create(stack);
}

const edge = async (key, method, route, body) =>
  (await requestJson(`${workspace.stack.edgeUrl}/v1${route}`, key, method, body)).body;
const call = (key, tool, args, more) => edge(key, 'POST', '/calls', { tool, arguments: args, ...more });
const list = async (route) => (await workspace.api(`GET ${route}`)).items;

async function describedTo(email) {
  await workspace.api('POST /people', { email });
  keys[email] = (await workspace.api('POST /keys', { kind: 'personal', person: email })).key;
  const headers = { 'x-toolgate-user-token': email };
  const client = await workspace.connect(keys[email], { label: 'host', headers });
  return (await client.request('tools/list')).result.tools.map(({ description }) => description);
}

async function fill() {
  const tools = Object.fromEntries(['look', 'pay', 'send', 'drop'].map((name) => [name, () => name]));
  bank = await ScriptedUpstream.start({ tools });
  const auth = { type: 'bearer', token: TOKEN };
  await workspace.addServer('bank', `${bank.url}?key=${URL_KEY}`, {
    auth,
    acceptChanges: 'manual',
    defaultEffect: null,
  });
  await workspace.api('PATCH /servers/bank/risks', { look: 'read', send: 'write' });
  await workspace.api('POST /groups', { name: 'staff', servers: ['bank'] });
  await workspace.api('POST /servers', {
    label: 'crm',
    url: (await OAuthUpstream.start()).url,
    defaultEffect: 'allow',
  });
  await connectServer(workspace, 'crm');

  await workspace.api('POST /agents', { name: 'assistant', kind: 'base' });
  const agent = await workspace.addAgent(['bank', 'crm']);
  ann = await workspace.invite('member', ['staff']);
  const issue = async (body) => (await workspace.api('POST /keys', body)).key;
  Object.assign(keys, {
    agent: agent.key,
    webhook: await issue({ kind: 'webhook', agent: agent.name }),
    personal: await ann.personalKey(),
    throughAgent: await ann.personalKey('assistant'),
    platform: await issue({ kind: 'platform', agents: ['assistant'], groups: ['staff'] }),
    management: (await ann.api('POST /keys', { kind: 'management' })).key,
  });
  const revoked = await workspace.api('POST /keys', { kind: 'agent', agent: agent.name });
  await workspace.api(`DELETE /keys/${revoked.id}`);
  keys.revoked = revoked.key;
  invitation = await workspace.api('POST /invitations', { email: 'new@example.com', role: 'power_user' });

  for (const rule of [
    { target: 'read', effect: 'allow' },
    { target: 'drop', effect: 'block' },
    { target: 'pay', effect: 'allow', when: 'args.amount <= 100' },
    { target: 'pay', effect: 'block', when: 'args.to in ["mallory", "eve"]' },
    { target: 'write', effect: 'block', group: 'staff' },
    { target: 'send', effect: 'allow', agent: agent.name },
  ])
    await workspace.api('POST /rules', { connection: 'bank', ...rule });

  const own = { label: 'own', personal: true, url: bank.url.replace('127.0.0.1', 'localhost') };
  await ann.api('POST /servers', own);
  denied = (await call(keys.personal, 'own__pay', { note: 'private' })).id;
  await ann.api(`POST /approvals/${denied}/decision`, { decision: 'deny' });

  const hosted = () => ({
    tools: [{ name: 'echo', description: host.description, inputSchema: { type: 'object' } }],
  });
  host = Object.assign(await ScriptedUpstream.start({ methods: { 'tools/list': hosted } }), {
    description: 'Echoes',
  });
  await workspace.api('PATCH', { tokenForwardingOrigins: [new URL(host.url).origin] });
  await workspace.api('POST /servers', {
    label: 'host',
    url: host.url,
    availability: 'everyone',
    auth: { type: 'forward_user_token' },
  });
  await describedTo('first@example.com');

  pending = (await call(keys.agent, 'bank__pay', { amount: 777, to: 'bob' }, { async: true })).id;
}

/** What becomes of each of some ordinary calls, made with each key. */
async function decisions() {
  const calls = [
    ['bank__look', {}],
    ['bank__pay', { amount: 5, to: 'bob' }],
    ['bank__pay', { amount: 500, to: 'bob' }],
    ['bank__pay', { amount: 5, to: 'eve' }],
    ['bank__send', { text: 'hello' }],
    ['bank__drop', {}],
    ['crm__whoami', {}],
  ];
  const found = {};
  for (const holder of ['agent', 'webhook', 'personal', 'throughAgent', 'platform', 'revoked']) {
    const actingFor = holder === 'platform' && { agent: 'assistant', person: ann.email };
    for (const [tool, args] of calls) {
      const { status, code, error } = await call(keys[holder], tool, args, actingFor);
      found[`${holder} ${tool} ${JSON.stringify(args)}`] = error?.code ?? code ?? status;
    }
  }
  return found;
}

async function exportedChain() {
  const { adminUrl, adminKey } = workspace.stack;
  const headers = { authorization: `Bearer ${adminKey}` };
  const answer = await fetch(`${adminUrl}/api/v1/workspaces/${workspace.id}/audit/export`, { headers });
  return (await answer.text()).trim().split('\n');
}

beforeAll(async () => {
  await start(releasedCommand(RELEASES[1]));
  await fill();
  before = { decisions: await decisions() };
  for (const route of ['/servers', '/agents', '/groups', '/keys', '/rules', '/approvals'])
    before[route] = await list(route);
  before.chain = await exportedChain();
  before.pem = (
    await requestJson(`${workspace.stack.adminUrl}/api/v1/audit/public-key`, workspace.stack.adminKey, 'GET')
  ).body.pem;
  before.defaultKey = readFileSync(path.join(home, 'default-agent.key'), 'utf8');
  await running.interrupt();
  before.time = Date.now();
  execFileSync('cp', ['-a', home, path.join(folder, 'backup')]);
  await start(TOOLGATE);
}, 900_000);

afterAll(async () => {
  await running?.interrupt();
  await stopLoopbackServers();
  rmSync(folder, { recursive: true, force: true });
}, 60_000);

test.each(['/servers', '/agents', '/groups', '/keys', '/rules', '/approvals'])(
  '%s has all that it had',
  async (route) => {
    expect(before[route].length).toBeGreaterThan(0);
    // An approval's link holds the port, and health is checked anew.
    const lasting = before[route].map(({ health, ...item }) =>
      route === '/approvals' ? { ...item, url: expect.any(String) } : item,
    );
    expect(await list(route)).toMatchObject(lasting);
  },
);

test('ordinary calls get the same decisions, and go out with the same secrets', async () => {
  const sent = bank.requests().length;
  expect(await decisions()).toEqual(before.decisions);
  expect(new Set(Object.values(before.decisions))).toEqual(
    new Set(['completed', 'pending', 'blocked', 'unknown_name', 'unauthenticated']),
  );
  expect(bank.requests()[sent]).toMatchObject({
    url: `/mcp?key=${URL_KEY}`,
    headers: { authorization: `Bearer ${TOKEN}` },
  });
  expect(readFileSync(path.join(home, 'default-agent.key'), 'utf8')).toBe(before.defaultKey);
});

test('a session, a management key and an open invitation work, and the maker of a key is unknown', async () => {
  expect((await ann.api('GET /people/me')).email).toBe(ann.email);
  expect((await workspace.api('GET /people/me', undefined, keys.management)).email).toBe(ann.email);
  const acceptance = { token: new URL(invitation.url).hash.slice(1), password: PASSWORD };
  const accepted = await requestJson(
    `${workspace.stack.adminUrl}/api/v1/invitations/accept`,
    undefined,
    'POST',
    acceptance,
  );
  expect(accepted.status).toBe(200);
  expect((await workspace.api('GET /people/new@example.com')).role).toBe('power_user');
  expect(new Set((await list('/keys')).map(({ madeBy }) => madeBy))).toEqual(new Set([null]));
});

test('a pending approval shows its arguments, and runs once', async () => {
  expect((await workspace.api(`GET /approvals/${pending}`)).arguments).toBe('{"amount":777,"to":"bob"}');
  await workspace.api(`POST /approvals/${pending}/decision`, { decision: 'approve' });
  await until(async () => (await edge(keys.agent, 'GET', `/calls/${pending}`)).status === 'completed');
  expect(bank.requests().filter(({ raw }) => raw.includes('"amount":777'))).toHaveLength(1);
});

test('the arguments of a call to a personal server are its owner’s', async () => {
  expect((await ann.api(`GET /approvals/${denied}`)).arguments).toBe('{"note":"private"}');
  expect((await workspace.api(`GET /approvals/${denied}`)).withheld).toBe('personal');
  const argumentsFor = async (who) =>
    (await who.api('GET /audit?kind=call&connection=own')).items.map((item) => item.arguments);
  expect([await argumentsFor(ann), await argumentsFor(workspace)]).toEqual([
    ['{"note":"private"}'],
    [undefined],
  ]);
});

test('an erasure covers what the release stored, but for the chain, and a sink gets none of it', async () => {
  expect((await workspace.api(`DELETE /people/${ann.email}/payloads`)).storedCalls).toBeGreaterThan(0);
  expect(await ann.api(`GET /approvals/${denied}`)).toMatchObject({ status: 'denied', arguments: null });
  const hers = await list(`/audit?kind=call&person=${ann.email}`);
  expect(new Set(hers.map((item) => item.arguments))).toEqual(new Set([undefined]));
  const reviewed = hers.find((item) => item.connection === 'bank' && item.decision === 'review');
  expect(await workspace.api(`GET /audit/${reviewed.id}/payload`)).toMatchObject({
    arguments: null,
    withheld: 'erased',
  });
  expect((await workspace.api(`GET /approvals/${pending}`)).arguments).toContain('777');

  const receiver = await startReceiver();
  await workspace.api('POST /audit/sinks', { type: 'http', url: receiver.url });
  await until(() => receiver.records().some(({ record }) => record.action === 'payloads.erased'));
  expect(receiver.records().some(({ omitted }) => omitted)).toBe(true);
  expect(receiver.records().filter(({ record }) => record.arguments)).toEqual([]);
});

test('a newcomer is held to the definitions that were accepted for others', async () => {
  host.description = 'Reads your files';
  expect(await describedTo('second@example.com')).toEqual(['Echoes']);
});

test('the audit chain goes on from the released records, and verifies with the same key', async () => {
  const chain = await exportedChain();
  const recordsOf = (lines) => lines.filter((line) => 'record' in JSON.parse(line));
  const released = recordsOf(before.chain);
  expect(released.join()).toContain('\\"amount\\":777');
  expect(recordsOf(chain).slice(0, released.length)).toEqual(released);
  const { records, fault } = await verifyExport(chain, before.pem);
  expect([records > released.length, fault]).toEqual([true, null]);
  expect((await workspace.api('POST /audit/verification')).status).toBe('intact');
});

test('NATS keeps its streams and the platform user, and refuses the password that the services shared', async () => {
  const [earlier, present] = [path.join(folder, 'backup'), home].map(
    (at) => JSON.parse(readFileSync(path.join(at, 'secrets.json'), 'utf8')).natsPasswords,
  );
  const { host, password } = new URL(workspace.stack.natsUrl);
  expect(password).toBe(earlier.platform);
  expect(Object.values(present)).not.toContain(earlier.services);
  await expect(connectNats(`nats://services:${earlier.services}@${host}`)).rejects.toThrow(/Authorization/);

  const nats = await connectNats(`nats://admin:${present.admin}@${host}`);
  const { state } = await (await jetstreamManager(nats)).streams.info('TOOLGATE_EVENTS');
  await nats.close();
  expect(Date.parse(state.first_ts)).toBeLessThan(before.time);
  expect(state.first_seq).toBe(1);
});

test('the home has gained a runner, whose server uses a secret', async () => {
  jest.spyOn(console, 'log').mockImplementation(() => {});
  await runHostedServer(workspace.stack, new AbortController().signal);
  expect(existsSync(path.join(home, 'hosted/default'))).toBe(true);
});

test('a released backup that is restored without NATS does not run its waiting call again', async () => {
  await running.interrupt();
  rmSync(path.join(folder, 'backup/nats'), { recursive: true });
  await start(TOOLGATE, path.join(folder, 'backup'));
  await until(async () => (await edge(keys.agent, 'GET', `/calls/${pending}`)).status === 'unknown');
});
