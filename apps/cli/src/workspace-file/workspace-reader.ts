import type { AccountView } from '#admin/account.schema';
import type { AgentView } from '#admin/agent.schema';
import type { GroupView } from '#admin/group.schema';
import type { InspectionView } from '#admin/inspection.schema';
import type { ProviderSummary } from '#admin/provider.schema';
import type { QuotaView } from '#admin/quota.schema';
import type { RuleView } from '#admin/rule.schema';
import type { ServerView } from '#admin/server.schema';
import type { WorkspaceView } from '#admin/workspace.schema';
import { URL_MASK } from '#contracts/credentials';
import type { ProviderDefinition } from '#contracts/provider';
import { isBareRiskClass } from '#policy/written-target';
import { type AdminApi, route } from '../api/admin-api.js';
import { ownRole } from '../api/own-role.js';
import { visibleSinks } from '../api/visible-sinks.js';
import { CliError } from '../terminal/cli-error.js';
import { type Auth, AUTH_FIELDS } from './auth.schema.js';
import { type Entry, shapes } from './file.schema.js';
import { readIdentities } from './identity-steps.js';
import { liveShapesOf } from './tool-shapes.js';
import { type Connection, hasExpired, type Sink, type Workspace } from './workspace-model.js';

type ConnectionView = ServerView | AccountView;

/** A bare "read" could be taken for a tool of that name. */
export const unambiguous = (shown: string): string => (isBareRiskClass(shown) ? `risk:${shown}` : shown);

/** Reads what a file can hold. That leaves out what is one person's: personal connections, own rules, portable agents. */
export async function readWorkspace(api: AdminApi): Promise<Workspace> {
  const [settings, providers, servers, accounts, groups, agents, rules, quotas, inspections] =
    await Promise.all([
      api.get<WorkspaceView>(''),
      api.list<ProviderSummary>('/providers'),
      api.list<ServerView>('/servers'),
      api.list<AccountView>('/accounts'),
      api.list<GroupView>('/groups'),
      api.list<AgentView>('/agents'),
      api.list<RuleView>('/rules'),
      api.list<QuotaView>('/quotas'),
      api.list<InspectionView>('/inspections'),
    ]);
  const sinks = await visibleSinks(api, await ownRole(api));
  // The rules of the two could not be told apart, and an export would lack the shared one's blocks.
  const hiding = [...servers, ...accounts].find(({ hidesShared }) => hidesShared);
  if (hiding)
    throw new CliError(
      'conflict',
      `"${hiding.label}" is the label of a shared connection and of a personal one of yours. Remove yours, or use another key.`,
    );
  const personal = new Set(
    [...servers, ...accounts].filter((view) => view.personal).map(({ label }) => label),
  );
  const portable = new Set<unknown>(agents.filter(({ kind }) => kind === 'portable').map(({ name }) => name));
  const discovered = new Set(
    servers.filter(({ health }) => health.toolCount !== null).map(({ label }) => label),
  );
  const shaped = new Map<string, Partial<Connection>>();
  for (const view of [...servers, ...accounts].filter(
    (each) => !each.personal && each.shapedTools.length > 0,
  ))
    shaped.set(view.label, await liveShapesOf(api, 'url' in view ? 'server' : 'account', view.label));
  const connectionsOf = (views: ConnectionView[], kind: Connection['kind']): [string, Connection][] =>
    views
      .filter((view) => !view.personal)
      .map((view) => [view.label, { ...connectionOf(view, kind), ...shaped.get(view.label) }]);
  const definitions = providers
    .filter(({ custom }) => custom)
    .map(({ id }) => api.get<ProviderDefinition>(route('providers', id)));
  const isShared = ({ connection, agent }: RuleView | QuotaView): boolean =>
    !personal.has(connection) && !portable.has(agent);
  const entryOf = <Picked>(
    view: RuleView | QuotaView | InspectionView,
    shape: object,
  ): Picked & { id: string } => {
    const given = Object.fromEntries(Object.entries(view).filter(([, value]) => value !== null));
    const { id, target, connection, matchesNothing } = view;
    // Without `force`, another workspace would refuse a target that the server does not list.
    const force = matchesNothing && discovered.has(connection);
    return { ...pick<Picked>(given, shape), id, target: unambiguous(target), force };
  };

  return {
    settings: pick(settings, shapes.workspace),
    providers: new Map((await Promise.all(definitions)).map((definition) => [definition.id, definition])),
    sources: new Map(
      providers.flatMap(({ id, source, pendingChanges }) =>
        source?.url && !source.url.includes(URL_MASK) && !source.edited && !pendingChanges
          ? [[id, source]]
          : [],
      ),
    ),
    connections: new Map([...connectionsOf(servers, 'server'), ...connectionsOf(accounts, 'account')]),
    groups: new Map(groups.map((view) => [view.name, pick(view, shapes.group)])),
    agents: new Map(
      agents.filter(({ name }) => !portable.has(name)).map((view) => [view.name, pick(view, shapes.agent)]),
    ),
    identities: await readIdentities(api),
    rules: rules
      .filter((view) => !view.own && isShared(view) && !hasExpired(view))
      .map((view) => entryOf<Entry<'rule'>>(view, shapes.rule)),
    quotas: quotas.filter(isShared).map((view) => entryOf<Entry<'quota'>>(view, shapes.quota)),
    inspections: inspections
      .filter(({ connection }) => !personal.has(connection))
      .map((view) => ({
        ...entryOf<Entry<'inspection'>>(view, shapes.inspection),
        detect: view.detect,
        hasEnded: view.service?.ended,
      })),
    sinks:
      sinks && new Map(sinks.map((view) => [view.name, { ...pick<Sink>(view, shapes.sink), id: view.id }])),
  };
}

function connectionOf(view: ConnectionView, kind: Connection['kind']): Connection {
  const { type } = view.auth;
  const auth = { type, ...pick<Omit<Auth, 'type'>>(view.auth, AUTH_FIELDS[kind][type]!) };
  const hasClientCertificate = view.clientCertificate ? (true as const) : undefined;
  const connection = { ...pick<Connection>(view, shapes[kind]), kind, auth, hasClientCertificate };
  if (!('url' in view))
    return {
      ...connection,
      listedOperations: view.listedOperations && pick(view.listedOperations, view.listedOperations),
    };
  // Arguments and mounts keep their order.
  const { url, command, args, mounts } = view;
  return { ...connection, url: url ?? undefined, command: command ?? undefined, args, mounts };
}

/** The fields that the file has, in its order. Each list of them is a set. */
function pick<Picked>(view: object, shape: object): Picked {
  const fields = Object.keys(shape).map((name) => [name, (view as Record<string, unknown>)[name]] as const);
  return Object.fromEntries(
    fields.map(([name, value]) => [name, Array.isArray(value) ? [...new Set(value)].sort() : value]),
  ) as Picked;
}
