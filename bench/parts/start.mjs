// How long `npm start` takes, and what its services hold while idle.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { packageRoot } from '#bootstrap/paths';
import { until } from '#testing/until';
import { stopLater, temporaryFolder } from '../harness/cleanup.mjs';
import { Gateway, startUpstream } from '../harness/gateway.mjs';
import { timed, warmUp } from '../harness/load.mjs';
import { figure, printTable, printTarget } from '../harness/report.mjs';
import { residentMebibytes, sum } from '../harness/usage.mjs';

const STARTS = 3;
const REST_MS = 30_000;

async function secondsToStart(home) {
  const env = {
    PATH: process.env.PATH,
    HOME: process.env.HOME,
    TOOLGATE_CACHE: process.env.TOOLGATE_CACHE,
    TOOLGATE_HOME: home,
    TOOLGATE_ADMIN_PORT: '0',
    TOOLGATE_EDGE_PORT: '0',
    npm_config_update_notifier: 'false',
  };
  const child = spawn('npm', ['start'], { cwd: packageRoot, env, stdio: ['ignore', 'pipe', 'ignore'] });
  // Its output closes only when the launcher below npm has ended too.
  const closed = once(child, 'close');
  child.stdout.resume();
  const stop = () => child.kill() && closed;
  stopLater(stop);
  const took = await timed(() => until(() => existsSync(`${home}/connection.json`), 60_000));
  await stop();
  return took / 1000;
}

export default async function measureStart() {
  const [fresh, again] = [[], []];
  while (fresh.length < STARTS) {
    const home = temporaryFolder();
    fresh.push(await secondsToStart(home));
    again.push(await secondsToStart(home));
  }
  console.log();
  printTarget('Seconds until `npm start` is ready, in a new home', fresh, { atMost: 10 });
  printTarget('Seconds until `npm start` is ready, again', again, { atMost: 10 });

  const gateway = await Gateway.start(await startUpstream());
  const subject = await gateway.echoSubject();
  const atRest = () => delay(REST_MS).then(() => Object.values(gateway.services).map(residentMebibytes));
  const [unused, used] = [await atRest(), await warmUp(subject).then(atRest)];
  const row = (name, sizes) => [name, ...[...sizes, sum(sizes)].map(figure)];
  printTable(
    `Resident memory after ${REST_MS / 1000} s of rest, MiB`,
    ['', ...Object.keys(gateway.services), 'all'],
    [row('With one server', unused), row(`After ${figure(gateway.calls)} calls`, used)],
  );
  printTarget('MiB of the five services, idle', [sum(unused)], { atMost: 900 });
  printTarget('MiB of the five services, idle after load', [sum(used)], { atMost: 900 });
}
