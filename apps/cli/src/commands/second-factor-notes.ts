import type { PersonView } from '#admin/people.schema';
import { type AdminApi, route } from '../api/admin-api.js';

/** What to tell somebody who makes a workspace require a second factor. */
export async function secondFactorNotes(api: AdminApi, workspace = api.workspace): Promise<string[]> {
  const people = await api.list<PersonView>(`/api/v1${route('workspaces', workspace, 'people')}`);
  const lacking = people.filter((person) => person.lacksSecondFactor).map(({ email }) => email);
  if (lacking.length === 0) return [];
  return [
    `These managers have no second factor, and must set one up before the console lets them in: ${lacking.join(', ')}.`,
    'Their keys, clients and Slack links go on working.',
  ];
}
