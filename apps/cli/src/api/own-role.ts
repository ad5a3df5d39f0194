import type { KeyView } from '#admin/key.schema';
import type { PersonView } from '#admin/people.schema';
import type { AdminApi } from './admin-api.js';

/** The role that the key has. Trying a route to find out would leave a refusal in the audit log. */
export async function ownRole(api: AdminApi): Promise<PersonView['role']> {
  if (!api.hasKey('tg_management_')) return 'admin';
  const isPersons = (await api.list<KeyView>('/keys')).some(
    ({ prefix, person }) => person && api.hasKey(prefix),
  );
  return isPersons ? (await api.get<PersonView>('/people/me')).role : 'admin';
}
