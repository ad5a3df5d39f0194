import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { isAtLeast, natsProgram } from '#launcher/programs/program-catalog';
import { locateProgram } from '#launcher/programs/program-locator';
import { natsConfiguration, natsUrls } from '#launcher/servers/nats-server';
import { freePort } from '#launcher/system/ports';
import { connectNats } from '#testing/inspection';
import { until } from '#testing/until';

const INDEXES = [0, 1, 2];
const DISK_MEBIBYTES = 256;

/** Three NATS servers that replicate every stream, with the launcher's configuration and so with each service's own user. */
export async function startNatsCluster(context, network, disks) {
  const { executable, version } = await locateProgram(natsProgram(), context);
  if (!executable) throw new Error('The fault run needs nats-server as a local program.');
  const { natsPasswords } = context.state.values;
  const ports = await Promise.all(
    INDEXES.map(async () => ({ client: await freePort(), route: await freePort(), http: await freePort() })),
  );
  // Nodes tell each other, and their clients, where they listen. Nobody may learn a way around the links.
  const deadEnd = createServer((socket) => socket.on('error', () => {}).resume());
  await once(deadEnd.listen(0, '127.0.0.1'), 'listening');

  async function addNode(index) {
    const { client, route, http } = ports[index];
    const disk = await disks.add(`nats-${index}`, DISK_MEBIBYTES);
    const links = await Promise.all(
      INDEXES.filter((other) => other !== index).map((other) =>
        network.link(`nats ${index}`, `nats ${other}`, () => ports[other].route),
      ),
    );
    const file = path.join(context.home, `nats-${index}.conf`);
    const configuration = {
      ...JSON.parse(natsConfiguration(disk.folder, `127.0.0.1:${client}`, natsPasswords, false)),
      server_name: `nats-${index}`,
      http: `127.0.0.1:${http}`,
      cluster: {
        name: 'faults',
        listen: `127.0.0.1:${route}`,
        routes: links.map(({ address }) => `nats://${address}`),
        advertise: `127.0.0.1:${deadEnd.address().port}`,
        no_advertise: true,
      },
    };
    writeFileSync(file, JSON.stringify(configuration, null, 2));
    const server = context.supervisor.add({
      name: `nats-${index}`,
      tier: 'server',
      command: executable,
      args: ['--config', file],
      env: {},
      isReady: async () => true,
    });
    const answers = (page) =>
      fetch(`http://127.0.0.1:${http}/${page}`, { signal: AbortSignal.timeout(3000) }).then(
        ({ ok }) => ok,
        () => false,
      );
    return {
      disk,
      port: client,
      adminUrl: natsUrls(`127.0.0.1:${client}`, natsPasswords).admin,
      start: () => server.start(),
      kill: () => server.stop('SIGKILL'),
      /** The two probes that docs/guides/operations.md asks of a cluster. */
      isLive: async () => (await answers('healthz?js-enabled-only=true')) && answers('jsz?streams=true'),
    };
  }

  const nodes = await Promise.all(INDEXES.map(addNode));
  await Promise.all(nodes.map((node) => node.start()));
  await until(() => canPlaceStreams(nodes[0].adminUrl), 60_000);
  return {
    nodes,
    /** NATS 2.9 does not ping a client to which it is sending, so only its kernel ends a connection that is lost. */
    dropsSilentClients: isAtLeast(version, 2, 10),
    urlOf: (service, address) => natsUrls(address, natsPasswords).services[service],
  };
}

/** Streams can be placed only once the leader has heard from all three. */
async function canPlaceStreams(url) {
  const nats = await connectNats(url);
  const ask = async (verb, body) =>
    (await nats.request(`$JS.API.STREAM.${verb}.PROBE`, body && JSON.stringify(body))).json();
  try {
    return !(await ask('CREATE', { name: 'PROBE', num_replicas: 3 })).error && (await ask('DELETE')).success;
  } finally {
    await nats.close();
  }
}
