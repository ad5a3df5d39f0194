import type { AuditItem, Effect, Risk } from '../../api/api-types.js';
import type { Term } from '../../components/terms.js';

export const EFFECTS: Record<Effect, Term> = {
  allow: { label: 'Allow', color: 'teal', description: 'The call runs at once.' },
  review: { label: 'Review', color: 'yellow', description: 'The call waits for a person’s approval.' },
  block: { label: 'Block', color: 'red', description: 'The call is refused.' },
};

export const RISKS: Record<Risk, Term> = {
  read: { label: 'Read' },
  write: { label: 'Write' },
  destructive: { label: 'Destructive' },
};

export const isRisk = (name: string): name is Risk => Object.hasOwn(RISKS, name);

export const DECIDERS: Record<NonNullable<AuditItem['decidedBy']>, string> = {
  rule: 'A rule',
  connection_default: 'The connection’s default',
  workspace_default: 'The workspace’s default',
  reach: 'What the caller can reach',
  changed_definition: 'A changed definition',
  unmapped: 'No scope covers it',
  paused: 'A pause',
};
