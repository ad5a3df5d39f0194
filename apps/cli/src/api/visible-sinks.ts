import type { PersonView } from '#admin/people.schema';
import type { SinkView } from '#admin/sink.schema';
import type { AdminApi } from './admin-api.js';

/** Undefined for a role that may not list them. */
export async function visibleSinks(api: AdminApi, role: PersonView['role']): Promise<SinkView[] | undefined> {
  return role === 'admin' || role === 'auditor' ? api.list<SinkView>('/audit/sinks') : undefined;
}
