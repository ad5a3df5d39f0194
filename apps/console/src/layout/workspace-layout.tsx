import { Badge, Box, Burger, Drawer, Indicator } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { Outlet, useMatches, useParams } from '@tanstack/react-router';
import { type ReactNode, useEffect } from 'react';
import { useRead } from '../api/reading-hooks.js';
import { useWorkspace, WorkspaceContext } from '../api/workspace-context.js';
import { Denied, NotFound } from '../components/page-states.js';
import { usePendingCount } from '../features/approvals/pending-count-hook.js';
import { pausableWorkspace } from '../features/pause/pausables.js';
import { PauseNotice } from '../features/pause/pause-controls.js';
import { SecondFactorRequired } from '../features/session/second-factor-required.js';
import { useSession } from '../features/session/session-context.js';
import { SuspendedNotice } from '../features/session/suspended-notice.js';
import { Frame } from './frame.js';
import { useLastWorkspace } from './last-workspace-hook.js';
import { useLiveUpdates } from './live-hook.js';
import { Navigation } from './navigation.js';

export function WorkspaceLayout(): ReactNode {
  const { workspace } = useParams({ from: '/signed-in/workspaces/$workspace' });
  const { email, workspaces, suspendedIn, needsSecondFactorIn } = useSession();
  // The recovery codes are shown after the workspace has opened to this session.
  const [isSettingUp, setUp] = useDisclosure();
  const membership = workspaces.find(({ id }) => id === workspace);
  const suspended = suspendedIn.filter(({ id }) => id === workspace);
  if (suspended.length > 0)
    return (
      <Frame>
        <SuspendedNotice workspaces={suspended} />
      </Frame>
    );
  if (!membership)
    return (
      <Frame>
        <NotFound title="Workspace not found">
          The link is incomplete, or {email} is not in this workspace.
        </NotFound>
      </Frame>
    );
  if (isSettingUp || needsSecondFactorIn.includes(workspace))
    return (
      <Frame>
        <SecondFactorRequired name={membership.name} onConfirming={setUp.open} onDone={setUp.close} />
      </Frame>
    );
  return (
    <WorkspaceContext value={membership}>
      <WorkspaceFrame />
    </WorkspaceContext>
  );
}

function WorkspaceFrame(): ReactNode {
  const { id, oversees, isAdmin } = useWorkspace();
  const workspace = useRead('GET /', {}).data;
  const [isMenuOpen, menu] = useDisclosure();
  const [, remember] = useLastWorkspace();
  useEffect(() => remember(id), [remember, id]);
  const isInterrupted = useLiveUpdates(id);
  const isForManagers = useMatches({
    select: (all) => all.some(({ staticData }) => staticData.isForManagers),
  });
  const pending = usePendingCount();
  return (
    <Frame
      menuButton={
        <Indicator hiddenFrom="md" disabled={!pending} size={8} offset={3} zIndex={1}>
          <Burger size="sm" aria-label="Open the menu" onClick={menu.open} />
        </Indicator>
      }
      status={<span role="status">{isInterrupted && <Badge color="yellow">Offline</Badge>}</span>}
      sidebar={<Navigation pending={pending} />}
    >
      <Drawer opened={isMenuOpen} onClose={menu.close} title="Menu" position="left" size="17rem" padding="sm">
        <Navigation pending={pending} onNavigate={menu.close} />
      </Drawer>
      {workspace?.paused && (
        <Box mb="md">
          <PauseNotice of={pausableWorkspace(workspace)} mayChange={isAdmin} />
        </Box>
      )}
      {isForManagers && !oversees ? (
        <Denied title="This page is for managers">
          Admins and power users look after what the workspace shares.
        </Denied>
      ) : (
        <Outlet />
      )}
    </Frame>
  );
}
