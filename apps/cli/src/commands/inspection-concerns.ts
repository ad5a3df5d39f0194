import type { InspectionView } from '#admin/inspection.schema';
import type { AdminApi } from '../api/admin-api.js';
import type { Concern } from './concerns.js';

/** The inspections whose outside service has ended with its maker. */
export async function concernsOfInspections(api: AdminApi): Promise<Concern[]> {
  return (await api.list<InspectionView>('/inspections'))
    .filter(({ service }) => service?.ended)
    .map(({ id, name, connection }) => ({
      label: name ?? `inspection on ${connection}`,
      problem:
        'Its outside service has ended with the admin or key that set it up, so the calls that it covers fail.',
      remedy: `toolgate inspections update ${id} --service -`,
      isBroken: true,
    }));
}
