import { chmodSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { serviceNames } from '#contracts/services';
import { startInHome } from '#launcher/home/stack-context';
import { startStack } from '#launcher/stack/stack';
import { askVault } from '#testing/inspection';
import { until } from '#testing/until';
import { Disks } from './disks.mjs';
import { startNatsCluster } from './nats-cluster.mjs';
import { Network } from './network.mjs';
import { startPostgresPair } from './postgres-pair.mjs';

const REPLICAS = serviceNames.flatMap((name) => [0, 1].map((index) => ({ name, index })));
export const nameOf = ({ name, index }) => `${name} ${index}`;

/** Gives every replica links of its own to the servers. The function that it returns puts them into a replica's settings. */
async function wire(network, nats, postgres) {
  let vaultPort;
  for (const from of REPLICAS.map(nameOf)) {
    for (const [index, { port }] of nats.nodes.entries())
      await network.link(from, `nats ${index}`, () => port);
    await network.link(from, 'postgres', () => postgres.primary.port);
    await network.link(from, 'vault', () => vaultPort);
  }
  return (name, index, env) => {
    const linksTo = (server) => network.between(nameOf({ name, index }), server);
    const through = (url, server) => Object.assign(new URL(url), { host: linksTo(server)[0].address }).href;
    vaultPort = Number(new URL(env.VAULT_ADDR).port);
    return {
      ...env,
      TOOLGATE_NATS_URL: linksTo('nats')
        .map(({ address }) => nats.urlOf(name, address))
        .join(),
      VAULT_ADDR: through(env.VAULT_ADDR, 'vault'),
      ...(env.TOOLGATE_DATABASE_URL && {
        TOOLGATE_DATABASE_URL: through(env.TOOLGATE_DATABASE_URL, 'postgres'),
      }),
    };
  };
}

/** Two replicas of each service, and the means to harm them. The launcher's watchdog ends them if the run is killed. */
export function startCluster(folder) {
  // PostgreSQL may run as another user, who has to reach its disk.
  chmodSync(folder, 0o711);
  return startInHome({ home: path.join(folder, 'servers') }, async (context) => {
    const [network, disks] = [new Network(), new Disks(path.join(folder, 'disks'))];
    const [nats, postgres] = await Promise.all([
      startNatsCluster(context, network, disks),
      startPostgresPair(context, network, disks),
    ]);
    const home = path.join(folder, 'home');
    const stack = await startStack({
      home,
      replicas: Object.fromEntries(serviceNames.map((name) => [name, 2])),
      adjustEnvironment: await wire(network, nats, postgres),
      env: {
        TOOLGATE_CONTAINERS: 'never',
        TOOLGATE_HOSTING: 'on',
        TOOLGATE_DATABASE_URL: postgres.url,
        TOOLGATE_NATS_URL: nats.nodes.map(({ adminUrl }) => adminUrl).join(),
        TOOLGATE_NATS_REPLICAS: '3',
        TOOLGATE_APPROVAL_HOLD_SECONDS: '2',
        TOOLGATE_CALL_TIMEOUT_SECONDS: '5',
        TOOLGATE_AUDIT_CHECKPOINT_SECONDS: '5',
      },
    });
    const { unsealKey } = JSON.parse(readFileSync(path.join(home, 'secrets.json'), 'utf8')).vaultKeys;
    return {
      stack,
      replicas: REPLICAS.filter(({ name }) => stack.services.includes(name)),
      isHosting: stack.services.includes('runner'),
      nats: nats.nodes,
      natsDropsSilentClients: nats.dropsSilentClients,
      postgres,
      network,
      disks,
      /** The URLs that a load balancer has taken out. */
      drained: new Set(),
      urlOf: ({ name, index }) => ({ 'mcp-edge': stack.edgeUrls, registry: stack.adminUrls })[name]?.[index],
      /** As Kubernetes would: again and again, until it stays up. */
      revive: ({ name, index }) =>
        until(() => stack.pidOf(name, index) ?? stack.startService(name, index), 180_000),
      seal: () => askVault(stack, 'PUT sys/seal'),
      unseal: () => askVault(stack, 'PUT sys/unseal', { body: { key: unsealKey } }),
      stop: () => {
        network.heal();
        return stack
          .stop()
          .finally(context.stop)
          .finally(() => disks.unmount());
      },
    };
  });
}
