import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { type EntityManager, LessThanOrEqual } from 'typeorm';
import { groupSchema } from '#contracts/state';
import { Database } from '#infrastructure/postgres/database';
import { repeat, type Repetition } from '#infrastructure/timing';
import { ChangeLog, type Written } from '../changes/change-log.js';
import { saveMember } from '../people/member-writer.js';
import { AgentEntity, agentStates } from '../tables/agent.entity.js';
import { AssignmentEntity } from '../tables/assignment.entity.js';
import { unassignedLabels } from '../tables/assignments.js';
import { ExpiryEntity } from '../tables/expiry.entity.js';
import { GroupEntity } from '../tables/group.entity.js';
import { MemberEntity } from '../tables/member.entity.js';

const BATCH = 100;

/** Ends each membership and assignment at its time. While no registry does so, executors refuse calls for a stale state. */
@Injectable()
export class AccessExpiry implements OnApplicationBootstrap, OnModuleDestroy {
  private sweeps?: Repetition;

  constructor(
    private readonly database: Database,
    private readonly changes: ChangeLog,
  ) {}

  onApplicationBootstrap(): void {
    this.sweeps = repeat('end memberships and assignments', 500, () => this.sweep());
  }

  async onModuleDestroy(): Promise<void> {
    await this.sweeps?.stop();
  }

  private async sweep(): Promise<void> {
    const expiresAt = LessThanOrEqual(new Date());
    const due = await this.database.acrossWorkspaces((manager) =>
      manager.find(ExpiryEntity, { where: { expiresAt }, order: { expiresAt: 'ASC' }, take: BATCH }),
    );
    for (const { workspace, subjectId, itemId } of due) {
      await this.changes.write({ workspace, name: 'toolgate' }, async (manager) => {
        // Another replica may have been quicker, or a manager may have put it off.
        const { affected } = await manager.delete(ExpiryEntity, { subjectId, itemId, expiresAt });
        return (affected && (await takeAway(manager, subjectId, itemId))) || { unchanged: undefined };
      });
      // That of a removed subject or item is no change, and was rolled back with the write.
      await this.database.inWorkspace(workspace, (manager) =>
        manager.delete(ExpiryEntity, { subjectId, itemId, expiresAt }),
      );
    }
    if (due.length === BATCH) this.sweeps?.hurry();
  }
}

async function takeAway(
  manager: EntityManager,
  id: string,
  itemId: string,
): Promise<Written<unknown> | undefined> {
  const without = (ids: string[]): string[] => ids.filter((each) => each !== itemId);
  const member = await manager.findOneBy(MemberEntity, { id });
  if (member?.groupIds.includes(itemId))
    return saveMember(
      manager,
      {},
      member,
      { groupIds: without(member.groupIds) },
      'person.membership_expired',
    );

  const details = { unassigned: await unassignedLabels(manager, [itemId], []) };
  const group = await manager.findOneBy(GroupEntity, { id });
  if (group?.connectionIds.includes(itemId)) {
    await manager.save(Object.assign(group, { connectionIds: without(group.connectionIds) }));
    const change = { groups: [groupSchema.parse(group)] };
    return { value: undefined, change, action: 'group.assignment_expired', subject: group.name, details };
  }
  const agent = await manager.findOneBy(AgentEntity, { id });
  if (!agent) return undefined;
  const { affected } = await manager.delete(AssignmentEntity, { agentId: id, connectionId: itemId });
  if (!affected) return undefined;
  const change = { agents: await agentStates(manager, [agent]) };
  return { value: undefined, change, action: 'agent.assignment_expired', subject: agent.name, details };
}
