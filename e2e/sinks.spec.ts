import { secretIds, watchPlaces } from '#testing/inspection';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { cliOf, saved } from './cli/cli-runner.js';
import { expectWholeLog, startReceiver } from './sinks/receiver.js';

let workspace, receiver;
beforeEach(async () => {
  workspace = await TestWorkspace.create();
  receiver = await startReceiver();
});
afterEach(async () => {
  for (const { id } of (await workspace.api('GET /audit/sinks')).items)
    await workspace.api(`DELETE /audit/sinks/${id}`);
});

const add = (fields = {}, as = workspace) =>
  as.api('POST /audit/sinks', { type: 'http', url: receiver.url, ...fields });
const change = (name) => workspace.api('POST /groups', { name });
const viewWhen = ({ id }, fields) =>
  until(async () => {
    const view = await workspace.api(`GET /audit/sinks/${id}`);
    expect(view).toMatchObject(fields);
    return view;
  });

test('a sink gets the whole chain without payloads, beside one that hangs, and its secrets go nowhere else', async () => {
  const places = await watchPlaces(workspace.stack);
  await workspace.api('PATCH ', { auditArguments: true });
  await workspace.addServer('a', (await ScriptedUpstream.start({ tools: { pay: () => 'the-result' } })).url);
  const client = await workspace.client(['a']);
  const hanging = await startReceiver(() => new Promise(() => {}));
  await add({ url: hanging.url });
  await until(() => hanging.requests.length === 1);

  const sink = await add({
    url: `${receiver.url}/raw?channel=sink-url-secret`,
    headers: { Authorization: 'Splunk sink-header-secret' },
  });
  expect(sink).toMatchObject({
    url: `${receiver.url}/raw?***`,
    headerNames: ['authorization'],
    lostRecords: 0,
  });
  await client.call('a__pay', { iban: 'the-argument' });
  await expectWholeLog(workspace, receiver);
  await viewWhen(sink, { status: 'healthy', lagRecords: 0, lagSeconds: 0, lastError: null });
  expect(receiver.requests[0]).toMatchObject({
    url: '/raw?channel=sink-url-secret',
    headers: { authorization: 'Splunk sink-header-secret', 'content-type': 'application/x-ndjson' },
  });
  expect(receiver.lines.join()).toContain('"tool":"pay"');
  expect(receiver.lines.join()).not.toMatch(/the-argument|the-result|sink-\w+-secret/);
  expect(hanging.mostAtOnce).toBe(1);
  expect(JSON.stringify(await places())).not.toMatch(/sink-\w+-secret/);
});

test('a failing sink shows its lag, writes no records, waits as it is told, and goes on after a test', async () => {
  receiver.answer = () => [429, { 'retry-after': '120' }];
  const sink = await add();
  const { lagRecords } = await viewWhen(sink, { status: 'failing', lastError: 'It answered HTTP 429.' });
  const [{ waits }] = await workspace.sql(
    "SELECT retry_at > now() + interval '60 s' AS waits FROM audit.sink_cursors WHERE id = $1",
    [sink.id],
  );
  expect([lagRecords, waits]).toEqual([(await workspace.audit('')).length, true]);
  expect(await workspace.api(`POST /audit/sinks/${sink.id}/test`)).toEqual({
    sequence: 1,
    error: 'It answered HTTP 429.',
  });
  receiver.answer = () => undefined;
  expect(await workspace.api(`POST /audit/sinks/${sink.id}/test`)).toEqual({ sequence: 1, error: null });
  expect(await expectWholeLog(workspace, receiver)).toBe(lagRecords);
});

test('a batch that is too large is split, and a record that is too large alone is not passed by', async () => {
  for (const name of ['a', 'b', 'c', 'huge', 'e']) await change(name);
  receiver.answer = ({ lines, body }) => (lines.length > 2 || body.includes('huge') ? [413] : undefined);
  const sink = await add();
  await viewWhen(sink, {
    lastError: 'It answered HTTP 413. Record 5 alone is too large for it.',
    lagRecords: 3,
  });
  receiver.answer = () => undefined;
  await expectWholeLog(workspace, receiver);
});

test('OTLP goes to /v1/logs, and what a receiver rejects is counted and not sent again', async () => {
  receiver.answer = () => [200, {}, JSON.stringify({ partialSuccess: { rejectedLogRecords: '1' } })];
  const sink = await add({ type: 'otlp' });
  await viewWhen(sink, {
    status: 'failing',
    lastError: expect.stringMatching(/^It rejected 1 of/),
    lagRecords: 0,
  });
  const lostRecords = receiver.requests.length;
  receiver.answer = () => [200, {}, '{"partialSuccess":{}}'];
  await change('a');
  expect(await expectWholeLog(workspace, receiver)).toBe(receiver.lines.length);
  await viewWhen(sink, { status: 'healthy', lostRecords });
  expect(receiver.requests[0]).toMatchObject({
    url: '/v1/logs',
    headers: { 'content-type': 'application/json' },
  });
});

