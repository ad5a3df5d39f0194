import { createHash, randomUUID } from 'node:crypto';
import { jetstream } from '@nats-io/jetstream';
import { subjects } from '#contracts/subjects';
import { connectNats, dumpPostgres } from '#testing/inspection';
import { serveOnLoopback } from '#testing/loopback-server';
import { ProviderMock } from '#testing/provider-mock';
import { requestJson } from '#testing/request-json';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { LEGACY, MODERN, startTaskServer, taskClient } from './tasks/task-client.js';

let workspace, upstream;
beforeEach(async () => {
  const tools = {
    shout: ({ message }) => message.toUpperCase(),
    large: () => 'é'.repeat(200_000),
    broken: () => Promise.reject({ code: -32000, message: 'It broke' }),
  };
  [workspace, upstream] = await Promise.all([TestWorkspace.create(), ScriptedUpstream.start({ tools })]);
  await workspace.addServer('s', upstream.url, { availability: 'everyone' });
});

const keepAll = () => workspace.api('PATCH', { auditArguments: true, auditResults: true });
const payloadOf = ({ id }, reader = workspace) => reader.api(`GET /audit/${id}/payload`);
const payloads = async () => Promise.all((await workspace.audit()).map((item) => payloadOf(item)));
const changes = async (action) =>
  (await workspace.audit('kind=change')).filter((item) => item.action === action);
const edge = async (key, route, body) => {
  const [method, path] = route.split(' ');
  return (await requestJson(`${workspace.stack.edgeUrl}/v1${path}`, key, method, body)).body;
};
const ended = (key, id) =>
  until(async () => {
    const call = await edge(key, `GET /calls/${id}`);
    return call.status === 'completed' && call;
  });

test('results, errors and the beginning of large ones are kept, fit their digests, and are nowhere else', async () => {
  const { key } = await workspace.addAgent(['s']);
  const client = await workspace.connect(key);
  await client.call('s__shout', { message: 'before' });
  await workspace.api('PATCH', { auditResults: true });
  const message = `word ${randomUUID()}`;
  await client.call('s__shout', { message });
  await client.call('s__broken').catch(() => undefined);
  await client.call('s__large');
  await ended(
    key,
    (await edge(key, 'POST /calls', { tool: 's__shout', arguments: { message }, async: true })).id,
  );

  const [before, ...kept] = await payloads();
  expect(before).toEqual({ id: before.id, arguments: null, result: null, withheld: null });
  expect(kept).toMatchObject([
    { arguments: null, result: expect.stringContaining(message.toUpperCase()), resultCut: false },
    { resultKind: 'error', result: expect.stringContaining('It broke') },
    { resultKind: 'result', resultCut: true, resultEncoding: 'utf8' },
    { result: expect.stringContaining(message.toUpperCase()) },
  ]);
  expect([kept[2].resultBytes > 400_000, Buffer.byteLength(kept[2].result) <= 65_536]).toEqual([true, true]);

  const { adminUrl, adminKey } = workspace.stack;
  const headers = { authorization: `Bearer ${adminKey}` };
  const exports = ['', '/export', '/export?kind=call', '/export?format=csv'].map(async (path) =>
    (await fetch(`${adminUrl}/api/v1/workspaces/${workspace.id}/audit${path}`, { headers })).text(),
  );
  const places = await Promise.all([...exports, dumpPostgres(workspace.stack)]);
  for (const { result, resultSalt, resultBytes } of kept) {
    const digest = createHash('sha256').update([resultSalt, resultBytes, result].join('\n')).digest('hex');
    expect(places[1]).toContain(digest);
    expect(places.some((text) => text.includes(resultSalt))).toBe(false);
  }
  expect(places.some((text) => text.includes(message.toUpperCase()))).toBe(false);
});

