import type { AuditItem } from '#contracts/audit';
import type { Finding } from '#contracts/inspections';
import { cellOf, type Columns, revealed } from '../terminal/output.js';

const joined = (...parts: unknown[]): string => parts.filter(Boolean).join(' ');

export const AUDIT_COLUMNS: Columns<AuditItem> = {
  TIME: ({ time }) => time,
  KIND: ({ kind }) => kind,
  WHO: ({ actor, agent, person }) => actor ?? [agent, person].filter(Boolean).join(' for '),
  WHAT: ({ kind, action, subject, connection, tool, method, path, count }) =>
    ({
      change: joined(action, subject),
      call: joined(connection, path ? `${method} ${path}` : (tool ?? method)),
      count: `${count} refused`,
    })[kind],
  DECISION: ({ decision }) => decision,
  APPROVER: ({ approver }) => approver,
  OUTCOME: ({ outcome, code, durationMs, findings = [] }) =>
    joined(
      outcome,
      code,
      durationMs && `${Math.round(durationMs)} ms`,
      findings.length > 0 && foundOf(findings),
    ),
};

/** Names only the first place, since a line has no room for more. With --json, all are given. */
function foundOf(findings: Finding[]): string {
  const { detector, place, action } = findings[0]!;
  return revealed(
    `(${action}: ${detector} at ${place}${findings.length > 1 ? `, and ${findings.length - 1} more` : ''})`,
  );
}

const STREAM_WIDTHS = [24, 6, 24, 40, 6, 16, 0];

/** Formats a row for `audit tail`, in fixed widths because the rows to come are not known yet. */
export function auditLine(item: AuditItem): string {
  return Object.values(AUDIT_COLUMNS)
    .map((read, at) => cellOf(read(item)).padEnd(STREAM_WIDTHS[at]!))
    .join('  ');
}
