import { hash, randomUUID } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { serveOnLoopback } from '#testing/loopback-server';
import { ScriptedUpstream } from '#testing/scripted-upstream';

export const TENANT_ID = '6f1c2a9e-0b7d-4c55-9a31-2e8d4f70b1aa';
export const SECRET = 'the~secret.of_the-app';
const OPENID = ['openid', 'email', 'profile'];
const keys = await generateKeyPair('ES256');

const json = (response, status, body) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
const scopesOf = ({ scope = '' }) => scope.split(' ').filter(Boolean);

/** Where each vendor departs from the standards, by its documentation. */
const vendors = {
  google: {
    issuerPath: '',
    metadata: (origin) => ({
      issuer: origin,
      authorization_endpoint: `${origin}/o/oauth2/v2/auth`,
      token_endpoint: `${origin}/token`,
      revocation_endpoint: `${origin}/revoke`,
      scopes_supported: OPENID,
      code_challenge_methods_supported: ['plain', 'S256'],
    }),
    faultOf: (params) => scopesOf(params).includes('offline_access') && 'invalid_scope',
    givesRefreshToken: ({ access_type, prompt }, isFirst) =>
      access_type === 'offline' && (isFirst || prompt === 'consent'),
  },
  entra: {
    issuerPath: `/${TENANT_ID}/v2.0`,
    metadata: (origin, tenant) => ({
      issuer: `${origin}/${/^(common|organizations)$/.test(tenant) ? '{tenantid}' : TENANT_ID}/v2.0`,
      authorization_endpoint: `${origin}/${tenant}/oauth2/v2.0/authorize`,
      token_endpoint: `${origin}/${tenant}/oauth2/v2.0/token`,
      scopes_supported: [...OPENID, 'offline_access'],
      cloud_instance_name: 'microsoftonline.com',
    }),
    faultOf(params, tenant) {
      if (params.resource) return 'AADSTS901002';
      if (params.prompt === 'consent') return 'AADSTS90094';
      if (params.client_id === 'single-tenant' && tenant === 'common') return 'AADSTS50194';
      if (params.grant_type === 'client_credentials')
        return !/^\S+\/\.default$/.test(params.scope) && 'AADSTS1002012';
      if (params.response_type && !params.scope) return 'AADSTS900144';
      return scopesOf(params).includes('mcp.read') && 'AADSTS650053';
    },
    givesRefreshToken: (params) => scopesOf(params).includes('offline_access'),
  },
};

/** Google's or Entra's authorization server, with an API that takes its tokens. Revoking ends all of an account's. */
export class VendorMock {
  /** Who signs in next, and the further claims of their ID token. */
  account = 'ada';
  claims = {};
  /** Whether the answer to a sign-in has `iss`. */
  namesIssuer = false;
  accessTokens = new Map();
  requests = [];
  origin = '';
  #codes = new Map();
  #refreshTokens = new Map();
  #known = new Set();

  constructor(private readonly vendor) {}

  static async start(name) {
    const mock = new VendorMock(vendors[name]);
    mock.origin = (await serveOnLoopback((request, response) => void mock.serve(request, response))).origin;
    return mock;
  }

  get issuer() {
    return this.origin + this.vendor.issuerPath;
  }

  /** An MCP server that takes its tokens. `metadata` is laid over what that says of itself. */
  async protect(metadata = {}) {
    const mcp = await ScriptedUpstream.start({
      tools: { whoami: (_args, request) => this.accountOf(request) },
      intercept: (request, response) => {
        if (request.url.startsWith('/.well-known/oauth-protected-resource'))
          return json(response, 200, {
            resource: mcp.url,
            authorization_servers: [this.issuer],
            ...metadata,
          });
        return !this.accountOf(request) && response.writeHead(401, { 'www-authenticate': 'Bearer' }).end();
      },
    });
    return mcp.url;
  }

