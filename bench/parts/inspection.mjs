// What inspecting both the arguments and the result adds to a call.
import { readFileSync } from 'node:fs';
import { builtInDetectorSchema } from '#contracts/inspections';
import { mcpCaller } from '../harness/callers.mjs';
import { stopLater } from '../harness/cleanup.mjs';
import { Gateway, startUpstream, UPSTREAM_TOKEN } from '../harness/gateway.mjs';
import { CALLERS, driveFor, interleave, timed, warmUp } from '../harness/load.mjs';
import { median, printTable, printTarget, ratios, spread } from '../harness/report.mjs';

const SIZES = [
  { name: '1 KB', length: 1000, calls: 200 },
  { name: '1 MB', length: 1_000_000, calls: 3 },
];
const SETS = { none: [], secrets: ['secrets'], all: builtInDetectorSchema.options };

/** Prose with tables, code, URLs and numbers. */
const manual = readFileSync(`${import.meta.dirname}/../../docs/guides/accounts.md`, 'utf8');

async function inspect({ workspace }, connection, detect, action) {
  for (const on of detect.length > 0 ? ['arguments', 'results'] : [])
    await workspace.api('POST /inspections', { connection, on, detect, action });
}

async function measureRate(gateway, { rounds, seconds }) {
  const plain = await gateway.echoSubject('plain');
  const inspected = await gateway.echoSubject('inspected', 'inspected');
  await inspect(gateway, 'inspected', SETS.secrets, 'redact');
  const subjects = [await warmUp(plain), await warmUp(inspected)];
  const results = await interleave(rounds, subjects, (subject) => driveFor(seconds, subject));
  const [without, withSecrets] = results.map((each) => each.map(({ rate }) => rate));
  printTable(
    `Small calls a second, ${CALLERS} callers`,
    ['No inspection', 'secrets, both ways'],
    [[spread(without), spread(withSecrets)]],
  );
  printTarget('Their rate with secrets on both ways, times without', ratios(withSecrets, without), {
    atLeast: 0.8,
  });
}

async function measureTimes(gateway, { rounds }) {
  const callers = [];
  for (const [label, detect] of Object.entries(SETS)) {
    const auth = { type: 'bearer', token: UPSTREAM_TOKEN };
    await gateway.workspace.addServer(label, `${gateway.upstream.origin}/echo/${label}`, { auth });
    await inspect(gateway, label, detect, 'flag');
    callers.push(await mcpCaller(gateway.mcpUrl, (await gateway.addAgent([label])).key, `${label}__echo`));
  }
  stopLater(() => Promise.all(callers.map((caller) => caller.close())));

  const rows = [];
  for (const { name, length, calls } of SIZES) {
    const message = manual.repeat(Math.ceil(length / manual.length)).slice(0, length);
    const call = async (caller) => {
      if ((await caller.call(message)) !== message)
        throw new Error(`A message of ${name} did not come back.`);
    };
    const measure = async (caller) => {
      const times = [];
      while (times.length < calls) times.push(await timed(() => call(caller)));
      return median(times);
    };
    await interleave(1, callers, measure);
    rows.push([name, ...(await interleave(rounds, callers, measure)).map(spread)]);
  }
  printTable(
    'One call that sends so much and gets it back, ms',
    ['', 'No inspection', 'secrets', 'All seven detectors'],
    rows,
  );
}

export default async function measureInspection(options) {
  const gateway = await Gateway.start(await startUpstream());
  await measureRate(gateway, options);
  await measureTimes(gateway, options);
}
