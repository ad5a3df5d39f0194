import { ScriptedUpstream } from '#testing/scripted-upstream';
import { startTestStack } from '#testing/test-stack';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { expectWholeLog, startReceiver } from './sinks/receiver.js';

/** Set SINK_OUTAGE_SECONDS=60 to reach the longest back-off several times. */
const OUTAGE_SECONDS = Number(process.env.SINK_OUTAGE_SECONDS ?? 8);

let stack, workspace, receiver, sink;
beforeAll(async () => {
  stack = await startTestStack({ replicas: { audit: 2 } });
}, 120_000);
afterAll(() => stack.stop());

const view = () => workspace.api(`GET /audit/sinks/${sink.id}`);
const change = (name) => workspace.api('POST /groups', { name });
const caughtUp = () => until(async () => (await view()).lagRecords === 0);

beforeEach(async () => {
  workspace = await TestWorkspace.create(stack);
  receiver = await startReceiver();
  sink = await workspace.api('POST /audit/sinks', { type: 'http', url: receiver.url });
  await caughtUp();
});
afterEach(() => workspace.api(`DELETE /audit/sinks/${sink.id}`));

test('a sink that is down during a restart of the audit service ends with every record', async () => {
  await workspace.addServer('a', (await ScriptedUpstream.start({ tools: { echo: () => 'hi' } })).url);
  const client = await workspace.client(['a']);
  let calls = 0;
  const call = async () => {
    expect(await client.text('a__echo')).toBe('hi');
    calls++;
  };
  await receiver.stop();
  await until(() => call().then(async () => (await view()).status === 'failing'));
  await Promise.all([stack.stopService('audit', 0, 'SIGKILL'), stack.stopService('audit', 1)]);
  await call();
  expect(await view()).toMatchObject({ status: 'unknown', lagRecords: null });
  await Promise.all([stack.startService('audit', 0), stack.startService('audit', 1)]);
  await until(() => call().then(async () => (await view()).lagSeconds > OUTAGE_SECONDS), 90_000);

  await receiver.start();
  await expectWholeLog(workspace, receiver, 40_000);
  await caughtUp();
  expect(new Set(receiver.lines.filter((line) => line.includes('"outcome":"success"'))).size).toBe(calls);
  expect(receiver.mostAtOnce).toBe(1);
}, 180_000);

test('the batch of a replica that is killed is sent by another, and no transaction waits for the receiver', async () => {
  await stack.stopService('audit', 1);
  receiver.answer = () => new Promise(() => {});
  await change('a');
  await until(() => receiver.requests.at(-1).body.includes('group.created'));
  await until(async () => {
    const open = await workspace.sql(
      "SELECT FROM pg_stat_activity WHERE application_name = 'toolgate-audit' AND state <> 'idle'",
    );
    return open.length === 0;
  }, 5000);
  await stack.stopService('audit', 0, 'SIGKILL');
  receiver.answer = () => undefined;
  await stack.startService('audit', 1);
  await expectWholeLog(workspace, receiver, 40_000);
  expect(receiver.mostAtOnce).toBe(1);
}, 90_000);

/** What a failover does to the chain: the records after this one were never there. */
const takeBackTo = (sequence) =>
  workspace.sql(
    `WITH lost AS (DELETE FROM audit.records WHERE workspace = $1 AND sequence > $2)
     UPDATE audit.chains SET (sequence, hash) = (SELECT sequence, hash FROM audit.records WHERE workspace = $1 AND sequence = $2)
     WHERE workspace = $1`,
    [workspace.id, sequence],
  );
const subjects = () => receiver.records().map(({ sequence, record }) => `${sequence} ${record.subject}`);

test('a record that takes the number of one that was lost on its way is sent too', async () => {
  const { promise, resolve } = Promise.withResolvers();
  receiver.answer = () => promise;
  await change('lost');
  await until(() => receiver.requests.at(-1).body.includes('"lost"'));
  await takeBackTo(2);
  await change('kept');
  await workspace.audit('');
  resolve(undefined);
  await until(() => subjects().includes('3 kept'));
  expect(subjects().slice(2)).toEqual(['3 lost', '3 kept']);
});

test('a sink starts again when the chain is restored to before its cursor', async () => {
  await change('lost');
  await caughtUp();
  await takeBackTo(2);
  await change('kept');
  await change('next');
  await until(() => subjects().includes('4 next'));
  expect(subjects()).toContain('3 kept');
});

test('records that are trimmed before a sink has had them are counted, and the log says so once', async () => {
  receiver.answer = () => [503];
  for (const name of ['a', 'b', 'c']) await change(name);
  await until(async () => (await view()).status === 'failing');
  await workspace.sql('DELETE FROM audit.records WHERE workspace = $1 AND sequence <= 4', [workspace.id]);
  await until(async () => (await view()).lostRecords === 2);
  receiver.answer = () => undefined;
  await caughtUp();
  expect(receiver.records().slice(2)).toMatchObject([
    { sequence: 5 },
    { sequence: 6, record: { action: 'sink.skipped', details: { from: 3, through: 4 } } },
  ]);
});
