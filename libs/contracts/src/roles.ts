import type { Role } from './state.js';

interface Rights {
  /** Calls tools, decides approvals and changes things, if only their own. */
  acts: boolean;
  /** Changes what is shared: servers, accounts, agents and their rules. */
  manages: boolean;
  /** Reads what is shared, all approvals and the whole audit log. */
  oversees: boolean;
}

/** Code asks for a right and not for a role, so that a new role has only what its row gives it. */
export const RIGHTS: Record<Role, Rights> = {
  admin: { acts: true, manages: true, oversees: true },
  power_user: { acts: true, manages: true, oversees: true },
  auditor: { acts: false, manages: false, oversees: true },
  member: { acts: true, manages: false, oversees: false },
};
