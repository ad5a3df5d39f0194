import { digestJson } from '#contracts/json';
import { RECORD_PARTS } from './failover-faults.mjs';

const RAN = new Set(['success', 'error', 'unknown', 'cancelled', 'running']);
const REVIEWED = new Set(['reviewed', 'paired', 'halved']);
export const UNSETTLED = new Set(['pending', 'accepted', 'running']);

async function readAudit(workspace) {
  const items = [];
  for (let cursor = ''; cursor !== null;) {
    const page = await workspace.api(`GET /audit?kind=call&limit=1000${cursor && `&cursor=${cursor}`}`);
    items.push(...page.items);
    cursor = page.nextCursor;
  }
  return items;
}

async function verifyChain(workspace) {
  let state = await workspace.api('POST /audit/verification');
  while (state.status === 'running') state = await workspace.api('POST /audit/verification');
  return state;
}

/** Compares what the clients were told, what the upstreams ran and what the audit log holds. Gives the breaches by promise. */
export async function findBreaches({ load, upstreams, probes, losses }) {
  const { workspace } = load;
  const audit = await readAudit(workspace);
  const records = Map.groupBy(audit, ({ argumentDigest }) => argumentDigest);
  const runs = Map.groupBy(upstreams.runs, ({ n }) => n);
  const isDecided = ({ n, tool, hasCredential }) =>
    hasCredential &&
    records
      .get(digestJson({ n }))
      ?.some(
        (record) =>
          RAN.has(record.outcome) &&
          (tool === 'allowed' ? record.decision === 'allow' : REVIEWED.has(tool) && record.approver),
      );
  const approversOf = ({ n }) =>
    new Set(
      records
        .get(digestJson({ n }))
        ?.findLast(({ outcome }) => RAN.has(outcome))
        ?.approver?.split(', '),
    );
  const lacksApprover = (run) =>
    run.tool === 'halved' || (run.tool === 'paired' && approversOf(run).size < 2);

  const stored = new Map(
    (await workspace.sql('SELECT id, state, approval FROM executor.calls')).map((row) => [row.id, row]),
  );
  const isMisreported = ({ n, status, text, error }) =>
    status === 'completed'
      ? text !== `done ${n}` || !runs.has(n)
      : error?.ran === 'no' && !UNSETTLED.has(status) && runs.has(n);
  const idsOf = async (query) => new Set((await workspace.sql(query)).map(({ id }) => id));
  const rules = await idsOf('SELECT id FROM registry.rules');
  const phases = await idsOf(RECORD_PARTS);
  const repeats = await workspace.sql(
    `SELECT id FROM (${RECORD_PARTS}) parts GROUP BY id HAVING count(*) > 1`,
  );
  const { verdict } = await verifyChain(workspace);

  return {
    'ran twice': [...runs].filter(([, same]) => same.length > 1).map(([n]) => n),
    'ran without a decision, an audit record or its credential': upstreams.runs.filter(
      (run) => !isDecided(run),
    ),
    'ran on one approval of two': upstreams.runs.filter(lacksApprover),
    'accepted call lost': load.calls.filter(
      ({ id, n, status, error }) =>
        id &&
        losses.calls.get(id) !== 'missing' &&
        (stored.get(id)?.state !== 'finished' || UNSETTLED.has(status) || !(runs.has(n) || error?.code)),
    ),
    'approval lost': [...load.approved].filter(
      (id) => stored.get(id)?.approval !== 'approved' && !losses.calls.has(id),
    ),
    'block lost': probes.blocks.filter(({ id }) => !rules.has(id) && !losses.rules.has(id)),
    'audit record lost in a failover': [...losses.records.keys()].filter((id) => !phases.has(id)),
    'audit record stored twice': repeats,
    'caller told what is not so': load.calls.filter(isMisreported),
    'caller left hanging': load.hangs,
    'audit record left open': audit.filter(({ outcome }) => outcome === 'running').map(({ id }) => id),
    'event never published': await workspace.sql('SELECT subject FROM executor.outbox'),
    'chain broken': verdict.fault ? [verdict.fault] : [],
    ...structuredClone(probes.found),
  };
}
