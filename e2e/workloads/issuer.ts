import { randomUUID } from 'node:crypto';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import Provider from 'oidc-provider';
import { serveOnLoopback } from '#testing/loopback-server';

export const AUDIENCE = 'https://gate.example';

/** `oidc-provider` as the issuer of a CI job's tokens. */
export class Issuer {
  url: string;
  requests = 0;
  state: 'up' | 'down' | 'silent' = 'up';
  stop: () => Promise<void>;
  private key;
  private handle;

  static async start(): Promise<Issuer> {
    const issuer = new Issuer();
    const { origin, stop } = await serveOnLoopback((request, response) => {
      if (request.method === 'GET') issuer.requests++;
      if (issuer.state === 'up') issuer.handle(request, response);
      else if (issuer.state === 'down') response.writeHead(503).end();
    });
    Object.assign(issuer, { url: origin, stop });
    await issuer.rotate();
    return issuer;
  }

  get identity() {
    return { issuer: this.url, subject: 'job', audience: AUDIENCE };
  }

  get jwks() {
    const { d, ...key } = this.key;
    return { keys: [key] };
  }

  async rotate(): Promise<void> {
    const { privateKey } = await generateKeyPair('ES256', { extractable: true });
    this.key = { ...(await exportJWK(privateKey)), kid: randomUUID(), alg: 'ES256' };
    const client = { client_id: 'job', client_secret: 'secret', id_token_signed_response_alg: 'ES256' };
    this.handle = new Provider(this.url, {
      clients: [{ ...client, grant_types: ['client_credentials'], response_types: [] }],
      jwks: { keys: [this.key] },
      // Its tokens are JWTs, so it has nothing to store.
      adapter: () => ({ find: async () => undefined }),
      ttl: { ClientCredentials: 600 },
      features: {
        devInteractions: { enabled: false },
        clientCredentials: { enabled: true },
        resourceIndicators: {
          defaultResource: () => AUDIENCE,
          getResourceServerInfo: () => ({
            scope: '',
            accessTokenFormat: 'jwt',
            jwt: { sign: { alg: 'ES256' } },
          }),
        },
      },
    }).callback();
  }

  /** From its token endpoint. */
  async token(): Promise<string> {
    const response = await fetch(`${this.url}/token`, {
      method: 'POST',
      headers: { authorization: `Basic ${btoa('job:secret')}` },
      body: new URLSearchParams({ grant_type: 'client_credentials' }),
    });
    return (await response.json()).access_token;
  }

  claims(changes = {}) {
    const exp = Math.floor(Date.now() / 1000) + 600;
    return { iss: this.url, sub: 'job', aud: AUDIENCE, exp, jti: randomUUID(), ...changes };
  }

  /** A token that it would not issue. */
  sign(changes = {}, header = {}, key = this.key): Promise<string> {
    return new SignJWT(this.claims(changes))
      .setProtectedHeader({ alg: 'ES256', kid: this.key.kid, ...header })
      .sign(key);
  }
}
