import type { PersonalConnections } from '#admin/personal-connection.schema';
import { RIGHTS } from '#contracts/roles';
import type { MemberEntity } from './member.entity.js';
import type { WorkspaceEntity } from './workspace.entity.js';

const NOT_FOR_THEM: Record<Exclude<PersonalConnections, 'everyone'>, string> = {
  groups: 'This workspace allows personal servers and accounts only to managers and to some groups.',
  managers: 'This workspace allows personal servers and accounts only to admins and power users.',
  nobody: 'This workspace allows no personal servers or accounts.',
};

/** In words for that person. Null if they may have some. */
export function whyNoPersonalConnections(
  { personalConnections, personalGroupIds, personalHosts }: WorkspaceEntity,
  { role, groupIds }: Pick<MemberEntity, 'role' | 'groupIds'>,
): string | null {
  const { acts, manages } = RIGHTS[role];
  if (!acts) return 'An auditor has no personal servers or accounts.';
  if (personalHosts.length === 0) return NOT_FOR_THEM.nobody;
  const isInGroup = groupIds.some((id) => personalGroupIds.includes(id));
  const isAllowed = { groups: manages || isInGroup, managers: manages, nobody: false };
  return personalConnections === 'everyone' || isAllowed[personalConnections]
    ? null
    : NOT_FOR_THEM[personalConnections];
}
