import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { PageQuery } from '#admin/common.schema';
import type { GroupPatch, GroupUses, GroupView, NewGroup } from '#admin/group.schema';
import { ToolgateError } from '#contracts/errors';
import type { Page } from '#contracts/page';
import { groupSchema } from '#contracts/state';
import { Database } from '#infrastructure/postgres/database';
import type { Actor } from '../access/actor.js';
import { ChangeLog, type Written } from '../changes/change-log.js';
import { Cascade } from '../endings/cascade.js';
import {
  assignmentReader,
  reassignedIds,
  saveAssignmentExpiries,
  unassignedLabels,
} from '../tables/assignments.js';
import { sharedNames } from '../tables/connection.entity.js';
import { expiryReader } from '../tables/expiry.entity.js';
import { GroupEntity, groupNames } from '../tables/group.entity.js';
import { findPage } from '../tables/queries.js';
import { providerGroupsMappedTo, refuseIfApprovers, usesOf } from './group-uses.js';

@Injectable()
export class GroupService {
  constructor(
    private readonly database: Database,
    private readonly changes: ChangeLog,
  ) {}

  list({ workspace }: Actor, query: PageQuery): Promise<Page<GroupView>> {
    return this.database.inWorkspace(workspace, async (manager) => {
      const page = await findPage(manager, GroupEntity, { workspace }, query);
      return { ...page, items: await toViews(manager, page.items) };
    });
  }

  uses({ workspace }: Actor, name: string): Promise<GroupUses> {
    return this.database.inWorkspace(workspace, async (manager) =>
      usesOf(manager, await groupNames.find(manager, workspace, name)),
    );
  }

  create(actor: Actor, { name, ...assignments }: NewGroup): Promise<GroupView> {
    const { workspace } = actor;
    return this.changes.write(actor, async (manager) => {
      await groupNames.refuseTaken(manager, workspace, name);
      return save(
        manager,
        manager.create(GroupEntity, { id: randomUUID(), workspace, name, connectionIds: [] }),
        assignments,
        'group.created',
      );
    });
  }

  update(actor: Actor, name: string, assignments: GroupPatch): Promise<GroupView> {
    return this.changes.write(actor, async (manager) =>
      save(manager, await groupNames.find(manager, actor.workspace, name), assignments, 'group.updated'),
    );
  }

  remove(actor: Actor, name: string): Promise<void> {
    return this.changes.write(actor, async (manager) => {
      const group = await groupNames.find(manager, actor.workspace, name);
      await refuseIfApprovers(manager, group);
      const mapped = await providerGroupsMappedTo(manager, group);
      if (mapped.length > 0)
        throw new ToolgateError(
          'conflict',
          `A mapping of single sign-on gives the group "${name}" to the provider's "${mapped.join('", "')}". ` +
            'Take it out of the mappings first, which needs the admin key.',
        );
      const { id } = group;
      const cascade = new Cascade(manager);
      await cascade.removeGroup(id);
      return cascade.addTo({
        value: undefined,
        change: {},
        action: 'group.removed',
        subject: name,
        details: { id },
      });
    });
  }
}

async function save(
  manager: EntityManager,
  group: GroupEntity,
  assignments: GroupPatch,
  action: string,
): Promise<Written<GroupView>> {
  const before = group.connectionIds;
  group.connectionIds = await reassignedIds(manager, group.workspace, before, assignments);
  await saveAssignmentExpiries(manager, group, group.connectionIds, assignments.until);
  const [value] = await toViews(manager, [await manager.save(group)]);
  return {
    value: value!,
    change: { groups: [groupSchema.parse(group)] },
    action,
    subject: group.name,
    details: { ...value, unassigned: await unassignedLabels(manager, before, group.connectionIds) },
  };
}

async function toViews(manager: EntityManager, groups: GroupEntity[]): Promise<GroupView[]> {
  const assignmentsOf = await assignmentReader(
    manager,
    groups.flatMap(({ connectionIds }) => connectionIds),
  );
  const untilOf = await expiryReader(manager, groups, sharedNames.any);
  return groups.map(({ id, name, connectionIds, createdAt }) => ({
    id,
    name,
    ...assignmentsOf(connectionIds),
    until: untilOf(id),
    createdAt: createdAt.toISOString(),
  }));
}
