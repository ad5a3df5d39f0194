import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { type EntityManager, IsNull, Not } from 'typeorm';
import { ToolgateError } from '#contracts/errors';
import { log } from '#infrastructure/log';
import { Database } from '#infrastructure/postgres/database';
import { Settings } from '#infrastructure/settings';
import { Sealer } from '#infrastructure/vault/sealer';
import { type Actor, forbidden } from '../access/actor.js';
import { ChangeLog } from '../changes/change-log.js';
import { IdentityEntity, tokenPurposeOf } from '../tables/identity.entity.js';
import { MemberEntity } from '../tables/member.entity.js';
import { dropSecondFactor, endSessions } from '../tables/session-queries.js';
import { mappingsFor, type SsoEntity, type SsoSettings } from '../tables/sso.entity.js';
import { UserEntity } from '../tables/user.entity.js';
import type { Profile } from './identity-provider-client.js';
import { type FirstSignIn, LossService } from './loss.service.js';
import { MembershipService, SSO_ACTOR } from './membership.service.js';
import { signOnPurposeOf, type SignOnTokens } from './sign-on-tokens.js';
import { UserHandoverService } from './user-handover.service.js';

export interface SignInTokens {
  refreshToken?: string;
  signOn?: SignOnTokens;
}

/** Decides which user a person from the identity provider is. */
@Injectable()
export class IdentityService {
  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly changes: ChangeLog,
    private readonly sealer: Sealer,
    private readonly memberships: MembershipService,
    private readonly handover: UserHandoverService,
    private readonly losses: LossService,
  ) {}

  /** What a sign-in would take from the person. Undefined unless it is their first. Throws if it would be refused. */
  async firstSignIn(sso: SsoSettings, profile: Profile): Promise<FirstSignIn | undefined> {
    if (await this.identityOf(sso, profile)) return undefined;
    const user = await this.database.acrossWorkspaces((manager) => userToLink(manager, sso, profile));
    return (await this.losses.of([user]))[0];
  }

  /** A repeat changes nothing, since the provider may have said more since it gave this profile. */
  async confirmFirstSignIn(sso: SsoEntity, profile: Profile, tokens: SignInTokens): Promise<UserEntity> {
    const known = await this.identityOf(sso, profile);
    if (!known) return this.signIn(sso, profile, tokens);
    await this.memberships.apply(known.userId);
    return this.database.acrossWorkspaces((manager) =>
      manager.findOneByOrFail(UserEntity, { id: known.userId }),
    );
  }

  async signIn(
    sso: SsoEntity,
    profile: Profile,
    { refreshToken, signOn = {} }: SignInTokens,
  ): Promise<UserEntity> {
    const { groups } = profile;
    const known = await this.identityOf(sso, profile);
    const userId = known?.userId ?? (await this.link(sso, profile));
    if (!refreshToken && !known?.sealedToken)
      log.warn(
        { accountId: userId },
        'The identity provider gave no refresh token, so a removal there takes up to TOOLGATE_SSO_MAX_AGE_SECONDS',
      );
    const user = await this.database.acrossWorkspaces(async (manager) => {
      await manager.update(
        IdentityEntity,
        { userId },
        {
          groups,
          lapsed: false,
          confirmedAt: new Date(),
          checkAt: new Date(Date.now() + this.settings.TOOLGATE_SSO_RECHECK_SECONDS * 1000),
          sealedSignOn: this.sealer.seal(signOnPurposeOf(userId), signOn),
          // Some providers give a refresh token only the first time.
          ...(refreshToken && { sealedToken: this.sealer.seal(tokenPurposeOf(userId), refreshToken) }),
        },
      );
      return manager.findOneByOrFail(UserEntity, { id: userId });
    });
    await this.memberships.apply(userId);
    return user;
  }

  async unlink(actor: Actor, email: string): Promise<void> {
    const user = await this.changes.writeAcross(actor, async (manager) => {
      const user = await manager.findOneBy(UserEntity, { email });
      if (!user || !(await manager.existsBy(IdentityEntity, { userId: user.id })))
        throw new ToolgateError('not_found', `There is no account "${email}" that uses single sign-on.`);
      const unlinked = {
        issuer: null,
        sealedToken: null,
        sealedSignOn: null,
        lapsed: true,
        checkAt: new Date(),
      };
      await manager.update(IdentityEntity, { userId: user.id }, unlinked);
      await manager.update(MemberEntity, { userId: user.id }, { heldSince: new Date() });
      return { value: user, change: {}, action: 'sso.unlinked', subject: email };
    });
    await this.memberships.apply(user.id);
    await this.handover.clear(user, actor.name, `${email} was unlinked from single sign-on`);
  }

  private identityOf({ issuer }: SsoSettings, { subject }: Profile): Promise<IdentityEntity | null> {
    return this.database.acrossWorkspaces((manager) =>
      manager.findOneBy(IdentityEntity, { issuer, subject }),
    );
  }

  /**
   * An invitation proves no address: the admin who made it can accept it. So whatever was held in this address's
   * name before the provider vouched for it stops working: the password, sessions, keys and credentials.
   */
  private async link(sso: SsoEntity, profile: Profile): Promise<string> {
    const user = await this.database.acrossWorkspaces((manager) => userToLink(manager, sso, profile));
    const userId = user.id;
    // An earlier provider had verified the address, so a move to another need not stop agents and webhooks.
    const keepsAutomation = await this.database.acrossWorkspaces((manager) =>
      manager.existsBy(IdentityEntity, { userId, issuer: Not(IsNull()) }),
    );
    const clear = (): Promise<void> =>
      this.handover.clear(user, SSO_ACTOR, `single sign-on took over the account of ${user.email}`, {
        keepsAutomation,
        // They end once, below. A second click must not end the session that the first has opened.
        keepsSessions: true,
      });
    await clear();
    await this.database.acrossWorkspaces(async (manager) => {
      const { subject, groups } = profile;
      await manager.query('SELECT FROM registry.accounts WHERE id = $1 FOR NO KEY UPDATE', [userId]);
      if (await manager.existsBy(IdentityEntity, { issuer: sso.issuer, subject })) return;
      await manager.save(Object.assign(user, { passwordHash: null }));
      await dropSecondFactor(manager, userId);
      await endSessions(manager, userId);
      const identity = { userId, issuer: sso.issuer, subject, groups, sealedToken: null, lapsed: false };
      await manager.save(IdentityEntity, { ...identity, confirmedAt: new Date(), checkAt: new Date() });
    });
    // An old session may have made keys meanwhile, so clear again. The first pass covers a crash before this point.
    await clear();
    return userId;
  }
}

async function userToLink(
  manager: EntityManager,
  sso: SsoSettings,
  { subject, email, name, groups }: Profile,
): Promise<UserEntity> {
  if (!email)
    throw forbidden(
      'The identity provider gave no verified email address for you. With Microsoft Entra, an admin must add the optional claims "email" and "xms_edov" to the ID token.',
    );
  const user = await manager.findOneBy(UserEntity, { email });
  if (!user) {
    if (mappingsFor(sso, groups).length === 0)
      throw forbidden('None of your groups at the identity provider gives access to Toolgate.');
    return manager.create(UserEntity, { id: randomUUID(), email, name: name || email });
  }
  // Providers give old addresses to new people, who must not inherit the earlier person's user.
  if (await manager.existsBy(IdentityEntity, { userId: user.id, issuer: sso.issuer, subject: Not(subject) }))
    throw forbidden(
      'This address belongs to another person of the identity provider. The operator can unlink it.',
    );
  return user;
}
