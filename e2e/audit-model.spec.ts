import { randomUUID } from 'node:crypto';
import { jetstream } from '@nats-io/jetstream';
import * as fc from 'fast-check';
import { subjects } from '#contracts/subjects';
import { connectNats, sql } from '#testing/inspection';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';

/** Their records fill two blocks of the index, and begin a third. */
const CALLS = 30_000;
const BEGINNING = Date.now() - 3_600_000;
const RULES = [randomUUID(), randomUUID()];
const FINDING = {
  inspectionId: RULES[0],
  on: 'results',
  detector: 'd',
  place: 'p',
  count: 1,
  action: 'redact',
};

const sometimes = (value, oneIn) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: oneIn - 1 }, { arbitrary: value, weight: 1 });
const named = (prefix, count) => fc.nat(count - 1).map((number) => `${prefix}${number}`);
const values = {
  connection: named('server-', 3),
  agent: named('Agent "', 8),
  person: named('person-', 300).map((name) => `${name}@example.com`),
  tool: named('tool\n', 16),
  subject: named('workload-', 2),
  decision: fc.constantFrom('allow', 'review'),
  outcome: fc.constantFrom('success', 'error', 'failed'),
  observed: fc.constantFrom(...RULES),
};
const timeOf = (step) => new Date(BEGINNING + step * 10).toISOString();
const call = fc.record({
  ...values,
  subject: sometimes(values.subject, 20),
  observed: sometimes(values.observed, 20),
  findingsIn: sometimes(fc.constantFrom('start', 'end'), 20),
  isLate: sometimes(fc.constant(true), 2000),
  // Where the end is delivered, counted in calls from the start, and where the two are delivered again.
  endAfter: sometimes(fc.integer({ min: -4000, max: 4000 }), 5),
  again: sometimes(fc.tuple(fc.constantFrom('start', 'end'), fc.integer({ min: -2000, max: 4000 })), 8),
});

let workspace, items;

beforeAll(async () => {
  workspace = await TestWorkspace.create();
  const deliveries = [];
  items = (await fc.sample(call, { seed: 7, numRuns: CALLS, unbiased: true }))
    .map((drawn, step) => {
      const { findingsIn, isLate, endAfter = 0, again, outcome, observed, ...facts } = drawn;
      // The first agent never uses the first tool, though both are common.
      if (facts.agent.endsWith('0') && facts.tool === 'tool\n0') facts.tool = 'tool\n1';
      const shared = { id: randomUUID(), kind: 'call', workspace: workspace.id };
      const time = timeOf(isLate ? step / 10 : step);
      const start = {
        ...{ ...shared, ...facts, phase: 'start', time },
        observed: observed && [{ ruleId: observed, effect: 'block' }],
        findings: findingsIn === 'start' ? [FINDING] : undefined,
      };
      const end = {
        ...shared,
        phase: 'end',
        time: timeOf(step + 1),
        outcome,
        findings: findingsIn && [FINDING],
      };
      deliveries.push([step, start], [step + endAfter, end]);
      if (again) deliveries.push([step + again[1], { start, end }[again[0]]]);
      const item = { ...shared, ...facts, time, outcome, observed, findings: findingsIn && 'true' };
      if (step % 5000 > 0) return [item];
      const change = { ...shared, id: randomUUID(), kind: 'change', time };
      const about = { action: 'agent.updated', actor: facts.person.toUpperCase(), subject: facts.agent };
      deliveries.push([step, { ...change, ...about, phase: 'whole' }]);
      return [item, { ...change, agent: facts.agent, person: facts.person }];
    })
    .flat();

  const records = deliveries.sort(([one], [other]) => one - other).map(([, record]) => record);
  const nats = await connectNats(workspace.stack.internals.natsUrl);
  while (records.length > 0)
    await jetstream(nats).publish(subjects.audit, JSON.stringify(records.splice(0, 700)));
  await nats.close();
  await until(async () => !(await workspace.api('GET /audit?limit=1')).incomplete, 60_000);
  await until(async () => (await mine('SELECT FROM audit.blocks')).length === 2, 60_000);
}, 150_000);

