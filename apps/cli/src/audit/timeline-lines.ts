import type { AuditItem } from '#contracts/audit';
import { auditLine } from './audit-columns.js';

/** One step of a timeline: the item's line, and below it what was found and marked, and the id that opens its payload. */
export function timelineLines(item: AuditItem): string[] {
  const { id, kind, ruleName, findings = [], seen, labels, marked, resultDigest } = item;
  const listed = (title: string, names?: string[]): string[] =>
    names?.length ? [`${title} ${names.join(', ')}`] : [];
  const kept = [...(item.arguments === undefined ? [] : ['arguments']), ...(resultDigest ? ['result'] : [])];
  const notes = [
    ...(ruleName ? [`rule ${ruleName}`] : []),
    ...findings.map(
      ({ detector, on, place, action }) => `found ${detector} in the ${on}, at ${place}: ${action}`,
    ),
    ...listed('had seen', seen),
    ...listed('labelled', labels),
    ...listed('marked the caller', marked),
    ...(kind === 'call' && kept.length > 0 ? [`${kept.join(' and ')}: toolgate audit payload ${id}`] : []),
  ];
  return [auditLine({ ...item, findings: [] }).trimEnd(), ...notes.map((note) => `    ${note}`)];
}
