import type { Assignments } from '#admin/assignment.schema';
import { ANY_HOST, isListedHost } from '#contracts/host-patterns';
import { BUILT_IN_LABELS, unionOf } from '#contracts/marks';
import { BUILT_IN_LABEL } from '#contracts/names';
import { originsOf } from '#contracts/providers/proxy';
import { RIGHTS } from '#contracts/roles';
import {
  type Agent,
  type BaseConnection,
  type Group,
  type Member,
  type Pause,
  PLAIN_RULE,
  type Quota,
  type Rule as StoredRule,
  type Workspace,
} from '#contracts/state';
import { EVERY_CONNECTION, readLabelled, readNamedTarget, readTarget } from '#policy/written-target';
import { unexpired } from '../workspace-file/assignment-times.js';
import type { FileResolver } from '../workspace-file/file-resolver.js';
import { storedShapesOf } from '../workspace-file/tool-shapes.js';
import { type Aim, observes, type Rule } from '../workspace-file/workspace-model.js';

const WORKSPACE = 'proposed';

/** Policy tells layers apart by id, so an agent and a group of one name must not share theirs. */
export const idOf = (kind: 'agent' | 'group' | 'person', name: string): string => `${kind} ${name}`;

/** The workspace that a file would make, in the form that policy judges. Names stand in for ids. */
export class ProposedState {
  readonly workspace: Workspace;
  /** Each with the rule that it stands for. */
  readonly rules = new Map<StoredRule, Rule>();
  /** Those that are in force. */
  readonly quotas: Quota[] = [];

  constructor(private readonly resolver: FileResolver) {
    this.workspace = {
      ...resolver.wanted.settings,
      auditResults: null,
      id: WORKSPACE,
      pause: pauseOf(resolver.file.workspace),
    };
    for (const rule of [...resolver.wanted.rules, ...resolver.expired]) {
      const target = unlessGone(() => readTarget(rule.target, resolver.contextOf(rule.connection)!));
      if (target) this.rules.set(storedRule(rule, target, this.rules.size), rule);
    }
    for (const quota of resolver.wanted.quotas.filter(({ mode }) => mode !== 'observe')) {
      const target = unlessGone(() => readTarget(quota.target, resolver.contextOf(quota.connection)!));
      const { name = null, sum = null, limit, window } = quota;
      if (target) this.quotas.push({ ...aimOf(quota), target, name, sum, limit, window } as Quota);
    }
  }

  /** The file's own entry comes first, since it still has the assignments that have ended. */
  agent(name: string, now: number): Agent | undefined {
    const { file, wanted } = this.resolver;
    const entry = file.agents?.get(name) ?? wanted.agents.get(name);
    if (!entry) return undefined;
    return {
      ...entry,
      ...{ id: idOf('agent', name), workspace: WORKSPACE, name },
      pause: pauseOf(file.agents?.get(name)),
      connectionIds: labelsAt(entry, now),
      groupIds: entry.groups.map((group) => idOf('group', group)),
      memberIds: entry.people.map((person) => idOf('person', person)),
    };
  }

  group(name: string, now: number): Group | undefined {
    const { file, wanted } = this.resolver;
    const entry = file.groups?.get(name) ?? wanted.groups.get(name);
    return (
      entry && { id: idOf('group', name), workspace: WORKSPACE, name, connectionIds: labelsAt(entry, now) }
    );
  }

  /** Those that are built in, and those that a connection or a provider of the workspace's own has. */
  get labels(): string[] {
    const { connections, providers } = this.resolver.wanted;
    return unionOf(
      BUILT_IN_LABELS,
      ...connections.values().map(({ labels }) => Object.values(labels).flat()),
      ...providers.values().map(({ scopes }) => Object.values(scopes).flatMap(({ labels = [] }) => labels)),
    );
  }

