import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { jetstream } from '@nats-io/jetstream';
import { linkHash, verifyExport } from '#contracts/audit-chain';
import { subjects } from '#contracts/subjects';
import { askVault, connectNats } from '#testing/inspection';
import { requestJson } from '#testing/request-json';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';

let workspace, nats;

beforeAll(async () => (nats = await connectNats((await TestWorkspace.create()).stack.internals.natsUrl)));
afterAll(() => nats.close());

async function record(...facts) {
  const records = facts.map((more) => ({
    id: randomUUID(),
    kind: 'call',
    phase: 'whole',
    workspace: workspace.id,
    time: new Date().toISOString(),
    outcome: 'refused',
    ...more,
  }));
  await jetstream(nats).publish(subjects.audit, JSON.stringify(records));
  await until(
    async () => (await workspace.sql('SELECT FROM audit.records WHERE id = $1', [records.at(-1).id])).length,
  );
}

const change = (sql) => workspace.sql(sql.replaceAll('MINE', `workspace = '${workspace.id}'`));
const publicKey = async () =>
  (await requestJson(`${workspace.stack.adminUrl}/api/v1/audit/public-key`, workspace.stack.adminKey, 'GET'))
    .body.pem;

async function verify() {
  // The daily check may be at this chain, and then a request for one starts none.
  await until(async () => (await workspace.api('GET /audit/verification')).status !== 'running');
  await workspace.api('POST /audit/verification');
  return until(async () =>
    workspace.api('GET /audit/verification').then((state) => state.status !== 'running' && state),
  );
}

async function exported(query = '') {
  const url = `${workspace.stack.adminUrl}/api/v1/workspaces/${workspace.id}/audit/export${query}`;
  return Buffer.from(
    await (
      await fetch(url, { headers: { authorization: `Bearer ${workspace.stack.adminKey}` } })
    ).arrayBuffer(),
  ).toString();
}

/** Eight records, with checkpoints at the fourth and the eighth. */
beforeEach(async () => {
  workspace = await TestWorkspace.create();
  await until(async () => (await workspace.audit('')).length === 1);
  await record({ agent: 'one' }, { agent: 'two' }, { agent: 'é "\u2028' });
  await verify();
  await record({ agent: 'four' }, { agent: 'five' }, { agent: 'six' }, { agent: 'seven' });
  expect(await verify()).toMatchObject({
    status: 'intact',
    verdict: { records: 8, firstSequence: 1, fault: null },
  });
});

async function rewriteFrom(sequence) {
  const rows = await change(
    'SELECT sequence::int, hash, body FROM audit.records WHERE MINE ORDER BY sequence',
  );
  let { hash } = rows[sequence - 2];
  for (const row of rows.slice(sequence - 1)) {
    const body = row.body.replace('refused"', 'refused","code":"x"');
    hash = linkHash(hash, row.sequence, body);
    await workspace.sql(
      'UPDATE audit.records SET body = $3, hash = $4 WHERE workspace = $1 AND sequence = $2',
      [workspace.id, row.sequence, body, hash],
    );
  }
  await change(`UPDATE audit.chains SET hash = '${hash}' WHERE MINE`);
}

const cutOff = `DELETE FROM audit.records WHERE MINE AND sequence > 4; DELETE FROM audit.checkpoints WHERE MINE AND sequence > 4;
  UPDATE audit.chains SET sequence = 4, signed_sequence = 4, hash = (SELECT hash FROM audit.records WHERE MINE AND sequence = 4) WHERE MINE`;

test.each([
  ['an edit', () => change(`UPDATE audit.records SET body = replace(body, 'two', 'too') WHERE MINE`), 3],
  ['a deletion', () => change('DELETE FROM audit.records WHERE MINE AND sequence = 6'), 6],
  ['deleting the beginning', () => change('DELETE FROM audit.records WHERE MINE AND sequence < 3'), 1],
  [
    'a swap',
    () => change('UPDATE audit.records SET sequence = 11 - sequence WHERE MINE AND sequence IN (5, 6)'),
    5,
  ],
  ['a rewrite with new hashes', () => rewriteFrom(5), 5],
  ['cutting off the end with its checkpoint', () => change(cutOff), 5],
  ['cutting off the end and writing on', () => change(cutOff).then(() => record({}, {}, {}, {}, {})), 5],
])('%s is found, live and in an export', async (_name, tamper, sequence) => {
  await tamper();
  expect(await verify()).toMatchObject({ status: 'broken', verdict: { fault: { sequence } } });
  expect((await verifyExport((await exported()).split('\n'), await publicKey())).fault).toMatchObject({
    sequence: expect.any(Number),
  });
});

