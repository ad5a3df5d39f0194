import { setTimeout as delay } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { log } from '#infrastructure/log';
import { Database } from '#infrastructure/postgres/database';
import { Settings } from '#infrastructure/settings';
import { repeat, type Repetition } from '#infrastructure/timing';
import { Sealer } from '#infrastructure/vault/sealer';
import { IdentityEntity, tokenPurposeOf } from '../tables/identity.entity.js';
import { findSso, type SsoEntity } from '../tables/sso.entity.js';
import { IdentityProviderClient, providerFailure } from './identity-provider-client.js';
import { MembershipService } from './membership.service.js';
import { signOnPurposeOf, type SignOnTokens, signOnTokensOf } from './sign-on-tokens.js';

const MAX_TICK_MS = 5000;
const AT_ONCE = 4;
/** Longer than a check can take. If a replica dies in one, another takes over after this. */
const LEASE_SECONDS = 60;
const LEASE_WAIT_MS = 15_000;
const LEASE_POLL_MS = 50;
const DUE_COLUMNS =
  'account_id AS "userId", subject, sealed_token AS "sealedToken", sealed_sign_on AS "sealedSignOn", check_at::text AS "checkAt"';

interface Due {
  userId: string;
  subject: string;
  sealedToken: string | null;
  sealedSignOn: string | null;
  /** This is PostgreSQL's text, since a `Date` would lose the microseconds. */
  checkAt: string;
}

/** Keeps asking the identity provider about everybody who signed in through it, since it does not tell us. */
@Injectable()
export class RecheckScheduler implements OnApplicationBootstrap, OnModuleDestroy {
  private loops: Repetition[] = [];
  private isStopping = false;

  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly sealer: Sealer,
    private readonly provider: IdentityProviderClient,
    private readonly memberships: MembershipService,
  ) {}

  onApplicationBootstrap(): void {
    const tick = Math.min(this.settings.TOOLGATE_SSO_RECHECK_SECONDS * 250, MAX_TICK_MS);
    // Two loops, so that a provider that hangs cannot put off the end of anybody's access.
    this.loops = [
      repeat('recheck people with the identity provider', tick, () => this.checkDue()),
      repeat('suspend people whom the identity provider has not confirmed', tick, () => this.lapseOverdue()),
    ];
  }

  async onModuleDestroy(): Promise<void> {
    this.isStopping = true;
    await Promise.all(this.loops.map((loop) => loop.stop()));
  }

  /**
   * Checks a person ahead of time, unless somebody replaces these tokens first. It takes the same lease as any check,
   * since a refresh token may be good only once.
   */
  async renew({ userId, sealedSignOn }: IdentityEntity): Promise<void> {
    for (const deadline = Date.now() + LEASE_WAIT_MS; Date.now() < deadline; await delay(LEASE_POLL_MS)) {
      const { sso, due, present } = await this.database.acrossWorkspaces(async (manager) => {
        const [[due]] = await manager.query<[Due[]]>(
          `UPDATE registry.identities SET leased_until = now() + make_interval(secs => $1)
           WHERE account_id = $2 AND sealed_sign_on IS NOT DISTINCT FROM $3 AND (leased_until > now()) IS NOT TRUE
           RETURNING ${DUE_COLUMNS}`,
          [LEASE_SECONDS, userId, sealedSignOn],
        );
        return {
          due,
          sso: await findSso(manager),
          present: await manager.findOneBy(IdentityEntity, { userId }),
        };
      });
      if (due) return this.check(sso, due);
      if (present?.sealedSignOn !== sealedSignOn) return;
    }
  }

  private async lapseOverdue(): Promise<void> {
    const [overdue] = await this.database.acrossWorkspaces((manager) =>
      manager.query<[Pick<Due, 'userId'>[]]>(
        `UPDATE registry.identities SET lapsed = true, check_at = now()
         WHERE NOT lapsed AND confirmed_at < now() - make_interval(secs => $1) RETURNING account_id AS "userId"`,
        [this.settings.TOOLGATE_SSO_MAX_AGE_SECONDS],
      ),
    );
    for (const { userId } of overdue) await this.memberships.apply(userId);
  }

  private async checkDue(): Promise<void> {
    while (!this.isStopping) {
      // A change of provider must update these rows too, so while they are locked the tokens are those of this one.
      const { sso, due } = await this.database.acrossWorkspaces(async (manager) => {
        const [due] = await manager.query<[Due[]]>(
          `UPDATE registry.identities SET leased_until = now() + make_interval(secs => $1)
           WHERE account_id IN (
             SELECT account_id FROM registry.identities WHERE check_at <= now() AND (leased_until > now()) IS NOT TRUE
             ORDER BY check_at LIMIT $2 FOR UPDATE SKIP LOCKED
           ) RETURNING ${DUE_COLUMNS}`,
          [LEASE_SECONDS, AT_ONCE],
        );
        return { due, sso: due.length > 0 ? await findSso(manager) : null };
      });
      if (due.length === 0) return;
      await Promise.all(due.map((identity) => this.check(sso, identity)));
    }
  }

  private async check(sso: SsoEntity | null, due: Due): Promise<void> {
    const { userId, sealedToken, checkAt } = due;
    if (sso && sealedToken) {
      await this.ask(sso, due, sealedToken).catch((error: unknown) =>
        log.warn({ err: providerFailure(error), accountId: userId }, 'Could not recheck a person'),
      );
    }
    await this.memberships.apply(userId);
    // If the time has been moved meanwhile, somebody has asked for another check.
    await this.database.acrossWorkspaces((manager) =>
      manager.query(
        `UPDATE registry.identities SET leased_until = NULL, check_at = CASE
           WHEN check_at <> $2 THEN check_at WHEN sealed_token IS NOT NULL THEN now() + make_interval(secs => $3) END
         WHERE account_id = $1`,
        [userId, checkAt, this.settings.TOOLGATE_SSO_RECHECK_SECONDS],
      ),
    );
  }

  private async ask(
    sso: SsoEntity,
    { userId, subject, sealedSignOn }: Due,
    sealedToken: string,
  ): Promise<void> {
    // If a sign-in or an unlinking has replaced the token meanwhile, that is more recent, and nothing is recorded.
    const record = (news: Partial<IdentityEntity>): Promise<unknown> =>
      this.database.acrossWorkspaces((manager) =>
        manager.update(IdentityEntity, { userId, sealedToken }, news),
      );

    const purpose = tokenPurposeOf(userId);
    const refreshToken = this.sealer.open<string>(purpose, sealedToken);
    const tokens = refreshToken && (await this.provider.refresh(sso, refreshToken));
    if (!tokens) return void (await record({ lapsed: true, sealedToken: null, sealedSignOn: null }));
    if (tokens.refresh_token) {
      // Stored before anything else can fail, since the old one may be spent.
      const rotated = this.sealer.seal(purpose, tokens.refresh_token);
      await record({ sealedToken: rotated });
      sealedToken = rotated;
    }
    const { groups } = await this.provider.profileOf(sso, tokens, subject);
    // A refresh need not bring an ID token, and the earlier one may still be good.
    const earlier = this.sealer.open<SignOnTokens>(signOnPurposeOf(userId), sealedSignOn ?? '');
    const signOn = this.sealer.seal(signOnPurposeOf(userId), { ...earlier, ...signOnTokensOf(tokens) });
    await record({ groups, lapsed: false, confirmedAt: new Date(), sealedSignOn: signOn });
  }
}
