import type { PersonView } from '#admin/people.schema';
import type { AdminApi } from '../api/admin-api.js';
import { visibleSinks } from '../api/visible-sinks.js';
import { shellWord } from '../terminal/output.js';
import type { Concern } from './concerns.js';

/** The audit sinks that are failing, or that nobody answers for. */
export async function concernsOfSinks(api: AdminApi, role: PersonView['role']): Promise<Concern[]> {
  const concerns: Concern[] = [];
  for (const { name, url, status, lastError, orphaned } of (await visibleSinks(api, role)) ?? []) {
    if (status === 'failing')
      concerns.push({
        label: name,
        problem: `The audit sink is failing. ${lastError}`,
        remedy: `toolgate sinks test ${shellWord(name)}`,
        isBroken: true,
      });
    if (orphaned)
      concerns.push({
        label: name,
        problem: `The audit log still goes to ${url}, although ${orphaned}. Adopt the sink or remove it.`,
        remedy: `toolgate sinks adopt ${shellWord(name)}`,
        isBroken: false,
      });
  }
  return concerns;
}
