import type { ReactNode } from 'react';
import type { AuditItem } from '../../api/api-types.js';
import { useAll } from '../../api/reading-hooks.js';
import { TermBadge } from '../../components/terms.js';
import { RevealedText } from '../../text/revealed-text.js';
import { EFFECTS } from './policy-terms.js';
import { describeRule } from './rule-columns.js';

/** What the rules and quotas that only observe would make of a call. */
export function Observations({ observed }: { observed: NonNullable<AuditItem['observed']> }): ReactNode {
  const { data: rules } = useAll('GET /rules', {});
  return observed.map(({ ruleId, quotaId, effect }) => {
    const rule = rules?.find(({ id }) => id === ruleId);
    return (
      <div key={ruleId ?? quotaId}>
        <TermBadge term={EFFECTS[effect]} /> by{' '}
        <RevealedText>
          {rule ? (rule.name ?? describeRule(rule)) : quotaId ? `the quota ${quotaId}` : `the rule ${ruleId}`}
        </RevealedText>
      </div>
    );
  });
}
