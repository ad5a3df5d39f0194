import { keepPreviousData } from '@tanstack/react-query';
import { Navigate } from '@tanstack/react-router';
import { lazy, type ReactNode, Suspense } from 'react';
import { useAll, useRead } from '../api/reading-hooks.js';
import type { Query } from '../api/route-types.js';
import { useWorkspace } from '../api/workspace-context.js';
import { useAddressQuery } from '../components/address-hook.js';
import { IncompleteNotice } from '../components/incomplete-notice.js';
import { Loaded, Placeholder, together } from '../components/loaded.js';
import { Page } from '../components/page.js';
import { type Term, TermSelect } from '../components/terms.js';
import { STATUS_POLL } from '../features/connections/connection-statuses.js';
import { Attention } from '../features/overview/attention-section.js';
import { FirstSteps } from '../features/overview/first-steps-section.js';
import { NoPasswordNotice } from '../features/session/password-form.js';

// The chart library is the largest part of the console, and a workspace without calls does not need it.
const ActivityCharts = lazy(async () => ({
  default: (await import('../features/overview/activity-charts.js')).ActivityCharts,
}));

const RANGES: Record<NonNullable<Query<'GET /activity'>['range']>, Term> = {
  '1h': { label: 'Last hour' },
  '24h': { label: 'Last 24 hours' },
  '7d': { label: 'Last 7 days' },
  '30d': { label: 'Last 30 days' },
};
const POLL_MS = 15_000;

export function OverviewPage(): ReactNode {
  const { id: workspace, oversees } = useWorkspace();
  return oversees ? (
    <Overview />
  ) : (
    <Navigate to="/workspaces/$workspace/capabilities" params={{ workspace }} replace />
  );
}

function Overview(): ReactNode {
  const { name, isManager } = useWorkspace();
  const [address, choose] = useAddressQuery();
  const range = (Object.keys(RANGES).find((each) => each === address.range) ?? '24h') as keyof typeof RANGES;
  const activity = useRead(
    'GET /activity',
    { query: { range } },
    { refetchInterval: POLL_MS, placeholderData: keepPreviousData },
  );
  const state = together(
    useAll('GET /servers', {}, STATUS_POLL),
    useAll('GET /accounts', {}, STATUS_POLL),
    useAll('GET /keys', {}),
  );
  const month = useRead(
    'GET /activity',
    { query: { range: '30d' } },
    { refetchInterval: (query) => !query.state.data?.total.calls && POLL_MS },
  );
  const hasCalls = Boolean(month.data?.total.calls);
  const rangeChoice = hasCalls && (
    <TermSelect
      aria-label="Period"
      terms={RANGES}
      value={range}
      onChange={(event) => choose({ range: event.currentTarget.value })}
    />
  );
  return (
    <Page
      title="Overview"
      description={`What agents do in ${name}, and what needs ${isManager ? 'you' : 'attention'}.`}
      actions={rangeChoice}
    >
      <NoPasswordNotice />
      <Loaded from={state}>
        {([servers, accounts, keys]) => (
          <>
            {month.data && isManager && (
              <FirstSteps connections={[...servers, ...accounts]} keys={keys} hasCalls={hasCalls} />
            )}
            <Attention servers={servers} accounts={accounts} keys={keys} />
          </>
        )}
      </Loaded>
      {activity.data?.incomplete && (
        <IncompleteNotice>For now, these counts may be too low.</IncompleteNotice>
      )}
      <Loaded from={together(activity, month)}>
        {([found]) =>
          hasCalls && (
            <Suspense fallback={<Placeholder />}>
              <ActivityCharts activity={found} />
            </Suspense>
          )
        }
      </Loaded>
    </Page>
  );
}
