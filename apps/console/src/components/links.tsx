import { Anchor, type AnchorProps, Button, type ButtonProps } from '@mantine/core';
import { Link, useNavigate } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useWorkspace } from '../api/workspace-context.js';

/** A page of the open workspace. The overview is the empty one. */
export type Place =
  | ''
  | 'servers'
  | 'accounts'
  | 'providers'
  | 'agents'
  | 'approvals'
  | 'capabilities'
  | 'policy'
  | 'audit'
  | 'timeline'
  | 'settings'
  | `${'servers' | 'accounts' | 'agents' | 'approvals' | 'connect'}/${string}`;

export interface Destination {
  to: Place;
  search?: Record<string, string>;
}

export const pathOf = (workspace: string, place: Place): string =>
  `/workspaces/${workspace}${place && `/${place}`}`;

export function useGoTo(): (to: Place, search?: Destination['search']) => Promise<void> {
  const { id } = useWorkspace();
  const navigate = useNavigate();
  return (to, search) => navigate({ to: pathOf(id, to), search });
}

type Linking = Destination & {
  target?: '_blank';
  'aria-label'?: string;
  onClick?(): void;
  children: ReactNode;
};

export function PlaceLink({ to, search, ...props }: Linking & AnchorProps): ReactNode {
  const link = { to: pathOf(useWorkspace().id, to), search, activeOptions: { exact: true } };
  return <Anchor {...props} renderRoot={(root) => <Link {...root} {...link} />} />;
}

export function PlaceButton({ to, search, ...props }: Linking & ButtonProps): ReactNode {
  const link = { to: pathOf(useWorkspace().id, to), search, activeOptions: { exact: true } };
  return <Button {...props} renderRoot={(root) => <Link {...root} {...link} />} />;
}
