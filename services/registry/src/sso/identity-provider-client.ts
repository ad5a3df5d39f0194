import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import * as oidc from 'openid-client';
import { emailSchema } from '#admin/common.schema';
import { ToolgateError } from '#contracts/errors';
import { text } from '#contracts/text.schema';
import { idJagRequest, type IdJagTarget, TOKEN_EXCHANGE_GRANT } from '#contracts/token-exchange';
import { Vault } from '#infrastructure/vault/vault';
import { Egress } from '#upstream/egress/egress';
import { quote } from '#upstream/egress/quote';
import { ANY_TENANT, isEntraAlias } from '#upstream/oauth/vendors';
import { secretPathOf, type SsoEntity, type SsoSettings } from '../tables/sso.entity.js';
import { authorizationParameters } from './authorization-parameters.js';

export type Tokens = oidc.TokenEndpointResponse & oidc.TokenEndpointResponseHelpers;

/** The saved settings, or those of a test, which bring their secret along. */
export type Client = SsoEntity | (SsoSettings & { clientSecret: string });

/** What must come back unchanged with the browser. */
export interface Checks {
  expectedState: string;
  expectedNonce: string;
  pkceCodeVerifier: string;
}

export interface Profile {
  subject: string;
  /** Only if the provider has verified it. */
  email?: string;
  name?: string;
  groups: string[];
}

/** Speaks OpenID Connect with the identity provider, through the egress guard. */
@Injectable()
export class IdentityProviderClient {
  private readonly configurations = new LRUCache<string, oidc.Configuration>({ max: 2, ttl: 600_000 });

  constructor(
    private readonly egress: Egress,
    private readonly vault: Vault,
  ) {}

  async discover(
    { issuer, clientId }: Pick<SsoEntity, 'issuer' | 'clientId'>,
    secret: string,
  ): Promise<oidc.Configuration> {
    const authenticate: oidc.ClientAuth = (server, ...request) => {
      // Some providers do not decode a Basic header as the standard says, so the body is the safer place.
      const takesPost = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
      return (takesPost ? oidc.ClientSecretPost : oidc.ClientSecretBasic)(secret)(server, ...request);
    };
    const discoverAt = (url: URL): Promise<oidc.Configuration> =>
      oidc.discovery(url, clientId, undefined, authenticate, {
        [oidc.customFetch]: this.egress.fetcher({ isPersonal: false }) as oidc.CustomFetch,
        execute: url.protocol === 'http:' ? [oidc.allowInsecureRequests] : [],
      });
    return discoverAt(new URL(issuer)).catch((error: Error) => {
      const { attribute, body } = (error.cause ?? {}) as { attribute?: string; body: oidc.ServerMetadata };
      if (attribute !== 'issuer') throw error;
      refuseAnyTenant(body);
      if (isEntraAlias(issuer, body)) return discoverAt(new URL(body.issuer));
      throw new Error(
        `its metadata names another issuer${quote(body.issuer)} than the one given${quote(issuer)}.`,
      );
    });
  }

  async begin(sso: Client, redirectUri: string): Promise<{ url: URL; checks: Checks }> {
    const checks = {
      expectedState: oidc.randomState(),
      expectedNonce: oidc.randomNonce(),
      pkceCodeVerifier: oidc.randomPKCECodeVerifier(),
    };
    const configuration = await this.configurationOf(sso);
    const url = oidc.buildAuthorizationUrl(configuration, {
      ...authorizationParameters(sso, configuration.serverMetadata()),
      redirect_uri: redirectUri,
      state: checks.expectedState,
      nonce: checks.expectedNonce,
      code_challenge: await oidc.calculatePKCECodeChallenge(checks.pkceCodeVerifier),
      code_challenge_method: 'S256',
    });
    return { url, checks };
  }

  async finish(sso: Client, callback: URL, checks: Checks): Promise<Tokens> {
    return oidc.authorizationCodeGrant(await this.configurationOf(sso), callback, checks);
  }

  /** Undefined if the provider definitely refuses. A fault that may pass is thrown. */
  async refresh(sso: SsoEntity, refreshToken: string): Promise<Tokens | undefined> {
    try {
      return await oidc.refreshTokenGrant(await this.configurationOf(sso), refreshToken);
    } catch (error) {
      if (error instanceof oidc.ResponseBodyError && error.error === 'invalid_grant') return undefined;
      throw error;
    }
  }