test('a result is kept as it is redacted, and not at all if it is withheld', async () => {
  await keepAll();
  const inspection = { connection: 's', on: 'results', detect: ['email'], action: 'redact' };
  const { id } = await workspace.api('POST /inspections', inspection);
  const client = await workspace.client(['s']);
  await client.call('s__shout', { message: 'write to ann@example.com' });
  await workspace.api(`PATCH /inspections/${id}`, { action: 'block' });
  await client.call('s__shout', { message: 'write to ann@example.com' }).catch(() => undefined);
  const [redacted, withheld] = await payloads();
  expect(redacted.result).toContain('WRITE TO');
  expect(redacted.result).not.toContain('ANN@');
  expect(withheld.result).toBeNull();
  expect(withheld.resultDigest).toBeUndefined();
});

test('arguments that no inspection has seen are kept masked, or not at all', async () => {
  await keepAll();
  const inspection = { connection: 's', on: 'arguments', action: 'redact' };
  await workspace.api('POST /inspections', { ...inspection, detect: ['card'] });
  const client = await workspace.connect((await workspace.addAgent(['s'], { toolMode: 'search' })).key);
  const card = 4111111111111111;
  await client.call('toolgate__call_tool', { name: 's__shout', Arguments: { card } });
  await client.call('toolgate__check_call', { tool: 's__shout', arguments: { card } });

  let status = 200;
  const { origin: url } = await serveOnLoopback((_request, response) => {
    response.writeHead(status).end('{"findings":[]}');
  });
  await workspace.api('POST /inspections', { ...inspection, detect: [{ name: 'names', url }] });
  await workspace.api('POST /rules', { connection: 's', target: 'large', effect: 'block' });
  await client.call('s__shout', { message: 'seen' });
  await client.call('s__large', { message: 'Ann' });
  await client.call('toolgate__check_call', { tool: 's__shout', arguments: { message: 'Ann' } });
  status = 500;
  await client.call('s__shout', { message: 'Ann' });

  // Two of these can start in one millisecond, and then have no order.
  const kept = (await workspace.audit()).map((item) => [item.tool, JSON.parse(item.arguments ?? 'null')]);
  expect(kept.sort()).toEqual(
    [
      ['call_tool', null],
      ['check_call', { tool: 's__shout', arguments: { card: '[redacted:card]' } }],
      ['shout', { message: 'seen' }],
      ['large', null],
      ['check_call', null],
      ['shout', null],
    ].sort(),
  );
});

test('a check keeps no arguments that the connection itself would not keep', async () => {
  await keepAll();
  await workspace.api('PATCH /servers/s', { auditArguments: false });
  const client = await workspace.client(['s']);
  await client.call('toolgate__check_call', { tool: 's__shout', arguments: { message: 'private' } });
  expect(await payloads()).toMatchObject([{ arguments: null }]);
});

test('the chain refuses a record that holds a result, as an earlier release would append it', async () => {
  await keepAll();
  await (await workspace.client(['s'])).call('s__shout', { message: 'x' });
  const [{ id }] = await payloads();
  const appended = workspace.sql(
    `INSERT INTO audit.records SELECT workspace, 999, stored_at, hash, $2, id, phase, kind, time
     FROM audit.records WHERE id = $1`,
    [id, JSON.stringify({ id, result: { kept: { result: 'X', resultSalt: '' } } })],
  );
  await expect(appended).rejects.toThrow('must not enter the audit chain');
});

test("the result of an upstream's task is kept with the item that has its end", async () => {
  await workspace.addServer('t', (await startTaskServer(LEGACY, async () => 'all done')).url, {
    auditResults: true,
  });
  const client = await taskClient(workspace, (await workspace.addAgent(['t'])).key, MODERN);
  await client.result((await client.start('t__job')).taskId);
  await until(async () => (await payloads()).some(({ result }) => result?.includes('all done')));
});

test("an account's answer is kept while it streams", async () => {
  const api = await ProviderMock.start();
  const gmail = await api.addAccount(workspace, 'gmail');
  await workspace.api('PATCH /accounts/gmail', { auditResults: true });
  api.handler = (_seen, response) =>
    response.writeHead(404, { 'content-type': 'text/plain' }).end(`${api.token} ${'x'.repeat(300_000)}`);
  const { text } = await gmail.send('GET /gmail/v1/users/me/messages');
  const [payload] = await until(async () => {
    const found = await payloads();
    return found[0].result && found;
  });
  expect(payload).toMatchObject({
    ...{ status: 404, resultKind: 'http', resultContentType: 'text/plain' },
    ...{ result: text.slice(0, 65_536), resultBytes: text.length, resultCut: true },
  });
  expect(payload.result).not.toContain(api.token);
});

