import type {
  Agent,
  Connection,
  CustomProvider,
  Group,
  Key,
  Member,
  Rule,
  StateChange,
  Webhook,
  Workspace,
} from '#contracts/state';
import { rulesKeyOf } from '#contracts/state';
import { ToolgateError } from '#contracts/errors';
import type { Provider } from '#contracts/providers/provider';
import { builtInProvider } from '../providers/built-in.providers.js';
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
  readonly agents = new Table<Agent>(({ workspace, name }) => [workspace, name]);
  readonly members = new Table<Member>(({ workspace, email }) => [workspace, email]);
  readonly groups = new Table<Group>(({ workspace, name }) => [workspace, name]);
  readonly webhooks = new Table<Webhook>(({ workspace, id }) => [workspace, id]);
  private readonly providers = new Table<CustomProvider>(({ workspace, definition }) => [
    workspace,
    definition.id,
  ]);
  private readonly keys = new Table<Key>(({ hash }) => ['', hash]);
  private readonly rules = new Table<Rule>((rule) => [rule.connectionId + rulesKeyOf(rule), rule.id]);

  keyByHash(hash: string): Key | undefined {
    return this.keys.group('').get(hash);
  }

  keyById(id: string): Key | undefined {
    return this.keys.get(id);
  }

  connectionsForEveryone(workspace: string): Iterable<Connection> {
    return this.byAvailability.group(`everyone ${workspace}`).values();
  }

  rulesFor(connectionId: string, target: string): Iterable<Rule> {
    return this.rules.group(connectionId + target).values();
  }

  /** The workspace's own comes first: a later release may ship one of the same id, with other hosts. */
  providerOf({ workspace, providerId }: Connection): Provider {
    const provider =
      this.providers.group(workspace).get(providerId!)?.definition ?? builtInProvider(providerId!);
    if (!provider) throw new ToolgateError('not_found', `The provider "${providerId}" no longer exists.`);
    return provider;
  }

  apply(change: StateChange): Touched {
    const touched = nothingTouched();
    for (const workspace of change.workspaces ?? []) {
      this.workspaces.set(workspace.id, workspace);
      touched.workspaces.add(workspace.id);
    }
    const { removed = [] } = change;
    for (const { id } of this.connections.change(removed, change.connections)) touched.connectionIds.add(id);
    this.byAvailability.change(removed, change.connections);
    for (const { connectionId } of this.rules.change(removed, change.rules))
      touched.connectionIds.add(connectionId);
    for (const { id } of this.agents.change(removed, change.agents)) touched.callerPartIds.add(id);
    for (const { id } of this.members.change(removed, change.members)) touched.callerPartIds.add(id);
    for (const { id } of this.keys.change(removed, change.keys)) touched.callerPartIds.add(id);
    for (const { workspace } of this.groups.change(removed, change.groups)) touched.workspaces.add(workspace);
    for (const { workspace } of this.providers.change(removed, change.providers))
      touched.workspaces.add(workspace);
    this.webhooks.change(removed, change.webhooks);
    this.revision = change.revision;
    return touched;
  }

  /** Makes the index equal to a snapshot. */
  replace(snapshot: StateChange): Touched {
    const tables = [
      this.connections,
      this.rules,
      this.agents,
      this.members,
      this.keys,
      this.groups,
      this.webhooks,
      this.providers,
    ];
    return this.apply({ ...snapshot, removed: tables.flatMap((table) => [...table.keys()]) });
  }
}
