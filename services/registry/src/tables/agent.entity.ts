import { Any, Column, Entity, type EntityManager } from 'typeorm';
import { type Agent, agentSchema, type Pause } from '#contracts/state';
import { AssignmentEntity } from './assignment.entity.js';
import { MemberEntity } from './member.entity.js';
import { Names } from './names.js';
import { OwnedEntity } from './owned.entity.js';

@Entity('agents')
export class AgentEntity extends OwnedEntity {
  @Column('text') name!: string;
  @Column('text') kind!: Agent['kind'];
  /** The member whose portable agent this is. */
  @Column('uuid', { nullable: true }) ownerId!: string | null;
  @Column('boolean') everyone!: boolean;
  @Column('uuid', { array: true }) groupIds!: string[];
  @Column('uuid', { array: true }) memberIds!: string[];
  @Column('text') toolMode!: Agent['toolMode'];
  @Column('integer', { nullable: true }) rateLimitPerSecond!: number | null;
  @Column('jsonb', { nullable: true }) pause!: Pause | null;
  @Column('integer', { nullable: true }) holdSeconds!: number | null;
  @Column('integer', { nullable: true }) approvalExpirySeconds!: number | null;
}

export const agentNames = new Names(AgentEntity, 'name', 'agent');

/**
 * A person's portable agents from all their workspaces, with this workspace's first. This needs a transaction across
 * workspaces.
 */
export async function portableAgentsOf(manager: EntityManager, member: MemberEntity): Promise<AgentEntity[]> {
  const { userId } = member;
  const memberships = userId ? await manager.findBy(MemberEntity, { userId }) : [member];
  const agents = await manager.find(AgentEntity, {
    where: { ownerId: Any(memberships.map(({ id }) => id)) },
    order: { position: 'ASC' },
  });
  return agents.sort((one, other) => Number(other.ownerId === member.id) - Number(one.ownerId === member.id));
}

export async function agentStates(manager: EntityManager, agents: AgentEntity[]): Promise<Agent[]> {
  const assignments = await manager.findBy(AssignmentEntity, { agentId: Any(agents.map(({ id }) => id)) });
  const byAgent = Map.groupBy(assignments, ({ agentId }) => agentId);
  return agents.map((agent) =>
    agentSchema.parse({
      ...agent,
      connectionIds: (byAgent.get(agent.id) ?? []).map(({ connectionId }) => connectionId),
    }),
  );
}
