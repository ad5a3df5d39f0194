import type { NewRule } from '../../api/api-types.js';
import type { Term } from '../../components/terms.js';
import { EVERY_CONNECTION } from './policy-terms.js';

export const EVERY_TARGET = '*';

export const LABELS = new Map<string, Term>([
  ['untrusted', { label: 'untrusted', color: 'yellow', description: 'Its results hold outsiders’ text.' }],
  ['private', { label: 'private', color: 'indigo', description: 'Its results must not get out.' }],
  ['outbound', { label: 'outbound', color: 'red', description: 'It can carry data out.' }],
]);

export const FLOW_RULE = {
  name: 'Data flow',
  connection: EVERY_CONNECTION,
  target: '*',
  effect: 'review',
  when: '"outbound" in call.labels && "untrusted" in caller.seen && "private" in caller.seen',
  message: 'This call can carry data out, and its caller has read both untrusted text and private data.',
} satisfies NewRule;

export function readsMarks({ when }: Pick<NewRule, 'when'>): boolean {
  return /\bcaller\s*(\.\s*seen\b|\[\s*["']seen["'])/.test(when ?? '');
}
