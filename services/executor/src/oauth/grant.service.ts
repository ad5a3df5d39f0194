import { computeScopeUnion } from '@modelcontextprotocol/client';
import { Injectable } from '@nestjs/common';
import { authModeOf } from '#auth/auth-modes';
import { oauthSecretPath } from '#auth/grant-path';
import { ToolgateError } from '#contracts/errors';
import type { HealthChanged } from '#contracts/call-health';
import type { GrantRef } from '#contracts/grants';
import type { Input, Output } from '#contracts/rpc/operations';
import type { Connection } from '#contracts/state';
import { subjects } from '#contracts/subjects';
import { log } from '#infrastructure/log';
import { Bus } from '#infrastructure/nats/bus';
import { SingleFlight, within } from '#infrastructure/timing';
import type { Protection } from '#upstream/oauth/authorization-server';
import { newDpopKey } from '#upstream/oauth/dpop';
import { fingerprintOf, type Grant } from '#upstream/oauth/grant';
import { entraClientScope } from '#upstream/oauth/vendors';
import { ClientChooser, proofOf } from './client-chooser.js';
import { GrantRemover } from './grant-remover.js';
import { OAuthStore } from './oauth-store.js';
import { ProtectionFinder } from './protection-finder.js';
import { Refusal, TokenEndpoint } from './token-endpoint.js';

const PATIENCE_MS = 30_000;
/** After a failure, the callers of the next moments get that failure, and the authorization server gets a rest. */
const REST_MS = 1000;
/** Far longer than a caller waits: an answer that nobody takes may hold the only good refresh token. */
const REFRESH_TIMEOUT_MS = 120_000;
const MAX_SCOPE_LENGTH = 4096;

/** What happens to a grant after it has been given: refresh, requests for more scope, and disconnecting. */
@Injectable()
export class GrantService {
  private readonly renewals = new SingleFlight<true>();
  private readonly resting = new Map<string, unknown>();

  constructor(
    private readonly bus: Bus,
    private readonly store: OAuthStore,
    private readonly finder: ProtectionFinder,
    private readonly clients: ClientChooser,
    private readonly remover: GrantRemover,
  ) {}

  /** Resolves when Vault holds something newer than the stale token: a new one, or the reason why there is none. */
  async renew({ stale, ...ref }: Input<'executor.renewGrant'>): Promise<void> {
    const connection = await this.store.connection(ref);
    const key = oauthSecretPath('grant', connection, ref.owner) + stale;
    if (this.resting.has(key)) throw this.resting.get(key);
    const renewal = this.renewals.run(key, () =>
      this.store
        .locked(ref, () => this.renewLocked(connection, ref.owner, stale))
        .then(
          () => true,
          (error: unknown) => {
            this.resting.set(key, error);
            setTimeout(() => this.resting.delete(key), REST_MS).unref();
            throw error;
          },
        ),
    );
    if (!(await within(PATIENCE_MS, renewal)))
      throw new ToolgateError('unavailable', 'Its token is still being renewed. Try again shortly.');
  }

  async wantScope({ scope, ...ref }: Input<'executor.wantScope'>): Promise<void> {
    const connection = await this.store.connection(ref);
    if (authModeOf(connection).signIn !== 'required') return;
    await this.store.locked(ref, async () => {
      const grant = await this.store.find('grant', connection, ref.owner);
      const wantedScope = computeScopeUnion(grant?.wantedScope, scope) ?? '';
      if (grant && wantedScope !== grant.wantedScope && wantedScope.length <= MAX_SCOPE_LENGTH)
        await this.store.updateGrant(connection, ref.owner, { ...grant, wantedScope });
    });
    this.announce(connection, ref.owner);
  }

  /** The tokens are forgotten whether or not the authorization server can be told. */
  async disconnect(ref: GrantRef): Promise<Output<'executor.disconnect'>> {
    const connection = await this.store.connection(ref);
    const outcome = await this.store.locked(ref, async () => {
      const grant = await this.store.find('grant', connection, ref.owner);
      if (!grant) throw new ToolgateError('not_found', `"${connection.label}" is not connected.`);
      const path = oauthSecretPath('grant', connection, ref.owner);
      return this.remover.remove(
        { ...ref, path, isPersonal: connection.ownerId !== null },
        {
          ...this.clients.atPresentEndpoints(connection, grant),
          client: await this.clients.withPresentSecret(connection, grant.client),
        },
      );
    });
    this.bus.publish<GrantRef>(subjects.grantChanged, ref);
    return outcome;
  }

