import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { exportJWK, generateKeyPair } from 'jose';
import Provider, { type Configuration } from 'oidc-provider';
import { FormBrowser, type Visit } from './form-browser.js';
import { type LoopbackServer, serveOnLoopback } from './loopback-server.js';

export interface Identity {
  email: string;
  /** Default: true. */
  email_verified?: boolean;
  groups?: string[];
}

const LOGIN_PAGE = `<!doctype html><title>Test identity provider</title>
<form method="post"><label>Login <input name="login"></label><button>Log in</button></form>`;

/**
 * An OpenID provider with rotating refresh tokens, which it gives only when asked as the standard says. Whoever types a
 * login in `people` is that person.
 */
export class IdentityProvider {
  /** By subject. Change or delete an entry as a directory's admin would. */
  readonly people = new Map<string, Identity>();
  /** Every token that it has handed out. */
  readonly issued: string[] = [];
  readonly clientId = 'toolgate';
  readonly clientSecret = `secret-${randomUUID()}`;
  /** While set, it answers 503. */
  isDown = false;
  server!: LoopbackServer;
  provider!: Provider;

  /** `overrides` replaces whole sections of oidc-provider's configuration. */
  static async start(redirectUris: string[], overrides: Configuration = {}): Promise<IdentityProvider> {
    const self = new IdentityProvider();
    self.server = await serveOnLoopback((request, response) => {
      self.handle(request, response).catch((error: unknown) => response.writeHead(500).end(String(error)));
    });
    const { privateKey } = await generateKeyPair('RS256', { extractable: true });
    self.provider = new Provider(self.issuer, {
      clients: [
        {
          client_id: self.clientId,
          client_secret: self.clientSecret,
          redirect_uris: redirectUris,
          grant_types: ['authorization_code', 'refresh_token'],
        },
      ],
      jwks: { keys: [await exportJWK(privateKey)] },
      cookies: { keys: [randomUUID()] },
      claims: { openid: ['sub'], email: ['email', 'email_verified'], profile: ['groups'] },
      features: { devInteractions: { enabled: false } },
      findAccount: (_context, sub) => {
        const person = self.people.get(sub);
        return person && { accountId: sub, claims: () => ({ sub, email_verified: true, ...person }) };
      },
      expiresWithSession: () => false,
      rotateRefreshToken: true,
      ttl: {
        AccessToken: 600,
        Grant: 3600,
        IdToken: 600,
        Interaction: 600,
        RefreshToken: 3600,
        Session: 3600,
      },
      ...overrides,
    });
    self.provider.on('grant.success', ({ body }) => {
      const { access_token, refresh_token, id_token } = body as Record<string, string | undefined>;
      self.issued.push(...[access_token, refresh_token, id_token].filter((token) => token !== undefined));
    });
    return self;
  }

  get issuer(): string {
    return this.server.origin;
  }

  /** The body of `PUT /api/v1/sso`. */
  ssoSettings(mappings: object[]): object {
    const { issuer, clientId, clientSecret } = this;
    return { name: 'Test IdP', issuer, clientId, clientSecret, mappings };
  }

  /** Unless `confirms` is false, it goes past the page that says what a first sign-in ends. */
  async signInToConsole(
    adminUrl: string,
    login: string,
    { confirms = true } = {},
  ): Promise<Visit & { browser: FormBrowser; cookie: string }> {
    const browser = new FormBrowser([new URL(adminUrl).origin, this.issuer]);
    const form = await browser.visit(`${adminUrl}/oauth/sso/start?console=/`);
    const back = await browser.visit(form.url, { login });
    const last = confirms && back.url.includes('/sso/confirm') ? await browser.visit(back.url, {}) : back;
    return { ...last, browser, cookie: browser.cookieFor(`${adminUrl}/`) };
  }

  private async handle(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    if (this.isDown) return response.writeHead(503).end();
    if (!request.url!.startsWith('/interaction/')) return this.provider.callback()(request, response);
    if (request.method === 'GET')
      return response.writeHead(200, { 'content-type': 'text/html' }).end(LOGIN_PAGE);

    const accountId = new URLSearchParams(await text(request)).get('login')!;
    const { params } = await this.provider.interactionDetails(request, response);
    const { client_id: clientId, scope = '', resource } = params as Record<string, string | undefined>;
    const grant = new this.provider.Grant({ accountId, clientId });
    grant.addOIDCScope(scope);
    if (resource) grant.addResourceScope(resource, scope);
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return this.provider.interactionFinished(request, response, result);
  }
}
