import { ArrayContains, type EntityManager, IsNull, Like, MoreThan, Not } from 'typeorm';
import type { GroupUses } from '#admin/group.schema';
import { ToolgateError } from '#contracts/errors';
import { AgentEntity } from '../tables/agent.entity.js';
import type { GroupEntity } from '../tables/group.entity.js';
import { InvitationEntity } from '../tables/invitation.entity.js';
import { keyTitle, keyViews } from '../tables/key-views.js';
import { KeyEntity, liveKey } from '../tables/key.entity.js';
import { MemberEntity } from '../tables/member.entity.js';
import { QuotaEntity } from '../tables/quota.entity.js';
import { RuleEntity } from '../tables/rule.entity.js';
import { findSso } from '../tables/sso.entity.js';
import { WorkspaceEntity } from '../tables/workspace.entity.js';

/** All that names a group. */
export async function usesOf(manager: EntityManager, group: GroupEntity): Promise<GroupUses> {
  const { id, workspace, name } = group;
  const naming = { workspace, groupIds: ArrayContains([id]) };
  const invitations = await manager.findBy(InvitationEntity, { ...naming, expiresAt: MoreThan(new Date()) });
  const keys = await manager.findBy(KeyEntity, { ...naming, ...liveKey() });
  const aboutGroups = await manager.findBy(RuleEntity, { workspace, condition: Like('%groups%') });
  return {
    mappings: await providerGroupsMappedTo(manager, group),
    people: (await manager.findBy(MemberEntity, naming)).map(({ email }) => email).sort(),
    invitations: invitations.map(({ email }) => email).sort(),
    agents: (await manager.findBy(AgentEntity, naming)).map((agent) => agent.name).sort(),
    keys: (await keyViews(manager, keys)).map(keyTitle),
    allowsPersonalConnections: await manager.existsBy(WorkspaceEntity, {
      id: workspace,
      personalConnections: 'groups',
      personalGroupIds: ArrayContains([id]),
    }),
    rules: await manager.countBy(RuleEntity, { groupId: id }),
    quotas: await manager.countBy(QuotaEntity, { groupId: id }),
    conditions: aboutGroups.filter(
      ({ groupId, condition }) =>
        groupId !== id && [`"${name}"`, `'${name}'`].some((literal) => condition!.includes(literal)),
    ).length,
  };
}

export async function providerGroupsMappedTo(
  manager: EntityManager,
  { workspace, name }: GroupEntity,
): Promise<string[]> {
  const mappings = (await findSso(manager))?.mappings ?? [];
  const naming = mappings.filter((each) => each.workspace === workspace && each.groups.includes(name));
  return [...new Set(naming.map(({ providerGroup }) => providerGroup))];
}

/** Without the group such a rule could be met by nobody, and removing the rule with it would free its calls. */
export async function refuseIfApprovers(
  manager: EntityManager,
  { id, workspace, name }: GroupEntity,
): Promise<void> {
  const rules = await manager.findBy(RuleEntity, { workspace, approvers: Not(IsNull()) });
  if (rules.some(({ approvers }) => approvers!.groupId === id))
    throw new ToolgateError(
      'conflict',
      `A rule takes its approvers from the group "${name}". Change that rule first.`,
    );
}
