import { Any, type EntityManager } from 'typeorm';
import { throughAgent } from '#policy/condition';
import type { AgentEntity } from '../tables/agent.entity.js';
import { MemberEntity } from '../tables/member.entity.js';
import { findIds } from '../tables/queries.js';
import { RuleEntity } from '../tables/rule.entity.js';

/** What "always allow" saved for a person and one agent names the agent, so it would pass to the next of that name. */
export async function deleteRulesThrough(
  manager: EntityManager,
  { workspace, name, ownerId }: AgentEntity,
): Promise<string[]> {
  const saved = { fromApproval: true, condition: throughAgent(name) };
  // A portable agent works in all of its owner's workspaces.
  const owner = ownerId ? await manager.findOneBy(MemberEntity, { id: ownerId }) : null;
  const memberIds = owner?.userId ? await findIds(manager, MemberEntity, { userId: owner.userId }) : [];
  const ids = await findIds(manager, RuleEntity, [
    { ...saved, workspace },
    { ...saved, memberId: Any(memberIds) },
  ]);
  await manager.delete(RuleEntity, { id: Any(ids) });
  return ids;
}
