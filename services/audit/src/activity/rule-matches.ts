import type { EntityManager } from 'typeorm';
import type { AuditRecord, RuleMatches } from '#contracts/audit';

/** Notes when each rule last matched, and how often an observing rule or quota would have acted. */
export async function noteMatches(
  manager: EntityManager,
  workspace: string,
  records: AuditRecord[],
): Promise<void> {
  const rows = new Map<string, { workspace: string; rule_id: string; time: string; observed: number }>();
  const note = (id: string, time: string, observed = 0): void => {
    const row = rows.get(id) ?? { workspace, rule_id: id, time, observed: 0 };
    if (time > row.time) row.time = time;
    row.observed += observed;
    rows.set(id, row);
  };
  for (const { kind, time, ruleId, alsoMatched = [], observed = [] } of records) {
    if (kind === 'call' && ruleId) note(ruleId, time);
    for (const id of alsoMatched) note(id, time);
    for (const each of observed) note((each.ruleId ?? each.quotaId)!, time, 1);
  }
  if (rows.size === 0) return;
  await manager.query(
    `INSERT INTO audit.rule_matches AS known SELECT * FROM json_populate_recordset(NULL::audit.rule_matches, $1)
     ON CONFLICT (workspace, rule_id)
     DO UPDATE SET time = greatest(known.time, excluded.time), observed = known.observed + excluded.observed`,
    [JSON.stringify([...rows.values()])],
  );
}

export async function readMatches(
  manager: EntityManager,
  workspace: string,
  ids: string[],
): Promise<RuleMatches> {
  const rows = await manager.query<{ id: string; time: Date; observed: number }[]>(
    'SELECT rule_id AS id, time, observed FROM audit.rule_matches WHERE workspace = $1 AND rule_id = ANY($2)',
    [workspace, ids],
  );
  return Object.fromEntries(
    rows.map(({ id, time, observed }) => [
      id,
      { lastMatchedAt: time.toISOString(), observedCalls: observed },
    ]),
  );
}
