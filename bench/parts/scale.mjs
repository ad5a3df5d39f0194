// Whether a large workspace makes calls, lists or changes cost more.
import { mcpCaller } from '../harness/callers.mjs';
import { stopLater } from '../harness/cleanup.mjs';
import { Gateway, startUpstream } from '../harness/gateway.mjs';
import { driveFor, inParallel, interleave, timed, warmUp } from '../harness/load.mjs';
import { figure, median, printTable, printTarget, ratios, spread } from '../harness/report.mjs';
import { residentMebibytes } from '../harness/usage.mjs';

const TOOLS_OF_A_SERVER = 20;
const labelsUpTo = (count) => Array.from({ length: count }, (_, index) => `server-${index}`);

/** Through the admin API. With each server come 20 tools, 10 rules, and an agent with 10 keys. */
function fill(gateway, servers) {
  const { workspace } = gateway;
  return inParallel(0, servers, async (index) => {
    const connection = `server-${index}`;
    await gateway.addServer(connection, 'many');
    const { name } = await gateway.addAgent([connection]);
    for (let more = 0; more < 9; more++) {
      await workspace.api('POST /rules', { connection, target: `other_${more}`, effect: 'allow' });
      await workspace.api(`POST /agents/${name}/keys`);
    }
  });
}

async function lister(gateway, tools) {
  const { key } = await gateway.addAgent(labelsUpTo(tools / TOOLS_OF_A_SERVER));
  const caller = await mcpCaller(gateway.mcpUrl, key);
  stopLater(caller.close);
  return async () => {
    const listed = (await caller.ask('tools/list')).result.tools.filter(({ name }) =>
      name.startsWith('server-'),
    );
    if (listed.length !== tools) throw new Error(`${listed.length} tools were listed, not ${tools}.`);
  };
}

/** The answer comes once the executor has applied the change. */
async function ruleChanger({ workspace }) {
  const { id } = await workspace.api('POST /rules', {
    connection: 'server-0',
    target: 'other_18',
    effect: 'allow',
  });
  let changes = 0;
  return () => workspace.api(`PATCH /rules/${id}`, { effect: changes++ % 2 ? 'allow' : 'review' });
}

async function medianTime(work) {
  const times = [];
  while (times.length < 30) times.push(await timed(work));
  return median(times);
}

export default async function measureScale({ rounds, seconds }) {
  const upstream = await startUpstream();
  const gateways = [await Gateway.start(upstream), await Gateway.start(upstream)];
  const [small, large] = gateways;
  console.log(
    `Loaded 1,000 servers, 20,000 tools, 10,000 rules and 10,000 keys in ${figure((await timed(() => fill(large, 1000))) / 1000)} s.`,
  );
  const subjects = [];
  for (const gateway of gateways) subjects.push(await warmUp(await gateway.echoSubject()));
  const rates = await interleave(
    rounds,
    subjects,
    async (subject) => (await driveFor(seconds, subject)).rate,
  );
  printTable('Calls a second', ['One server', '1,000 servers'], [rates.map(spread)]);
  printTarget('With 1,000 servers, times the small case', ratios(rates[1], rates[0]), { atLeast: 0.95 });

  await fill(small, 100);
  const rows = [];
  for (const [name, prepare] of [
    ['`tools/list` of 100 tools', (gateway) => lister(gateway, 100)],
    ['`tools/list` of 1,000 tools', (gateway) => lister(gateway, 1000)],
    ['A change of one rule', ruleChanger],
  ]) {
    const times = await interleave(rounds, await Promise.all(gateways.map(prepare)), medianTime);
    rows.push([name, ...times.map(spread)]);
  }
  printTable('Milliseconds, by the size of the workspace', ['', '100 servers', '1,000 servers'], rows);
  printTable('Resident memory with 1,000 servers, MiB', Object.keys(large.services), [
    Object.values(large.services).map((pid) => figure(residentMebibytes(pid))),
  ]);
  for (const gateway of gateways) await gateway.checkAudit();
}
