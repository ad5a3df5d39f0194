import type { AuditFilter } from '#contracts/audit';

type Bind = (value: unknown) => string;

/**
 * The SQL that picks the rows `found` which may match, among those that are not in the index yet. It lets some through
 * that do not, and the search checks each.
 */
export function scanCondition(filter: AuditFilter, bind: Bind): string {
  const ofStart = startConditions(filter, bind).join(' AND ') || 'true';
  const ofEnd = filter.outcome
    ? `outcome = ${bind(filter.outcome)}`
    : filter.findings && `strpos(body, '"findings":[{') > 0`;
  if (!ofEnd) return `phase <> 'end' AND ${ofStart}`;
  const otherHas = (condition: string): string =>
    `EXISTS (SELECT FROM audit.records WHERE id = found.id AND ${condition} OFFSET 0)`;
  return `CASE phase WHEN 'end' THEN ${ofEnd} AND ${otherHas(ofStart)}
    ELSE ${ofStart} AND (${ofEnd} OR phase = 'start' AND ${otherHas(ofEnd)}) END`;
}

function startConditions(filter: AuditFilter, bind: Bind): string[] {
  const conditions: string[] = [];
  for (const column of ['kind', 'tool', 'decision'] as const)
    if (filter[column] !== undefined) conditions.push(`${column} = ${bind(filter[column])}`);
  for (const column of ['connection', 'agent', 'person'] as const) {
    const name = filter[column];
    if (name === undefined) continue;
    // A change can hold the name anywhere. Neither JSON nor a locale alters these characters.
    const beginning = /^[\w.@-]*/.exec(name)![0].toLowerCase();
    conditions.push(
      `(${column} = ${bind(name)} OR kind = 'change' AND strpos(lower(body COLLATE "C"), ${bind(beginning)}) > 0)`,
    );
  }
  for (const text of [filter.subject, filter.observed])
    if (text !== undefined) conditions.push(`strpos(body, ${bind(JSON.stringify(text))}) > 0`);
  if (filter.since) conditions.push(`time >= ${bind(new Date(filter.since))}`);
  if (filter.until) conditions.push(`time < ${bind(new Date(filter.until))}`);
  return conditions;
}
