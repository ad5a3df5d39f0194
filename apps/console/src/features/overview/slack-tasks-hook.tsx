import { MessageSquare } from 'lucide-react';
import { useRead } from '../../api/reading-hooks.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { shorten } from '../../text/formats.js';
import type { Task } from './task-list.js';

/** Only admins can mend the set-up. */
export function useSlackTasks(): Task[] {
  const { seesAll } = useWorkspace();
  const { data } = useRead('GET /slack', {}, { enabled: seesAll, refetchInterval: 15_000 });
  if (!seesAll || data?.status !== 'failing') return [];
  return [
    {
      title: 'Deciding in Slack is failing',
      detail: shorten(data.lastError ?? '', 160),
      to: 'settings',
      search: { tab: 'slack' },
      color: 'red',
      icon: <MessageSquare size={16} />,
    },
  ];
}
