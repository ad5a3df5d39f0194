import type { AuditRecord } from '#contracts/audit';

const searchColumns = [
  'id',
  'phase',
  'kind',
  'connection',
  'agent',
  'person',
  'tool',
  'decision',
  'outcome',
] as const;

export interface RecordRow extends Record<(typeof searchColumns)[number], string | null> {
  sequence: number;
  hash: string;
  body: string;
  time: Date;
}

export function addColumns(row: Record<string, unknown>, record: AuditRecord): Record<string, unknown> {
  row.time = record.time;
  for (const name of searchColumns) row[name] = record[name];
  return row;
}

/** Changing a column alone would hide a record from searches and leave its hash good. */
export function columnsFit(row: RecordRow): boolean {
  try {
    const record = JSON.parse(row.body) as AuditRecord;
    return (
      row.time.getTime() === Date.parse(record.time) &&
      searchColumns.every((name) => row[name] === (record[name] ?? null))
    );
  } catch {
    return false;
  }
}
