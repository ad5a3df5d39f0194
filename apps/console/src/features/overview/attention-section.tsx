import { Button } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { GitCompareArrows, Inbox, ServerCrash, ShieldAlert, ShieldQuestionMark, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Account, Connection, Key, Rule, Server } from '../../api/api-types.js';
import { grantKindOf } from '../../api/grant-kind.js';
import { useAll, useRead } from '../../api/reading-hooks.js';
import { Section } from '../../components/page.js';
import { countOf, shorten } from '../../text/formats.js';
import { usePendingCount } from '../approvals/pending-count-hook.js';
import { placeOf } from '../connections/connection-controls.js';
import { needsSignIn, problemOf, STATUSES } from '../connections/connection-statuses.js';
import { GRANT_STATUSES, type GrantState, useGrantStatuses } from '../grants/grant-statuses.js';
import { keyTasksOf } from './key-tasks.js';
import { type Task, TaskList } from './task-list.js';
import { useSinkTasks } from './sink-tasks-hook.js';
import { useInspectionTasks } from './inspection-tasks-hook.js';
import { useSlackTasks } from './slack-tasks-hook.js';
import { useWebhookTasks } from './webhook-tasks-hook.js';

const SHOWN_AT_FIRST = 4;

export function Attention({
  servers,
  accounts,
  keys,
}: {
  servers: Server[];
  accounts: Account[];
  keys: Key[];
}): ReactNode {
  const [showsAll, { toggle }] = useDisclosure();
  const pending = usePendingCount();
  const webhookTasks = useWebhookTasks();
  const sinkTasks = useSinkTasks();
  const inspectionTasks = useInspectionTasks();
  const slackTasks = useSlackTasks();
  const grantStatusOf = useGrantStatuses();
  const all = [...servers, ...accounts];
  const isBroken = useRead('GET /audit/verification', {}).data?.status === 'broken';
  const rules = useAll('GET /rules', {}).data ?? [];
  const inUse = all.filter(({ enabled }) => enabled);
  const tasks = [
    isBroken && {
      title: 'The audit log has been altered',
      to: 'audit',
      color: 'red',
      icon: <ShieldAlert size={16} />,
    },
    pending && {
      title: pending === '1' ? 'A call waits for approval' : `${pending} calls wait for approval`,
      to: 'approvals',
      color: 'indigo',
      icon: <Inbox size={16} />,
    },
    ...all.map((each) =>
      faultOf(each, all, grantKindOf(each) === 'per_person' ? grantStatusOf(each) : undefined),
    ),
    ...inUse.map((each) => changesOf(each, all)),
    ...inspectionTasks,
    ...webhookTasks,
    ...sinkTasks,
    ...slackTasks,
    unmatchedOf(rules),
    ...keyTasksOf(keys),
  ].filter(Boolean) as Task[];
  if (tasks.length === 0) return null;
  const more = tasks.length > SHOWN_AT_FIRST && (
    <Button variant="subtle" size="compact-sm" onClick={toggle}>
      {showsAll ? 'Show fewer' : `Show all ${tasks.length}`}
    </Button>
  );
  return (
    <Section title="Needs attention" actions={more} isFlush>
      <TaskList tasks={showsAll ? tasks : tasks.slice(0, SHOWN_AT_FIRST)} />
    </Section>
  );
}

function faultOf(connection: Connection, all: Connection[], own?: GrantState): Task | undefined {
  const problem = problemOf(connection);
  // Not everybody has an account of their own at each service, so having none is no problem.
  const isOwnBroken = connection.enabled && own && own !== 'connected' && own !== 'not_connected';
  if (!problem && !isOwnBroken) return undefined;
  const { label, description, color = 'gray' } = problem ? STATUSES[connection.status] : GRANT_STATUSES[own!];
  return {
    title: `${connection.name}${problem ? '' : ', your own sign-in'}: ${label.toLowerCase()}`,
    detail: shorten(problem ?? description ?? '', 160),
    to: placeOf(connection, all),
    color,
    icon: problem && !needsSignIn(connection) ? <ServerCrash size={16} /> : <Unplug size={16} />,
  };
}

function changesOf(connection: Connection, all: Connection[]): Task | undefined {
  const { pendingChanges } = connection.health;
  if (pendingChanges === 0) return undefined;
  return {
    title: `${connection.name} has changed ${countOf(pendingChanges, 'provider' in connection ? 'operation' : 'tool')}`,
    detail:
      'provider' in connection
        ? 'An admin looks at the difference, and accepts it.'
        : 'Look at the difference, and accept it.',
    to: placeOf(connection, all),
    search: { tab: 'changes' },
    color: 'yellow',
    icon: <GitCompareArrows size={16} />,
  };
}

function unmatchedOf(rules: Rule[]): Task | undefined {
  const unmatched = rules.filter(({ matchesNothing }) => matchesNothing);
  if (unmatched.length === 0) return undefined;
  const names = unmatched.map(({ target, connection }) => `${target} on ${connection}`);
  return {
    title: unmatched.length === 1 ? 'A rule matches nothing' : `${unmatched.length} rules match nothing`,
    detail: shorten(`Not listed at present: ${names.join(', ')}`, 160),
    to: 'policy',
    color: 'yellow',
    icon: <ShieldQuestionMark size={16} />,
  };
}
