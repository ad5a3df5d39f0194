import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { jetstream } from '@nats-io/jetstream';
import pg from 'pg';
import { postgresProgram } from '#launcher/programs/program-catalog';
import { locateProgram } from '#launcher/programs/program-locator';
import { startStack } from '#launcher/stack/stack';
import { signedText } from '#contracts/audit-chain';
import { subjects } from '#contracts/subjects';
import { askVault, connectNats, readLogs, sql } from '#testing/inspection';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';

const env = { TOOLGATE_AUDIT_CHECKPOINT_SECONDS: '1', TOOLGATE_AUDIT_RETENTION_DAYS: '365' };
const folder = mkdtempSync(path.join(tmpdir(), 'toolgate-backup-'));
let stack;

afterAll(async () => {
  await stack?.stop();
  rmSync(folder, { recursive: true, force: true });
});

async function verify(workspace) {
  await until(async () => (await workspace.api('GET /audit/verification')).status !== 'running');
  return workspace.api('POST /audit/verification');
}

/** The steps of docs/guides/backup.md. NATS is not part of the backup. */
test('a backup restored into an empty stack serves the same keys, credentials and audit log', async () => {
  const [oldHome, newHome, dump] = ['old', 'new', 'toolgate.dump'].map((name) => path.join(folder, name));
  const { executable } = await locateProgram(postgresProgram(), { preferContainers: false, onProgress() {} });
  const run = (tool, ...args) =>
    execFileSync(path.join(path.dirname(executable), tool), [
      ...args,
      `--dbname=${stack.internals.databaseUrl}`,
    ]);
  stack = await startStack({ home: oldHome, env });
  const [workspace, upstream] = [await TestWorkspace.create(stack), await ScriptedUpstream.start()];
  await workspace.addServer('a', upstream.url, { auth: { type: 'bearer', token: 'the-token' } });
  const { key } = await workspace.addAgent(['a']);
  await (await workspace.connect(key)).call('a__echo');
  const log = await until(
    async () => (await workspace.audit()).at(-1).outcome === 'success' && workspace.audit(''),
  );
  await verify(workspace);

  run('pg_dump', '--format=custom', `--file=${dump}`);
  await stack.stop();
  for (const part of ['vault', 'secrets.json'])
    cpSync(path.join(oldHome, part), path.join(newHome, part), { recursive: true });
  rmSync(oldHome, { recursive: true });

  stack = await startStack({ home: newHome, env });
  await Promise.all(stack.services.map((name) => stack.stopService(name)));
  await sql(stack.internals.databaseUrl, 'DROP SCHEMA registry, discovery, executor, audit CASCADE');
  run('pg_restore', '--single-transaction', dump);
  await stack.stop();
  rmSync(path.join(newHome, 'nats'), { recursive: true });
  stack = await startStack({ home: newHome, env });

  const restored = Object.assign(workspace, { stack });
  expect(await restored.audit('')).toEqual(log);
  expect(await (await restored.connect(key)).text('a__echo', { message: 'again' })).toBe('echo: again');
  expect(upstream.requests().at(-1).headers.authorization).toBe('Bearer the-token');
  expect((await verify(restored)).status).toBe('intact');
}, 240_000);

test('services whose own keys were deleted make new ones, and serve the same keys and credentials', async () => {
  const [workspace, upstream] = [await TestWorkspace.create(stack), await ScriptedUpstream.start()];
  await workspace.addServer('a', upstream.url, { auth: { type: 'bearer', token: 'the-token' } });
  const { key } = await workspace.addAgent(['a']);
  await (await workspace.connect(key)).call('a__echo');
  const names = [
    'registry/token-signing',
    'registry/cookies',
    'registry/sealing',
    'executor/sealing',
    'mcp-edge/sealing',
  ];
  const values = () =>
    Promise.all(
      names.map(async (name) => (await askVault(stack, `GET toolgate/data/services/${name}`)).body.data.data),
    );
  const before = await values();

  await Promise.all(stack.services.map((name) => stack.stopService(name)));
  for (const name of names) await askVault(stack, `DELETE toolgate/metadata/services/${name}`);
  await Promise.all(stack.services.map((name) => stack.startService(name)));

  for (const value of await values()) expect(before).not.toContainEqual(value);
  expect(await (await workspace.connect(key)).text('a__echo', { message: 'again' })).toBe('echo: again');
}, 120_000);