test('hiding a record from searches is found', async () => {
  await change("UPDATE audit.records SET agent = 'nobody' WHERE MINE AND sequence = 5");
  expect((await verify()).verdict.fault).toMatchObject({
    sequence: 5,
    reason: expect.stringContaining('column'),
  });
});

test.each([0, 999])('a record that is put outside the chain, at %d, is found', async (sequence) => {
  await change(`INSERT INTO audit.records SELECT workspace, ${sequence}, stored_at, hash, body, id, phase, kind, time
    FROM audit.records WHERE MINE AND sequence = 5`);
  expect((await verify()).verdict.fault).toEqual({ sequence, reason: 'It has been put outside the chain.' });
});

test('a record that is no longer JSON is found, though its hash fits', async () => {
  const [{ hash }] = await change('SELECT hash FROM audit.records WHERE MINE AND sequence = 7');
  await change(
    `UPDATE audit.records SET body = 'gone', hash = '${linkHash(hash, 8, 'gone')}' WHERE MINE AND sequence = 8`,
  );
  expect((await verify()).verdict.fault.sequence).toBe(8);
});

test('an end that is appended later does not change what a search shows of a call', async () => {
  const [call] = await workspace.audit('kind=call&agent=six');
  await record({ id: call.id, phase: 'end', agent: 'another', outcome: 'success' }, {});
  expect(await workspace.audit('kind=call&agent=six')).toEqual([call]);
});

test('an export verifies offline, also after the key is rotated, and only as it was and with that key', async () => {
  await askVault(workspace.stack, 'POST toolgate-transit/keys/audit/rotate');
  await record(...Array(12).fill({ arguments: '€'.repeat(20_000) }));
  const [lines, key] = [(await exported()).split('\n'), await publicKey()];
  const faultOf = async (given, pem = key) => (await verifyExport(given, pem)).fault?.sequence;
  expect(
    await verifyExport(
      lines.map((line, index) => `${index ? '' : '\uFEFF'}${line}\r`),
      key,
    ),
  ).toMatchObject({ workspace: workspace.id, records: 20, fault: null });
  expect(await faultOf(lines.map((line) => line.replace('"six"', '"sex"')))).toBe(7);
  expect(await faultOf(lines.slice(0, 6))).toBe(5);
  expect(
    await faultOf(lines, generateKeyPairSync('ed25519').publicKey.export({ type: 'spki', format: 'pem' })),
  ).toBe(1);
  await expect(faultOf((await exported('?agent=one')).split('\n'))).rejects.toThrow(/filtered/);
});

test('CSV is safe in a spreadsheet, and filters page by outcome and by time', async () => {
  const times = [1, 2, 3].map((day) => `2020-01-0${day}T00:00:00.000Z`);
  await record(
    ...times.map((time) => ({ time, agent: 'odd', tool: '=HYPERLINK("x"),\n@SUM(1)', outcome: 'failed' })),
  );
  const csv = await exported('?format=csv&agent=odd');
  expect(csv).toMatch(/^\uFEFFsequence,time,kind,/);
  expect(csv.split(`"'=HYPERLINK(""x""),\n@SUM(1)"`)).toHaveLength(4);
  for (const filter of ['outcome=failed', 'until=2021-01-01T00:00:00Z']) {
    const first = await workspace.api(`GET /audit?${filter}&limit=2`);
    const second = await workspace.api(`GET /audit?${filter}&limit=2&cursor=${first.nextCursor}`);
    expect([...first.items, ...second.items].map(({ time }) => time)).toEqual(times.toReversed());
  }
});
