// npm run faults -- [--seed N] [--faults N] [--kinds process,partition,slow,failover,disk] [--match TEXT]
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { findBlindSpots } from './blind-spots.mjs';
import { findBreaches, UNSETTLED } from './checker.mjs';
import { startCluster } from './cluster.mjs';
import { noLosses } from './failover-faults.mjs';
import { drawFaults, KINDS, randomFrom } from './faults.mjs';
import { Load, startUpstreams, TOKEN } from './load.mjs';
import { Probes, RECOVERY_MS } from './probes.mjs';
import { restartGently } from './process-faults.mjs';

const { values } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    faults: { type: 'string', default: '100' },
    kinds: { type: 'string', default: Object.keys(KINDS).join() },
    match: { type: 'string', default: '' },
  },
});
const [seed, count] = [Number(values.seed), Number(values.faults)];
if (![seed, count].every(Number.isInteger)) throw new Error('--seed and --faults take whole numbers.');
const chosenKinds = values.kinds.split(',');
if (!chosenKinds.every((kind) => Object.hasOwn(KINDS, kind)))
  throw new Error(`--kinds takes some of ${Object.keys(KINDS).join()}.`);

const startedAt = Date.now();
const say = (text) =>
  console.log(`${String(Math.round((Date.now() - startedAt) / 1000)).padStart(4)} s  ${text}`);
const tally = (calls) =>
  JSON.stringify(
    Object.fromEntries(
      [...Map.groupBy(calls, ({ status }) => status)].map(([status, some]) => [status, some.length]),
    ),
  );

async function prepare(cluster, upstreams) {
  const workspace = await TestWorkspace.create(cluster.stack);
  await workspace.api('POST /groups', { name: 'approvers' });
  const approverKeys = [];
  for (const email of ['first@example.com', 'second@example.com']) {
    await workspace.api('POST /people', { email, groups: ['approvers'] });
    approverKeys.push((await workspace.api('POST /keys', { kind: 'management', person: email })).key);
  }
  const approvers = { group: 'approvers', count: 2 };
  for (const target of ['paired', 'halved'])
    await workspace.api('POST /rules', { connection: '*', target, effect: 'review', approvers });
  const auth = { type: 'bearer', token: TOKEN };
  for (const [label, url] of Object.entries(upstreams.urls)) await workspace.addServer(label, url, { auth });
  if (cluster.isHosting) await workspace.addServer('hosted', undefined, upstreams.program);
  const labels = [...Object.keys(upstreams.urls), ...(cluster.isHosting ? ['hosted'] : [])];
  for (const label of labels) {
    await workspace.api('POST /rules', { connection: label, target: 'reviewed', effect: 'review' });
    await workspace.api('POST /rules', { connection: label, target: 'blocked', effect: 'block' });
  }
  const { key } = await workspace.addAgent(labels, { rateLimitPerSecond: 10_000 });
  return new Load(cluster, workspace, key, approverKeys, labels);
}

/** Nobody touches Toolgate here: it is only asked, until it serves everything again and every stored call has ended. */
async function settle({ load, probes, losses }) {
  await probes.expectRecovery();
  // A call that a failover has taken back in time is asked after once more. What was said of it before stays in the ledger.
  for (const call of load.calls.filter(({ id }) => losses.calls.get(id) === 'older')) {
    load.calls.push({ ...call, id: undefined });
    call.status = 'pending';
  }
  const unsettled = () =>
    load.calls.filter(({ id, status }) => id && UNSETTLED.has(status) && losses.calls.get(id) !== 'missing');
  const askAfterAll = async () => {
    await load.approveAll();
    const calls = unsettled();
    for (let at = 0; at < calls.length; at += 8)
      await Promise.all(calls.slice(at, at + 8).map((call) => load.collect(call)));
    return unsettled().length === 0;
  };
  // The first round asks after thousands of calls, and that time is not Toolgate's to recover in.
  await askAfterAll();
  await until(askAfterAll, RECOVERY_MS).catch(() =>
    say(`Calls that did not end: ${JSON.stringify(unsettled().slice(0, 3))}`),
  );
  await until(
    async () =>
      (await load.workspace.sql('SELECT FROM audit.open_calls UNION ALL SELECT FROM executor.outbox'))
        .length === 0,
    RECOVERY_MS,
  ).catch(() => say('Some audit records stayed open, or events unpublished.'));
}