  async idJag(sso: SsoEntity, idToken: string, target: IdJagTarget): Promise<string> {
    const configuration = await this.configurationOf(sso);
    const answer = await oidc.genericGrantRequest(
      configuration,
      TOKEN_EXCHANGE_GRANT,
      idJagRequest(idToken, target),
    );
    return answer.access_token;
  }

  /** Those of its issuer and of its token endpoint. */
  async originsOf(sso: SsoEntity): Promise<string[]> {
    const { token_endpoint: endpoint = sso.issuer } = (await this.configurationOf(sso)).serverMetadata();
    return [sso.issuer, endpoint].map((url) => new URL(url).origin);
  }

  /** Providers differ in what they put in the ID token, and what only in the UserInfo answer. */
  async profileOf(sso: Client, tokens: Tokens, subject = tokens.claims()!.sub): Promise<Profile> {
    const configuration = await this.configurationOf(sso);
    const inToken = tokens.claims();
    const canAsk = configuration.serverMetadata().userinfo_endpoint !== undefined;
    if (inToken ? inToken.sub !== subject : !canAsk) throw new Error('its answer does not name the person');
    const isComplete = inToken?.email !== undefined && inToken[sso.groupsClaim] !== undefined;
    const asked =
      canAsk && !isComplete
        ? await oidc.fetchUserInfo(configuration, tokens.access_token, subject)
        : undefined;

    const claims: Record<string, unknown> = { ...inToken, ...asked };
    // An address counts as verified only by the document that states it.
    const stating = (asked?.email_verified !== undefined || !inToken?.email ? asked : inToken) ?? {};
    // Where every Microsoft tenant can sign in, anybody can choose their address.
    const isTrusted = sso.trustEmails && !configuration.serverMetadata().issuer.includes(ANY_TENANT);
    return {
      subject,
      email: verifiedEmail(stating, isTrusted),
      name: text(100).safeParse(claims.name).data,
      groups: [claims[sso.groupsClaim]]
        .flat()
        .filter((group): group is string => text(256).safeParse(group).success),
    };
  }

  async secretOf(sso: SsoEntity): Promise<string> {
    return ((await this.vault.read(secretPathOf(sso))) as { clientSecret: string }).clientSecret;
  }

  /** A change of issuer or client always comes with a new secret, so its id names all three. */
  private async configurationOf(sso: Client): Promise<oidc.Configuration> {
    if ('clientSecret' in sso) return this.discover(sso, sso.clientSecret);
    const known = this.configurations.get(sso.secretId);
    if (known) return known;
    const configuration = await this.discover(sso, await this.secretOf(sso));
    this.configurations.set(sso.secretId, configuration);
    return configuration;
  }
}

/** Entra has no `email_verified`. It says in `xms_edov` whether the owner of the address's domain has been verified. */
function verifiedEmail(claims: Record<string, unknown>, isTrusted: boolean): string | undefined {
  const verdict =
    claims.email_verified !== undefined ? claims.email_verified : (claims.xms_edov ?? isTrusted);
  return [true, 'true', 1, '1'].some((yes) => yes === verdict)
    ? emailSchema.safeParse(claims.email).data
    : undefined;
}

/** Anybody can make a tenant, and give its people any groups. */
export function refuseAnyTenant({ issuer }: Pick<oidc.ServerMetadata, 'issuer'>): void {
  if (issuer.includes(ANY_TENANT))
    throw new Error(
      `this issuer would let in every Microsoft tenant. Give your own, as in ${issuer.slice(0, 200)}`,
    );
}

/** Keeps the provider's error code and the library's wording, but no body, which could hold a token. */
export function providerFailure(error: unknown): ToolgateError {
  const { message, cause, error: code } = error as Error & { error?: unknown };
  const reason =
    cause instanceof ToolgateError
      ? cause.message
      : typeof code === 'string' && /^\w{1,64}$/.test(code)
        ? code
        : cause instanceof Response && !cause.ok
          ? `it answered with status ${cause.status}`
          : message;
  const isClientRefused =
    code === 'invalid_client' ||
    (error instanceof oidc.WWWAuthenticateChallengeError &&
      error.cause.some(({ scheme }) => scheme === 'basic'));
  const advice = isClientRefused ? '. Check the client ID and the client secret.' : '';
  return new ToolgateError('upstream_failed', `The identity provider could not be used: ${reason}${advice}`);
}

export const failAsProvider = (error: unknown): Promise<never> => Promise.reject(providerFailure(error));
