import { isOwnSecret } from '#admin/hosted-programs';
import type { CatalogueView, ServerView } from '#admin/server.schema';
import { listedTargets } from '#policy/listed-targets';
import { type AdminApi, route } from '../api/admin-api.js';
import type { Workspace } from './workspace-model.js';

/** What a server lists. Undefined if it has not been discovered, or if each person has their own catalogue of it. */
export async function readListedTargets(api: AdminApi, label: string): Promise<Set<string> | undefined> {
  const { health, auth, env } = await api.get<ServerView>(route('servers', label));
  if (Object.values(env).some(isOwnSecret)) return undefined;
  // Only the registry knows everybody's catalogue. It checks a name when the rule or class is sent.
  if (
    health.toolCount === null ||
    auth.grant === 'per_person' ||
    ['forward_user_token', 'token_exchange'].includes(auth.type)
  )
    return undefined;
  const catalogue = await api.get<CatalogueView>(route('servers', label, 'catalogue')).catch(() => undefined);
  return catalogue && listedTargets(catalogue);
}

/** Notes the classed and labelled tools that their servers do not list, which another workspace would refuse otherwise. */
export async function forceUnlistedNames(api: AdminApi, { connections }: Workspace): Promise<void> {
  for (const [label, connection] of connections) {
    const names =
      connection.kind === 'server' ? Object.keys({ ...connection.risks, ...connection.labels }) : [];
    const listed = names.length > 0 && (await readListedTargets(api, label));
    if (listed) connection.forcedNames = names.filter((name) => !listed.has(`tool:${name}`));
  }
}
