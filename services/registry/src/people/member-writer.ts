import { randomUUID } from 'node:crypto';
import { Any, type EntityManager } from 'typeorm';
import type { PauseFields } from '#admin/pause.schema';
import type { PersonView } from '#admin/people.schema';
import { ToolgateError } from '#contracts/errors';
import { RIGHTS } from '#contracts/roles';
import { memberSchema, type Role } from '#contracts/state';
import type { Actor } from '../access/actor.js';
import type { Written } from '../changes/change-log.js';
import { Cascade } from '../endings/cascade.js';
import { expiryReader, saveExpiries } from '../tables/expiry.entity.js';
import { groupNames } from '../tables/group.entity.js';
import { IdentityEntity } from '../tables/identity.entity.js';
import { InvitationEntity } from '../tables/invitation.entity.js';
import { MemberEntity } from '../tables/member.entity.js';
import { actionAfter, pauseAfter, pauseView } from '../tables/pauses.js';
import { whyNoPersonalConnections } from '../tables/personal-rights.js';
import { RemovalEntity } from '../tables/removal.entity.js';
import { UserEntity } from '../tables/user.entity.js';
import { WorkspaceEntity } from '../tables/workspace.entity.js';
import { keepAnAdmin } from './last-admin.js';

interface Standing extends Partial<PauseFields> {
  groupsUntil?: PersonView['groupsUntil'];
  role?: Role;
  groupIds?: string[];
  handOverTo?: string;
}

export function newMember(manager: EntityManager, workspace: string, email: string): MemberEntity {
  return manager.create(MemberEntity, {
    id: randomUUID(),
    workspace,
    email,
    role: 'member',
    userId: null,
    groupIds: [],
    switches: {},
    suspended: false,
    pause: null,
    ssoGroupIds: null,
  });
}

/** Adds or changes a member by an admin's decision, with all that follows from it. */
export async function saveMember(
  manager: EntityManager,
  { isOperator }: Pick<Actor, 'isOperator'>,
  member: MemberEntity,
  { role, groupIds, groupsUntil, handOverTo, ...pausing }: Standing,
  action: string,
): Promise<Written<PersonView>> {
  const { workspace, email, pause } = member;
  member.pause = pauseAfter(pause, pausing);
  // The operator can always appoint another admin, and so may demote the last one.
  if (role && role !== 'admin' && !isOperator) await keepAnAdmin(manager, member);
  await manager.save(Object.assign(member, role && { role }, groupIds && { groupIds }));
  await saveMembershipExpiries(manager, member, groupsUntil);
  await manager.delete(RemovalEntity, { workspace, email });
  // Accepting an older invitation must not undo this decision.
  if (role) await manager.update(InvitationEntity, { workspace, email }, { role: null });
  if (groupIds) await manager.update(InvitationEntity, { workspace, email }, { groupIds: null });

  const cascade = new Cascade(manager);
  await cascade.memberSaved(member, handOverTo);
  const value = (await personViews(manager, [member]))[0]!;
  const change = { members: [memberSchema.parse(member)] };
  return cascade.addTo({
    value,
    change,
    action: actionAfter(action, pause, member.pause),
    subject: email,
    details: value,
  });
}

async function saveMembershipExpiries(
  manager: EntityManager,
  member: MemberEntity,
  until?: PersonView['groupsUntil'],
): Promise<void> {
  // Single sign-on would give its own groups back at its next check.
  const mapped = member.ssoGroupIds ?? [];
  const given =
    until &&
    (await groupNames.lookUp(manager, mapped)).all(mapped).find((name) => Object.hasOwn(until, name));
  if (given)
    throw new ToolgateError(
      'invalid_request',
      `groupsUntil: single sign-on gives "${given}", so end it there.`,
    );
  await saveExpiries(
    manager,
    member,
    { ids: member.groupIds, names: groupNames, field: 'groupsUntil' },
    until,
  );
}

export async function personViews(manager: EntityManager, members: MemberEntity[]): Promise<PersonView[]> {
  const groups = await groupNames.lookUp(
    manager,
    members.flatMap(({ groupIds }) => groupIds),
  );
  const identities = await manager.findBy(IdentityEntity, {
    userId: Any(members.flatMap(({ userId }) => userId ?? [])),
  });
  const linked = new Set<string | null>(identities.map(({ userId }) => userId));
  const withoutToken = new Set<string | null>(
    identities.filter(({ lapsed, sealedToken }) => !lapsed && !sealedToken).map(({ userId }) => userId),
  );
  const users = await manager.findBy(UserEntity, { id: Any(members.flatMap(({ userId }) => userId ?? [])) });
  const withFactor = new Set<string | null>(users.filter((user) => user.secondFactorId).map(({ id }) => id));
  const untilOf = await expiryReader(manager, members, groupNames);
  const settings =
    members[0] && (await manager.findOneByOrFail(WorkspaceEntity, { id: members[0].workspace }));
  return members.map(({ id, email, role, groupIds, userId, suspended, pause, ssoGroupIds, createdAt }) => ({
    id,
    email,
    role,
    groups: groups.all(groupIds),
    groupsUntil: untilOf(id),
    ...pauseView(pause),
    canSignIn: userId !== null,
    suspended,
    usesSso: linked.has(userId),
    hasSecondFactor: withFactor.has(userId),
    lacksSecondFactor:
      RIGHTS[role].manages && userId !== null && !linked.has(userId) && !withFactor.has(userId),
    isMapped: ssoGroupIds !== null,
    lacksRefreshToken: withoutToken.has(userId),
    whyNoPersonalConnections: whyNoPersonalConnections(settings!, { role, groupIds }),
    createdAt: createdAt.toISOString(),
  }));
}
