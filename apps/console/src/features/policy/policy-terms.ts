import type { AuditItem, Effect, NewRule, Risk } from '../../api/api-types.js';
import type { Term } from '../../components/terms.js';

export const EFFECTS: Record<Effect, Term> = {
  allow: { label: 'Allow', color: 'teal', description: 'The call runs at once.' },
  review: { label: 'Review', color: 'yellow', description: 'The call waits for a person’s approval.' },
  block: { label: 'Block', color: 'red', description: 'The call is refused.' },
};

/** In the place of a label, for a rule of the whole workspace. */
export const EVERY_CONNECTION = '*';

export const MODES: Record<NonNullable<NewRule['mode']>, Term> = {
  enforce: { label: 'Enforce', description: 'The rule is in force.' },
  observe: {
    label: 'Observe',
    description: 'It changes nothing. The audit log has what it would have done.',
  },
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
  inspection: 'An inspection',
};

/** What a quota or an inspection covers, in words. */
export function placeOf({ target, connection }: Record<'target' | 'connection', string>): string {
  return `${target === '*' ? 'everything' : target} ${connection === '*' ? 'anywhere' : `on ${connection}`}`;
}