  /** Adds a shipped provider to the workspace, with nothing changed but its hosts. */
  async standInFor(workspace, id) {
    const { oauth, ...shipped } = await workspace.api(`GET /providers/${id}?operations=false`);
    for (const field of ['authorizationUrl', 'tokenUrl', 'revocationUrl'])
      oauth[field] &&= oauth[field].replace(/^https:\/\/[^/]+/, this.origin);
    const own = { id: `mock-${id}`, scheme: 'http', hosts: [new URL(this.origin).host], oauth };
    return (await workspace.api('POST /providers', { ...shipped, ...own })).id;
  }

  private accountOf({ headers }) {
    return this.accessTokens.get(headers.authorization?.slice('Bearer '.length));
  }

  private async serve(request, response) {
    const { pathname: path, search } = new URL(request.url, this.origin);
    const params = Object.fromEntries(new URLSearchParams((await text(request)) || search));
    const tenant = path.split('/')[1];
    this.requests.push({ path, ...params });
    if (path.endsWith('/.well-known/openid-configuration'))
      return json(response, 200, {
        jwks_uri: `${this.origin}/keys`,
        response_types_supported: ['code'],
        subject_types_supported: ['pairwise'],
        id_token_signing_alg_values_supported: ['ES256'],
        token_endpoint_auth_methods_supported: ['client_secret_post'],
        ...this.vendor.metadata(this.origin, tenant),
      });
    if (path.startsWith('/.well-known')) return json(response, 404, {});
    if (path === '/keys') return json(response, 200, { keys: [await exportJWK(keys.publicKey)] });
    if (path === '/revoke') return this.revoke(params, response);
    const fault = this.vendor.faultOf(params, tenant);
    if (fault) return json(response, 400, { error: 'invalid_request', error_description: fault });
    if (/\/auth(orize)?$/.test(path)) return this.authorize(params, response);
    if (path.endsWith('/token')) return this.issue(params, response);
    return json(response, this.accountOf(request) ? 200 : 401, {});
  }

  private authorize(params, response) {
    const code = randomUUID();
    this.#codes.set(code, { ...params, account: this.account });
    const answer = new URLSearchParams({
      code,
      state: params.state,
      ...(this.namesIssuer && { iss: this.issuer }),
    });
    response.writeHead(302, { location: `${params.redirect_uri}?${answer}` }).end();
  }

  private async issue(params, response) {
    if (params.client_secret !== SECRET) return json(response, 401, { error: 'invalid_client' });
    const asked = this.#codes.get(params.code);
    const isProven = asked?.code_challenge === hash('sha256', params.code_verifier ?? '', 'base64url');
    const own = params.grant_type === 'client_credentials' && params.client_id;
    const account = own || (isProven ? asked.account : this.#refreshTokens.get(params.refresh_token));
    if (!account) return json(response, 400, { error: 'invalid_grant' });

    const access_token = randomUUID();
    const isOffline = asked && this.vendor.givesRefreshToken(asked, !this.#known.has(account));
    const refresh_token = isOffline ? randomUUID() : undefined;
    this.#known.add(account);
    this.accessTokens.set(access_token, account);
    if (refresh_token) this.#refreshTokens.set(refresh_token, account);
    const id_token = await new SignJWT({ sub: account, nonce: asked?.nonce, tid: TENANT_ID, ...this.claims })
      .setProtectedHeader({ alg: 'ES256' })
      .setIssuer(this.issuer)
      .setAudience(params.client_id)
      .setIssuedAt()
      .setExpirationTime('1h')
      .sign(keys.privateKey);
    json(response, 200, { access_token, refresh_token, id_token, token_type: 'Bearer', expires_in: 3599 });
  }

  private revoke({ token }, response) {
    const account = this.#refreshTokens.get(token) ?? this.accessTokens.get(token);
    if (!account) return json(response, 400, { error: 'invalid_token' });
    for (const tokens of [this.#refreshTokens, this.accessTokens])
      for (const [each, holder] of tokens) if (holder === account) tokens.delete(each);
    json(response, 200, {});
  }
}
