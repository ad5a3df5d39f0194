import { setTimeout as delay } from 'node:timers/promises';
import { Kvm } from '@nats-io/kv';
import { connectNats } from '#testing/inspection';
import { until } from '#testing/until';

/** A whole record counts as a start and an end, since a call that is stored again may be split otherwise. */
export const RECORD_PARTS = `SELECT id || part AS id, '' AS version FROM audit.records,
  unnest(CASE phase WHEN 'whole' THEN ARRAY['start', 'end'] ELSE ARRAY[phase] END) part`;

const ROWS = {
  calls: "SELECT id, concat_ws(' ', state, approval, rounds) AS version FROM executor.calls",
  rules: "SELECT id, '' AS version FROM registry.rules",
  records: RECORD_PARTS,
};

/** What failovers have lost, by table and id: a row is `missing`, or `older` than it was. Nothing else may be lost. */
export const noLosses = () => ({ calls: new Map(), rules: new Map(), records: new Map() });

/** PostgreSQL's primary vanishes, and a streaming replica that lacks its last seconds takes over. */
export function failoverFaults({ cluster, load, probes, losses, random, say }) {
  const { postgres, network } = cluster;

  async function failOver() {
    const lagMs = 1000 + random() * 3000;
    await probes.expectRecovery();
    await postgres.startReplica();
    await until(() => hasCaughtUp(postgres));
    postgres.replication.forget();
    await Promise.all([probes.block(), delay(lagMs)]);

    for (const link of network.between('', 'postgres')) {
      link.cut();
      link.forget();
    }
    const lost = await promoteAndCompare(postgres);
    for (const [table, rows] of Object.entries(lost)) for (const row of rows) losses[table].set(...row);
    const overtaken = await checkpointsAhead(cluster);
    network.heal();
    say(
      `   Lost writes to ${lost.calls.size} calls, ${lost.rules.size} rules and ${lost.records.size} parts of audit records`,
    );

    await probes.expectRecovery();
    // A platform that finds its call gone makes it again, with the same idempotency key.
    const gone = load.calls.filter(
      ({ id, kind }) => kind.startsWith('async') && lost.calls.get(id) === 'missing',
    );
    for (const call of gone) await load.repeat(call);
    // The next fault may kill the audit replica that has yet to store them again. The checker looks at the end.
    await until(async () => {
      const stored = await versionsIn(postgres.primary, 'records');
      return lost.records.keys().every((id) => stored.has(id));
    }, 45_000).catch(() => say('   Some audit records have not come back.'));
    if (overtaken.length > 0) {
      say(`   A checkpoint covered lost records; accepting that as docs/guides/audit.md says`);
      await withCheckpoints(cluster, (bucket) => Promise.all(overtaken.map((chain) => bucket.delete(chain))));
    }
  }

  return [['fail Postgres over to a replica that lags', failOver]];
}

async function hasCaughtUp({ primary, replica }) {
  const [{ place }] = await primary.query('SELECT pg_current_wal_flush_lsn() AS place');
  const hasReplayed = async () =>
    (await replica.query('SELECT pg_last_wal_replay_lsn() >= $1 AS "isThere"', [place]))[0].isThere;
  return until(hasReplayed);
}

async function versionsIn(server, table) {
  return new Map((await server.query(ROWS[table])).map(({ id, version }) => [id, version]));
}

/** No service reaches either server meanwhile, so the difference between the two is exactly what the failover loses. */
async function promoteAndCompare(postgres) {
  const tables = Object.keys(ROWS);
  const readAll = () => Promise.all(tables.map((table) => versionsIn(postgres.primary, table)));
  await postgres.primary.query(
    "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename LIKE 'toolgate%'",
  );
  const before = await readAll();
  await postgres.promoteReplica();
  const after = await readAll();
  const lostIn = (index) =>
    [...before[index]]
      .filter(([id, version]) => after[index].get(id) !== version)
      .map(([id]) => [id, after[index].has(id) ? 'older' : 'missing']);
  return Object.fromEntries(tables.map((table, index) => [table, new Map(lostIn(index))]));
}

/** The chains whose checkpoint in NATS lies beyond their end in PostgreSQL. */
async function checkpointsAhead(cluster) {
  const chains = await cluster.postgres.primary.query('SELECT workspace, sequence FROM audit.chains');
  return withCheckpoints(cluster, async (bucket) => {
    const entries = await Promise.all(chains.map(({ workspace }) => bucket.get(workspace)));
    return chains
      .filter(
        ({ sequence }, index) =>
          entries[index]?.operation === 'PUT' && entries[index].json().sequence > Number(sequence),
      )
      .map(({ workspace }) => workspace);
  });
}

function withCheckpoints(cluster, use) {
  return until(async () => {
    const nats = await connectNats(cluster.nats[0].adminUrl);
    try {
      return await use(await new Kvm(nats).open('TOOLGATE_AUDIT_CHECKPOINTS'));
    } finally {
      await nats.close();
    }
  });
}
