import pg from 'pg';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { startTestStack } from '#testing/test-stack';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { passTime } from './quotas/ledger-clock.js';

let stack;
beforeAll(async () => {
  stack = await startTestStack({ replicas: { executor: 2 } });
}, 120_000);
afterAll(() => stack.stop());

async function setUp(quota) {
  const workspace = await TestWorkspace.create(stack);
  // A server without sessions, so that its calls are not all sent to one executor.
  const upstream = await ScriptedUpstream.start({ revision: '2026-07-28' });
  await workspace.addServer('up', upstream.url);
  const client = await workspace.client(['up']);
  const body = { connection: 'up', target: 'echo', limit: 10, window: 3600, ...quota };
  const id = quota && (await workspace.api('POST /quotas', body)).id;
  const call = async () => (await client.call('up__echo')).result?._meta?.['toolgate/error']?.code ?? 'ran';
  return { workspace, upstream, id, call };
}

const restartExecutors = async () => {
  await Promise.all([0, 1].map((index) => stack.stopService('executor', index, 'SIGKILL')));
  await Promise.all([0, 1].map((index) => stack.startService('executor', index)));
};

test('50 racing calls over two executors run exactly 10, and a restart resets nothing', async () => {
  const [{ workspace, upstream, id, call }, old, gone] = [await setUp({}), await setUp({}), await setUp({})];
  const outcomes = await Promise.all(Array.from({ length: 50 }, call));
  expect(outcomes.sort()).toEqual([...Array(40).fill('quota_exceeded'), ...Array(10).fill('ran')]);
  expect(upstream.requests()).toHaveLength(10);

  await Promise.all([old.call(), gone.call()]);
  await old.workspace.api(`PATCH /quotas/${old.id}`, { window: 86_400 });
  await gone.workspace.api(`DELETE /quotas/${gone.id}`);
  for (const each of [old, gone]) await passTime(each.workspace, 80_000);
  await restartExecutors();
  await until(async () => (await call()) === 'quota_exceeded');
  expect(new Set(await Promise.all(Array.from({ length: 10 }, call)))).toEqual(new Set(['quota_exceeded']));
  expect([upstream.requests().length, (await workspace.api(`GET /quotas/${id}`)).used]).toEqual([10, 10]);

  // An executor sweeps when it starts.
  const charges = (quota) =>
    workspace.sql('SELECT FROM executor.quota_charges WHERE quota_id = $1', [quota.id]);
  await until(async () => (await charges(gone)).length === 0);
  expect(await charges(old)).toHaveLength(1);
}, 120_000);

test('without its ledger a quota refuses, unless it only observes, and other calls go on', async () => {
  const all = [await setUp({}), await setUp({ mode: 'observe' }), await setUp()];
  const outcomes = () => Promise.all(all.map(({ call }) => call()));
  await outcomes();
  const { workspace } = all[0];
  await workspace.sql('ALTER TABLE executor.quota_charges RENAME TO away');
  try {
    expect(await outcomes()).toEqual(['unavailable', 'ran', 'ran']);
    expect((await workspace.api('GET /quotas')).items[0].used).toBeUndefined();
  } finally {
    await workspace.sql('ALTER TABLE executor.away RENAME TO quota_charges');
  }
  expect(await outcomes()).toEqual(['ran', 'ran', 'ran']);
});

test('a flood against a locked pool holds one connection on each executor, and others pass', async () => {
  const [flooded, other] = [await setUp({ limit: 1 }), await setUp({})];
  const holder = new pg.Client(stack.internals.databaseUrl);
  await holder.connect();
  await holder.query('SELECT pg_advisory_lock(hashtextextended($1, 0))', [
    `quota ${flooded.id} ${flooded.id}`,
  ]);
  const flood = Promise.all(Array.from({ length: 40 }, flooded.call));
  const waiting = async () =>
    (await holder.query(`SELECT FROM pg_locks WHERE locktype = 'advisory' AND NOT granted`)).rowCount;
  try {
    // Two also show that both executors take these calls.
    await until(async () => (await waiting()) === 2);
    expect([await other.call(), await waiting()]).toEqual(['ran', 2]);
  } finally {
    await holder.end();
  }
  expect((await flood).filter((outcome) => outcome === 'ran')).toHaveLength(1);
});
