import { z } from 'zod';
import { type AuditRecord, auditRecordSchema } from '#contracts/audit';

const compiledSchema = z.compile(auditRecordSchema);

/** The records in a message of the audit stream, which have not been validated yet. Undefined if it is not a list. */
export function recordsIn(data: Buffer): AuditRecord[] | undefined {
  try {
    const records: unknown = JSON.parse(data.toString());
    return Array.isArray(records) ? (records as AuditRecord[]) : undefined;
  } catch {
    return undefined;
  }
}

/** Fields that a newer service has added are allowed. */
export function isValid(record: AuditRecord): boolean {
  return compiledSchema.validate(record);
}
