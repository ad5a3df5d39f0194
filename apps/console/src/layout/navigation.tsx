import { Avatar, Badge, Menu, Text, UnstyledButton, VisuallyHidden } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import {
  Bot,
  Check,
  ChevronsUpDown,
  Inbox,
  LayoutDashboard,
  type LucideIcon,
  Plug,
  ScrollText,
  Server,
  Settings,
  ShieldCheck,
  ToggleRight,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { useWorkspace } from '../api/workspace-context.js';
import { pathOf, type Place } from '../components/links.js';
import { ROLES } from '../features/people/role-terms.js';
import { useSession } from '../features/session/session-context.js';
import classes from './navigation.module.css';

type Entry = [place: Place, label: string, icon: LucideIcon];

const approvals: Entry = ['approvals', 'Approvals', Inbox];
const capabilities: Entry = ['capabilities', 'My capabilities', ToggleRight];

const FOR_MEMBERS: Record<string, Entry[]> = {
  '': [capabilities, approvals, ['audit', 'My calls', ScrollText]],
};
const FOR_MANAGERS: Record<string, Entry[]> = {
  '': [['', 'Overview', LayoutDashboard], approvals, capabilities],
  Connect: [
    ['servers', 'Servers', Server],
    ['accounts', 'Accounts', Plug],
    ['agents', 'Agents', Bot],
  ],
  Govern: [
    ['policy', 'Policy', ShieldCheck],
    ['audit', 'Audit', ScrollText],
    ['settings', 'Settings', Settings],
  ],
};

/** `pending` is the number of approvals that wait, if any do. */
export function Navigation({ pending, onNavigate }: { pending?: string; onNavigate?(): void }): ReactNode {
  const { id, oversees } = useWorkspace();
  return (
    <nav aria-label="Pages">
      <WorkspaceSwitcher />
      {Object.entries(oversees ? FOR_MANAGERS : FOR_MEMBERS).map(([heading, entries]) => (
        <div key={heading} className={classes.group}>
          {heading && <div className={classes.heading}>{heading}</div>}
          {entries.map(([place, label, Icon]) => (
            <Link
              key={place}
              to={pathOf(id, place)}
              activeOptions={{ exact: place === '', includeSearch: false }}
              className={`${classes.link} mantine-focus-auto`}
              onClick={onNavigate}
            >
              <Icon size={18} />
              {label}
              {place === 'approvals' && pending && (
                <Badge variant="filled" ml="auto" px={7}>
                  {pending}
                  <VisuallyHidden> pending</VisuallyHidden>
                </Badge>
              )}
            </Link>
          ))}
        </div>
      ))}
    </nav>
  );
}

function WorkspaceSwitcher(): ReactNode {
  const { workspaces } = useSession();
  const open = useWorkspace();
  return (
    <Menu width="target" position="bottom-start" shadow="md" withInitialFocusPlaceholder={false}>
      <Menu.Target>
        <UnstyledButton className={classes.switcher}>
          <VisuallyHidden>Workspace: </VisuallyHidden>
          <Avatar name={open.name} color="indigo" radius="md" size={32} aria-hidden />
          <span className={classes.current}>
            <Text span display="block" size="sm" fw={600} truncate>
              {open.name}
            </Text>
            <Text span display="block" size="xs" c="dimmed">
              {ROLES[open.role].label}
            </Text>
          </span>
          <ChevronsUpDown size={16} />
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown>
        {workspaces.map(({ id, name }) => (
          <Menu.Item
            key={id}
            component={Link}
            to={pathOf(id, '')}
            rightSection={id === open.id && <Check size={16} />}
          >
            {name}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
