import type { NewRule } from '#admin/rule.schema';

/** Says whom a rule is for, as in "agent deploy-bot" or "anyone". */
export function audienceOf({ agent, group, person }: Pick<NewRule, 'agent' | 'group' | 'person'>): string {
  return agent ? `agent ${agent}` : group ? `group ${group}` : (person ?? 'anyone');
}

/** As in "block echo on tour for anyone". */
export function titleOfRule(rule: NewRule): string {
  const { effect, target, connection, own, when, name, mode, expiresAt, approvers } = rule;
  const notes = [
    name && `"${name}"`,
    approvers && `by ${approvers.count ?? 1} of ${approvers.group}`,
    expiresAt && `until ${expiresAt}`,
    mode === 'observe' && 'observing',
  ].filter(Boolean);
  return `${effect} ${target} on ${connection} for ${own ? 'yourself' : audienceOf(rule)}${when ? ` when ${when}` : ''}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}`;
}