  /**
   * Notes that a provider has declared this access token dead, unless a refresh may still mend that. Resolves to whether
   * the grant now needs its owner.
   */
  giveUp(
    connection: Connection,
    owner: string,
    dead: { accessToken: string; wasNew: boolean; refusal: string },
  ): Promise<boolean> {
    return this.store.locked(
      { workspace: connection.workspace, connectionId: connection.id, owner },
      async () => {
        const grant = await this.store.find('grant', connection, owner);
        if (grant?.accessToken !== dead.accessToken || (grant.refreshToken && !dead.wasNew)) return false;
        await this.store.updateGrant(connection, owner, { ...grant, refusal: dead.refusal });
        this.announce(connection, owner);
        return true;
      },
    );
  }

  private announce({ workspace, id: connectionId }: Connection, owner: string): void {
    this.bus.publish<HealthChanged>(subjects.healthChanged, {
      workspace,
      connectionId,
      memberId: owner || undefined,
    });
  }

  private async renewLocked(connection: Connection, owner: string, stale?: string): Promise<void> {
    const grant = await this.store.find('grant', connection, owner);
    if (grant && (grant.refusal || fingerprintOf(grant) !== stale)) return;
    if (authModeOf(connection).renewal === 'client_credentials')
      return this.obtainOwnToken(connection, owner, grant);
    if (!grant) return;
    const present = this.clients.atPresentEndpoints(connection, grant);
    const renewed = await this.refresh(connection, present);
    await this.store.updateGrant(connection, owner, {
      ...present,
      ...renewed,
    });
    if (renewed.refusal) this.announce(connection, owner);
  }

  private async refresh(connection: Connection, grant: Grant): Promise<Partial<Grant>> {
    if (!grant.refreshToken)
      return { refusal: 'Its token has expired or been revoked, and cannot be refreshed.' };
    try {
      const endpoint = await this.clients.endpoint(connection, grant, REFRESH_TIMEOUT_MS);
      return await this.clients.observed(connection, endpoint.refresh(grant.refreshToken));
    } catch (error) {
      log.warn({ connectionId: connection.id, err: error }, 'Could not refresh a token');
      if (!(error instanceof Refusal)) throw error;
      // With the right secret, a pre-registered client's grants are good again.
      if (error.reason === 'invalid_client' && connection.oauth?.clientAuth)
        throw new ToolgateError(
          error.code,
          `${error.message} A manager must register the client's ${proofOf(connection)} there.`,
        );
      if (error.reason === 'invalid_client' && connection.authSecretId)
        throw new ToolgateError(error.code, `${error.message} A manager must update auth.clientSecret.`);
      return { refusal: error.message };
    }
  }

  private async obtainOwnToken(connection: Connection, owner: string, earlier?: Grant): Promise<void> {
    const { server, resource, ...found } = earlier ?? (await this.finder.find(connection));
    const scope =
      connection.oauth?.scope ??
      ('accessToken' in found ? (found.refreshScope ?? found.scope) : ownScope(found));
    const refreshScope = server.vendor === 'entra' ? scope : undefined;
    const dpopKey =
      'accessToken' in found ? found.dpopKey : found.usesDpop ? await newDpopKey(server) : undefined;
    const issuance = {
      server,
      resource,
      scope,
      refreshScope,
      dpopKey,
      client: await this.clients.choose(connection, { server }),
    };
    const send = this.clients.fetcherAs(connection, issuance);
    const tokens = await new TokenEndpoint(issuance, send).clientCredentials();
    const grant = { ...issuance, ...tokens, connectedAt: earlier?.connectedAt ?? new Date().toISOString() };
    await (earlier
      ? this.store.updateGrant(connection, owner, grant)
      : this.store.put('grant', connection, owner, grant));
  }
}

function ownScope({ defaultScope, scopedResource }: Omit<Protection, 'server'>): string | undefined {
  return scopedResource ? entraClientScope(defaultScope, scopedResource) : defaultScope;
}
