import type { IncomingMessage, ServerResponse } from 'node:http';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import Provider, {
  type Configuration,
  errors,
  type KoaContextWithOIDC,
  type ResourceServer,
} from 'oidc-provider';
import { KEY_CLAIM, MCP_SCOPE, mcpResourceNamed, TOKEN_ALGORITHM } from '#contracts/access-tokens';
import { log } from '#infrastructure/log';
import { oauthUrlOf, Settings } from '#infrastructure/settings';
import { type KeySchedule, signerOf } from '#infrastructure/vault/key-schedule';
import { Vault } from '#infrastructure/vault/vault';
import { Egress } from '#upstream/egress/egress';
import { PAGE_HEADERS } from '../http/page-layout.js';
import { normaliseClient } from './client-metadata.js';
import { ConsentService } from './consent.service.js';
import { lifetimes } from './lifetimes.js';
import { errorPage } from './pages.js';
import { RecordRepository } from './record.repository.js';
import { RegistrationLimiter } from './registration-limiter.js';
import { SigningKeys } from './signing-keys.js';
import { isUnread, mayRedirectUnread, withStandIns } from './unread-documents.js';

/** Every client gets these, whatever it asks for. */
export const GRANTED_SCOPES = [MCP_SCOPE, 'offline_access'];

const RESUME_COOKIE = 'toolgate_resume';

interface Built {
  keyIds: string;
  provider: Provider;
  respond: ReturnType<Provider['callback']>;
}

/** oidc-provider, set up as the authorization server of the MCP endpoints. */
@Injectable()
export class AuthorizationServer implements OnModuleInit {
  private built?: Built;
  private cookieKey!: string;
  private readonly issuer: string;

  constructor(
    private readonly settings: Settings,
    private readonly keys: SigningKeys,
    private readonly records: RecordRepository,
    private readonly consents: ConsentService,
    private readonly limiter: RegistrationLimiter,
    private readonly egress: Egress,
    private readonly vault: Vault,
  ) {
    this.issuer = oauthUrlOf(settings);
  }

  async onModuleInit(): Promise<void> {
    await this.keys.load();
    this.cookieKey = (await this.vault.serviceKey('registry', 'cookies')).toString('base64');
    this.current();
  }

  get provider(): Provider {
    return this.current().provider;
  }

  /** The provider builds URLs and cookies from the request, so it is shown the configured public URL as that. */
  handle(request: IncomingMessage, response: ServerResponse, url: string): Promise<void> {
    const { protocol, host, pathname } = new URL(this.issuer);
    Object.assign(request.headers, { 'x-forwarded-proto': protocol.slice(0, -1), 'x-forwarded-host': host });
    Object.assign(request, { url, originalUrl: undefined, baseUrl: pathname.replace(/\/$/, '') });
    return this.current().respond(request, response);
  }

  /** A provider's keys are fixed, so other keys take another provider. All that it must remember is in PostgreSQL. */
  private current(): Built {
    const keys = this.keys.live;
    const keyIds = keys.map(({ jwk }) => jwk.kid).join();
    if (this.built?.keyIds === keyIds) return this.built;
    const provider = new Provider(this.issuer, this.configuration(keys));
    provider.proxy = true;
    provider.on('server_error', (_context, error) => log.error({ err: error }, 'An OAuth request failed'));
    provider.use(keepResumeCookie);
    judgeUnreadRedirects(provider);
    return (this.built = { keyIds, provider, respond: provider.callback() });
  }

