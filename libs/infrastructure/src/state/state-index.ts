import { ToolgateError } from '#contracts/errors';
import type { Provider } from '#contracts/provider';
import {
  type Agent,
  type Connection,
  type ConnectionOf,
  type CustomProvider,
  type Group,
  type Inspection,
  type Key,
  type Member,
  type OwnCredential,
  type Quota,
  type Rule,
  rulesKeyOf,
  type Sink,
  type SlackApp,
  type Webhook,
  type Workspace,
} from '#contracts/state';
import { builtInProvider } from '../providers/built-in-providers.js';
import { EVERY_WORKSPACE, type ReadChange } from './change-reader.js';
import { Table } from './table.js';

/** What a change concerned, so that listeners can do work in proportion to it. */
export interface Touched {
  /** Workspaces in which anybody may now see something else. */
  workspaces: Set<string>;
  connectionIds: Set<string>;
  /** Agents, members and keys. */
  callerPartIds: Set<string>;
}

export function nothingTouched(): Touched {
  return { workspaces: new Set(), connectionIds: new Set(), callerPartIds: new Set() };
}

/** The registry's state in memory, indexed for the call path. */
export class StateIndex {
  revision = -1;
  readonly workspaces = new Map<string, Workspace>();
  /** Shared ones are grouped by workspace, personal ones by owner. */
  readonly connections = new Table<Connection>(({ ownerId, workspace, label }) => [
    ownerId ?? workspace,
    label,
  ]);
  private readonly byAvailability = new Table<Connection>(({ availability, workspace, id }) => [
    `${availability} ${workspace}`,
    id,
  ]);
  readonly ownCredentials = new Table<OwnCredential>(({ connectionId, memberId }) => [
    connectionId,
    memberId,
  ]);
  readonly agents = new Table<Agent>(({ workspace, name }) => [workspace, name]);
  readonly members = new Table<Member>(({ workspace, email }) => [workspace, email]);
  readonly groups = new Table<Group>(({ workspace, name }) => [workspace, name]);
  readonly webhooks = new Table<Webhook>(({ workspace, id }) => [workspace, id]);
  readonly sinks = new Table<Sink>(({ workspace, id }) => [workspace, id]);
  readonly slackApps = new Table<SlackApp>(({ workspace }) => ['', workspace]);
  readonly quotas = new Table<Quota>(({ workspace, id }) => [workspace, id]);
  readonly inspections = new Table<Inspection>(({ workspace, id }) => [workspace, id]);
  private readonly providers = new Table<CustomProvider>(({ workspace, definition }) => [
    workspace,
    definition.id,
  ]);
  /** By the id of each row that this replica could not read, its workspace. */
  readonly unreadable = new Map<string, string>();
  private readonly keys = new Table<Key>(({ hash }) => ['', hash]);
  /** The keys that stand for workloads, by issuer. */
  readonly workloads = new Table<Key>(({ workload, id }) => [workload!.issuer, id]);
  private readonly rules = new Table<Rule>((rule) => [
    `${rule.connectionId ?? `${rule.workspace} `}${rulesKeyOf(rule)}`,
    rule.id,
  ]);
  private readonly rulesByWorkspace = new Table<Rule>(({ workspace, id }) => [workspace, id]);

  /** If not, a rule may mean more than this replica sees, and what seems to be gone may still exist. */
  understands(workspace: string): boolean {
    return (
      this.unreadable.size === 0 ||
      !this.unreadable.values().some((each) => each === workspace || each === EVERY_WORKSPACE)
    );
  }

  /** An older replica must not ignore a new kind of rule while an upgrade is under way. */
  requireUnderstood(workspace: string): void {
    if (this.understands(workspace)) return;
    throw new ToolgateError(
      'unavailable',
      'This workspace uses a feature that this replica of Toolgate is too old for. Try again shortly.',
    );
  }

  keyByHash(hash: string): Key | undefined {
    return this.keys.group('').get(hash);
  }

  keyById(id: string): Key | undefined {
    return this.keys.get(id);
  }

  /** A key, and then each that a rotation has put in the place of the one before. */
  keyLineFrom(id: string): Key[] {
    const line: Key[] = [];
    for (let key = this.keys.get(id); key; key = this.keys.get(key.replacedBy)) line.push(key);
    return line;
  }

