// Toolgate's endpoints beside the upstream itself, a bare relay and mcp-hub.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { until } from '#testing/until';
import { mcpCaller, modernCaller, natsCaller, restCaller, sseCaller } from '../harness/callers.mjs';
import { forkServer, temporaryFolder } from '../harness/cleanup.mjs';
import { Gateway, startUpstream, UPSTREAM_TOKEN } from '../harness/gateway.mjs';
import { CALLERS, driveFor, interleave, warmUp } from '../harness/load.mjs';
import { figure, median, printTable, printTarget, ratios, spread } from '../harness/report.mjs';
import { residentMebibytes, sum } from '../harness/usage.mjs';

async function startHub(upstream) {
  const home = temporaryFolder();
  const echo = { url: `${upstream.origin}/echo`, headers: { authorization: `Bearer ${UPSTREAM_TOKEN}` } };
  writeFileSync(`${home}/servers.json`, JSON.stringify({ mcpServers: { echo } }));
  const args = ['--port', '1', '--config', `${home}/servers.json`];
  const hub = await forkServer(fileURLToPath(import.meta.resolve('mcp-hub')), args, { HOME: home });
  await until(async () => (await (await fetch(`${hub.origin}/api/health`)).json()).state === 'ready');
  return hub;
}

async function peersOf(upstream) {
  const relay = await forkServer(`${import.meta.dirname}/../servers/bare-relay.mjs`, [upstream.origin]);
  const hub = await startHub(upstream);
  const peer = (name, server, connect) => ({
    name,
    connect,
    processes: { ...(server && { gateway: server.pid }), upstream: upstream.pid },
  });
  const wrap = (args) => ({ server_name: 'echo', tool: 'echo', arguments: args });
  return {
    direct: peer('The upstream itself', undefined, () =>
      mcpCaller(`${upstream.origin}/echo`, UPSTREAM_TOKEN, 'echo'),
    ),
    relay: peer('Bare relay', relay, () => mcpCaller(`${relay.origin}/echo`, UPSTREAM_TOKEN, 'echo')),
    hub: peer('mcp-hub, MCP', hub, () => sseCaller(`${hub.origin}/mcp`, 'echo__echo')),
    hubRest: peer('mcp-hub, REST', hub, () => restCaller(`${hub.origin}/api/servers/tools`, '', wrap)),
  };
}

async function furtherWaysOf(gateway) {
  const { mcpUrl, stack } = gateway;
  const proxyUrl = await gateway.addAccount('api');
  const { key } = await gateway.addAgent(['echo'], { accounts: ['api'] });
  const tool = 'echo__echo';
  // Most of their way is warm already.
  const further = (name, connect) => ({ ...gateway.subject(name, connect), warmUpCalls: 2000 });
  return [
    // The machine's speed changes, so these are compared only with this one.
    further('Toolgate, MCP again', () => mcpCaller(mcpUrl, key, tool)),
    further('Toolgate, MCP 2026', () => modernCaller(mcpUrl, key, tool)),
    further('Toolgate, NATS', () => natsCaller(stack.natsUrl, key, tool)),
    further('Toolgate, /v1/calls', () =>
      restCaller(`${stack.edgeUrl}/v1/calls`, key, (args) => ({ tool, arguments: args })),
    ),
    further('Toolgate, /proxy', () =>
      restCaller(
        proxyUrl,
        key,
        (args) => args,
        (body) => body.message ?? JSON.stringify(body),
      ),
    ),
  ];
}

export default async function measureCalls({ rounds, seconds }) {
  const upstream = await startUpstream();
  const gateway = await Gateway.start(upstream);
  const compared = {
    ...(await peersOf(upstream)),
    mcp: await gateway.echoSubject('Toolgate, MCP'),
    bearer: await gateway.perPersonSubject('Toolgate, a token for each person', 'bearer'),
    oauth: await gateway.perPersonSubject('Toolgate, an OAuth grant for each person', 'oauth'),
  };
  const [subjects, many, one] = [[], [], []];
  const measure = async (group) => {
    const warm = [];
    for (const subject of group) warm.push(await warmUp(subject));
    subjects.push(...warm);
    many.push(...(await interleave(rounds, warm, (subject) => driveFor(seconds, subject))));
    one.push(...(await interleave(rounds, warm, (subject) => driveFor(seconds / 3, subject, 1))));
  };
  await measure(Object.values(compared));
  await measure(await furtherWaysOf(gateway));

  const column = (results, field) => results.map((result) => result[field]);
  printTable(
    'Calls',
    ['', `Calls a second, ${CALLERS} callers`, 'Their 99th percentile, ms', 'Median of one caller, ms'],
    subjects.map(({ name }, index) => [
      name,
      spread(column(many[index], 'rate')),
      figure(median(column(many[index], 'p99Ms'))),
      spread(column(one[index], 'medianMs')),
    ]),
  );
  const processes = ['gateway', ...Object.keys(gateway.processes), 'generator'];
  printTable(
    `CPU time for each call in microseconds, ${CALLERS} callers`,
    ['', ...processes, 'all'],
    subjects.map(({ name }, index) => {
      const used = column(many[index], 'cpu');
      const cells = processes.map((each) => (each in used[0] ? median(column(used, each)).toFixed(0) : ''));
      return [name, ...cells, median(used.map((round) => sum(Object.values(round)))).toFixed(0)];
    }),
  );
  const resident = {
    ...gateway.services,
    'bare relay': compared.relay.processes.gateway,
    'mcp-hub': compared.hub.processes.gateway,
  };
  printTable('Resident memory after the load, MiB', Object.keys(resident), [
    Object.values(resident).map((pid) => figure(residentMebibytes(pid))),
  ]);

  const against = (results, field, peer, own = 'mcp') =>
    ratios(...[own, peer].map((id) => column(results[Object.keys(compared).indexOf(id)], field)));
  printTarget("Calls a second, times mcp-hub's over MCP", against(many, 'rate', 'hub'), { atLeast: 2 });
  printTarget("Calls a second, times mcp-hub's over its REST API", against(many, 'rate', 'hubRest'), {
    atLeast: 1.5,
  });
  printTarget("Calls a second, times the bare relay's", against(many, 'rate', 'relay'), { atLeast: 0.25 });
  for (const own of ['bearer', 'oauth'])
    printTarget(`${compared[own].name}, times mcp-hub's over MCP`, against(many, 'rate', 'hub', own), {
      atLeast: 1.2,
    });
  printTarget("Median of one caller, times the bare relay's", against(one, 'medianMs', 'relay'), {
    atMost: 8,
  });
  await gateway.checkAudit();
  const [{ bytes }] = await gateway.workspace.sql(
    "SELECT sum(pg_total_relation_size(relid)) AS bytes FROM pg_partition_tree('audit.records')",
  );
  console.log(`With their indexes, they take ${figure(bytes / gateway.calls)} bytes each.`);
}
