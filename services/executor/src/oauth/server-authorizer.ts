import { computeScopeUnion } from '@modelcontextprotocol/client';
import { Injectable } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import { predatesScope, redirectUri } from '#contracts/grants';
import type { Connection } from '#contracts/state';
import { Settings } from '#infrastructure/settings';
import type { Protection } from '#upstream/oauth/authorization-server';
import { newDpopKey } from '#upstream/oauth/dpop';
import type { Grant } from '#upstream/oauth/grant';
import { oauthFailure } from '#upstream/oauth/oauth-errors';
import { entraScope, OFFLINE_SCOPE } from '#upstream/oauth/vendors';
import { addParameters, authorizationRequest } from './authorization-request.js';
import { ClientChooser } from './client-chooser.js';
import { type Authorization, OAuthStore } from './oauth-store.js';
import { ProtectionFinder } from './protection-finder.js';

/** Begins the sign-in for an MCP server, at the authorization server that it names. */
@Injectable()
export class ServerAuthorizer {
  constructor(
    private readonly settings: Settings,
    private readonly store: OAuthStore,
    private readonly finder: ProtectionFinder,
    private readonly clients: ClientChooser,
  ) {}

  async begin(connection: Connection, owner: string, state: string): Promise<Authorization> {
    const protection = await this.finder.find(connection);
    const { server, resource } = protection;
    if (!server.code_challenge_methods_supported?.includes('S256')) {
      throw new ToolgateError(
        'upstream_oauth',
        'Its authorization server does not declare PKCE with S256. If you know that it supports it, set auth.authorizationEndpoint.',
      );
    }
    // A scope that a manager has set is also the most that an upstream can get.
    const grant = await this.store.find('grant', connection, owner);
    const earlier = grant && !predatesScope(connection, grant.connectedAt) ? grant : undefined;
    const needed = connection.oauth?.scope ?? suggestedScope(protection, earlier);
    const scope = needed && forRefreshToken(needed, server);
    const client = await this.clients.choose(connection, { server, resource, scope });
    const refreshScope = server.vendor === 'entra' ? scope : undefined;
    const dpopKey = protection.usesDpop ? await newDpopKey(server) : undefined;
    const issuance = { server, client, resource, scope, refreshScope, dpopKey };

    const { url, codeVerifier } = await authorizationRequest(
      issuance,
      redirectUri(this.settings),
      state,
    ).catch((error: unknown) =>
      Promise.reject(oauthFailure('Its authorization server cannot be used', error)),
    );
    // Google and some others have this in place of the scope. A server must ignore a parameter that it does not know.
    if (!server.scopes_supported?.includes(OFFLINE_SCOPE)) addParameters(url, { access_type: 'offline' });
    // Without the prompt, Google gives a refresh token only at a person's first sign-in.
    if (server.vendor === 'google') addParameters(url, { prompt: 'consent' });
    return { url: url.href, ...issuance, codeVerifier };
  }
}

/** What the upstream asks for, with what it has had and wanted before. */
function suggestedScope(
  { server, defaultScope, scopedResource }: Protection,
  earlier?: Grant,
): string | undefined {
  const widened =
    earlier?.server.issuer === server.issuer
      ? [earlier.refreshScope ?? earlier.scope, earlier.wantedScope]
      : [];
  const scope = computeScopeUnion(defaultScope, ...widened);
  return scopedResource ? entraScope(scope, scopedResource) : scope;
}

/** Only for a scope that is not empty: asked for alone, `offline_access` would take the place of the server's default. */
function forRefreshToken(scope: string, { vendor, scopes_supported: offered }: Protection['server']): string {
  if (offered?.includes(OFFLINE_SCOPE)) return computeScopeUnion(scope, OFFLINE_SCOPE)!;
  // Google refuses a request that has it.
  const isRefused = (each: string): boolean => vendor === 'google' && each === OFFLINE_SCOPE;
  return scope
    .split(' ')
    .filter((each) => !isRefused(each))
    .join(' ');
}
