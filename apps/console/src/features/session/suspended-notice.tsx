import type { ReactNode } from 'react';
import { Denied } from '../../components/page-states.js';

export function SuspendedNotice({ workspaces }: { workspaces: { name: string }[] }): ReactNode {
  return (
    <Denied title="Your access is suspended">
      Single sign-on no longer gives you access to {workspaces.map(({ name }) => name).join(', ')}, so your
      keys and clients do not work there. Nothing of yours has been deleted. Ask an admin to put you back in a
      group that has access, and then sign out and in again.
    </Denied>
  );
}
