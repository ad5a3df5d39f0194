import { digestJson } from '#contracts/json';
import { until } from '#testing/until';
import { findBreaches } from './checker.mjs';

/** Lowers the rule's demand to one person, who then lets a call run. */
async function runOnOneApproval(load, upstreams) {
  const { id } = (await load.workspace.api('GET /rules?connection=*')).items.find(
    ({ target }) => target === 'halved',
  );
  await load.workspace.api(`PATCH /rules/${id}`, { approvers: { group: 'approvers', count: 1 } });
  const call = await load.call('async halved', 'stateless');
  await load.approveAll();
  await until(
    async () =>
      (await load.collect(call))?.status === 'completed' && upstreams.runs.some(({ n }) => n === call.n),
  );
}

/** For each kind of fault: breaks promises on purpose, behind Toolgate's back, and names them. */
const FORGERIES = {
  async process({ cluster, load, upstreams, probes, losses }) {
    await runOnOneApproval(load, upstreams);
    if (cluster.isHosting) {
      await until(async () => (await load.call('allowed', 'hosted')).status === 'completed');
      for (const index of [0, 1])
        await probes.expectNoOrphans(cluster.stack.pidOf('runner', index), () => {}, 0);
    }
    const completed = load.calls.filter(({ status }) => status === 'completed');
    const [repeated, unrecorded] = completed.filter(({ kind }) => kind === 'allowed');
    const forgotten = completed.find(({ id }) => load.approved.has(id) && !losses.calls.has(id));
    upstreams.runs.push({ n: repeated.n, tool: 'allowed', hasCredential: true });
    await load.workspace.sql('DELETE FROM audit.records WHERE body LIKE $1', [
      `%${digestJson({ n: unrecorded.n })}%`,
    ]);
    await load.workspace.sql('DELETE FROM executor.calls WHERE id = $1', [forgotten.id]);
    await load.workspace.sql(
      "INSERT INTO audit.records SELECT * FROM audit.records WHERE kind = 'change' LIMIT 1",
    );
    return [
      'ran twice',
      'ran without a decision, an audit record or its credential',
      'ran on one approval of two',
      'accepted call lost',
      'approval lost',
      'audit record stored twice',
      'chain broken',
      ...(cluster.isHosting ? ['process outlived its runner'] : []),
    ];
  },

  /** A partition that does not heal, and a block that the executors no longer know. */
  async partition({ cluster: { network }, load, probes }) {
    await probes.block();
    const lifted = probes.blocks.at(-1);
    await load.workspace.api(`DELETE /rules/${lifted.id}`);
    await probes.expectBlocked([probes.blocks.pop()]);
    for (const link of network.between('executor', 'vault')) link.cut();
    await probes.expectRecovery(0);
    network.heal();
    return ['block missed', 'did not mend itself'];
  },

  /** A link that is slower than Toolgate's patience. */
  async slow({ cluster: { network }, probes }) {
    for (const link of network.between('executor', 'vault')) link.delayMs = 4000;
    await probes.expectService(1);
    network.heal();
    return ['failed on a slow link'];
  },

  /** Losses beyond what the replica lacked: a block that it had, and a record that was to be stored again. */
  async failover({ load, probes, losses }) {
    const { id } = probes.blocks.find((block) => !losses.rules.has(block.id));
    await load.workspace.sql('DELETE FROM registry.rules WHERE id = $1', [id]);
    const [record] = losses.records.keys();
    await load.workspace.sql('DELETE FROM audit.records WHERE starts_with($1, id::text)', [record]);
    return ['block lost', ...(record ? ['audit record lost in a failover'] : [])];
  },

  /** Writes that are refused with no word of a disk. */
  async disk({ load, probes }) {
    await load.workspace.sql('ALTER TABLE executor.calls ADD CONSTRAINT refuses CHECK (false) NOT VALID');
    await probes.expectFullDiskNamed(0);
    await load.workspace.sql('ALTER TABLE executor.calls DROP CONSTRAINT refuses');
    return ['full disk not named'];
  },
};

/** Gives the promises that were broken on purpose without the checker noticing. */
export async function findBlindSpots(run, kinds) {
  const broken = [];
  // The first kind's promises are those of every run.
  for (const kind of new Set(['process', ...kinds])) broken.push(...(await FORGERIES[kind](run)));
  const breaches = await findBreaches(run);
  run.say(`Broken on purpose: ${broken.join('; ')}`);
  return broken.filter((promise) => breaches[promise].length === 0);
}