test("a connection's settings come before the workspace's, and only admins change them", async () => {
  const [power, admin] = await Promise.all([workspace.invite('power_user'), workspace.invite('admin')]);
  const client = await workspace.client(['s']);
  await workspace.api('PATCH /servers/s', { auditArguments: true, auditResults: true });
  await client.call('s__shout', { message: 'one' });
  await keepAll();
  await admin.api('PATCH /servers/s', { auditArguments: false, auditResults: false });
  await client.call('s__shout', { message: 'two' });
  await workspace.api('PATCH /servers/s', { auditArguments: null, auditResults: null });
  await client.call('s__shout', { message: 'three' });
  expect((await payloads()).map((payload) => [payload.arguments, payload.result !== null])).toEqual([
    ['{"message":"one"}', true],
    [null, false],
    ['{"message":"three"}', true],
  ]);

  const own = { label: 'own', url: upstream.url.replace('127.0.0.1', 'localhost'), personal: true };
  const answers = await Promise.all([
    power.request('PATCH /servers/s', { auditResults: false }),
    power.request('POST /servers', { label: 'new', url: upstream.url, auditArguments: false }),
    power.request('POST /servers', { ...own, auditResults: false }),
    admin.request('POST /servers', { ...own, auditResults: false }),
    power.request('PATCH /servers/s', { name: 'Renamed', auditResults: null }),
  ]);
  expect(answers.map(({ status }) => status)).toEqual([403, 403, 403, 403, 200]);
});

test("admins and auditors read payloads, each time on record, but not those of others' personal connections", async () => {
  const [ann, auditor, power] = await Promise.all(
    ['member', 'auditor', 'power_user'].map((role) => workspace.invite(role)),
  );
  await keepAll();
  const url = upstream.url.replace('127.0.0.1', 'localhost');
  await ann.api('POST /servers', { label: 'own', personal: true, url, defaultEffect: 'allow' });
  const client = await workspace.connect(await ann.personalKey());
  for (const tool of ['s__shout', 'own__shout']) await client.call(tool, { message: 'matter' });
  await workspace.api('PATCH', { sharePersonalArguments: true });
  await client.call('own__shout', { message: 'matter' });

  const calls = await workspace.audit();
  expect((await power.request(`GET /audit/${calls[0].id}/payload`)).status).toBe(403);
  const read = [];
  for (const call of calls) read.push(await payloadOf(call, auditor));
  expect(read.map(({ withheld }) => withheld)).toEqual([null, 'personal', null]);
  expect(read.map((payload) => /matter/i.test(JSON.stringify(payload)))).toEqual([true, false, true]);
  expect(read[1].resultBytes).toBeUndefined();
  expect(await changes('payload.read')).toMatchObject(
    [['arguments', 'result'], [], ['arguments', 'result']].map((shown, at) => ({
      ...{ actor: auditor.email, subject: calls[at].id },
      details: { person: ann.email, shown },
    })),
  );
  const other = await TestWorkspace.create();
  expect((await other.request(`GET /audit/${calls[0].id}/payload`)).status).toBe(404);
});

