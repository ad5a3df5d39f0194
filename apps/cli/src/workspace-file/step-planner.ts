import { EVERY_CONNECTION } from '#policy/written-target';
import { commonAssignments } from './assignment-times.js';
import type { Secrets } from './connection-credentials.js';
import { changedConnectionSteps, newConnectionSteps } from './connection-steps.js';
import type { Entry } from './file.schema.js';
import { identitySteps } from './identity-steps.js';
import { inspectionSteps } from './inspection-steps.js';
import { providerSteps } from './provider-steps.js';
import { quotaSteps } from './quota-steps.js';
import { sinkSteps } from './sink-steps.js';
import { ruleSteps } from './rule-steps.js';
import { creation, deletion, patch, type Step, subjectOf } from './step.js';
import { isSame, strictnessOf, type Workspace } from './workspace-model.js';

const WORKSPACE = { noun: 'workspace', name: 'settings', path: '', origin: ['workspace'] };

/**
 * The requests that turn one workspace into the other. First comes all that can only tighten, then for each call at
 * most one change that can go either way, then all that can only loosen. So at any moment a call is treated at least
 * as strictly as before, or at least as strictly as afterwards.
 */
export function planSteps(live: Workspace, wanted: Workspace, secrets: Secrets, force = false): Step[] {
  const [old, fresh] = [live.settings, wanted.settings];
  // These can name a new group, so they wait until that exists.
  const personalOf = ({
    personalConnections,
    personalGroups,
    personalHosts,
  }: typeof old): Partial<typeof old> => ({
    personalConnections,
    personalGroups,
    personalHosts,
  });
  const settings = {
    ...fresh,
    defaultEffect:
      strictnessOf({ effect: old.defaultEffect }) > strictnessOf({ effect: fresh.defaultEffect })
        ? old.defaultEffect
        : fresh.defaultEffect,
    requireSecondFactor: old.requireSecondFactor || fresh.requireSecondFactor,
    paused: old.paused || fresh.paused,
    markQuietSeconds: Math.max(old.markQuietSeconds, fresh.markQuietSeconds),
    sharePersonalArguments: old.sharePersonalArguments && fresh.sharePersonalArguments,
    tokenForwardingOrigins: [
      ...new Set([...old.tokenForwardingOrigins, ...fresh.tokenForwardingOrigins]),
    ].sort(),
  };
  const agents = assigneeSteps('agent', live.agents, wanted.agents);
  const groups = assigneeSteps('group', live.groups, wanted.groups);
  const hasWorkspaceRules = [...live.rules, ...wanted.rules].some(
    ({ connection }) => connection === EVERY_CONNECTION,
  );
  const connections = new Map(
    [...wanted.connections].map(([label, after]) => {
      const before = live.connections.get(label);
      if (!before) return [label, newConnectionSteps(label, after, secrets)];
      const hasNewProvider = !isSame(
        live.providers.get(after.provider!),
        wanted.providers.get(after.provider!),
      );
      const circumstances = {
        ...settings,
        hasOtherTwoWayChange: agents.twoWay.length > 0,
        hasNewProvider,
        hasWorkspaceRules,
        secrets,
      };
      return [label, changedConnectionSteps(label, before, after, circumstances)];
    }),
  );
  const ofConnections = (phase: 'tightening' | 'creation' | 'twoWay' | 'loosening'): Step[] =>
    [...connections.values()].flatMap((steps) => steps[phase]);
  const rules = ruleSteps(
    live,
    wanted,
    (label) => connections.get(label)?.isOff ?? false,
    (label) =>
      agents.twoWay.length > 0 ||
      Boolean(
        (label === EVERY_CONNECTION ? ofConnections('twoWay') : connections.get(label)?.twoWay)?.length,
      ),
  );
  const quotas = quotaSteps(live, wanted);
  const inspections = inspectionSteps(live, wanted, secrets);
  const identities = identitySteps(live, wanted);
  const sinks = sinkSteps(live, wanted, secrets);
  const gone = <Value>(before: Map<string, Value>, after: Map<string, Value>): [string, Value][] =>
    [...before].filter(([name]) => !after.has(name));
  const goneConnections = gone(live.connections, wanted.connections).map(([label, { kind, enabled }]) => ({
    ...subjectOf(kind, label),
    enabled,
  }));

  return [
    ...patch(WORKSPACE, old, { ...settings, ...personalOf(old) }),
    ...goneConnections.flatMap(({ enabled, ...subject }) => patch(subject, { enabled }, { enabled: false })),
    ...ofConnections('tightening'),
    ...providerSteps(live, wanted, force),
    ...ofConnections('creation'),
    ...groups.tightening,
    ...agents.tightening,
    ...quotas.tightening,
    ...inspections.tightening,
    ...rules.tightening,
    ...identities.tightening,

    // An agent cannot be disabled, so it goes before anything that it could gain by.
    ...gone(live.agents, wanted.agents).map(([name]) => deletion(subjectOf('agent', name))),
    ...agents.twoWay,
    ...ofConnections('twoWay'),
    ...rules.twoWay,
    ...inspections.twoWay,
    ...patch(WORKSPACE, personalOf(old), personalOf(fresh)),

    ...rules.loosening,
    ...quotas.loosening,
    ...groups.loosening,
    ...agents.loosening,
    ...ofConnections('loosening'),
    ...patch(WORKSPACE, settings, fresh),
    ...identities.loosening,

    // What a sink has been sent cannot be taken back.
    ...sinks,
    // What a quota has counted cannot be brought back.
    ...quotas.removal,
    ...inspections.removal,
    // These have had no effect since the tightening. They go last because they cannot be brought back.
    ...gone(live.groups, wanted.groups).map(([name]) => deletion(subjectOf('group', name))),
    ...goneConnections.map(deletion),
    ...gone(live.providers, wanted.providers).map(([id]) => deletion(subjectOf('provider', id))),
  ];
}

/** The steps for agents or groups. A new one has no key or member yet, so it gets all its assignments at once. */
function assigneeSteps<Assignee extends Entry<'group'> & Partial<Entry<'agent'>>>(
  noun: 'agent' | 'group',
  live: Map<string, Assignee>,
  wanted: Map<string, Assignee>,
): Record<'tightening' | 'twoWay' | 'loosening', Step[]> {
  const steps = { tightening: [] as Step[], twoWay: [] as Step[], loosening: [] as Step[] };
  for (const [name, after] of wanted) {
    const subject = subjectOf(noun, name);
    const before = live.get(name);
    if (!before) {
      steps.tightening.push(creation(subject, { name, ...after }));
      continue;
    }
    const common = (list: 'groups' | 'people'): string[] | undefined =>
      after[list]?.filter((name) => before[list]!.includes(name));
    const narrowed = {
      ...commonAssignments(before, after),
      ...(noun === 'agent' && {
        paused: before.paused || after.paused,
        everyone: before.everyone && after.everyone,
        groups: common('groups'),
        people: common('people'),
      }),
    };
    steps.tightening.push(...patch(subject, before, { ...narrowed, kind: before.kind }));
    steps.twoWay.push(...patch(subject, { kind: before.kind }, { kind: after.kind }));
    steps.loosening.push(...patch(subject, narrowed, after));
  }
  for (const [name, before] of noun === 'group' ? live : [])
    if (!wanted.has(name))
      steps.tightening.push(
        ...patch(subjectOf(noun, name), before, { ...before, servers: [], accounts: [], until: {} }),
      );
  return steps;
}
