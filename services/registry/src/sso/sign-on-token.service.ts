import { Injectable } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import type { Input } from '#contracts/rpc/operations';
import type { HandedToken } from '#contracts/token-exchange';
import { Database } from '#infrastructure/postgres/database';
import { Settings } from '#infrastructure/settings';
import { Sealer } from '#infrastructure/vault/sealer';
import { forbidden } from '../access/actor.js';
import { SecretService } from '../secrets/secret.service.js';
import { IdentityEntity } from '../tables/identity.entity.js';
import { MemberEntity } from '../tables/member.entity.js';
import { findSso, mappingsFor, type SsoEntity } from '../tables/sso.entity.js';
import { failAsProvider, IdentityProviderClient, providerFailure } from './identity-provider-client.js';
import { RecheckScheduler } from './recheck-scheduler.js';
import { signOnPurposeOf, type SignOnTokens } from './sign-on-tokens.js';

/** A token must outlast its way to the token endpoint. */
const MARGIN_MS = 10_000;

interface Person {
  workspace: string;
  memberId: string;
}

interface SignedOn {
  sso: SsoEntity;
  identity: IdentityEntity;
}

/**
 * Lends people's single-sign-on tokens to executors, for token exchange. The refresh token and the operator's client
 * secret never leave the registry.
 */
@Injectable()
export class SignOnTokenService {
  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly sealer: Sealer,
    private readonly secrets: SecretService,
    private readonly provider: IdentityProviderClient,
    private readonly rechecks: RecheckScheduler,
  ) {}

  async lend({ type, endpoint, ...person }: Input<'registry.signOnToken'>): Promise<HandedToken> {
    const signedOn = await this.find(person);
    // The endpoint is the choice of one workspace's admin, and the token is good for the whole instance.
    const allowed = [
      ...(await this.provider.originsOf(signedOn.sso).catch(failAsProvider)),
      ...this.settings.TOOLGATE_SSO_EXCHANGE_ORIGINS.map((url) => new URL(url).origin),
    ];
    const { origin } = new URL(endpoint);
    if (!allowed.includes(origin))
      throw forbidden(
        `It goes only to the identity provider, unless the operator adds ${origin} to TOOLGATE_SSO_EXCHANGE_ORIGINS.`,
      );
    return this.hand(person, await this.freshToken(person, signedOn, type === 'id_token' ? 'id' : 'access'));
  }

  async idJag({ target, userToken, ...person }: Input<'registry.idJag'>): Promise<HandedToken> {
    const signedOn = await this.find(person).catch((error: ToolgateError) => {
      if (!userToken || error.code !== 'credential_required') throw error;
      throw new ToolgateError(
        'credential_required',
        `The client of single sign-on acts only for people who have signed in at ${this.signInUrl} and whom a mapping gives this workspace. For others, an admin must set auth.idpClientId and auth.idpTokenEndpoint.`,
      );
    });
    const idToken = userToken ?? (await this.freshToken(person, signedOn, 'id'));
    const idJag = await this.provider.idJag(signedOn.sso, idToken, target).catch((error: unknown) => {
      // Its policy may refuse one person, which is no fault of the server.
      const isRefusal = (error as { status?: number }).status === 400;
      const { message } = providerFailure(error);
      throw new ToolgateError(isRefusal ? 'upstream_unauthorized' : 'upstream_oauth', message);
    });
    return this.hand(person, idJag);
  }

  /** No row ever refers to it, so it is destroyed even if the executor never comes for it. */
  private async hand({ workspace }: Person, token: string): Promise<HandedToken> {
    return { secretId: await this.secrets.stage(workspace, { token }) };
  }

  private async freshToken(
    person: Person,
    { identity }: SignedOn,
    kind: keyof SignOnTokens,
  ): Promise<string> {
    const lasting = ({ userId, sealedSignOn }: IdentityEntity, ms: number): string | undefined => {
      const held = this.sealer.open<SignOnTokens>(signOnPurposeOf(userId), sealedSignOn ?? '')?.[kind];
      return held && held.expiresAt > Date.now() + ms ? held.token : undefined;
    };
    const stored = lasting(identity, identity.sealedToken ? MARGIN_MS : 0);
    if (stored) return stored;
    if (!identity.sealedToken) throw this.mustSignIn();

    await this.rechecks.renew(identity);
    const { identity: renewed } = await this.find(person);
    const token = lasting(renewed, 0);
    if (token) return token;
    if (renewed.sealedSignOn !== identity.sealedSignOn) throw this.mustSignIn();
    throw new ToolgateError(
      'unavailable',
      'It has expired, and the identity provider did not renew it. Try again.',
    );
  }

  private async find({ workspace, memberId }: Person): Promise<SignedOn> {
    const { sso, identity } = await this.database.acrossWorkspaces(async (manager) => {
      const member = await manager.findOneBy(MemberEntity, { workspace, id: memberId, suspended: false });
      const userId = member?.userId;
      return {
        sso: await findSso(manager),
        identity: userId ? await manager.findOneBy(IdentityEntity, { userId }) : null,
      };
    });
    if (!sso)
      throw new ToolgateError(
        'credential_required',
        'Single sign-on is not set up, so a platform must send the token with the call.',
      );
    if (identity?.issuer !== sso.issuer)
      throw new ToolgateError(
        'credential_required',
        `The person has none. They get one by signing in at ${this.signInUrl}; or a platform sends theirs with the call.`,
      );
    if (identity.lapsed) throw this.mustSignIn();
    // Any admin can invite an address, and then act for it with a platform key.
    if (!mappingsFor(sso, identity.groups).some((mapping) => mapping.workspace === workspace))
      throw new ToolgateError(
        'credential_required',
        "It is used only in workspaces that the operator's mappings give the person, and this is not one.",
      );
    return { sso, identity };
  }

  private get signInUrl(): string {
    return `${this.settings.TOOLGATE_ADMIN_URL}/oauth/sso/start?console=/`;
  }

  private mustSignIn(): ToolgateError {
    return new ToolgateError(
      'authorization_required',
      `It has expired. Ask the person to sign in again at ${this.signInUrl} and then try again.`,
    );
  }
}
