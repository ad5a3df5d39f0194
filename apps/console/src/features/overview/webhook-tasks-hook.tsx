import { Webhook } from 'lucide-react';
import { useAll } from '../../api/reading-hooks.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { shorten } from '../../text/formats.js';
import type { Task } from './task-list.js';

/** The webhooks that are failing. Only admins may list them. */
export function useWebhookTasks(): Task[] {
  const { seesAll } = useWorkspace();
  const { data = [] } = useAll('GET /webhooks', {}, { enabled: seesAll, refetchInterval: 5000 });
  return data
    .filter(({ status }) => status === 'failing')
    .map(({ name, lastError }) => ({
      title: `The webhook ${name} is failing`,
      detail: shorten(lastError ?? '', 160),
      to: 'settings',
      search: { tab: 'webhooks' },
      color: 'red',
      icon: <Webhook size={16} />,
    }));
}
