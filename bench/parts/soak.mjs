// Long load with open streams, while sessions, keys and catalogues come and go.
import { readFileSync, rmSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { nodeOptionsOf } from '#launcher/stack/service-environment';
import { until } from '#testing/until';
import { mcpCaller } from '../harness/callers.mjs';
import { stopLater, temporaryFolder } from '../harness/cleanup.mjs';
import { Gateway, startUpstream } from '../harness/gateway.mjs';
import { CALLERS, checkedCall, inParallel } from '../harness/load.mjs';
import { figure, printTable, printTarget } from '../harness/report.mjs';
import { residentMebibytes } from '../harness/usage.mjs';

const STREAMS = 5000;
const STREAMS_OF_A_KEY = 100;
const CALLS_OF_A_SESSION = 50;
const PERIODS = 5;

/** Each stream's agent sees the changing server, so each is told of every change. */
async function openStreams(gateway) {
  const keys = [];
  while (keys.length < STREAMS / STREAMS_OF_A_KEY) keys.push((await gateway.addAgent(['changing'])).key);
  const streams = [];
  await inParallel(0, STREAMS, async (index) => {
    const caller = await mcpCaller(gateway.mcpUrl, keys[index % keys.length]);
    const stream = (streams[index] = { hasEnded: false, changes: 0 });
    stopLater(caller.close);
    await new Promise((onOpen) => {
      const onChunk = (chunk) =>
        onOpen((stream.changes += chunk.toString().split('list_changed').length - 1));
      caller
        .listen(onChunk)
        .catch(() => undefined)
        .finally(() => onOpen((stream.hasEnded = true)));
    });
  });
  return streams;
}

/** Every second session is left without being ended, as many clients leave theirs. */
async function callInSessions(gateway, key, tool, sessions) {
  for (let session = 0; sessions(session); session++) {
    const caller = await mcpCaller(gateway.mcpUrl, key, tool);
    for (let call = 0; call < CALLS_OF_A_SESSION; call++, gateway.calls++) await checkedCall(caller);
    if (session % 2 === 0) await caller.endSession();
    await caller.close();
  }
}

/** A server, an agent and a key that are made, used and removed. */
async function comeAndGo(gateway, round) {
  const label = `passing-${round}`;
  await gateway.addServer(label, 'many');
  const { name, key } = await gateway.addAgent([label]);
  await callInSessions(gateway, key, `${label}__echo`, (session) => session < 1);
  await gateway.workspace.api(`DELETE /agents/${name}`);
  await gateway.workspace.api(`DELETE /servers/${label}`);
}

async function liveHeapMebibytes(pid, folder) {
  rmSync(`${folder}/${pid}`, { force: true });
  process.kill(pid, 'SIGUSR2');
  return (await until(() => Number(readFileSync(`${folder}/${pid}`, 'utf8')))) / 2 ** 20;
}

export default async function soak({ minutes }) {
  const folder = temporaryFolder();
  const preload = import.meta.resolve('../servers/heap-preload.mjs');
  const env = {
    NODE_OPTIONS: `${nodeOptionsOf('executor')} --expose-gc --import ${preload}`,
    HEAP_FOLDER: folder,
  };
  const gateway = await Gateway.start(await startUpstream(), env);
  await gateway.addServer('changing', 'changing');
  const streams = await openStreams(gateway);
  const { key } = await gateway.addAgent(['changing']);

  const [names, pids] = [Object.keys(gateway.services), Object.values(gateway.services)];
  const heaps = names.map(() => []);
  const goesOn = () => heaps.at(-1).length < PERIODS;
  const every = async (pauseMs, work) => {
    for (let round = 0; goesOn(); await delay(pauseMs)) await work(round++);
  };
  const sampleHeaps = async () => {
    while (goesOn()) {
      await delay((minutes * 60_000) / PERIODS);
      for (const [index, pid] of pids.entries()) heaps[index].push(await liveHeapMebibytes(pid, folder));
    }
  };
  let changes = 0;
  await Promise.all([
    ...Array.from({ length: CALLERS }, () => callInSessions(gateway, key, 'changing__echo', goesOn)),
    every(10_000, () => gateway.workspace.api('POST /servers/changing/discover').then(() => changes++)),
    every(2000, (round) => comeAndGo(gateway, round)),
    sampleHeaps(),
  ]);

  await until(() => streams.every((stream) => !stream.hasEnded && stream.changes >= changes));
  console.log(
    `\nIn ${minutes} minutes, none of ${figure(gateway.calls)} calls failed, and each of ${figure(STREAMS)} streams heard all ${changes} changes.`,
  );
  printTable(
    'The live heap after each fifth of the time, and resident memory at the end, MiB',
    ['', ...heaps[0].map((_, index) => String(index + 1)), 'Resident'],
    names.map((name, index) => [
      name,
      ...[...heaps[index], residentMebibytes(gateway.services[name])].map(figure),
    ]),
  );
  printTarget(
    "The most that a service's heap grew from the third fifth to the last, times",
    [Math.max(...heaps.map((heap) => heap[4] / heap[2]))],
    { atMost: 1.1 },
  );
  await gateway.settle(0);
  await gateway.checkAudit();
}
