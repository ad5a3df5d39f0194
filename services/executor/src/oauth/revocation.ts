import { selectClientAuthMethod } from '@modelcontextprotocol/client';
import * as openid from 'openid-client';
import type { Grant } from '#upstream/oauth/grant';
import { vendorOf } from '#upstream/oauth/vendors';
import { ComposioBroker } from './composio-broker.js';

const GOOGLE_OR_LOCAL = /\.google(apis)?\.com$|^(localhost|127\.0\.0\.1|\[::1\])$/;

/** Revoking one token at Google ends all that its account has given to any client of the same project. */
export function endsOtherGrants({ server }: Grant): boolean {
  // Others have Google's marks too, as Zoho has, and their tokens must be revoked. Only a local proxy hides the host.
  const { hostname = '' } = URL.parse(server.revocation_endpoint ?? '') ?? {};
  return (server.vendor ?? vendorOf(server)) === 'google' && GOOGLE_OR_LOCAL.test(hostname);
}

/** RFC 7009, for a grant and those that it replaced. Resolves to whether every one was confirmed. */
export async function revokeGrant(grant: Grant, senderOf: (grant: Grant) => typeof fetch): Promise<boolean> {
  const isOfSameClient = ({ server, client }: Grant): boolean =>
    server.issuer === grant.server.issuer && client.client_id === grant.client.client_id;
  // The newest has the client's present secret.
  const earlier =
    grant.replaced?.map((each) => (isOfSameClient(each) ? { ...each, client: grant.client } : each)) ?? [];
  const outcomes = await Promise.all([grant, ...earlier].map((each) => revokeTokens(each, senderOf(each))));
  return outcomes.every(Boolean);
}

async function revokeTokens(grant: Grant, send: typeof fetch): Promise<boolean> {
  const { server, client, accessToken, refreshToken } = grant;
  if (grant.broker) return new ComposioBroker(grant, send).remove(refreshToken!);
  const { issuer, revocation_endpoint } = server;
  if (!revocation_endpoint) return false;
  const authentications: Record<string, () => openid.ClientAuth> = {
    none: openid.None,
    client_secret_post: () => openid.ClientSecretPost(client.client_secret),
    // Spelled as at the token endpoint; openid-client would percent-encode even a hyphen, which many servers reject.
    client_secret_basic: () => (_server, _client, _body, headers) =>
      headers.set('authorization', `Basic ${btoa(`${client.client_id}:${client.client_secret}`)}`),
  };
  const method = selectClientAuthMethod(client, server.token_endpoint_auth_methods_supported ?? []);
  const configuration = new openid.Configuration(
    { issuer, revocation_endpoint },
    client.client_id,
    {},
    authentications[method]!(),
  );
  configuration[openid.customFetch] = send as openid.CustomFetch;
  // The endpoint was checked when it was discovered: it is https, or on loopback.
  openid.allowInsecureRequests(configuration);
  const revoke = (token: string, hint: string): Promise<boolean> =>
    openid.tokenRevocation(configuration, token, { token_type_hint: hint }).then(
      () => true,
      // Google's answer for a token that has already ended with another.
      (error: unknown) => error instanceof openid.ResponseBodyError && error.error === 'invalid_token',
    );
  const isRefreshRevoked = refreshToken ? await revoke(refreshToken, 'refresh_token') : undefined;
  // Servers need not support revoking access tokens.
  const isAccessRevoked = await revoke(accessToken, 'access_token');
  return isRefreshRevoked ?? isAccessRevoked;
}
