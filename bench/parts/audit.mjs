// A filtered page of the audit log at one and at ten million records.
import { Gateway, startUpstream } from '../harness/gateway.mjs';
import { interleave, timed } from '../harness/load.mjs';
import { figure, median, printTable, printTarget, ratios } from '../harness/report.mjs';

const MILLION = 1_000_000;
const PAGE = 50;
const BEGINNING = Date.UTC(2026, 0, 1);
/** Each of the two is common, but never with the other. */
const NEVER_TOGETHER = ['agent=agent-7&tool=tool_8', 'connection=server-8&outcome=failed'];
const FILTERS = [
  'kind=call',
  'connection=server-7',
  'agent=agent-7',
  'tool=tool_7',
  'agent=agent-7&tool=tool_7',
  'decision=review',
  'outcome=failed',
  'outcome=success',
  'connection=server-7&outcome=failed',
  `until=${new Date(BEGINNING + (MILLION / 2) * 1000).toISOString()}`,
  ...NEVER_TOGETHER,
];

/**
 * By SQL, since calls would take half an hour; so the hashes do not chain. A call is two records, a second apart. The
 * indexes are built afterwards, which is many times faster.
 */
async function fill(workspace, records) {
  const indexes = await workspace.sql(
    "SELECT indexname, indexdef FROM pg_indexes WHERE schemaname = 'audit' AND tablename = 'records'",
  );
  for (const { indexname } of indexes) await workspace.sql(`DROP INDEX audit.${indexname}`);
  await workspace.sql(
    `INSERT INTO audit.records SELECT 'default', n + 1000, now(), md5(n::text), json_strip_nulls(row_to_json(record))::text, record.*
     FROM generate_series(0, $1::int - 1) n, LATERAL (SELECT n / 2 AS call, n % 2 = 0 AS starts) part, LATERAL (
       SELECT md5(call::text)::uuid AS id, CASE WHEN starts THEN 'start' ELSE 'end' END AS phase, 'call' AS kind,
         to_timestamp($2::bigint + n) AS time,
         CASE WHEN starts THEN 'server-' || call % 19 END AS connection,
         CASE WHEN starts THEN 'agent-' || call % 47 END AS agent,
         NULL AS person,
         CASE WHEN starts THEN 'tool_' || call % 94 END AS tool,
         CASE WHEN starts THEN CASE WHEN call % 997 = 0 THEN 'review' ELSE 'allow' END END AS decision,
         CASE WHEN NOT starts THEN CASE WHEN call % 190 = 7 THEN 'failed' ELSE 'success' END END AS outcome
     ) record`,
    [records, BEGINNING / 1000],
  );
  for (const { indexdef } of indexes)
    await workspace.sql(`SET maintenance_work_mem = '512MB'; ${indexdef.replace(' ONLY', '')}`);
  await workspace.sql('VACUUM ANALYZE audit.records');
  await workspace.sql('CHECKPOINT');
}

/** The second page, since a first one waits 20 ms for the newest records, which would hide any growth. */
async function secondPage({ workspace, records }, filter) {
  const route = `GET /audit?limit=${PAGE}&${filter}`;
  const cursor = (await workspace.api(route)).nextCursor ?? records + 1000 - 2;
  return async () => {
    const { items } = await workspace.api(`${route}&cursor=${cursor}`);
    if (items.length !== (NEVER_TOGETHER.includes(filter) ? 0 : PAGE))
      throw new Error(`${filter} found ${items.length} records.`);
  };
}

export default async function measureAudit() {
  const [upstream, logs] = [await startUpstream(), []];
  for (const records of [MILLION, 10 * MILLION]) {
    const { workspace } = await Gateway.start(upstream);
    await fill(workspace, records);
    logs.push({ workspace, records });
  }
  const timePages = async () => {
    const times = [];
    for (const filter of FILTERS) {
      const pages = await Promise.all(logs.map((log) => secondPage(log, filter)));
      times.push(await interleave(15, pages, timed));
    }
    return logs.map((_, index) => times.map((ofFilter) => median(ofFilter[index])));
  };
  // Once to warm up.
  await timePages();
  const [small, large] = await timePages();
  printTable(
    `A page of ${PAGE}, median of 15 in ms`,
    ['Filter', '1 million records', '10 million'],
    FILTERS.map((filter, index) => [filter, figure(small[index]), figure(large[index])]),
  );
  const growth = ratios(large, small);
  const empty = growth.splice(-NEVER_TOGETHER.length);
  printTarget('The worst filter that fills a page, 10 million times 1', [Math.max(...growth)], { atMost: 2 });
  printTarget('The worst pair that finds nothing, 10 million times 1', [Math.max(...empty)], { atMost: 2 });
}
