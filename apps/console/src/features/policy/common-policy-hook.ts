import type { Connection, Risk, Rule } from '../../api/api-types.js';
import { useAll, useRead } from '../../api/reading-hooks.js';
import { type Reading, together } from '../../components/loaded.js';
import { type CommonEffect, commonPolicy, type TargetKind, withDecided } from './common-policy.js';
import { EVERY_CONNECTION } from './policy-terms.js';

/** `scope` is that of an operation. */
export type CommonOf = (target: {
  name: string;
  risk: Risk | null;
  formerRisk?: Risk;
  scope?: string;
}) => CommonEffect;

export function useCommonPolicy(connection: Connection, kind: TargetKind): Reading<CommonOf> {
  const { id, personal, defaultEffect } = connection;
  const wide = useAll('GET /rules', { query: { connection: EVERY_CONNECTION } }, { enabled: !personal });
  const decided = useRead(
    'GET /people/{person}/servers/{label}/tools',
    { person: 'me', label: id, query: { effects: 'true' } },
    { enabled: personal },
  );
  const policy = together(
    useAll('GET /rules', { query: { connection: id } }),
    useRead('GET /', {}),
    personal ? { ...wide, data: [] as Rule[] } : wide,
    personal ? { ...decided, data: decided.data?.items } : { ...decided, data: [] },
  );
  if (!policy.data) return { ...policy, data: undefined };

  const [rules, workspace, wideRules, decisions] = policy.data;
  const byDefault = defaultEffect ?? workspace.defaultEffect;
  const effectOf = commonPolicy([...rules, ...wideRules], kind, byDefault, Boolean(defaultEffect));
  const byTarget = new Map(decisions.map((each) => [`${each.kind}:${each.name}`, each]));
  const ownIds = new Set(rules.map((rule) => rule.id));
  const data: CommonOf = ({ name, risk, formerRisk, scope }) =>
    withDecided(
      effectOf(name, risk ?? 'destructive', formerRisk, scope),
      byTarget.get(`${kind}:${name}`) ?? byTarget.get(`scope:${scope ?? ''}`),
      ownIds,
    );
  return { ...policy, data };
}