const mine = (query) => workspace.sql(`${query} WHERE workspace = $1`, [workspace.id]);

async function search(filter, limit = 1000) {
  const found = [];
  for (let cursor = ''; cursor !== null;) {
    const page = await workspace.api(
      `GET /audit?${new URLSearchParams({ ...filter, limit, ...(cursor && { cursor }) })}`,
    );
    found.push(...page.items.filter(({ action }) => action !== 'workspace.created'));
    cursor = page.nextCursor;
  }
  return found.map(({ id, outcome }) => `${id} ${outcome}`).sort();
}

function expected({ since = '', until = 'z', ...fields }) {
  return items
    .filter((item) => item.time >= since && item.time < until)
    .filter((item) => Object.entries(fields).every(([field, value]) => item[field] === value))
    .map(({ id, outcome }) => `${id} ${outcome}`)
    .sort();
}

test('each call is stored, found and counted once, however its start and end were delivered', async () => {
  expect(await search({})).toEqual(expected({}));
  expect((await workspace.api('GET /activity?range=24h')).total.calls).toBe(CALLS);
  expect(await mine('SELECT FROM audit.open_calls')).toEqual([]);
  const phases = await mine('SELECT DISTINCT phase FROM audit.records');
  expect(phases.map(({ phase }) => phase).sort()).toEqual(['end', 'start', 'whole']);
});

test('searches give what a plain filter gives', async () => {
  const all = { ...values, kind: fc.constantFrom('call', 'change'), findings: fc.constant('true') };
  const time = fc.nat(CALLS).map(timeOf);
  const filters = fc
    .tuple(
      fc.record({ ...all, since: time, until: time }),
      fc.subarray([...Object.keys(all), 'since', 'until'], { minLength: 2, maxLength: 3 }),
    )
    .map(([drawn, fields]) => Object.fromEntries(fields.map((field) => [field, drawn[field]])));
  const change = items.findLast(({ kind }) => kind === 'change');
  const chosen = [
    { agent: 'Agent "0', tool: 'tool\n0' },
    { findings: 'true' },
    { findings: 'true', outcome: 'failed' },
    { until: timeOf(300) },
    { person: change.person },
    { person: change.person, agent: change.agent, kind: 'change' },
  ];
  for (const filter of [
    ...chosen,
    ...(await fc.sample(filters, { seed: 11, numRuns: 60, unbiased: true })),
  ]) {
    const wanted = expected(filter);
    const limit = Math.min(1000, Math.ceil((wanted.length + 1) / 3));
    expect({ filter, found: await search(filter, limit) }).toEqual({ filter, found: wanted });
  }
}, 150_000);

test('the check of the chain restores an index that hides records, and the index covers a log that has none', async () => {
  const filter = { agent: 'Agent "1', outcome: 'failed' };
  await mine("UPDATE audit.postings SET partners = '{}'");
  expect((await search(filter)).length).toBeLessThan(expected(filter).length);
  await until(async () => (await workspace.api('GET /audit/verification')).status !== 'running', 60_000);
  await workspace.api('POST /audit/verification');
  await until(async () => (await workspace.api('GET /audit/verification')).status === 'intact', 60_000);
  expect(await search(filter)).toEqual(expected(filter));

  await mine('DELETE FROM audit.blocks');
  expect(await search(filter)).toEqual(expected(filter));
  await until(async () => (await mine('SELECT FROM audit.blocks')).length === 2, 60_000);
}, 150_000);

test('the chain refuses a part of a call that it holds whole, as an earlier release would append it', async () => {
  const appended = sql(
    workspace.stack.internals.databaseUrl,
    `INSERT INTO audit.records SELECT workspace, 0, stored_at, hash, body, id, 'start', kind, time
     FROM audit.records WHERE workspace = $1 AND kind = 'call' AND phase = 'whole' LIMIT 1`,
    [workspace.id],
  );
  await expect(appended).rejects.toThrow('already holds this call');
});
