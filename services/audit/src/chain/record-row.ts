import type { AuditRecord } from '#contracts/audit';

export const searchColumns = [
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

/** A body that has been tampered with is given as it stands, so that a check of the copy finds it too. */
export function recordOf(body: string): unknown {
  try {
    const record: unknown = JSON.parse(body);
    return typeof record === 'object' && JSON.stringify(record) === body ? record : body;
  } catch {
    return body;
  }
}
