import { setTimeout as delay } from 'node:timers/promises';
import { hasDatabase } from '#launcher/system/per-service';
import { nameOf } from './cluster.mjs';

/** Links that fall silent. No connection is reset, so only a time limit tells either end. */
export function partitionFaults({ cluster, probes, random, say }) {
  const { network, natsDropsSilentClients, replicas } = cluster;
  const withDatabase = replicas.filter(({ name }) => hasDatabase(name));
  const mayBeLost = ({ to }) => natsDropsSilentClients || !to.startsWith('nats');
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const partition =
    (choose, { isForGood = false } = {}) =>
    async () => {
      const ends = choose();
      // One in five outlasts the 30 s after which NATS and its clients give each other up.
      const lastingMs = random() < 0.2 ? 35_000 : 1000 + random() * 6000;
      say(
        `   ${ends.map((pair) => pair.map((end) => end || 'all').join(' to ')).join(', ')}: ${Math.round(lastingMs)} ms`,
      );
      const links = ends.flatMap(([from, to]) => network.between(from, to));
      for (const link of links) link.cut();
      const blocking = probes.block();
      await delay(lastingMs);
      if (isForGood) for (const link of links.filter(mayBeLost)) link.forget();
      network.heal();
      await blocking;
      await probes.expectRecovery();
    };
  const oneFrom =
    (server, candidates = replicas) =>
    () => [[nameOf(pick(candidates)), server]];
  const natsNode = () => {
    const node = `nats ${pick([0, 1, 2])}`;
    return [
      [node, 'nats'],
      ['nats', node],
    ];
  };
  return [
    ['cut a replica off from NATS', partition(oneFrom('nats'))],
    ['cut a replica off from Postgres', partition(oneFrom('postgres', withDatabase))],
    ['cut a replica off from everything', partition(oneFrom(''))],
    ['cut everything off from Vault', partition(() => [['', 'vault']])],
    ['cut a NATS node off from the others', partition(natsNode)],
    ["lose a replica's connections", partition(oneFrom(''), { isForGood: true })],
    ['lose all connections to Postgres', partition(() => [['', 'postgres']], { isForGood: true })],
  ];
}

/** Links that take 20 to 100 ms for each chunk. That must slow allowed calls down, and fail none. */
export function slowLinkFaults({ cluster: { network }, probes, random }) {
  const slowDown = (server) => async () => {
    const delayMs = 20 + random() * 80;
    await probes.expectRecovery();
    for (const link of network.between('', server)) link.delayMs = delayMs;
    await Promise.all([delay(4000), probes.expectService()]);
    network.heal();
  };
  return [
    ['slow links to and within NATS', slowDown('nats')],
    ['slow links to Postgres', slowDown('postgres')],
    ['slow links to Vault', slowDown('vault')],
  ];
}
