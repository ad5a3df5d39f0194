import { randomBytes, randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Any, type EntityManager, MoreThan } from 'typeorm';
import type { PageQuery } from '#admin/common.schema';
import type { InvitationView, IssuedInvitation, NewInvitation } from '#admin/people.schema';
import type { Acceptance, InvitationPreview } from '#admin/sign-in.schema';
import { ToolgateError } from '#contracts/errors';
import { hashKey } from '#contracts/keys';
import type { Page } from '#contracts/page';
import { Database } from '#infrastructure/postgres/database';
import { Settings } from '#infrastructure/settings';
import { type Actor, forbidden } from '../access/actor.js';
import { ChangeLog, type Written } from '../changes/change-log.js';
import { Cascade } from '../endings/cascade.js';
import { CodeService } from '../sessions/code.service.js';
import { PasswordService } from '../sessions/password.service.js';
import { groupNames } from '../tables/group.entity.js';
import { IdentityEntity } from '../tables/identity.entity.js';
import { InvitationEntity } from '../tables/invitation.entity.js';
import { MemberEntity } from '../tables/member.entity.js';
import { findOrRefuse, findPage } from '../tables/queries.js';
import { SsoEntity } from '../tables/sso.entity.js';
import { UserEntity } from '../tables/user.entity.js';
import { WorkspaceEntity } from '../tables/workspace.entity.js';
import { keepAnAdmin } from './last-admin.js';
import { newMember, saveMember } from './member-writer.js';

const LIFETIME_MS = 7 * 24 * 3600_000;

interface Found {
  invitation: InvitationEntity;
  user: UserEntity | null;
}

/** One-time links by which a person gets to sign in to a workspace. One changes nothing until it is accepted. */
@Injectable()
export class InvitationService {
  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly changes: ChangeLog,
    private readonly passwords: PasswordService,
    private readonly codes: CodeService,
  ) {}

  list({ workspace }: Actor, query: PageQuery): Promise<Page<InvitationView>> {
    return this.database.inWorkspace(workspace, async (manager) => {
      const page = await findPage(
        manager,
        InvitationEntity,
        { workspace, expiresAt: MoreThan(new Date()) },
        query,
      );
      return { ...page, items: await toViews(manager, workspace, page.items) };
    });
  }

  /** Replaces an open invitation of the same person, and keeps its role and groups unless others are given. */
  issue(actor: Actor, { email, resetPassword, role, groups }: NewInvitation): Promise<IssuedInvitation> {
    // A user can belong to several workspaces, so the admin of one must not be able to set their password.
    if (resetPassword && !actor.isOperator) throw forbidden('Only the admin key can reset a password.');
    const { workspace } = actor;
    return this.changes.write(actor, async (manager) => {
      const member = await manager.findOneBy(MemberEntity, { workspace, email });
      if (member && role && role !== 'admin' && !actor.isOperator) await keepAnAdmin(manager, member);
      const earlier = await manager.findOneBy(InvitationEntity, {
        workspace,
        email,
        expiresAt: MoreThan(new Date()),
      });
      await manager.delete(InvitationEntity, { workspace, email });

      const token = randomBytes(32).toString('base64url');
      const invitation = manager.create(InvitationEntity, {
        id: randomUUID(),
        workspace,
        email,
        role: role ?? earlier?.role ?? null,
        groupIds: groups ? await groupNames.idsOf(manager, workspace, groups) : (earlier?.groupIds ?? null),
        hash: hashKey(token),
        resetsPassword: resetPassword,
        // It does not outlive the key that made it.
        expiresAt: new Date(Math.min(Date.now() + LIFETIME_MS, actor.expiresAt?.getTime() ?? Infinity)),
        madeBy: actor.name,
        parentId: actor.keyId ?? null,
        ownerId: actor.memberId ?? null,
      });
      const view = (await toViews(manager, workspace, [await manager.save(invitation)]))[0]!;
      // The token is in the fragment, which browsers send to no server and proxies do not log.
      const url = `${this.settings.TOOLGATE_ADMIN_URL}/invitation#${token}`;
      const action = resetPassword ? 'person.password_reset_issued' : 'person.invited';
      return { value: { ...view, url }, change: {}, action, subject: email, details: view };
    });
  }

  withdraw(actor: Actor, id: string): Promise<void> {
    const { workspace } = actor;
    return this.changes.write(actor, async (manager) => {
      const { email } = await findOrRefuse(manager, InvitationEntity, { workspace, id }, `invitation ${id}`);
      await manager.delete(InvitationEntity, id);
      return {
        value: undefined,
        change: {},
        action: 'invitation.withdrawn',
        subject: email,
        details: { id },
      };
    });
  }

  preview(token: string): Promise<InvitationPreview> {
    return this.database.acrossWorkspaces(async (manager) => {
      const found = await find(manager, token);
      const { workspace } = found.invitation;
      const { email, role } = (await toViews(manager, workspace, [found.invitation]))[0]!;
      const { name } = await manager.findOneByOrFail(WorkspaceEntity, { id: workspace });
      return {
        workspace,
        workspaceName: name,
        email,
        role,
        hasAccount: needsOldPassword(found),
        resetsPassword: found.user !== null && found.invitation.resetsPassword,
        obstacle: await obstacleTo(manager, found),
      };
    });
  }

  async accept({ token, password, name, code }: Acceptance): Promise<UserEntity> {
    const before = await this.database.acrossWorkspaces((manager) => findAcceptable(manager, token));
    const { workspace, email } = before.invitation;
    if (needsOldPassword(before)) await this.passwords.check(email, password);
    const newHash = needsOldPassword(before) ? undefined : await this.passwords.hashOfNew(password);
    // A reset replaces only the password.
    if (before.user) await this.codes.check(before.user, code);

    const accepted = await this.changes.writeAcross({ workspace, name: email }, async (manager) => {
      const found = await findAcceptable(manager, token);
      const proven = ['id', 'passwordHash', 'secondFactorId'] as const;
      if (proven.some((field) => found.user?.[field] !== before.user?.[field]))
        throw new ToolgateError('conflict', 'The account of this address has changed meanwhile. Try again.');
      const user = found.user ?? manager.create(UserEntity, { id: randomUUID(), email, name: name || email });
      if (found.user) await manager.delete(IdentityEntity, { userId: user.id });
      await manager.delete(InvitationEntity, found.invitation.id);
      const cascade = new Cascade(manager);
      if (newHash) await manager.save(Object.assign(user, { passwordHash: newHash, isVouchedFor: false }));
      if (newHash && found.user) await cascade.userReset(user, `the password of ${email} was reset`);
      return cascade.addTo({ ...(await join(manager, found.invitation, user)), value: user });
    });
    await this.passwords.forgetAttempts(email);
    return accepted;
  }
}

