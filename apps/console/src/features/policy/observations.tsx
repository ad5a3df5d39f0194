import type { ReactNode } from 'react';
import type { AuditItem } from '../../api/api-types.js';
import { useAll } from '../../api/reading-hooks.js';
import { TermBadge } from '../../components/terms.js';
import { RevealedText } from '../../text/revealed-text.js';
import { EFFECTS } from './policy-terms.js';
import { describeLimit } from './quota-terms.js';
import { describeRule } from './rule-columns.js';

/** What the rules and quotas that only observe would make of a call. */
export function Observations({ observed }: { observed: NonNullable<AuditItem['observed']> }): ReactNode {
  const { data: rules } = useAll('GET /rules', {});
  const { data: quotas } = useAll('GET /quotas', {}, { enabled: observed.some(({ quotaId }) => quotaId) });
  return observed.map(({ ruleId, quotaId, effect }) => {
    const rule = rules?.find(({ id }) => id === ruleId);
    const quota = quotas?.find(({ id }) => id === quotaId);
    const quotaTitle = quota ? `“${quota.name ?? describeLimit(quota)}”` : quotaId;
    return (
      <div key={ruleId ?? quotaId}>
        <TermBadge term={EFFECTS[effect]} /> by{' '}
        <RevealedText>
          {rule
            ? (rule.name ?? describeRule(rule))
            : quotaId
              ? `the quota ${quotaTitle}`
              : `the rule ${ruleId}`}
        </RevealedText>
      </div>
    );
  });
}
