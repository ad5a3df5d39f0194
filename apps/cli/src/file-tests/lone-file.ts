import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { packageRoot } from '#bootstrap/paths';
import { DEFAULT_QUIET_SECONDS } from '#contracts/marks';
import { type Provider, providerFieldsSchema } from '#contracts/provider';
import { FileResolver } from '../workspace-file/file-resolver.js';
import type { WorkspaceFile } from '../workspace-file/file.schema.js';
import type { KnownNames } from '../workspace-file/known-names.js';
import type { Workspace } from '../workspace-file/workspace-model.js';

const PROVIDERS = path.join(packageRoot, 'providers');

const readProvider = (id: string): Provider =>
  providerFieldsSchema.parse(JSON.parse(readFileSync(path.join(PROVIDERS, `${id}.json`), 'utf8')));

/** What the file would make of a new workspace. It asks nothing of a running Toolgate. */
export function resolveAlone(
  file: WorkspaceFile,
  importedProviders: KnownNames['importedProviders'] = new Map(),
): FileResolver {
  const empty: Workspace = {
    settings: {
      defaultEffect: 'review',
      auditArguments: false,
      auditResults: false,
      sharePersonalArguments: false,
      requireSecondFactor: false,
      tokenForwardingOrigins: [],
      markQuietSeconds: DEFAULT_QUIET_SECONDS,
      paused: false,
      personalConnections: 'everyone',
      personalGroups: [],
      personalHosts: ['*'],
    },
    providers: new Map(),
    connections: new Map(),
    groups: new Map(),
    agents: new Map(),
    rules: [],
    quotas: [],
    inspections: [],
  };
  const shipped = new Set(readdirSync(PROVIDERS).flatMap((name) => /^(.*)\.json$/.exec(name)?.[1] ?? []));
  const used = new Set(file.accounts?.values().map(({ provider }) => provider));
  const known: KnownNames = {
    portableAgents: new Set(),
    shippedProviderIds: shipped,
    shippedProviders: new Map([...shipped.intersection(used)].map((id) => [id, readProvider(id)])),
    importedProviders,
    listedTargets: new Map(),
  };
  return new FileResolver(file, empty, known, false);
}
