import { Alert } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAll } from '../../api/reading-hooks.js';
import { useSession } from '../session/session-context.js';

/** Names the managers whom requiring a second factor keeps out for now. */
export function LackingManagers(): ReactNode {
  const { email } = useSession();
  const lacking = useAll('GET /people', {}).data?.filter((person) => person.lacksSecondFactor) ?? [];
  if (lacking.length === 0) return null;
  return (
    <Alert color="yellow" role="note" title="These managers have no second factor yet">
      {lacking.map((person) => (person.email === email ? `${email} (you)` : person.email)).join(', ')}. Each
      is asked to set one up, and can do nothing else here until then. Their keys, clients and Slack links go
      on working.
    </Alert>
  );
}
