// Two quiet callers beside a trouble: one in the troubled workspace and one in another.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { TestWorkspace } from '#testing/test-workspace';
import { mcpCaller, restCaller } from './callers.mjs';
import { forkServer, stopAll, stopLater } from './cleanup.mjs';
import { Gateway, startUpstream, UPSTREAM_TOKEN } from './gateway.mjs';
import { checkedCall, timed } from './load.mjs';
import { figure, printTable, printTarget } from './report.mjs';
import { Scene, troubles } from './troubles.mjs';
import { residentMebibytes } from './usage.mjs';

const PAUSE_MS = 10;
const BUDGET_MIB = 512;

async function addBystander(gateway, workspace) {
  const auth = { type: 'bearer', token: UPSTREAM_TOKEN };
  await workspace.addServer('quiet', `${gateway.upstream.origin}/echo/quiet`, { auth });
  const { key } = await workspace.addAgent(['quiet'], { rateLimitPerSecond: 10_000 });
  const calls = `${gateway.stack.edgeUrl}/v1/calls`;
  const caller = await mcpCaller(gateway.mcpUrl, key, 'quiet__echo');
  const starter = restCaller(
    calls,
    key,
    (args) => ({ tool: 'quiet__echo', arguments: args, async: true }),
    ({ id }) => id,
  );
  stopLater(() => Promise.all([caller.close(), starter.close()]));
  /** Throws unless an asynchronous call of theirs ends within a few seconds. */
  const callAsynchronously = async () => {
    const id = await starter.call('later');
    for (const deadline = Date.now() + 3000; Date.now() < deadline; await delay(50)) {
      const { status } = await (
        await fetch(`${calls}/${id}`, { headers: { authorization: `Bearer ${key}` } })
      ).json();
      if (status === 'completed') return;
    }
    throw new Error('An asynchronous call did not end within 3 s.');
  };
  /** Throws unless a search finds their latest call, or says that it may be incomplete. */
  const search = async () => {
    const since = new Date().toISOString();
    await checkedCall(caller);
    const { items, incomplete } = await workspace.api(`GET /audit?kind=call&connection=quiet&since=${since}`);
    if (items.length === 0 && !incomplete) throw new Error('A search silently left out a call.');
  };
  return { caller, callAsynchronously, search };
}

async function watch({ caller, callAsynchronously, search }, seconds) {
  const [times, failures] = [[], []];
  const note = (error) => void failures.push(error.message);
  for (const end = performance.now() + seconds * 1000; performance.now() < end; await delay(PAUSE_MS))
    times.push(await timed(() => checkedCall(caller).catch(note)));
  await callAsynchronously().catch(note);
  await search().catch(note);
  times.sort((one, other) => one - other);
  return { p99: times[Math.floor(times.length * 0.99)], worst: times.at(-1), failures };
}

/** Resolves to what `work` gives, how the troublemaker's requests ended, and the service whose memory has grown most. */
async function during(plan, services, idle, work) {
  const child = fork(`${import.meta.dirname}/troublemaker.mjs`);
  stopLater(() => child.kill('SIGKILL'));
  child.send(plan);
  let growth = { mebibytes: 0, service: '' };
  const sampler = setInterval(() => {
    for (const [service, pid] of Object.entries(services)) {
      const mebibytes = residentMebibytes(pid) - idle[service];
      if (mebibytes > growth.mebibytes) growth = { mebibytes, service };
    }
  }, 50);
  const watched = await work().finally(() => clearInterval(sampler));
  child.send('stop');
  const [endings] = await once(child, 'message');
  return { watched, endings, growth };
}

/** Each trouble gets a stack of its own, so that what one leaves behind is not counted against the next. */
async function measure({ name, count, plan }, times, seconds) {
  const gateway = await Gateway.start(await startUpstream());
  stopLater(() => gateway.stack.stopService('executor', 0, 'SIGKILL'));
  const troubled = await forkServer(`${import.meta.dirname}/../servers/troubled-upstream.mjs`, [
    UPSTREAM_TOKEN,
  ]);
  const bystanders = [
    await addBystander(gateway, await TestWorkspace.create(gateway.stack)),
    await addBystander(gateway, gateway.workspace),
  ];
  const watchAll = (length) => Promise.all(bystanders.map((bystander) => watch(bystander, length)));
  await watchAll(1);
  const alone = await watchAll(2);
  const idle = Object.fromEntries(
    Object.entries(gateway.services).map(([service, pid]) => [service, residentMebibytes(pid)]),
  );

  const scene = new Scene(gateway, troubled);
  const rows = [];
  for (const factor of times) {
    const { watched, endings, growth } = await during(
      await plan(scene, count * factor),
      gateway.services,
      idle,
      () => watchAll(seconds),
    );
    const rise = (field) => watched.map((result, index) => Math.max(0, result[field] - alone[index][field]));
    const failures = watched.flatMap((result) => result.failures);
    if (failures.length > 0) console.log(`${name}: a bystander failed. ${failures[0].slice(0, 300)}`);
    rows.push({
      name,
      count: count * factor,
      factor,
      p99: rise('p99'),
      worst: rise('worst'),
      failed: failures.length,
      endings,
      growth,
    });
  }
  return rows;
}

export async function measureBystanders({ seconds, only = '' }) {
  const rows = [];
  for (const trouble of troubles.filter(({ name }) => new RegExp(only, 'i').test(name)))
    rows.push(...(await measure(trouble, [1, 10], seconds * 2).finally(stopAll)));
  printTable(
    'Bystanders beside each trouble: the rise in ms, for one in another workspace / in the same',
    [
      'Trouble',
      'Senders',
      '99th percentile',
      'Worst call',
      'Failed',
      'Most memory above idle, MiB',
      "The senders' requests",
    ],
    rows.map(({ name, count, p99, worst, failed, growth, endings }) => [
      name,
      figure(count),
      ...[p99, worst].map((pair) => pair.map(Math.round).join(' / ')),
      String(failed),
      `${Math.round(growth.mebibytes)} (${growth.service})`,
      Object.entries(endings)
        .map(([ending, number]) => `${number} ${ending}`)
        .join(', '),
    ]),
  );
  const most = (some, valuesOf) => [Math.max(...some.flatMap(valuesOf))];
  const asStated = rows.filter(({ factor }) => factor === 1);
  printTarget(
    "Bystanders' calls that failed",
    most(rows, ({ failed }) => failed),
    { atMost: 0 },
  );
  printTarget(
    'Large results that came damaged or unmasked',
    most(rows, ({ endings }) => endings.DAMAGED ?? 0),
    { atMost: 0 },
  );
  printTarget(
    'Rise of the 99th percentile, ms',
    most(asStated, ({ p99 }) => p99),
    { atMost: 100 },
  );
  printTarget(
    'Rise of the worst call, ms',
    most(asStated, ({ worst }) => worst),
    { atMost: 500 },
  );
  printTarget(
    'Memory above idle, also with ten times the senders, MiB',
    most(rows, ({ growth }) => growth.mebibytes),
    { atMost: BUDGET_MIB },
  );
}
