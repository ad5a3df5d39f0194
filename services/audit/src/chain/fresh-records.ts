import { type AuditRecord, joinCall } from '#contracts/audit';

type Stored = Pick<AuditRecord, 'id' | 'phase'>;

const PARTS = { start: 0b01, end: 0b10, whole: 0b11 };

export interface Sorted {
  /** The records that the chain lacks, as they came. */
  fresh: AuditRecord[];
  /** The same records as they are stored: a start and its end make one, at the place of the first. */
  rows: AuditRecord[];
  /** The starts whose end is neither stored nor here. */
  opened: AuditRecord[];
  /** The ids of the calls whose end is here, and which an earlier append may have opened. */
  closed: string[];
}

/** Publishers and JetStream both deliver at least once, in any order and split. `stored` is what the chain has of these ids. */
export function sortOut(records: AuditRecord[], stored: Stored[]): Sorted {
  const seen = new Map<string, number>();
  for (const { id, phase } of stored) seen.set(id, (seen.get(id) ?? 0) | PARTS[phase]);
  const [fresh, rows] = [[] as AuditRecord[], new Map<string, AuditRecord>()];
  for (const record of records) {
    const { id, phase } = record;
    const parts = seen.get(id) ?? 0;
    if (parts & PARTS[phase]) continue;
    seen.set(id, parts | PARTS[phase]);
    fresh.push(record);
    const other = rows.get(id);
    rows.set(id, !other ? record : phase === 'end' ? joinCall(other, record) : joinCall(record, other));
  }
  return {
    fresh,
    rows: [...rows.values()],
    opened: fresh.filter(({ id }) => seen.get(id) === PARTS.start),
    closed: records
      .filter(({ id, phase }) => phase === 'end' && rows.get(id)?.phase !== 'whole')
      .map(({ id }) => id),
  };
}
