import {
  checkResourceAllowed,
  discoverOAuthProtectedResourceMetadata,
  extractWWWAuthenticateParams,
  type OAuthProtectedResourceMetadata,
} from '@modelcontextprotocol/client';
import { maskUrl } from '#contracts/credentials';
import { ToolgateError } from '#contracts/errors';
import type { OAuthSettings } from '#contracts/state';
import { quote } from '../egress/quote.js';
import type { Issuance } from './grant.js';
import { oauthFailure } from './oauth-errors.js';
import { findMetadata, secure } from './server-metadata.js';
import { OFFLINE_SCOPE, vendorOf } from './vendors.js';

export type Challenge = ReturnType<typeof extractWWWAuthenticateParams> & { takesOnlyDpop?: boolean };

export interface Protection extends Pick<Issuance, 'server' | 'resource'> {
  /** What the upstream asks of a client that has no scope in mind. */
  defaultScope?: string;
  /** In place of `resource` at Entra, where the scopes must name it. */
  scopedResource?: string;
  /** Whether a new grant is to use DPoP. */
  usesDpop?: boolean;
}

export function parseChallenge(header: string | string[] | undefined): Challenge {
  const offered = /\b(Bearer|DPoP)( .*|,.*|$)/i.exec([header].flat().join(', '))?.[0];
  if (!offered) return {};
  // The SDK reads the parameters of all challenges, if the first has a scheme that it knows.
  const headers = { 'www-authenticate': offered.replace(/^\w+,?/, 'Bearer') };
  const challenge = extractWWWAuthenticateParams(new Response(null, { headers }));
  return /(^|,)\s*Bearer\b/i.test(offered) ? challenge : { ...challenge, takesOnlyDpop: true };
}

/** Who issues an upstream's tokens, by RFC 9728 and then RFC 8414 or OpenID discovery. Undefined if it names nobody. */
export async function findProtection(
  url: URL,
  challenge: Challenge,
  overrides: Partial<OAuthSettings>,
  fetchFn: typeof fetch,
): Promise<Protection | undefined> {
  const address = url.origin + url.pathname;
  const declared = await readResourceMetadata(address, challenge, fetchFn);
  const isForeign =
    declared && !checkResourceAllowed({ requestedResource: address, configuredResource: declared.resource });
  const aboutAnother = (): ToolgateError =>
    new ToolgateError(
      'upstream_oauth',
      `Its OAuth metadata is about another resource${quote(URL.parse(declared!.resource)?.origin)}.`,
    );
  // Without this check, a server could have a token for another server issued to itself. At Entra alone a server is
  // known by an application's id, which cannot be compared with its URL.
  if (isForeign && !declared.resource.startsWith('api://')) throw aboutAnother();
  const advertised = declared?.authorization_servers?.length ? declared.authorization_servers : [url.origin];
  const server = await readServer(advertised, overrides, fetchFn);
  if (isForeign && server?.vendor !== 'entra') throw aboutAnother();
  // People see the resource in their browser, so a path that may hold a secret stays out of it.
  const ownName = maskUrl(new URL(address)) === address ? address : url.origin;
  const resource = overrides.sendResource === false ? undefined : (declared?.resource ?? ownName);
  return (
    server && {
      server,
      ...(server.vendor === 'entra' ? { scopedResource: resource } : { resource }),
      usesDpop: overrides.dpop ?? callsForDpop(challenge, declared, server),
      defaultScope: challenge.scope ?? (declared?.scopes_supported?.join(' ') || undefined),
    }
  );
}

/** Many authorization servers offer DPoP to resources that take only bearer tokens, so their word alone is not enough. */
function callsForDpop(
  { takesOnlyDpop }: Challenge,
  declared: OAuthProtectedResourceMetadata | undefined,
  server: Issuance['server'],
): boolean {
  if (takesOnlyDpop || declared?.dpop_bound_access_tokens_required) return true;
  return Boolean(
    declared?.dpop_signing_alg_values_supported?.length && server.dpop_signing_alg_values_supported?.length,
  );
}

