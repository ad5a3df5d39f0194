// The part of a form that servers and accounts have in common.
import type { Connection, Effect, GrantKind } from '../../api/api-types.js';
import type { Term } from '../../components/terms.js';
import { numberOrNull } from '../../text/formats.js';

type Limit = 'rateLimitPerSecond' | 'callTimeoutSeconds' | 'maxConcurrentCalls';
type Evidence = 'auditArguments' | 'auditResults';

export interface ConnectionValues extends Record<Limit, number | string>, Record<Evidence, string> {
  name: string;
  /** Null while it follows the name. */
  label: string | null;
  description: string;
  availability: Connection['availability'];
  defaultEffect: Effect | '';
  assertIdentity: boolean;
}

export const AVAILABILITIES: Record<Connection['availability'], Term> = {
  granted: { label: 'Only if granted', description: 'For the agents and groups that it is given to.' },
  opt_in: { label: 'People opt in', description: 'Each person can switch it on. Agents must be given it.' },
  everyone: {
    label: 'Everyone',
    description: 'On for all people and bound agents. A person can switch it off.',
  },
};

export const GRANT_KINDS: Record<GrantKind, Term> = {
  shared: { label: 'One for the workspace', description: 'Whoever is given it acts as that one account.' },
  per_person: {
    label: 'Each person’s own',
    description: 'Everybody signs in for themselves. A bound agent acts for nobody, so it cannot use this.',
  },
};

export const TOKEN_GRANT_KINDS: Record<GrantKind, Term> = {
  shared: { label: 'One for the workspace', description: 'You enter it here, and everybody’s calls use it.' },
  per_person: {
    label: 'Each person’s own',
    description:
      'Everybody enters theirs after saving. A bound agent acts for nobody, so it cannot use this.',
  },
};

export function connectionValuesOf(connection?: Connection): ConnectionValues {
  return {
    name: connection?.name ?? '',
    label: connection?.label ?? null,
    description: connection?.description ?? '',
    availability: connection?.availability ?? 'granted',
    defaultEffect: connection?.defaultEffect ?? '',
    rateLimitPerSecond: connection?.rateLimitPerSecond ?? '',
    callTimeoutSeconds: connection?.callTimeoutSeconds ?? '',
    maxConcurrentCalls: connection?.maxConcurrentCalls ?? '',
    assertIdentity: connection?.assertIdentity ?? false,
    auditArguments: String(connection?.auditArguments ?? ''),
    auditResults: String(connection?.auditResults ?? ''),
  };
}

export type ConnectionSettings = Pick<
  Connection,
  'name' | 'description' | 'availability' | 'defaultEffect' | 'assertIdentity' | Limit | Evidence
>;

export function connectionSettingsOf(values: ConnectionValues): ConnectionSettings {
  return {
    name: values.name,
    description: values.description,
    availability: values.availability,
    defaultEffect: values.defaultEffect || null,
    rateLimitPerSecond: numberOrNull(values.rateLimitPerSecond),
    callTimeoutSeconds: numberOrNull(values.callTimeoutSeconds),
    maxConcurrentCalls: numberOrNull(values.maxConcurrentCalls),
    assertIdentity: values.assertIdentity,
    auditArguments: values.auditArguments ? values.auditArguments === 'true' : null,
    auditResults: values.auditResults ? values.auditResults === 'true' : null,
  };
}

/** What the form shows is what it sends: "Café Tools (EU)" gives "cafe-tools-eu". */
export function labelOf({ label, name }: Pick<ConnectionValues, 'label' | 'name'>): string {
  const unaccented = name.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return (
    label ??
    unaccented
      .replace(/[^a-z0-9]+/g, '-')
      .replace(/^-/, '')
      .slice(0, 32)
      .replace(/-$/, '')
  );
}
