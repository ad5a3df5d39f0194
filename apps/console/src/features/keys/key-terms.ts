import type { Key } from '../../api/api-types.js';
import type { Body } from '../../api/route-types.js';
import type { Term } from '../../components/terms.js';
import { callerOf } from '../../text/formats.js';

export type IssuableKind = Body<'POST /keys'>['kind'];

export const KEY_KINDS: Record<Key['kind'], Term> = {
  agent: { label: 'Agent', description: 'Calls tools as the agent.' },
  webhook: {
    label: 'Unattended',
    description: 'For a webhook or a job. It reaches only what is classed as reading.',
  },
  personal: { label: 'Personal', description: 'Calls tools as you, for an MCP client that cannot sign in.' },
  management: {
    label: 'Management',
    description: 'Uses the admin API and the CLI as you. It calls no tools.',
  },
  platform: { label: 'Platform', description: 'Says in each request which agent and person it acts for.' },
  oauth: { label: 'Client' },
  console: { label: 'Console' },
  workload: { label: 'Workload' },
};

/** The use of a key sends no event. */
export const KEYS_POLLING = { refetchInterval: 15_000 };

export const keyNameOf = ({ name }: Key): string => name || 'Unnamed key';
export const actsAs = (key: Key): string => callerOf(key) || key.agents.join(', ');

/** Who made a key or an invitation. */
export function makerOf({ madeBy }: Pick<Key, 'madeBy'>): string {
  return madeBy === 'admin-key' ? 'The admin key' : (madeBy ?? 'Unknown');
}

export const STALE: Term = {
  label: 'Stale',
  color: 'yellow',
  description: 'It has not been used for 30 days.',
};

export function keyStatusOf({
  revokedAt,
  expiresAt,
  suspended,
  replacedBy,
  stale,
}: Key): Term & { isActive?: true } {
  if (revokedAt) return { label: 'Revoked' };
  if (expiresAt && Date.parse(expiresAt) <= Date.now()) return { label: replacedBy ? 'Replaced' : 'Expired' };
  if (replacedBy)
    return {
      label: 'Ending',
      color: 'yellow',
      description: 'It was rotated, and works until it expires.',
      isActive: true,
    };
  if (suspended)
    return {
      label: 'Suspended',
      color: 'yellow',
      description: 'It works again when its person is neither suspended nor an auditor.',
      isActive: true,
    };
  if (stale) return { ...STALE, isActive: true };
  return { label: 'Active', color: 'teal', isActive: true };
}
