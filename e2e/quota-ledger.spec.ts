import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { sharedStack } from '#testing/test-stack';
import { cancel, lockPools, post, readStandings } from '../services/executor/src/quotas/ledger.repository.js';

const CHARGES = 20_000;

test('a charge, a refusal and a refund read a few rows of a full pool that the statistics do not know', async () => {
  const client = new pg.Client(sharedStack().internals.databaseUrl);
  await client.connect();
  const manager = { query: async (text, values) => (await client.query(text, values)).rows };
  const [id, chargeId] = [randomUUID(), randomUUID()];
  const asking = (amount) => [{ quotaId: id, pool: id, window: 86_400, limit: CHARGES, amount }];
  const table = `'executor.quota_charges'::regclass`;
  try {
    // Nothing is committed, so no analysis can see these rows.
    await client.query('BEGIN');
    await client.query(
      `INSERT INTO executor.quota_charges (quota_id, pool, charged_at, workspace, charge_id, amount, total)
       SELECT $1, $1, now() - ($2 - n) * interval '1 second', 'w', $1, 1, n FROM generate_series(1, $2::int) n`,
      [id, CHARGES],
    );
    // Row-level security changes what an index may be used for.
    await client.query(
      `SELECT set_config('toolgate.workspace', 'w', true), set_config('role', relowner::regrole::text, true)
       FROM pg_class WHERE oid = ${table}`,
    );
    await lockPools(manager, asking(1));
    const [{ used, waitMs }] = await readStandings(manager, asking(CHARGES / 2));
    expect([used, Math.ceil(waitMs / 100_000)]).toEqual([CHARGES, (86_400 - CHARGES / 2) / 100]);
    await cancel(manager, chargeId, await post(manager, 'w', chargeId, asking(1)));
    const [{ read }] = await manager.query(
      `SELECT (seq_tup_read + idx_tup_fetch)::int AS read FROM pg_stat_xact_user_tables WHERE relid = ${table}`,
    );
    expect(read).toBeLessThan(20);
  } finally {
    await client.end();
  }
});
