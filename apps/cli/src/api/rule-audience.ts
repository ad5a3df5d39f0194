import type { NewRule } from '#admin/rule.schema';

/** Says whom a rule is for, as in "agent deploy-bot" or "anyone". */
export function audienceOf({ agent, group, person }: Pick<NewRule, 'agent' | 'group' | 'person'>): string {
  return agent ? `agent ${agent}` : group ? `group ${group}` : (person ?? 'anyone');
}

/** As in "block echo on tour for anyone". */
export function titleOfRule(rule: NewRule): string {
  const { effect, target, connection, own, when } = rule;
  return `${effect} ${target} on ${connection} for ${own ? 'yourself' : audienceOf(rule)}${when ? ` when ${when}` : ''}`;
}
