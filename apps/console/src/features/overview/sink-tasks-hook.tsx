import { RadioTower } from 'lucide-react';
import { useAll } from '../../api/reading-hooks.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { shorten } from '../../text/formats.js';
import type { Task } from './task-list.js';

/** The audit sinks that are failing, or that nobody answers for. Only admins and auditors may list them. */
export function useSinkTasks(): Task[] {
  const { seesAll } = useWorkspace();
  const { data = [] } = useAll('GET /audit/sinks', {}, { enabled: seesAll, refetchInterval: 5000 });
  const task = (title: string, detail: string, color: string): Task => ({
    title,
    detail: shorten(detail, 160),
    to: 'settings',
    search: { tab: 'sinks' },
    color,
    icon: <RadioTower size={16} />,
  });
  return data.flatMap(({ name, status, lastError, orphaned }) => [
    ...(status === 'failing' ? [task(`The audit sink ${name} is failing`, lastError ?? '', 'red')] : []),
    ...(orphaned
      ? [task(`The audit sink ${name} is orphaned`, `It still gets the log, although ${orphaned}.`, 'yellow')]
      : []),
  ]);
}
