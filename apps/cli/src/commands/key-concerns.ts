import type { KeyView } from '#admin/key.schema';
import type { IdentityView } from '#admin/workload.schema';
import type { AdminApi } from '../api/admin-api.js';
import type { Concern } from './concerns.js';
import { titleOfKey } from './person-losses.js';

const WEEK_MS = 7 * 86_400_000;

/** Keys that nobody uses, keys that have lately rotated themselves, and identities that another workspace had first. */
export async function concernsOfKeys(api: AdminApi): Promise<Concern[]> {
  const keys = await api.list<KeyView>('/keys');
  const concerns: Concern[] = [];
  const add = (key: KeyView, problem: string, remedy: string): void =>
    void concerns.push({ label: titleOfKey(key), problem, remedy, isBroken: false });
  const byId = new Map(keys.map((key) => [key.id, key]));
  for (const key of keys) {
    const noun = key.kind === 'workload' ? 'identity' : 'key';
    const since = (key.lastUsedAt ?? key.createdAt).slice(0, 10);
    if (key.stale) add(key, `The ${noun} is stale: no use since ${since}.`, `toolgate keys revoke ${key.id}`);
    const next = key.rotatedItself ? byId.get(key.replacedBy!) : undefined;
    let newest = next;
    while (newest?.replacedBy) newest = byId.get(newest.replacedBy);
    if (next && newest && !newest.revokedAt && Date.now() - Date.parse(next.createdAt) < WEEK_MS)
      add(
        key,
        `The key rotated itself at ${next.createdAt}. If its owner did not do that, revoke the new one.`,
        `toolgate keys revoke ${newest.id}`,
      );
  }
  if (keys.some(({ kind }) => kind === 'workload'))
    for (const { id, needsWorkspace, lastUsedAt } of await api.list<IdentityView>('/identities'))
      if (needsWorkspace && !lastUsedAt && byId.has(id))
        add(
          byId.get(id)!,
          'Another workspace had this identity first, and gets the calls that name no workspace.',
          `Send "X-Toolgate-Workspace: ${api.workspace}", or use another audience.`,
        );
  return concerns;
}
