import { createContext, use } from 'react';
import type { Membership } from './api-types.js';

export const WorkspaceContext = createContext<Membership | null>(null);

/** The open workspace, and what the person is in it. */
export function useWorkspace(): Membership & { isManager: boolean; isAdmin: boolean } {
  const membership = use(WorkspaceContext);
  if (!membership) throw new Error('This page must be inside a workspace.');
  return {
    ...membership,
    isManager: membership.role === 'admin' || membership.role === 'power_user',
    isAdmin: membership.role === 'admin',
  };
}
