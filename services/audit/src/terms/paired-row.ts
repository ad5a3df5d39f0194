import { type AuditRecord, joinCall } from '#contracts/audit';
import { isObject } from '#contracts/json';

interface Link {
  sequence: number;
  hash: string;
  body: string;
}

/** A row, and for a call that is stored as a start and an end, the other of the two. */
export interface PairedRow extends Link {
  other: Link | null;
}

/** Selects `other` for the row `found`. "+ 0" keeps the planner on the index of ids; by sequence it would walk the whole chain. */
export const OTHER = `CASE WHEN found.phase <> 'whole' THEN (
  SELECT json_build_object('sequence', sequence, 'hash', hash, 'body', body) FROM audit.records
  WHERE id = found.id AND phase NOT IN (found.phase, 'whole') ORDER BY sequence + 0 LIMIT 1
) END AS other`;

/**
 * What the chain says of an item once it has reached this row, and what it said before. Later rows change neither, so a
 * finished block of the index stays true. An end says nothing until its start is there.
 */
export function knownAt({ sequence, body, other }: Omit<PairedRow, 'hash'>): {
  now?: AuditRecord;
  before?: AuditRecord;
} {
  const record = parse(body);
  const earlier = other && other.sequence < sequence ? parse(other.body) : undefined;
  if (record?.phase === 'end') return { now: earlier && joinCall(earlier, record), before: earlier };
  return { now: record && earlier ? joinCall(record, earlier) : record };
}

function parse(body: string): AuditRecord | undefined {
  try {
    const record: unknown = JSON.parse(body);
    return isObject(record) ? (record as AuditRecord) : undefined;
  } catch {
    // A record that has been tampered with must not stop searches. The check of the chain reports it.
    return undefined;
  }
}
