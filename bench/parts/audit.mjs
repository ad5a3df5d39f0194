// A filtered page of the audit log at one and at ten million records.
import { Gateway, INDEX_BLOCK, startUpstream } from '../harness/gateway.mjs';
import { interleave, timed } from '../harness/load.mjs';
import { figure, median, printTable, printTarget, ratios } from '../harness/report.mjs';

const PAGE = 50;
const BEGINNING = Date.UTC(2026, 0, 1);
const RULE = '00000000-0000-4000-8000-000000000000';
/** The first of these calls is stored as two records, and the others as one each. */
const CALLS_IN_A_GROUP = 9;

/**
 * With the values that `fill` gives the calls, some pairs of these are common, some are rare, and some never occur
 * although each of the two is common, such as the agent with the tool, or the connection with the outcome.
 */
const filtersOf = (records) => [
  'kind=call',
  'connection=server-8',
  'agent=agent-7',
  'person=person-7@example.com',
  'tool=tool_8',
  'decision=review',
  'outcome=failed',
  'subject=workload',
  `observed=${RULE}`,
  'findings=true',
  `since=${new Date(BEGINNING + (records / 4) * 1000).toISOString()}`,
  `until=${new Date(BEGINNING + (records / 2) * 1000).toISOString()}`,
];

/** By SQL, since calls would take half an hour; so the hashes do not chain. The audit service indexes them, as after an upgrade. */
async function fill(gateway, records) {
  const { workspace } = gateway;
  await workspace.api('GET /audit?limit=1');
  // Both logs end half a block past their index, as a log does on average.
  const last = (Math.round(records / INDEX_BLOCK) + 0.5) * INDEX_BLOCK;
  const indexes = await workspace.sql(
    "SELECT indexname, indexdef FROM pg_indexes WHERE schemaname = 'audit' AND tablename = 'records'",
  );
  for (const { indexname } of indexes) await workspace.sql(`DROP INDEX audit.${indexname}`);
  await workspace.sql(
    `SET toolgate.joins_calls = 'on';
     INSERT INTO audit.records SELECT 'default', n, now(), '', json_strip_nulls(row_to_json(record))::text,
       id, phase, kind, time, connection, agent, person, tool, decision, outcome
     FROM generate_series(1000, ${last}) n,
       LATERAL (SELECT n % ${CALLS_IN_A_GROUP + 1} AS place) counted,
       LATERAL (SELECT CASE place WHEN 1 THEN n - 1 ELSE n END AS call, place <> 1 AS starts, place <> 0 AS ends) part,
       LATERAL (
         SELECT lpad(to_hex(call), 32, '0')::uuid AS id, CASE place WHEN 0 THEN 'start' WHEN 1 THEN 'end' ELSE 'whole' END AS phase,
           'call' AS kind, to_timestamp(${BEGINNING / 1000} + n) AS time,
           CASE WHEN starts THEN 'server-' || call % 19 END AS connection,
           CASE WHEN starts THEN 'agent-' || call % 47 END AS agent,
           CASE WHEN starts THEN 'person-' || call % 2003 || '@example.com' END AS person,
           CASE WHEN starts THEN 'tool_' || call % 141 END AS tool,
           CASE WHEN starts THEN CASE WHEN call % 997 = 0 THEN 'review' ELSE 'allow' END END AS decision,
           CASE WHEN ends THEN CASE WHEN call % 209 = 7 THEN 'failed' ELSE 'success' END END AS outcome,
           CASE WHEN starts AND call % 47 = 9 THEN 'workload' END AS subject,
           CASE WHEN starts AND call % 57 = 9 THEN '[{"ruleId":"${RULE}","effect":"block"}]'::json END AS observed,
           CASE WHEN ends AND call % 47 = 11 THEN '[{"detector":"secrets"}]'::json END AS findings
       ) record`,
  );
  for (const { indexdef } of indexes)
    await workspace.sql(`SET maintenance_work_mem = '512MB'; ${indexdef.replace(' ONLY', '')}`);
  await workspace.sql('VACUUM ANALYZE audit.records');
  await workspace.sql(
    "UPDATE audit.chains SET sequence = $1, signed_sequence = $1 WHERE workspace = 'default'",
    [last],
  );
  await gateway.indexed();
  await workspace.sql('VACUUM ANALYZE audit.postings, audit.blocks');
  await workspace.sql('CHECKPOINT');
  return last;
}

/** With a cursor at the log's end, since a page without one waits 20 ms for the newest records, which would hide any growth. */
const pageOf = ({ workspace, last }, filter) =>
  workspace.api(`GET /audit?limit=${PAGE}&${filter}&cursor=${last + 1}`);

export default async function measureAudit({ records: few }) {
  const [upstream, logs] = [await startUpstream(), []];
  for (const records of [few, 10 * few]) {
    const gateway = await Gateway.start(upstream);
    const singles = filtersOf(records);
    const pairs = singles.flatMap((one, index) => singles.slice(index + 1).map((other) => `${one}&${other}`));
    logs.push({
      workspace: gateway.workspace,
      last: await fill(gateway, records),
      filters: [...singles, ...pairs],
    });
  }

  const rows = [];
  for (const [index, filter] of logs[0].filters.entries()) {
    const pages = logs.map((log) => () => pageOf(log, log.filters[index]));
    const found = [];
    for (const page of pages) found.push((await page()).items.length);
    if (!filter.includes('&') && found.includes(0)) throw new Error(`${filter} finds nothing.`);
    // Once to warm up.
    await interleave(5, pages, timed);
    const [small, large] = (await interleave(15, pages, timed)).map(median);
    rows.push({ filter: filter.replace(/=[\dT:.Z-]{24,}/g, '=…'), found, small, large });
  }
  if (!rows.some(({ found }) => found[1] === 0)) throw new Error('Every pair of filters finds something.');

  rows.sort((one, other) => other.large / other.small - one.large / one.small);
  printTable(
    `A page of up to ${PAGE}, median of 15 in ms: the 12 of ${rows.length} searches that grow most`,
    ['Filter', 'Items', ...logs.map(({ last }) => `${figure(last)} records`)],
    rows
      .slice(0, 12)
      .map(({ filter, found, small, large }) => [filter, found.join(', '), figure(small), figure(large)]),
  );
  const [small, large] = ['small', 'large'].map((size) => rows.map((row) => row[size]));
  console.log(`The slowest search of the longer log takes ${figure(Math.max(...large))} ms.`);
  printTarget(
    'The worst search by one or two filters, in ten times the records',
    [Math.max(...ratios(large, small))],
    { atMost: 3 },
  );
}
