import type { QuotaPatch } from '#admin/quota.schema';
import { paired, sameKey } from './pairing.js';
import type { Quota } from './workspace-model.js';

/** What can be changed of a quota. */
export function settingsOfQuota({ name, limit, window, sum, mode, message }: Quota): Required<QuotaPatch> {
  return { name: name ?? null, limit, window, sum: sum ?? null, mode, message: message ?? null };
}

function keyOf({ connection, target, agent, group, person, per }: Quota, ...more: unknown[]): string {
  return JSON.stringify([connection, target, agent, group, person, per, ...more]);
}

/** Equal for two quotas that say the same. */
export const contentOfQuota = (quota: Quota): string => keyOf(quota, settingsOfQuota(quota));

/** From the surest sign that two are one quota to the least sure. */
const LIKENESSES: ((quota: Quota) => string | undefined)[] = [
  contentOfQuota,
  (quota) => quota.name && keyOf(quota, quota.name),
  (quota) => keyOf(quota, quota.sum, quota.window, quota.mode),
  (quota) => keyOf(quota, quota.sum, quota.window),
];

/** Gives each quota of a file the id of the one that it continues, since a new one would start from nothing. */
export function continuing(live: Quota[], written: Quota[]): Quota[] {
  return paired(live, written, LIKENESSES.map(sameKey));
}
