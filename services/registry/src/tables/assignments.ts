import { Any, type EntityManager } from 'typeorm';
import type { Assignments } from '#admin/assignment.schema';
import { ConnectionEntity, sharedNames } from './connection.entity.js';
import { saveExpiries } from './expiry.entity.js';
import type { OwnedEntity } from './owned.entity.js';

/** Returns a function from connection ids to labels. It takes one query for a whole page of agents or groups. */
export async function assignmentReader(
  manager: EntityManager,
  allIds: string[],
): Promise<(ids: string[]) => Omit<Assignments, 'until'>> {
  const rows = new Map(
    (await manager.findBy(ConnectionEntity, { id: Any(allIds) })).map((row) => [row.id, row]),
  );
  return (ids) => {
    const { server: servers = [], account: accounts = [] } = Object.groupBy(
      ids.flatMap((id) => rows.get(id) ?? []),
      ({ kind }) => kind,
    );
    const sorted = (some: ConnectionEntity[]): string[] => some.map(({ label }) => label).sort();
    return { servers: sorted(servers), accounts: sorted(accounts) };
  };
}

/** The connection ids of an agent or group after a change. A list that the change leaves out stays as it is. */
export async function reassignedIds(
  manager: EntityManager,
  workspace: string,
  ids: string[],
  change: Partial<Assignments>,
): Promise<string[]> {
  const before = (await assignmentReader(manager, ids))(ids);
  return [
    ...(await sharedNames.server.idsOf(manager, workspace, change.servers ?? before.servers)),
    ...(await sharedNames.account.idsOf(manager, workspace, change.accounts ?? before.accounts)),
  ];
}

/** For the audit log, where a search for a connection also finds whom it was taken from. */
export async function unassignedLabels(
  manager: EntityManager,
  before: string[],
  after: string[],
): Promise<string[]> {
  const gone = [...new Set(before).difference(new Set(after))];
  return (await sharedNames.any.lookUp(manager, gone)).all(gone);
}

export function saveAssignmentExpiries(
  manager: EntityManager,
  assignee: OwnedEntity,
  ids: string[],
  until?: Assignments['until'],
): Promise<void> {
  return saveExpiries(manager, assignee, { ids, names: sharedNames.any, field: 'until' }, until);
}
