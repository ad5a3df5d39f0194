import type { NewQuota, QuotaView } from '#admin/quota.schema';
import { route } from '../api/admin-api.js';
import { titleOfQuota } from '../api/quota-title.js';
import { settingsOfQuota } from './quota-pairing.js';
import { deletion, patch, type Step, type Subject } from './step.js';
import type { Quota, Workspace } from './workspace-model.js';

/** A quota only restricts. A change passes through the lower limit and the longer window, and a removal loses its count. */
export function quotaSteps(
  live: Workspace,
  wanted: Workspace,
): Record<'tightening' | 'loosening' | 'removal', Step[]> {
  const tightening = wanted.quotas.filter(({ id }) => !id).map(creationOf);
  const [loosening, removal] = [[] as Step[], [] as Step[]];
  for (const old of live.quotas) {
    const quota = wanted.quotas.find(({ id }) => id === old.id);
    if (!quota) {
      // That of an agent has gone with it by then.
      if (!old.agent || wanted.agents.has(old.agent)) removal.push(deletion(subjectOfQuota(old)));
      continue;
    }
    const [before, after] = [settingsOfQuota(old), settingsOfQuota(quota)];
    const stricter = {
      ...before,
      limit: Math.min(before.limit, after.limit),
      window: Math.max(before.window, after.window),
    };
    // The limits of two sums cannot be compared, and that of a quota which only observes has not been in force.
    const between =
      before.mode === 'observe'
        ? after
        : before.sum === after.sum && after.mode === 'enforce'
          ? stricter
          : before;
    tightening.push(...patch(subjectOfQuota(quota), before, between));
    loosening.push(...patch(subjectOfQuota(quota), between, after));
  }
  return { tightening, loosening, removal };
}

function subjectOfQuota(quota: Quota): Subject {
  const { id = '', index } = quota;
  const origin = index === undefined ? ['quotas'] : ['quotas', index];
  return { noun: 'quota', name: titleOfQuota(quota), path: `/quotas/${id}`, origin };
}

function creationOf(quota: Quota): Step {
  const { id, index, ...body } = quota;
  const { name, origin } = subjectOfQuota(quota);
  let made: QuotaView;
  return {
    text: `create quota ${name}`,
    origin,
    run: async (api) => (made = await api.request('POST', '/quotas', body satisfies NewQuota)),
    undo: (api) => api.request('DELETE', route('quotas', made.id)),
  };
}