  connection(label: string): BaseConnection | undefined {
    if (label === BUILT_IN_LABEL) return plainConnection(label, { kind: 'built-in' });
    const entry = this.resolver.wanted.connections.get(label);
    if (!entry) return undefined;
    const { kind, enabled, availability, defaultEffect, allowedTools = null, tenant = null } = entry;
    const provider = this.resolver.providerOf(entry);
    const stored = <Value>(byName: Record<string, Value>, read: typeof readLabelled): Record<string, Value> =>
      Object.fromEntries(
        Object.entries(byName).flatMap(([name, value]) => {
          const target = unlessGone(() => read(name, this.resolver.contextOf(label)!));
          return target ? [[target, value]] : [];
        }),
      );
    return plainConnection(label, {
      ...{ kind, enabled, availability, defaultEffect, allowedTools },
      url: provider ? originsOf(provider, tenant)[0] : (entry.url ?? 'stdio://hosted'),
      riskClasses: stored(entry.risks, readNamedTarget),
      labels: stored(entry.labels, readLabelled),
      ...storedShapesOf(entry),
    });
  }

  /** A server whose owner has done all that they can to have this target allowed. It is off if they may not have it. */
  personalConnection(
    label: string,
    { id: ownerId, role, groupIds }: Member,
    target: string,
    url?: string,
  ): BaseConnection {
    const { personalConnections, personalGroups, personalHosts } = this.resolver.wanted.settings;
    const { manages } = RIGHTS[role];
    const isInGroup = personalGroups.some((name) => groupIds.includes(idOf('group', name)));
    const mayHave = { everyone: true, groups: manages || isInGroup, managers: manages, nobody: false };
    const isListed = url
      ? personalHosts.includes(ANY_HOST) || isListedHost(personalHosts, new URL(url))
      : personalHosts.length > 0;
    return plainConnection(label, {
      ...{ id: `personal ${label}`, kind: 'server', ownerId, defaultEffect: 'allow' },
      enabled: mayHave[personalConnections] && isListed,
      riskClasses: { [target]: 'read' },
    });
  }
}

/** Only a pause that the file sets counts. Otherwise nothing could be applied while an agent is stopped. */
function pauseOf(entry?: { paused?: boolean }): Pause | null {
  return entry?.paused ? { reason: null } : null;
}

function labelsAt(assignee: Assignments, now: number): string[] {
  const { servers, accounts } = unexpired(assignee, now);
  return [...servers, ...accounts];
}

/** It has only what policy reads. */
function plainConnection(label: string, fields: Partial<BaseConnection>): BaseConnection {
  return {
    ...{ id: label, workspace: WORKSPACE, label, ownerId: null, enabled: true, availability: 'granted' },
    ...{ defaultEffect: null, allowedTools: null, riskClasses: {}, formerRiskClasses: {} },
    ...fields,
  } as BaseConnection;
}

function aimOf({
  connection,
  agent,
  group,
  person,
}: Aim): Pick<StoredRule, 'connectionId' | 'agentId' | 'groupId' | 'memberId'> {
  return {
    connectionId: connection === EVERY_CONNECTION ? null : connection,
    agentId: agent ? idOf('agent', agent) : null,
    groupId: group ? idOf('group', group) : null,
    memberId: person ? idOf('person', person) : null,
  };
}

function storedRule(rule: Rule, target: string, position: number): StoredRule {
  const { effect, approver, approvers, fromApproval } = rule;
  return {
    ...PLAIN_RULE,
    ...{ id: `rule ${position}`, workspace: WORKSPACE, target, effect, approver, fromApproval },
    ...aimOf(rule),
    condition: rule.when ?? null,
    name: rule.name ?? null,
    expiresAt: rule.expiresAt ?? null,
    mode: observes(rule) ? 'observe' : null,
    approvers: approvers ? { groupId: approvers.group, count: approvers.count } : null,
  };
}

/** A rule or a class that the workspace keeps may be for a scope that its provider has lost. It matches nothing. */
function unlessGone(read: () => string): string | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