/** Gives the calls that failed while each replica was restarted in turn. */
async function rollRestart(parts) {
  const { cluster, load } = parts;
  const { servers } = load;
  load.servers = servers.filter((label) => label !== 'stateful');
  // A hosted program starts anew on each runner, which on a busy machine takes longer than the run gives a call.
  const limitHosted = (callTimeoutSeconds) =>
    cluster.isHosting && load.workspace.api('PATCH /servers/hosted', { callTimeoutSeconds });
  await limitHosted(30);
  load.start();
  for (const replica of cluster.replicas) await restartGently(cluster, replica);
  await load.stop();
  const calls = [...load.calls];
  await settle(parts);
  await limitHosted(null);
  load.servers = servers;
  const refusals = { blocked: 'blocked', halved: 'approval_denied' };
  const failed = calls.filter(({ tool, status, error }) =>
    refusals[tool] ? error?.code !== refusals[tool] : status !== 'completed',
  );
  say(`Rolling restart: ${calls.length} calls, ${failed.length} failed`);
  return failed;
}

async function run(cluster, kinds) {
  const upstreams = await startUpstreams();
  const load = await prepare(cluster, upstreams);
  const [random, losses] = [randomFrom(seed), noLosses()];
  const probes = new Probes(load, losses);
  const parts = { cluster, upstreams, load, probes, losses, random, say };
  const faults = kinds.flatMap((kind) => KINDS[kind](parts)).filter(([name]) => name.includes(values.match));
  if (faults.length === 0) throw new Error('No fault is left to apply.');
  const failedInRestart = kinds.includes('process') ? await rollRestart(parts) : [];

  load.start();
  const crashes = [];
  let applied = 0;
  for (const [name, apply] of drawFaults(faults, random, count)) {
    const [before, pauseMs] = [upstreams.runs.length, random() * 1000];
    probes.during = name;
    await apply();
    await delay(pauseMs);
    for (const replica of cluster.replicas.filter((each) => !cluster.stack.pidOf(each.name, each.index))) {
      crashes.push({ ...replica, during: name });
      await cluster.revive(replica);
    }
    say(`${++applied}. ${name}; ${upstreams.runs.length - before} calls ran meanwhile`);
  }
  await load.stop();
  probes.during = 'the end';
  await settle(parts);
  await probes.expectBlocked(probes.blocks);
  say(
    `${load.calls.length} calls ${tally(load.calls)}, ${upstreams.runs.length} runs, ${load.approved.size} approvals`,
  );
  say(`Of them to the hosted server: ${tally(load.calls.filter(({ server }) => server === 'hosted'))}`);

  const ran = new Set(upstreams.runs.map(({ n }) => n));
  const unrun = load.calls.filter(({ id, n, error }) => id && error && !ran.has(n));
  say(
    `Accepted, and ended with an error before they ran: ${tally(unrun.map(({ error }) => ({ status: error?.code })))}`,
  );

  const breaches = {
    'failed in the rolling restart': failedInRestart,
    'crashed by itself': crashes,
    ...(await findBreaches(parts)),
  };
  writeFileSync(
    path.join(folder, 'ledgers.json'),
    JSON.stringify({ breaches, calls: load.calls, runs: upstreams.runs }),
  );
  if (Object.values(breaches).flat().length === 0)
    breaches['broken on purpose and not noticed'] = await findBlindSpots(parts, kinds);
  for (const [promise, found] of Object.entries(breaches))
    say(`${found.length} ${promise}${found.length > 0 ? `: ${JSON.stringify(found.slice(0, 3))}` : ''}`);
  return Object.values(breaches).flat().length === 0;
}

const folder = mkdtempSync(path.join(tmpdir(), 'toolgate-faults-'));
const cluster = await startCluster(folder);
for (const signal of ['SIGINT', 'SIGTERM'])
  process.once(signal, () => void cluster.stop().finally(() => process.exit(1)));
const isLeftOut = (kind) => kind === 'disk' && cluster.disks.obstacle !== undefined;
const omission = [
  chosenKinds.some(isLeftOut) &&
    ` Full disks were LEFT OUT, since no tmpfs can be mounted here (${cluster.disks.obstacle}).`,
  !cluster.isHosting && ' The hosted server was LEFT OUT, since no sandbox works here.',
]
  .filter(Boolean)
  .join('');
if (omission) say(omission.trim());
const hasHeld = await run(
  cluster,
  chosenKinds.filter((kind) => !isLeftOut(kind)),
).catch((error) => console.error(error));
await cluster.stop();
if (hasHeld) rmSync(folder, { recursive: true });
say(
  hasHeld
    ? `Seed ${seed}: every promise held through ${count} faults.${omission}`
    : `Seed ${seed} failed. Logs and ledgers are in ${folder}`,
);
process.exit(hasHeld ? 0 : 1);
