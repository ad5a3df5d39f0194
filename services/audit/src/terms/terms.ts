import { crc32 } from 'node:zlib';
import type { AuditFilter, AuditRecord } from '#contracts/audit';
import { mentionsOf } from './mentions.js';

const PLAIN_FIELDS = ['kind', 'connection', 'agent', 'person', 'tool', 'decision', 'outcome'] as const;
const FILTERS = [...PLAIN_FIELDS, 'subject', 'observed', 'findings'] as const;

/** Every item has this term, so that a search without filters reads the index like any other. */
const ANY = 'any:';

/** A term is a filter with a value, such as `agent:bot`. These are all the terms that find an item. */
export function termsOf(item: AuditRecord): string[] {
  try {
    return listTerms(item);
  } catch {
    // A record that has been tampered with must not stop searches. The check of the chain reports it.
    return [ANY];
  }
}

function listTerms(item: AuditRecord): string[] {
  const terms = [ANY];
  for (const field of PLAIN_FIELDS) if (item[field] !== undefined) terms.push(`${field}:${item[field]}`);
  for (const { ruleId, quotaId } of item.observed ?? []) terms.push(`observed:${ruleId ?? quotaId}`);
  if (item.findings?.length) terms.push('findings:true');
  if (item.kind === 'call' && item.subject) terms.push(`subject:${item.subject}`);
  return item.kind === 'change' ? [...terms, ...mentionsOf(item)] : terms;
}

export function termsWanted(filter: AuditFilter): string[] {
  const terms = FILTERS.flatMap((field) => (filter[field] === undefined ? [] : `${field}:${filter[field]}`));
  return terms.length > 0 ? terms : [ANY];
}

/** The filter's times in milliseconds. `until` itself is outside. */
export function periodOf({ since, until }: AuditFilter): { since: number; until: number } {
  return { since: since ? Date.parse(since) : -Infinity, until: until ? Date.parse(until) : Infinity };
}

/** The index holds no names. Two terms may share a code, so a search checks each record that the index gives. */
export function codeOf(term: string): number {
  return crc32(term) | 0;
}
