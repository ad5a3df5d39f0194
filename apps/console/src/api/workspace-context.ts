import { createContext, use } from 'react';
import type { Membership, Role } from './api-types.js';

export const WorkspaceContext = createContext<Membership | null>(null);

interface Rights {
  isManager: boolean;
  isAdmin: boolean;
  /** Sees what managers see. */
  oversees: boolean;
  /** Sees what admins see. */
  seesAll: boolean;
}

const RIGHTS: Record<Role, Rights> = {
  admin: { isManager: true, isAdmin: true, oversees: true, seesAll: true },
  power_user: { isManager: true, isAdmin: false, oversees: true, seesAll: false },
  auditor: { isManager: false, isAdmin: false, oversees: true, seesAll: true },
  member: { isManager: false, isAdmin: false, oversees: false, seesAll: false },
};

/** The open workspace, and what the person is in it. */
export function useWorkspace(): Membership & Rights {
  const membership = use(WorkspaceContext);
  if (!membership) throw new Error('This page must be inside a workspace.');
  return { ...membership, ...RIGHTS[membership.role] };
}

/** Whether the open workspace, if there is one, would refuse the person's every change. */
export function useIsReadOnly(): boolean {
  return use(WorkspaceContext)?.role === 'auditor';
}