  ownCredentialOf({ id }: Connection, memberId = ''): OwnCredential | undefined {
    return this.ownCredentials.group(id).get(memberId);
  }

  connectionsForEveryone(workspace: string): Iterable<Connection> {
    return this.byAvailability.group(`everyone ${workspace}`).values();
  }

  /** The connection's own, and those of its whole workspace. */
  rulesFor({ id, workspace }: Connection, target: string): Iterable<Rule> {
    const [own, wide] = [this.rules.group(id + target), this.rules.group(`${workspace} ${target}`)];
    return wide.size === 0 ? own.values() : [...own.values(), ...wide.values()];
  }

  rulesOf(workspace: string): MapIterator<Rule> {
    return this.rulesByWorkspace.group(workspace).values();
  }

  ruleById(id: string | null | undefined): Rule | undefined {
    return this.rules.get(id);
  }

  /** The workspace's own comes first: a later release may ship one of the same id, with other hosts. */
  providerOf(account: ConnectionOf<'account'>): Provider {
    const { providerId } = account;
    const provider = this.customProviderOf(account)?.definition ?? builtInProvider(providerId);
    if (!provider) throw new ToolgateError('not_found', `The provider "${providerId}" no longer exists.`);
    return provider;
  }

  customProviderOf({ workspace, providerId }: ConnectionOf<'account'>): CustomProvider | undefined {
    return this.providers.group(workspace).get(providerId);
  }

  apply(change: ReadChange): Touched {
    const touched = nothingTouched();
    for (const workspace of change.workspaces ?? []) {
      this.workspaces.set(workspace.id, workspace);
      touched.workspaces.add(workspace.id);
    }
    const { removed = [] } = change;
    for (const { id } of this.connections.change(removed, change.connections)) touched.connectionIds.add(id);
    this.byAvailability.change(removed, change.connections);
    for (const { connectionId, workspace } of [
      ...this.rules.change(removed, change.rules),
      ...this.inspections.change(removed, change.inspections),
    ]) {
      if (connectionId) touched.connectionIds.add(connectionId);
      else touched.workspaces.add(workspace);
    }
    this.rulesByWorkspace.change(removed, change.rules);
    for (const { id } of this.agents.change(removed, change.agents)) touched.callerPartIds.add(id);
    for (const { id } of this.members.change(removed, change.members)) touched.callerPartIds.add(id);
    for (const { id } of this.keys.change(removed, change.keys)) touched.callerPartIds.add(id);
    for (const { workspace } of this.groups.change(removed, change.groups)) touched.workspaces.add(workspace);
    for (const { workspace } of this.providers.change(removed, change.providers))
      touched.workspaces.add(workspace);
    this.workloads.change(
      removed,
      change.keys?.filter(({ workload }) => workload),
    );
    this.ownCredentials.change(removed, change.ownCredentials);
    this.webhooks.change(removed, change.webhooks);
    this.sinks.change(removed, change.sinks);
    this.slackApps.change(removed, change.slackApps);
    this.quotas.change(removed, change.quotas);
    this.noteUnreadable(change, touched);
    this.revision = change.revision;
    return touched;
  }

  /** Makes the index equal to a snapshot. */
  replace(snapshot: ReadChange): Touched {
    const tables = [
      this.connections,
      this.ownCredentials,
      this.rules,
      this.quotas,
      this.inspections,
      this.agents,
      this.members,
      this.keys,
      this.groups,
      this.webhooks,
      this.sinks,
      this.slackApps,
      this.providers,
    ];
    this.unreadable.clear();
    return this.apply({ ...snapshot, removed: tables.flatMap((table) => [...table.keys()]) });
  }

  private noteUnreadable(
    { revision, previous, removed = [], unreadable = new Map(), ...tables }: ReadChange,
    touched: Touched,
  ): void {
    if (this.unreadable.size > 0) {
      const written = Object.values(tables).flatMap((rows) => rows.map(({ id }) => id));
      for (const id of [...removed, ...written]) this.unreadable.delete(id);
    }
    for (const [id, workspace] of unreadable) {
      this.unreadable.set(id, workspace);
      touched.workspaces.add(workspace);
    }
  }
}