test('headers follow neither a redirect nor a new origin, and an edit keeps the place in the log', async () => {
  const other = await startReceiver();
  await workspace.audit('');
  const sink = await add({ headers: { 'x-key': 'first' }, from: 'now' });
  await viewWhen(sink, { status: 'healthy', lagRecords: 0 });
  expect(receiver.records().map(({ record }) => record.action)).toEqual(['sink.created']);

  const path = `/audit/sinks/${sink.id}`;
  receiver.answer = () => [307, { location: other.url }];
  await workspace.api(`PATCH ${path}`, { url: `${receiver.url}/moved` });
  await viewWhen(sink, { lastError: expect.stringContaining('Redirects are not followed') });
  expect(receiver.requests.at(-1)).toMatchObject({ url: '/moved', headers: { 'x-key': 'first' } });
  expect((await workspace.request(`PATCH ${path}`, { url: other.url })).body.code).toBe(
    'credential_required',
  );
  expect(other.requests).toEqual([]);

  await workspace.api(`PATCH ${path}`, { url: other.url, headers: {} });
  await viewWhen(sink, { status: 'healthy', lagRecords: 0 });
  expect(other.records()[0].sequence).toBe(receiver.records()[0].sequence + 1);
  expect(other.requests[0].headers).not.toHaveProperty('x-key');
});

test('a sink that is removed while a batch is on its way leaves no cursor and no secret', async () => {
  const { promise, resolve } = Promise.withResolvers();
  receiver.answer = () => promise;
  const { id } = await add({ headers: { 'x-key': 'first' } });
  await until(() => receiver.requests.length === 1);
  await workspace.api(`DELETE /audit/sinks/${id}`);
  resolve(undefined);
  await until(async () => (await secretIds(workspace.stack, workspace.id)).length === 0);
  await until(
    async () => (await workspace.sql('SELECT FROM audit.sink_cursors WHERE id = $1', [id])).length === 0,
  );
  expect(receiver.requests).toHaveLength(1);
});

test('a sink outlives the admin who last chose its URL, and is flagged until it is adopted', async () => {
  const [ann, bob] = [await workspace.invite('admin'), await workspace.invite('admin')];
  const { id } = await add({}, ann);
  await bob.api(`PATCH /audit/sinks/${id}`, { url: `${receiver.url}/bob` });
  await ann.api(`DELETE /people/${bob.email}`);
  await viewWhen({ id }, { madeBy: ann.email, owner: null, orphaned: `${bob.email} was removed` });
  await until(() => receiver.lines.join().includes('sink.orphaned'));
  expect(await ann.api(`POST /audit/sinks/${id}/adopt`)).toMatchObject({ owner: ann.email, orphaned: null });
});

test('a workspace file makes, exports, moves and prunes a sink, and asks for its secrets only when needed', async () => {
  const cli = cliOf(workspace);
  const apply = (text, stdin = '') =>
    cli.run(`apply ${saved('w.yaml', text)} --prune --secrets-stdin`, { stdin });
  const file = `sinks:\n  siem: { type: http, url: '${receiver.url}/in?***', headerNames: [X-Key] }\n`;
  expect((await apply(file)).stdout).toContain('Secrets needed: sinks/siem.url, sinks/siem.header.x-key');
  await apply(file, `sinks/siem.url=${receiver.url}/in?token=1\nsinks/siem.header.x-key=first\n`);
  await until(() => receiver.requests.length > 0);
  expect(receiver.requests[0]).toMatchObject({ url: '/in?token=1', headers: { 'x-key': 'first' } });
  expect((await apply(await cli.ok('export'))).stdout).toContain('Nothing to change');
  expect((await apply(file.replace('type: http', 'type: otlp'))).stderr).toContain('cannot be changed');

  await apply(file.replace('/in?***', '/moved'));
  await until(() =>
    receiver.requests.some(({ url, headers }) => url === '/moved' && headers['x-key'] === 'first'),
  );
  await apply('sinks: []');
  expect((await workspace.api('GET /audit/sinks')).items).toEqual([]);
});

test.each([
  [{ type: 'syslog' }, /type/],
  [{ url: 'ftp://127.0.0.1' }, /http or https/],
  [{ url: 'http://127.0.0.1/***' }, /whole URL/],
  [{ headers: { Host: 'a' } }, /sets .*host/],
  [{ headers: { 'x-key': '' } }, /x-key/],
])('%j is refused', async (fields, reason) => {
  const { status, body } = await workspace.request('POST /audit/sinks', {
    type: 'http',
    url: receiver.url,
    ...fields,
  });
  expect([status, JSON.stringify(body)]).toEqual([400, expect.stringMatching(reason)]);
});