  private configuration(keys: KeySchedule): Configuration {
    return {
      adapter: (model) => this.records.adapterFor(model),
      jwks: { keys: keys.map(({ jwk }) => jwk) },
      cookies: {
        keys: [this.cookieKey],
        // Cookies ignore ports, so the default names would collide with an identity provider's on the same host.
        names: { session: 'toolgate_oauth', interaction: 'toolgate_interaction', resume: RESUME_COOKIE },
      },
      routes: { authorization: '/authorize', registration: '/register', revocation: '/revoke' },
      features: this.features(keys),
      fetch: withStandIns(this.egress.fetcher({ isPersonal: true })),

      responseTypes: ['code'],
      pkce: { required: () => true },
      clientAuthMethods: ['none', 'client_secret_basic', 'client_secret_post'],
      clientDefaults: { id_token_signed_response_alg: TOKEN_ALGORITHM },
      extraClientMetadata: {
        properties: ['software_id'],
        validator: (_context, _field, _value, metadata) => normaliseClient(metadata),
      },
      // The endpoints that a script calls take no cookie, so another origin has nothing to borrow.
      clientBasedCORS: () => true,
      scopes: GRANTED_SCOPES,
      extraParams: {
        scope: ({ oidc: { params } }) => {
          if (Array.isArray(params!.resource))
            throw new errors.InvalidTarget('ask for one resource at a time');
          params!.scope = GRANTED_SCOPES.join(' ');
        },
      },

      interactions: { url: (_context, { uid }) => `${this.issuer}/interaction/${uid}` },
      findAccount: (_context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
      renderError: (context, { error, error_description: description }) => {
        context.set(PAGE_HEADERS);
        context.body = errorPage(
          `The request was refused: ${description ?? error}.`,
          this.settings.TOOLGATE_ADMIN_URL,
        );
      },

      expiresWithSession: () => false,
      issueRefreshToken: () => true,
      rotateRefreshToken: true,
      extraTokenClaims: async (_context, token) => {
        const key = 'grantId' in token && (await this.consents.find(token.grantId));
        if (!key) throw new errors.InvalidGrant('the consent has been revoked');
        return { [KEY_CLAIM]: key.hash };
      },
      ttl: {
        AccessToken: this.settings.TOOLGATE_ACCESS_TOKEN_SECONDS,
        AuthorizationCode: lifetimes.code,
        Grant: lifetimes.consent,
        Interaction: lifetimes.interaction,
        RefreshToken: lifetimes.refreshToken,
        Session: lifetimes.code,
      },
    };
  }

  private features(keys: KeySchedule): Configuration['features'] {
    const off = { enabled: false };
    return {
      devInteractions: off,
      dPoP: off,
      pushedAuthorizationRequests: off,
      rpInitiatedLogout: off,
      userinfo: off,
      registration: { enabled: true, issueRegistrationAccessToken: false },
      clientIdMetadataDocument: {
        enabled: true,
        ack: 'draft-03',
        // Without a request it is the consent page that asks, for a client that has passed the limit already.
        allowFetch: (context) => !context || this.limiter.admits(context.req),
      },
      revocation: {
        enabled: true,
        allowedPolicy: (_context, client, token) => token.clientId === client.clientId,
      },
      resourceIndicators: {
        enabled: true,
        // Clients of the 2025-03-26 revision name none.
        defaultResource: (_context, _client, oneOf) => oneOf ?? `${this.settings.TOOLGATE_EDGE_URL}/mcp`,
        getResourceServerInfo: (_context, indicator) => this.resourceServer(indicator, keys),
      },
    };
  }

  private resourceServer(indicator: string, keys: KeySchedule): ResourceServer {
    const edgeUrl = this.settings.TOOLGATE_EDGE_URL;
    const resource = mcpResourceNamed(edgeUrl, indicator);
    if (!resource)
      throw new errors.InvalidTarget(`the resource must be ${edgeUrl}/mcp, or that and a server's label`);
    return {
      scope: MCP_SCOPE,
      audience: resource.url,
      accessTokenFormat: 'jwt',
      jwt: { sign: { alg: TOKEN_ALGORITHM, kid: signerOf(keys).jwk.kid } },
    };
  }
}

function judgeUnreadRedirects({ Client: { prototype } }: Provider): void {
  const isListed = prototype.redirectUriAllowed;
  prototype.redirectUriAllowed = function (uri) {
    return isUnread(this) ? mayRedirectUnread(this.clientId, uri) : isListed.call(this, uri);
  };
}

/** The provider clears this cookie on the way back to the client. After a second click the browser needs it again. */
async function keepResumeCookie(context: KoaContextWithOIDC, next: () => Promise<unknown>): Promise<void> {
  await next();
  if (context.oidc?.route !== 'resume') return;
  const cookies = [context.res.getHeader('set-cookie') ?? []].flat().map(String);
  context.set(
    'set-cookie',
    cookies.filter((cookie) => !cookie.startsWith(RESUME_COOKIE)),
  );
}