test("erasing a removed person's payloads covers their approvals, spares others, and leaves the chain verifying", async () => {
  await keepAll();
  await workspace.api('POST /rules', { connection: 's', target: 'shout', effect: 'review' });
  const ann = await workspace.invite('member');
  const key = await ann.personalKey();
  const { id } = await edge(key, 'POST /calls', {
    tool: 's__shout',
    arguments: { message: 'hers' },
    async: true,
  });
  await workspace.api(`POST /approvals/${id}/decision`, { decision: 'approve' });
  await ended(key, id);
  await (await workspace.connect(key)).call('s__large');
  await (await workspace.client(['s'])).call('s__large');
  await workspace.audit();
  await workspace.api(`DELETE /people/${ann.email}`);

  expect(await workspace.api(`DELETE /people/${ann.email.toUpperCase()}/payloads`)).toMatchObject({
    ...{ person: ann.email, records: 3, storedCalls: 1, unfinishedCalls: 0 },
  });
  expect((await payloads()).map(({ withheld }) => withheld)).toEqual(['erased', 'erased', 'erased', null]);
  expect(
    await workspace.sql('SELECT person FROM audit.payloads WHERE workspace = $1', [workspace.id]),
  ).toEqual([{ person: null }]);
  expect(await workspace.api(`GET /approvals/${id}`)).toMatchObject({ status: 'approved', arguments: null });
  expect((await workspace.request('GET /audit')).text).not.toContain('hers');
  expect(await changes('payloads.erased')).toMatchObject([{ subject: ann.email }]);
  expect(await workspace.api('POST /audit/verification')).toMatchObject({ status: 'intact' });
  expect((await workspace.request('DELETE /people/nobody/payloads')).text).toContain(
    'must be an email address',
  );
});

test('after an erasure nothing runs twice, a waiting call is spared, and later calls are kept', async () => {
  await keepAll();
  await workspace.api('POST /rules', { connection: 's', target: 'large', effect: 'review' });
  const ann = await workspace.invite('member');
  const key = await ann.personalKey();
  const once = { tool: 's__shout', arguments: { message: 'once' }, idempotencyKey: 'k' };
  expect((await edge(key, 'POST /calls', once)).status).toBe('completed');
  const waiting = await edge(key, 'POST /calls', { tool: 's__large', arguments: { n: 1 }, async: true });

  expect(await workspace.api(`DELETE /people/${ann.email}/payloads`)).toMatchObject({
    storedCalls: 1,
    unfinishedCalls: 1,
  });
  expect(await edge(key, 'POST /calls', once)).toMatchObject({ error: { code: 'expired', ran: 'unknown' } });
  expect(upstream.requests()).toHaveLength(1);
  await workspace.api(`POST /approvals/${waiting.id}/decision`, { decision: 'approve' });
  await ended(key, waiting.id);
  expect((await payloads()).at(-1)).toMatchObject({ arguments: '{"n":1}', resultCut: true });
});

test('records that arrive after an erasure, or with it, bring nothing back', async () => {
  const nats = await connectNats(workspace.stack.internals.natsUrl);
  const publish = (...records) => jetstream(nats).publish(subjects.audit, JSON.stringify(records));
  const time = new Date(Date.now() - 60_000).toISOString();
  const kept = { result: 'late', resultKind: 'result', resultEncoding: 'utf8', resultContentType: null };
  const callOf = (person) => {
    const facts = { id: randomUUID(), kind: 'call', workspace: workspace.id };
    const result = { person, time, kept: { ...kept, resultBytes: 4, resultCut: false, resultSalt: '' } };
    return [
      { ...facts, phase: 'end', time: new Date().toISOString(), outcome: 'success', result },
      { ...facts, phase: 'start', time, person, arguments: '"late"' },
    ];
  };
  const owners = async () => {
    await workspace.audit();
    const rows = await workspace.sql('SELECT person FROM audit.payloads WHERE workspace = $1', [
      workspace.id,
    ]);
    return rows.map(({ person }) => person);
  };
  await workspace.api('DELETE /people/ann@example.com/payloads');
  for (const record of [...callOf('ann@example.com'), ...callOf('bob@example.com')]) await publish(record);
  expect(await owners()).toEqual(['bob@example.com']);

  // After a failover, only the erasure's record comes again.
  await publish({
    ...{ id: randomUUID(), kind: 'change', phase: 'whole', workspace: workspace.id, time },
    ...{ action: 'payloads.erased', subject: 'bob@example.com', details: { until: time } },
  });
  await nats.close();
  expect((await workspace.audit()).map((item) => item.arguments)).toEqual([undefined, undefined]);
  await until(async () => (await owners()).length === 0);
});
