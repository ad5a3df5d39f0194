import type { Role } from '../../api/api-types.js';
import type { Term } from '../../components/terms.js';

export const ROLES: Record<Role, Term> = {
  member: { label: 'Member', description: 'Has their own switches, servers and approvals.' },
  auditor: {
    label: 'Auditor',
    color: 'grape',
    description: 'Reads everything but secrets. Changes nothing, calls no tools and decides no approval.',
  },
  power_user: {
    label: 'Power user',
    color: 'teal',
    description: 'Also manages shared servers, accounts, agents and rules, and decides any approval.',
  },
  admin: {
    label: 'Admin',
    color: 'indigo',
    description: 'Also manages people, groups, webhooks and the workspace’s settings.',
  },
};