async function join(
  manager: EntityManager,
  { workspace, email, role, groupIds, resetsPassword, madeBy }: InvitationEntity,
  user: UserEntity,
): Promise<Written<unknown>> {
  const member =
    (await manager.findOneBy(MemberEntity, { workspace, email })) ?? newMember(manager, workspace, email);
  Object.assign(member, { userId: user.id, suspended: false, ssoGroupIds: null });
  const standing = { role: role ?? undefined, groupIds: groupIds ?? undefined };
  // Only the operator makes a link that resets a password.
  const written = await saveMember(
    manager,
    { isOperator: resetsPassword },
    member,
    standing,
    'invitation.accepted',
  );
  return { ...written, details: { ...written.details, invitedBy: madeBy, resetPassword: resetsPassword } };
}

async function obstacleTo(manager: EntityManager, found: Found): Promise<string | null> {
  const { user, invitation } = found;
  if (await manager.existsBy(SsoEntity, { passwordSignIn: false }))
    return 'Passwords are turned off here. Use single sign-on.';
  const identity = user && (await manager.findOneBy(IdentityEntity, { userId: user.id }));
  if (needsOldPassword(found) && user!.passwordHash === null)
    return identity
      ? 'This account has no password. It joins a workspace by the mappings of single sign-on.'
      : 'This account has no password. Sign in with a link from the operator and set one, and then open this link again.';
  // A password must not be a way round the identity provider, so only the operator's reset brings one back.
  if (identity && !(invitation.resetsPassword && identity.lapsed))
    return 'This account uses single sign-on. The operator must unlink it before it can have a password.';
  return null;
}

async function findAcceptable(manager: EntityManager, token: string): Promise<Found> {
  const found = await find(manager, token);
  const obstacle = await obstacleTo(manager, found);
  if (obstacle) throw forbidden(obstacle);
  return found;
}

function needsOldPassword({ user, invitation }: Found): boolean {
  return user !== null && !invitation.resetsPassword;
}

async function find(manager: EntityManager, token: string): Promise<Found> {
  const invitation = await manager.findOneBy(InvitationEntity, {
    hash: hashKey(token),
    expiresAt: MoreThan(new Date()),
  });
  // While its maker is suspended, nothing happens in their name.
  const isPaused =
    invitation?.ownerId &&
    (await manager.existsBy(MemberEntity, { id: invitation.ownerId, suspended: true }));
  if (!invitation || isPaused)
    throw new ToolgateError(
      'not_found',
      'This link has been used, has expired, or has been replaced or withdrawn. Ask for a new one.',
    );
  return { invitation, user: await manager.findOneBy(UserEntity, { email: invitation.email }) };
}

async function toViews(
  manager: EntityManager,
  workspace: string,
  invitations: InvitationEntity[],
): Promise<InvitationView[]> {
  const members = await manager.findBy(MemberEntity, {
    workspace,
    email: Any(invitations.map(({ email }) => email)),
  });
  const byEmail = new Map(members.map((member) => [member.email, member]));
  const groupIdsOf = ({ groupIds, email }: InvitationEntity): string[] =>
    groupIds ?? byEmail.get(email)?.groupIds ?? [];
  const groups = await groupNames.lookUp(manager, invitations.flatMap(groupIdsOf));
  return invitations.map((invitation) => ({
    id: invitation.id,
    email: invitation.email,
    role: invitation.role ?? byEmail.get(invitation.email)?.role ?? 'member',
    groups: groups.all(groupIdsOf(invitation)),
    resetPassword: invitation.resetsPassword,
    madeBy: invitation.madeBy,
    madeWith: invitation.parentId,
    expiresAt: invitation.expiresAt.toISOString(),
  }));
}
