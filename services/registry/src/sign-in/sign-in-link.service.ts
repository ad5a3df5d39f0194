import { randomBytes, randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { LinkSignIn, NewSignInLink, SignInLink } from '#admin/sign-in.schema';
import { ToolgateError } from '#contracts/errors';
import { hashKey } from '#contracts/keys';
import { Database } from '#infrastructure/postgres/database';
import { Settings } from '#infrastructure/settings';
import { type Actor, forbidden } from '../access/actor.js';
import { ChangeLog } from '../changes/change-log.js';
import { newMember, saveMember } from '../people/member-writer.js';
import { CodeService } from '../sessions/code.service.js';
import type { SignInMethod } from '../sessions/session.service.js';
import { IdentityEntity } from '../tables/identity.entity.js';
import { MemberEntity } from '../tables/member.entity.js';
import { PARENT_IS_LIVE } from '../tables/session-queries.js';
import { SsoEntity } from '../tables/sso.entity.js';
import { UserEntity } from '../tables/user.entity.js';

const LIFETIME_MS = 3600_000;

/** One-time links by which the operator lets a person in without a password. */
@Injectable()
export class SignInLinkService {
  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly changes: ChangeLog,
    private readonly codes: CodeService,
  ) {}

  /** Adds the person if need be. An earlier link for them stops working. */
  issue(actor: Actor, { email, role, recovery }: NewSignInLink): Promise<SignInLink> {
    const { workspace } = actor;
    return this.changes.write(actor, async (manager) => {
      const known = await manager.findOneBy(UserEntity, { email });
      const member =
        (await manager.findOneBy(MemberEntity, { workspace, email })) ?? newMember(manager, workspace, email);
      if (known && (await manager.existsBy(IdentityEntity, { userId: known.id })))
        throw forbidden(
          `${email} uses single sign-on, and a link would be a way round it. Name another address.`,
        );
      const isRecovery = await manager.existsBy(SsoEntity, { passwordSignIn: false });
      if (isRecovery && !recovery)
        throw forbidden(
          'A link would be a way round single sign-on. If nobody can get in, run "toolgate console".',
        );
      // Whoever knows that user's password would get into this workspace too.
      if (known?.passwordHash && !known.isVouchedFor && member.userId !== known.id)
        throw new ToolgateError(
          'conflict',
          `${email} has an account outside this workspace. Invite them instead.`,
        );

      const user =
        known ??
        (await manager.save(
          manager.create(UserEntity, { id: randomUUID(), email, name: email, passwordHash: null }),
        ));
      member.userId = user.id;
      const written = await saveMember(manager, actor, member, { role }, 'person.sign_in_link_issued');
      const token = randomBytes(32).toString('base64url');
      const expiresAt = new Date(Math.min(Date.now() + LIFETIME_MS, actor.expiresAt?.getTime() ?? Infinity));
      await manager.query(
        `INSERT INTO registry.sign_in_links (account_id, hash, expires_at, member_id, is_recovery, parent_id)
         VALUES ($1, $2, $3, $4, $5, $6)
         ON CONFLICT (account_id) DO UPDATE SET hash = $2, expires_at = $3, member_id = $4, is_recovery = $5, parent_id = $6`,
        [user.id, hashKey(token), expiresAt, member.id, isRecovery, actor.keyId ?? null],
      );
      // The token is in the fragment, which browsers send to no server and proxies do not log.
      const url = `${this.settings.TOOLGATE_ADMIN_URL}/sign-in#${token}`;
      return {
        ...written,
        details: { ...written.details, recovery: isRecovery },
        value: { email, url, expiresAt: expiresAt.toISOString() },
      };
    });
  }

  /** A link stands for the password, not for the second factor. It is spent only once the code is right. */
  async redeem({
    token,
    code,
  }: LinkSignIn): Promise<{ user: UserEntity; method: SignInMethod; parentId: string | null }> {
    const hash = hashKey(token);
    const { user, isRecovery, parentId } = await this.database.acrossWorkspaces(async (manager) => {
      const [link] = await manager.query<{ id: string; isRecovery: boolean; parentId: string | null }[]>(
        `SELECT account_id AS id, is_recovery AS "isRecovery", parent_id AS "parentId" FROM registry.sign_in_links made
         WHERE hash = $1 AND expires_at > now() AND ${PARENT_IS_LIVE}`,
        [hash],
      );
      if (!link) throw noSuchLink();
      return { ...link, user: await manager.findOneByOrFail(UserEntity, { id: link.id }) };
    });
    await this.codes.check(user, code);
    const [, spent] = await this.database.acrossWorkspaces((manager) =>
      manager.query<[unknown, number]>('DELETE FROM registry.sign_in_links WHERE hash = $1', [hash]),
    );
    if (spent === 0) throw noSuchLink();
    return { user, method: isRecovery ? 'recovery' : 'link', parentId };
  }
}

function noSuchLink(): ToolgateError {
  return new ToolgateError(
    'not_found',
    'This link has been used, has expired, or has been replaced. "toolgate console" prints a new one.',
  );
}
