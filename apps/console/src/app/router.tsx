import {
  createRootRoute,
  createRoute,
  createRouter,
  lazyRouteComponent as lazy,
  Outlet,
} from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { Failure, Loading, NotFound } from '../components/page-states.js';
import { Frame } from '../layout/frame.js';
import { SessionGate } from '../layout/session-gate.js';
import { WorkspaceLayout } from '../layout/workspace-layout.js';
import { HomePage } from '../pages/home.page.js';

const missing = <NotFound title="Page not found">There is nothing at this address.</NotFound>;
const root = createRootRoute({ notFoundComponent: () => <Frame>{missing}</Frame> });

const open = createRoute({
  getParentRoute: () => root,
  id: 'open',
  component: () => (
    <Frame>
      <Outlet />
    </Frame>
  ),
});

const signedIn = createRoute({
  getParentRoute: () => root,
  id: 'signed-in',
  component: () => (
    <SessionGate>
      <Outlet />
    </SessionGate>
  ),
});

const workspace = createRoute({
  getParentRoute: () => signedIn,
  path: 'workspaces/$workspace',
  component: WorkspaceLayout,
  notFoundComponent: (): ReactNode => missing,
});

const forMembers = { getParentRoute: () => workspace };
const forManagers = { ...forMembers, staticData: { isForManagers: true } };

// A server's and an account's own page are for members too, who may have personal ones.
// prettier-ignore
const workspacePages = [
  createRoute({ ...forMembers, path: '/', component: lazy(() => import('../pages/overview.page.js'), 'OverviewPage') }),
  createRoute({ ...forManagers, path: 'servers', component: lazy(() => import('../pages/servers.page.js'), 'ServersPage') }),
  createRoute({ ...forMembers, path: 'servers/$label', component: lazy(() => import('../pages/server.page.js'), 'ServerPage') }),
  createRoute({ ...forManagers, path: 'accounts', component: lazy(() => import('../pages/accounts.page.js'), 'AccountsPage') }),
  createRoute({ ...forMembers, path: 'accounts/$label', component: lazy(() => import('../pages/account.page.js'), 'AccountPage') }),
  createRoute({ ...forMembers, path: 'providers', component: lazy(() => import('../pages/providers.page.js'), 'ProvidersPage') }),
  createRoute({ ...forMembers, path: 'connect/$label', component: lazy(() => import('../pages/connect.page.js'), 'ConnectPage') }),
  createRoute({ ...forManagers, path: 'agents', component: lazy(() => import('../pages/agents.page.js'), 'AgentsPage') }),
  createRoute({ ...forManagers, path: 'agents/$name', component: lazy(() => import('../pages/agent.page.js'), 'AgentPage') }),
  createRoute({ ...forMembers, path: 'approvals', component: lazy(() => import('../pages/inbox.page.js'), 'InboxPage') }),
  createRoute({ ...forMembers, path: 'approvals/$id', component: lazy(() => import('../pages/approval.page.js'), 'ApprovalPage') }),
  createRoute({ ...forMembers, path: 'capabilities', component: lazy(() => import('../pages/capabilities.page.js'), 'CapabilitiesPage') }),
  createRoute({ ...forManagers, path: 'policy', component: lazy(() => import('../pages/policy.page.js'), 'PolicyPage') }),
  createRoute({ ...forMembers, path: 'audit', component: lazy(() => import('../pages/audit.page.js'), 'AuditPage') }),
  createRoute({ ...forMembers, path: 'timeline', component: lazy(() => import('../pages/timeline.page.js'), 'TimelinePage') }),
  createRoute({ ...forManagers, path: 'settings', component: lazy(() => import('../pages/settings.page.js'), 'SettingsPage') }),
] as const;

export const router = createRouter({
  basepath: new URL(document.baseURI).pathname,
  defaultErrorComponent: ({ error }) => <Failure error={error} onRetry={() => location.reload()} />,
  defaultPendingComponent: Loading,
  defaultPreload: 'intent',
  // What was typed or opened for one approval must not carry over to the next.
  defaultRemountDeps: ({ params }) => params,
  // Plain text: by default a filter for the tool "1e3" would be read as a number.
  parseSearch: (search) => Object.fromEntries(new URLSearchParams(search)),
  stringifySearch: (search: Record<string, string | undefined>) => {
    const given = Object.entries(search).filter((entry): entry is [string, string] => Boolean(entry[1]));
    return given.length > 0 ? `?${new URLSearchParams(given)}` : '';
  },
  routeTree: root.addChildren([
    open.addChildren([
      createRoute({
        getParentRoute: () => open,
        path: 'invitation',
        component: lazy(() => import('../pages/invitation.page.js'), 'InvitationPage'),
      }),
      createRoute({
        getParentRoute: () => open,
        path: 'sign-in',
        component: lazy(() => import('../pages/sign-in-link.page.js'), 'SignInLinkPage'),
      }),
    ]),
    signedIn.addChildren([
      createRoute({ getParentRoute: () => signedIn, path: '/', component: HomePage }),
      workspace.addChildren(workspacePages),
    ]),
  ]),
});

declare module '@tanstack/react-router' {
  interface Register {
    router: typeof router;
  }
  interface StaticDataRouteOption {
    isForManagers?: boolean;
  }
}
