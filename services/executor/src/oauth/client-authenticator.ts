import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { base64url, UnsecuredJWT } from 'jose';
import { hasClientKey, publicJwkOf } from '#auth/client-key';
import { clientKeyName } from '#contracts/client-keys';
import { clientSecretSchema, credentialPath } from '#contracts/credentials';
import type { Connection } from '#contracts/state';
import { signWithClientKey } from '#infrastructure/vault/client-keys';
import { Vault } from '#infrastructure/vault/vault';
import { readClientCertificate } from '#upstream/credentials/client-certificate';
import { MASK } from '#upstream/credentials/masking';
import { Egress } from '#upstream/egress/egress';
import type { ClientProof, Issuance } from '#upstream/oauth/grant';

const ASSERTION_TYPE = 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer';
const ASSERTION_SECONDS = 60;

type Client = Issuance['client'];
type Party = Pick<Issuance, 'server' | 'client'>;

/** How an OAuth client proves itself to its authorization server: by a secret, a key or a certificate. */
@Injectable()
export class ClientAuthenticator {
  constructor(
    private readonly vault: Vault,
    private readonly egress: Egress,
  ) {}

  /** The client with what the connection now has, which can be replaced while its grants live on. */
  async present(connection: Connection, stored: Client): Promise<Client> {
    const { workspace, authSecretId, oauth } = connection;
    const client = {
      ...stored,
      key: hasClientKey(connection) ? keyOf(connection) : undefined,
      certificate: await readClientCertificate(this.vault, connection),
      isKnownByCertificate: oauth?.clientAuth === 'tls_client_auth' || undefined,
    };
    if (oauth?.clientAuth) return { ...client, client_secret: undefined };
    if (!authSecretId) return client;
    const { clientSecret } = clientSecretSchema.parse(
      await this.vault.read(credentialPath(workspace, authSecretId)),
    );
    return { ...client, client_secret: clientSecret };
  }

  /**
   * A `fetch` for the token and revocation endpoints. It presents the client's certificate, and adds a new assertion to
   * each form. A secret is left to the library that writes the form.
   */
  fetcher(
    { server, client }: Party,
    { isPersonal }: { isPersonal: boolean },
    timeoutMs?: number,
  ): typeof fetch {
    const { key, certificate: own, isKnownByCertificate } = client;
    const endpoints = [server.token_endpoint, server.revocation_endpoint ?? []].flat();
    const certificate =
      own && isKnownByCertificate ? { ...own, origins: endpoints.map((each) => new URL(each).origin) } : own;
    const send = this.egress.fetcher({ isPersonal, certificate }, timeoutMs);
    if (!key) return send;
    return async (input, init) => {
      const request = new Request(input, init);
      // Never an endpoint that the request does not go to: metadata could name another server's, and use it there.
      const audience = key.audience ?? (server.vendor === 'entra' ? 'token_endpoint' : 'issuer');
      const assertion = await this.assertion(
        client.client_id,
        key,
        audience === 'issuer' ? server.issuer : request.url,
      );
      const body = new URLSearchParams(await request.text());
      body.set('client_id', client.client_id);
      body.set('client_assertion_type', ASSERTION_TYPE);
      body.set('client_assertion', assertion);
      const answer = await send(request.url, {
        method: 'POST',
        headers: request.headers,
        signal: request.signal,
        body,
      });
      if (answer.status < 400) return answer;
      return new Response((await answer.text()).replaceAll(assertion, MASK), answer);
    };
  }

  /** RFC 7523. jose signs only with a key that it holds, so it writes the claims, and Vault signs. */
  private async assertion(
    clientId: string,
    { name, header }: NonNullable<ClientProof['key']>,
    audience: string,
  ): Promise<string> {
    const now = Math.floor(Date.now() / 1000);
    const claims = { iss: clientId, sub: clientId, aud: audience, jti: randomUUID() };
    const [, payload] = new UnsecuredJWT({ ...claims, iat: now, nbf: now, exp: now + ASSERTION_SECONDS })
      .encode()
      .split('.');
    const text = `${base64url.encode(JSON.stringify(header))}.${payload}`;
    return `${text}.${await signWithClientKey(this.vault, name, header.alg, text)}`;
  }
}

function keyOf({ workspace, authSecretId, oauth }: Connection): ClientProof['key'] {
  const { keyId, certificateThumbprint, assertionAudience: audience, importedKey } = oauth!;
  const { alg, kid } = publicJwkOf(oauth!);
  const thumbprint = certificateThumbprint && {
    [certificateThumbprint.length === 40 ? 'x5t' : 'x5t#S256']: Buffer.from(
      certificateThumbprint,
      'hex',
    ).toString('base64url'),
  };
  // The authorization server has its own name for a key that it issued, and would find none by ours.
  const header = { alg, typ: 'JWT', kid: importedKey || thumbprint ? keyId : kid, ...thumbprint };
  return { name: clientKeyName(workspace, authSecretId!), header, audience };
}
