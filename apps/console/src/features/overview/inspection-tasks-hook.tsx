import { ScanSearch } from 'lucide-react';
import { useAll } from '../../api/reading-hooks.js';
import { placeOf } from '../policy/policy-terms.js';
import type { Task } from './task-list.js';

/** The inspections whose outside service has ended with its maker. */
export function useInspectionTasks(): Task[] {
  const { data = [] } = useAll('GET /inspections', {});
  return data
    .filter(({ service }) => service?.ended)
    .map((inspection) => ({
      title: `Calls of ${placeOf(inspection)} fail`,
      detail: 'An inspection’s outside service has ended with the admin or key that set it up.',
      to: 'policy',
      search: { tab: 'inspections' },
      color: 'red',
      icon: <ScanSearch size={16} />,
    }));
}
