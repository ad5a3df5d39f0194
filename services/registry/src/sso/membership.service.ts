import { Injectable } from '@nestjs/common';
import { Any, type EntityManager } from 'typeorm';
import { memberSchema } from '#contracts/state';
import { Database } from '#infrastructure/postgres/database';
import { ChangeLog } from '../changes/change-log.js';
import { Cascade } from '../endings/cascade.js';
import { adminsWhoCanSignIn } from '../people/last-admin.js';
import { newMember } from '../people/member-writer.js';
import { GroupEntity, groupNames } from '../tables/group.entity.js';
import { IdentityEntity } from '../tables/identity.entity.js';
import { MemberEntity } from '../tables/member.entity.js';
import { RemovalEntity } from '../tables/removal.entity.js';
import { findSso, mappingsFor, roleFrom } from '../tables/sso.entity.js';
import { UserEntity } from '../tables/user.entity.js';
import { workspacesToReverify } from './verified-addresses.js';

export const SSO_ACTOR = 'single sign-on';

/**
 * Makes a user's memberships agree with what the identity provider last said. It suspends and never removes:
 * an expired refresh token looks just like a person who has left, and must not cost them their servers and rules.
 */
@Injectable()
export class MembershipService {
  constructor(
    private readonly database: Database,
    private readonly changes: ChangeLog,
  ) {}

  async apply(userId: string): Promise<void> {
    for (const workspace of await this.database.acrossWorkspaces((manager) => outdated(manager, userId))) {
      await this.changes.write({ workspace, name: SSO_ACTOR }, async (manager) => {
        // Worked out again under the write lock, so that an older answer cannot overwrite a newer one.
        const member = await changedMember(manager, userId, workspace);
        const { email } = await manager.findOneByOrFail(UserEntity, { id: userId });
        if (!member) return { value: undefined, change: {}, action: 'person.confirmed', subject: email };
        const cascade = new Cascade(manager);
        await cascade.memberSaved(await manager.save(member));
        await cascade.endInvitations(
          { workspace, email, resetsPassword: false },
          `${email} uses single sign-on`,
        );
        const groups = (await groupNames.lookUp(manager, member.groupIds)).all(member.groupIds);
        return cascade.addTo({
          value: undefined,
          change: { members: [memberSchema.parse(member)] },
          action: member.suspended ? 'person.suspended' : 'person.updated',
          subject: email,
          details: { role: member.role, groups },
        });
      });
    }
    await this.database.acrossWorkspaces((manager) =>
      manager.query(
        'DELETE FROM registry.sessions WHERE account_id IN (SELECT account_id FROM registry.identities WHERE account_id = $1 AND lapsed)',
        [userId],
      ),
    );
  }
}

/** The workspaces in which something must change. Usually there is none, and nothing is written. */
async function outdated(manager: EntityManager, userId: string): Promise<string[]> {
  const identity = await manager.findOneBy(IdentityEntity, { userId });
  const candidates = [
    ...(await manager.findBy(MemberEntity, { userId })),
    ...mappingsFor(await findSso(manager), identity?.groups ?? []),
  ];
  const workspaces: string[] = [];
  for (const workspace of new Set(candidates.map(({ workspace }) => workspace)))
    if (await changedMember(manager, userId, workspace)) workspaces.push(workspace);
  return [...new Set([...workspaces, ...(await workspacesToReverify(manager, userId))])];
}

async function changedMember(
  manager: EntityManager,
  userId: string,
  workspace: string,
): Promise<MemberEntity | undefined> {
  const identity = await manager.findOneBy(IdentityEntity, { userId });
  if (!identity) return undefined;
  const { email } = await manager.findOneByOrFail(UserEntity, { id: userId });
  const mappings = identity.lapsed
    ? []
    : mappingsFor(await findSso(manager), identity.groups).filter(
        (mapping) => mapping.workspace === workspace,
      );
  const found = await manager.findOneBy(MemberEntity, { workspace, email });
  if (mappings.length === 0 && found?.userId !== userId) return undefined;
  if (!found && (await manager.existsBy(RemovalEntity, { workspace, email }))) return undefined;

  const role = roleFrom(mappings);
  const member = found ?? newMember(manager, workspace, email);
  const before = standingOf(member);
  if (
    member.ssoGroupIds ||
    (mappings.length > 0 && (role === 'admin' || !(await isLastAdmin(manager, member))))
  ) {
    const names = mappings.flatMap(({ groups }) => groups);
    const given = (await manager.findBy(GroupEntity, { workspace, name: Any(names) })).map(({ id }) => id);
    const byHand = member.groupIds.filter((id) => !member.ssoGroupIds?.includes(id));
    member.groupIds = [...new Set([...byHand, ...given])];
    member.ssoGroupIds = given;
    member.role = role;
    member.userId = userId;
    member.suspended = mappings.length === 0;
  } else {
    // They came by invitation, so only the end of the identity itself concerns this membership.
    member.suspended = identity.lapsed;
  }
  return standingOf(member) === before ? undefined : member;
}

/** A role that the provider never gave is not taken by a mapping while that would close the console to all. */
async function isLastAdmin(
  manager: EntityManager,
  { workspace, role, userId }: MemberEntity,
): Promise<boolean> {
  if (role !== 'admin' || !userId) return false;
  const admins = await adminsWhoCanSignIn(manager, workspace, await findSso(manager));
  return admins.every((admin) => admin === userId);
}

function standingOf({ userId, role, suspended, groupIds, ssoGroupIds }: MemberEntity): string {
  return JSON.stringify([userId, role, suspended, groupIds.toSorted(), ssoGroupIds?.toSorted()]);
}
