import type { AgentView } from '#admin/agent.schema';
import type { PersonView } from '#admin/people.schema';
import type { ProviderSummary } from '#admin/provider.schema';
import type { Provider } from '#contracts/provider';
import { type AdminApi, route } from '../api/admin-api.js';
import type { WorkspaceFile } from './file.schema.js';
import { readListedTargets } from './server-targets.js';
import { calleeOf } from './test.schema.js';
import type { Aim, ImportedEntry, Workspace } from './workspace-model.js';
import { unambiguous } from './workspace-reader.js';

/** What a file may refer to or collide with, and cannot change. */
export interface KnownNames {
  /** By their addresses. Undefined if there is no workspace to ask. */
  people?: Map<string, PersonView>;
  portableAgents: Set<string>;
  shippedProviderIds: Set<string>;
  /** The definitions of those shipped providers that an account uses. */
  shippedProviders: Map<string, Provider>;
  /** What the file's entries with `openapi` come to. */
  importedProviders: Map<string, ImportedEntry>;
  /** What each discovered server lists, for those servers on which the file has a test, or a rule, a risk class or a label with a new target. */
  listedTargets: Map<string, Set<string>>;
}

export async function readKnownNames(
  api: AdminApi,
  file: WorkspaceFile,
  live: Workspace,
  importedProviders: KnownNames['importedProviders'],
): Promise<KnownNames> {
  const { tests = [], accounts } = file;
  const aims: Aim[] = [...(file.rules ?? []), ...(file.quotas ?? []), ...(file.inspections ?? [])];
  const namesPeople =
    tests.some(({ caller }) => caller.person) ||
    aims.some(({ person }) => person) ||
    file.agents?.values().some(({ people }) => people.length > 0);
  const [people, agents, providers] = await Promise.all([
    namesPeople ? api.list<PersonView>('/people') : [],
    api.list<AgentView>('/agents'),
    api.list<ProviderSummary>('/providers'),
  ]);
  const shippedProviderIds = new Set(providers.filter(({ custom }) => !custom).map(({ id }) => id));
  const used = new Set(
    [...live.connections.values(), ...(accounts?.values() ?? [])].map(({ provider }) => provider),
  );
  const shippedProviders = new Map<string, Provider>();
  for (const id of shippedProviderIds.intersection(used))
    shippedProviders.set(id, await api.get(route('providers', id), { operations: false }));

  const existing = new Set(
    [...live.rules, ...live.quotas, ...live.inspections].map(
      ({ connection, target }) => `${connection} ${target}`,
    ),
  );
  const fresh = aims.filter(
    ({ connection, target }) => target !== '*' && !existing.has(`${connection} ${unambiguous(target)}`),
  );
  const withNewNames = [...(file.servers ?? [])].filter(([label, entry]) =>
    (['risks', 'labels', 'shapes'] as const).some((field) =>
      entry[field]?.keys().some((name) => !Object.hasOwn(live.connections.get(label)?.[field] ?? {}, name)),
    ),
  );
  const listed = new Map<string, Set<string>>();
  for (const label of new Set([
    ...fresh.map(({ connection }) => connection),
    ...withNewNames.map(([label]) => label),
    ...tests.map((test) => calleeOf(test).label),
  ])) {
    const targets = live.connections.get(label)?.kind === 'server' && (await readListedTargets(api, label));
    if (targets) listed.set(label, targets);
  }

  return {
    people: new Map(people.map((person) => [person.email, person])),
    portableAgents: new Set(agents.filter(({ kind }) => kind === 'portable').map(({ name }) => name)),
    shippedProviderIds,
    shippedProviders,
    importedProviders,
    listedTargets: listed,
  };
}
