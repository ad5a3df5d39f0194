import { Navigate } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { Denied } from '../components/page-states.js';
import { useSession } from '../features/session/session-context.js';
import { SuspendedNotice } from '../features/session/suspended-notice.js';
import { Frame } from '../layout/frame.js';
import { useLastWorkspace } from '../layout/last-workspace-hook.js';

/** Leads to the workspace that was open last. */
export function HomePage(): ReactNode {
  const { workspaces, suspendedIn } = useSession();
  const [last] = useLastWorkspace();
  const workspace = workspaces.find(({ id }) => id === last) ?? workspaces[0];
  if (!workspace)
    return (
      <Frame>
        {suspendedIn.length > 0 ? (
          <SuspendedNotice workspaces={suspendedIn} />
        ) : (
          <Denied title="You belong to no workspace">Ask an admin for access.</Denied>
        )}
      </Frame>
    );
  const to = workspace.role === 'member' ? '/workspaces/$workspace/capabilities' : '/workspaces/$workspace';
  return <Navigate to={to} params={{ workspace: workspace.id }} search replace />;
}
