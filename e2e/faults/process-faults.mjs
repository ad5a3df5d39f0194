import { setTimeout as delay } from 'node:timers/promises';
import { processesBelow } from './hosted-upstream.mjs';

/** A replica is taken out of the load balancer before it is asked to stop, as the chart's preStop pause does. */
export async function restartGently(cluster, replica) {
  const url = cluster.urlOf(replica);
  if (url) await delay(300, cluster.drained.add(url));
  await cluster.stack.stopService(replica.name, replica.index, 'SIGTERM');
  await cluster.revive(replica);
  cluster.drained.delete(url);
}

/** Processes that die, stall or misbehave. */
export function processFaults({ cluster, upstreams, probes, random }) {
  const { stack, nats, postgres } = cluster;
  // One in ten outlasts the 15 s after which a silent executor's calls are closed.
  const lasting = () => delay(random() < 0.1 ? 18_000 : 300 + random() * 1700);
  const during = (harm, mend) => async () => {
    await harm();
    await lasting();
    await mend();
  };
  const ofReplicas = cluster.replicas.flatMap((replica) => {
    const { name, index } = replica;
    const signal = (which) => process.kill(stack.pidOf(name, index), which);
    const ending = (end) =>
      name === 'runner' ? () => probes.expectNoOrphans(stack.pidOf(name, index), end) : end;
    return [
      [
        `SIGKILL ${name} ${index}`,
        ending(() => stack.stopService(name, index, 'SIGKILL').then(() => cluster.revive(replica))),
      ],
      [
        `SIGSTOP ${name} ${index}`,
        during(
          () => signal('SIGSTOP'),
          () => signal('SIGCONT'),
        ),
      ],
      [`SIGTERM ${name} ${index}`, ending(() => restartGently(cluster, replica))],
    ];
  });
  const misbehaving = (mode) =>
    during(
      () => (upstreams.mode = mode),
      () => (upstreams.mode = 'healthy'),
    );
  const ofServers = [
    [
      'restart Postgres',
      during(
        () => postgres.primary.process.stop(),
        () => postgres.primary.process.start(),
      ),
    ],
    [
      'crash Postgres',
      during(
        () => postgres.primary.process.stop('SIGQUIT'),
        () => postgres.primary.process.start(),
      ),
    ],
    ['seal Vault', during(cluster.seal, cluster.unseal)],
    ...nats.map((node, index) => [`kill NATS ${index}`, during(node.kill, node.start)]),
    [
      'kill all of NATS',
      during(
        () => Promise.all(nats.map((node) => node.kill())),
        () => Promise.all(nats.map((node) => node.start())),
      ),
    ],
    ['upstreams hang', misbehaving('hang')],
    ['upstreams drop connections', misbehaving('drop')],
  ];
  const ofPrograms = ['SIGKILL', 'SIGTERM'].map((signal) => [
    `${signal} the runners' hosted programs`,
    async () => {
      // After a recovery there is a program to kill, and the next shows that it is started again.
      await probes.expectRecovery();
      const programs = processesBelow([0, 1].map((index) => stack.pidOf('runner', index))).filter(
        ({ isProgram }) => isProgram,
      );
      if (programs.length === 0) throw new Error('No hosted program was found to kill.');
      for (const { pid, isAlive } of programs) if (isAlive()) process.kill(pid, signal);
      await probes.expectRecovery();
    },
  ]);
  return [...ofReplicas, ...ofServers, ...ofServers, ...(cluster.isHosting ? ofPrograms : [])];
}