test("the next month's partition is made while a dump reads the log", async () => {
  const { databaseUrl } = stack.internals;
  const newest = async () =>
    (
      await sql(
        databaseUrl,
        "SELECT max(tablename) AS name FROM pg_tables WHERE tablename LIKE 'records\\_%'",
      )
    )[0].name;
  await stack.stopService('audit');
  const name = await newest();
  await sql(databaseUrl, `DROP TABLE audit.${name}`);

  const dump = new pg.Client(databaseUrl);
  await dump.connect();
  await dump.query('BEGIN; LOCK audit.records IN ACCESS SHARE MODE');
  await stack.startService('audit').finally(() => dump.end());
  expect(await newest()).toBe(name);
}, 60_000);

test('the daily check finds a chain that has been deleted whole', async () => {
  const workspace = await TestWorkspace.create(stack);
  await until(async () => (await workspace.audit('')).length === 1);
  await verify(workspace);
  await stack.stopService('audit');
  for (const table of ['records', 'checkpoints', 'chains', 'verifications'])
    await workspace.sql(`DELETE FROM audit.${table} WHERE workspace = $1`, [workspace.id]);
  // A replica checks one chain as it starts, and then one a minute.
  await workspace.sql(`INSERT INTO audit.verifications (workspace, checked_at) SELECT workspace, now() FROM audit.chains
    ON CONFLICT (workspace) DO UPDATE SET checked_at = now()`);
  await stack.startService('audit');
  await until(async () => (await workspace.api('GET /audit/verification')).status === 'broken');
}, 60_000);

test('retention drops an old partition and leaves the rest verifiable, but only once an old checkpoint covers it', async () => {
  const id = 'long-ago';
  const nats = await connectNats(stack.internals.natsUrl);
  const record = (time) => ({
    id: randomUUID(),
    kind: 'call',
    phase: 'whole',
    workspace: id,
    time,
    outcome: 'refused',
  });
  await jetstream(nats).publish(
    subjects.audit,
    JSON.stringify([1, 2, 3].map((day) => record(`2020-01-0${day}T00:00:00.000Z`))),
  );
  await nats.close();
  const query = (text) => sql(stack.internals.databaseUrl, text.replaceAll('MINE', `workspace = '${id}'`));
  await until(async () => (await query('SELECT FROM audit.records WHERE MINE')).length === 3);
  const workspace = await TestWorkspace.create(stack, id);
  await until(async () => (await workspace.audit('')).length === 4);

  await query(`CREATE TABLE audit.records_2020_01 PARTITION OF audit.records FOR VALUES FROM ('2020-01-01') TO ('2020-02-01');
    ALTER TABLE audit.records_2020_01 OWNER TO toolgate_audit; UPDATE audit.records SET stored_at = '2020-01-05' WHERE MINE`);
  await query('UPDATE audit.records SET stored_at = now() WHERE MINE AND sequence = 4');
  const refusals = () => readLogs(stack).split('no checkpoint of its age').length;
  await until(() => refusals() > 2);
  expect(await workspace.audit('')).toHaveLength(4);

  // What Vault would have signed back then.
  const [{ hash }] = await query('SELECT hash FROM audit.records WHERE MINE AND sequence = 3');
  const facts = { kind: 'head', workspace: id, sequence: 3, hash, time: '2020-01-05T00:00:00.000Z' };
  const { body } = await askVault(stack, 'POST toolgate-transit/sign/audit', {
    body: { input: btoa(signedText(facts)) },
  });
  await query(`DELETE FROM audit.checkpoints WHERE MINE AND sequence = 3;
    INSERT INTO audit.checkpoints VALUES ('${id}', 'head', 3, '${hash}', '${facts.time}', '${body.data.signature}')`);
  await until(async () => (await workspace.audit('')).length === 1);
  expect(await verify(workspace)).toMatchObject({
    status: 'intact',
    verdict: { firstSequence: 4, records: 1 },
  });
});