function readResourceMetadata(
  address: string,
  { resourceMetadataUrl }: Challenge,
  fetchFn: typeof fetch,
): Promise<OAuthProtectedResourceMetadata | undefined> {
  return discoverOAuthProtectedResourceMetadata(address, { resourceMetadataUrl }, fetchFn).catch(
    (error: Error) => {
      // Servers from before 2025-06-18 have none, and are their own authorization server.
      if (error instanceof ToolgateError || error.message.startsWith('HTTP 5'))
        throw oauthFailure('Its OAuth metadata could not be read', error);
      return undefined;
    },
  );
}

export async function readServer(
  advertised: string[],
  { issuer: pinned, authorizationEndpoint, tokenEndpoint, clientAuth }: Partial<OAuthSettings>,
  fetchFn: typeof fetch,
): Promise<Issuance['server'] | undefined> {
  const issuer = pinned ?? advertised[0]!;
  try {
    secure(issuer);
    // With a token endpoint that a manager has set, the upstream has no say in the rest either.
    const found = await findMetadata(tokenEndpoint ? [issuer] : advertised, pinned, fetchFn).catch(
      (error: unknown) => {
        if (!tokenEndpoint) throw error;
        return undefined;
      },
    );
    if (!found && !tokenEndpoint) return undefined;
    const token = tokenEndpoint ?? found!.token_endpoint;
    const authorization = secure(authorizationEndpoint ?? found?.authorization_endpoint ?? token);
    // With another token endpoint, the rest of what was found is about another server.
    const known = token === found?.token_endpoint ? found : undefined;
    const vendor = known?.vendor ?? vendorOf({ issuer, authorization_endpoint: authorization });
    // A server may ask for certificates only at other addresses than its usual ones (RFC 8705).
    const aliases = (clientAuth === 'tls_client_auth' && known?.mtls_endpoint_aliases) || {};
    const aliasOf = (name: string): string | undefined =>
      typeof aliases[name] === 'string' ? aliases[name] : undefined;
    const revocation = aliasOf('revocation_endpoint') ?? known?.revocation_endpoint;
    const server = {
      issuer: found?.issuer ?? issuer,
      tenantIssuer: found?.tenantIssuer,
      borrowedFrom: found?.borrowedFrom,
      vendor,
      token_endpoint: secure(tokenEndpoint ?? aliasOf('token_endpoint') ?? token),
      authorization_endpoint: authorization,
      registration_endpoint: known?.registration_endpoint && secure(known.registration_endpoint),
      revocation_endpoint: revocation && secure(revocation),
      dpop_signing_alg_values_supported: known?.dpop_signing_alg_values_supported,
      response_types_supported: known?.response_types_supported ?? ['code'],
      // Entra supports PKCE without saying so.
      code_challenge_methods_supported:
        authorizationEndpoint || vendor === 'entra' ? ['S256'] : found?.code_challenge_methods_supported,
      token_endpoint_auth_methods_supported: known?.token_endpoint_auth_methods_supported,
      scopes_supported: known?.scopes_supported?.filter((scope) => scope === OFFLINE_SCOPE),
      client_id_metadata_document_supported: known?.client_id_metadata_document_supported,
      authorization_response_iss_parameter_supported: found?.authorization_response_iss_parameter_supported,
    };
    if (vendor !== 'entra') return server;
    // Entra's older endpoints do take `resource`, and need nothing else of their own.
    if (new URL(authorization).pathname.endsWith('/oauth2/authorize'))
      return { ...server, vendor: undefined };
    return { ...server, scopes_supported: [OFFLINE_SCOPE] };
  } catch (error) {
    if (error instanceof ToolgateError && error.issuers) throw error;
    throw oauthFailure(`Its authorization server${quote(URL.parse(issuer)?.origin)} cannot be used`, error);
  }
}
