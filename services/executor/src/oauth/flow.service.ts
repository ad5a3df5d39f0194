import { randomBytes } from 'node:crypto';
import { validateAuthorizationResponseIssuer } from '@modelcontextprotocol/client';
import { Injectable } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import { type Callback, type GrantRef, predatesScope, redirectUri, refOfState } from '#contracts/grants';
import { digestJson } from '#contracts/json';
import { hashKey } from '#contracts/keys';
import type { Input, Output } from '#contracts/rpc/operations';
import type { Connection } from '#contracts/state';
import { subjects } from '#contracts/subjects';
import { log } from '#infrastructure/log';
import { Bus } from '#infrastructure/nats/bus';
import { Settings } from '#infrastructure/settings';
import { quote } from '#upstream/egress/quote';
import type { Grant, Issuance } from '#upstream/oauth/grant';
import { oauthFailure } from '#upstream/oauth/oauth-errors';
import { withAnyTenant } from '#upstream/oauth/vendors';
import { HealthRecorder } from '../health/health-recorder.js';
import { AccountAuthorizer } from './account-authorizer.js';
import { ClientChooser, proofOf } from './client-chooser.js';
import { ComposioBroker } from './composio-broker.js';
import { type Flow, OAuthStore } from './oauth-store.js';
import { endsOtherGrants, revokeGrant } from './revocation.js';
import { ServerAuthorizer } from './server-authorizer.js';
import { Refusal, type Tokens } from './token-endpoint.js';

const FLOW_MS = 15 * 60_000;
const DOUBLE_CLICK_MS = 3000;
const MAX_REPLACED = 20;

/** The authorization code flow. All that it must remember is in Vault, so any replica can finish it. */
@Injectable()
export class FlowService {
  constructor(
    private readonly settings: Settings,
    private readonly bus: Bus,
    private readonly store: OAuthStore,
    private readonly clients: ClientChooser,
    private readonly accounts: AccountAuthorizer,
    private readonly servers: ServerAuthorizer,
    private readonly health: HealthRecorder,
  ) {}

  /** Replaces the owner's earlier flow, unless the same person has started that a moment ago, as by a double click. */
  start({
    startedBy,
    sessionHost,
    ...ref
  }: Input<'executor.startConnecting'>): Promise<Output<'executor.startConnecting'>> {
    const { workspace, connectionId, owner } = ref;
    return this.store.lockedForStart(ref, async () => {
      const connection = await this.store.connection(ref);
      const asking = { startedBy, sessionHost, settingsDigest: settingsDigestOf(connection) };
      const earlier = await this.store.find('flow', connection, owner);
      if (earlier && isRepeatOf(earlier, asking)) return { authorizationUrl: earlier.url };

      const state = [workspace, connectionId, owner, randomBytes(32).toString('base64url')].join('.');
      const authorization = await (connection.kind === 'account'
        ? this.accounts.begin(connection, owner, state)
        : this.servers.begin(connection, owner, state));
      const flow = {
        ...authorization,
        ...asking,
        expiresAt: Date.now() + FLOW_MS,
        stateHash: hashKey(state),
      };
      await this.store.locked(ref, () => this.store.put('flow', connection, owner, flow));
      return { authorizationUrl: flow.url };
    });
  }

  /** `memberId` is the person whose browser brought the answer. */
  async finish({
    callback,
    memberId,
    isForwarded,
  }: Input<'executor.finishConnecting'>): Promise<Output<'executor.finishConnecting'>> {
    const ref = refOfState(callback.state);
    if (!ref) throw unknownFlow();
    const { owner } = ref;
    const connection = await this.store.connection(ref).catch(() => Promise.reject(unknownFlow()));
    if (await this.hasMadeGrant(connection, owner, callback)) return { ...ref, isRepeat: true };
    // Anybody can come here, and must not be able to hold up the grant's lock.
    const flow = await this.flowOf(connection, owner, callback);
    if (flow.sessionHost && flow.startedBy !== memberId && !isForwarded)
      return { forwardTo: flow.sessionHost };

    const isRepeat = await this.store.locked(ref, async () => {
      // The same answer may have come twice at once.
      if (await this.hasMadeGrant(connection, owner, callback)) return true;
      const { url, settingsDigest, codeVerifier, expiresAt, startedBy, sessionHost, ...issuance } =
        await this.flowOf(connection, owner, callback);
      await this.store.drop('flow', connection, owner);
      // Otherwise one person could have another sign in for them, and get that person's account.
      if (startedBy && startedBy !== memberId) {
        throw new ToolgateError(
          'forbidden',
          'Only the person who started this can finish it, in a browser in which they are signed in to Toolgate. It has been cancelled.',
        );
      }
      if (predatesScope(connection, expiresAt - FLOW_MS))
        throw new ToolgateError('conflict', 'Its OAuth scopes were changed during this sign-in.');
      const tokens = await this.redeem(connection, issuance, codeVerifier, callback);
      const { replaced: older = [], ...earlier } = (await this.store.find('grant', connection, owner)) ?? {};
      const replaced = 'accessToken' in earlier ? [...older, earlier as Grant] : [];
      const oldest = replaced.length > MAX_REPLACED && replaced.shift();
      if (oldest && !endsOtherGrants(oldest))
        await revokeGrant(
          { ...oldest, client: await this.clients.withPresentSecret(connection, oldest.client) },
          (each) => this.clients.fetcherAs(connection, each),
        );
      await this.store.put('grant', connection, owner, {
        replaced,
        ...issuance,
        ...tokens,
        connectedAt: new Date().toISOString(),
      });
      return false;
    });
    if (isRepeat) return { ...ref, isRepeat };
    this.bus.publish<GrantRef>(subjects.grantChanged, ref);
    await this.health
      .noteSignIn(connection, owner)
      .catch((error: unknown) =>
        log.warn({ err: error }, 'Could not note a sign-in in the health of its connection'),
      );
    return ref;
  }

  private async redeem(
    connection: Connection,
    issuance: Issuance,
    codeVerifier: string,
    callback: Callback,
  ): Promise<Tokens> {
    const endpoint = await this.clients.endpoint(connection, issuance);
    // Composio is asked how the sign-in ended; what the browser brings is not believed.
    if (endpoint instanceof ComposioBroker) return endpoint.refresh(codeVerifier);
    const iss = issuerOf(callback, issuance);
    const authorizationCode = codeOf({ ...callback, iss }, issuance.server);
    const answer = { authorizationCode, iss, codeVerifier, redirectUri: redirectUri(this.settings) };
    return this.clients.observed(connection, endpoint.exchange(answer)).catch((error: unknown) => {
      if (!(error instanceof Refusal) || error.reason !== 'invalid_client' || !connection.authSecretId)
        throw error;
      throw new ToolgateError(
        error.code,
        `${error.message} The client ID or ${proofOf(connection)} in its settings is wrong.`,
      );
    });
  }

  private async hasMadeGrant(connection: Connection, owner: string, { state }: Callback): Promise<boolean> {
    const grant = await this.store.find('grant', connection, owner);
    return (
      grant?.stateHash === hashKey(state) && !grant.refusal && !predatesScope(connection, grant.connectedAt)
    );
  }

  private async flowOf(connection: Connection, owner: string, { state }: Callback): Promise<Flow> {
    const flow = await this.store.find('flow', connection, owner);
    if (flow?.stateHash !== hashKey(state) || flow.expiresAt < Date.now()) throw unknownFlow();
    return flow;
  }
}

/** It is the same before and after a server that was added by its URL alone turns to OAuth. */
function settingsDigestOf({ oauth, authSecretId, scopeChangedAt }: Connection): string {
  const { scope = null, sendResource = true, dpop = null } = oauth ?? {};
  return digestJson([scope, sendResource, authSecretId, scopeChangedAt, dpop]);
}

function isRepeatOf(flow: Flow, asking: Pick<Flow, 'startedBy' | 'sessionHost' | 'settingsDigest'>): boolean {
  return (
    Date.now() - (flow.expiresAt - FLOW_MS) < DOUBLE_CLICK_MS &&
    flow.startedBy === asking.startedBy &&
    flow.sessionHost === asking.sessionHost &&
    flow.settingsDigest === asking.settingsDigest
  );
}

/** The `iss` of an answer, in the spelling that it is compared in. */
function issuerOf({ iss }: Callback, { server, quirks }: Issuance): string | undefined {
  // A provider's file need not know its issuer's name.
  if (!iss || quirks?.hasIssuer === false) return undefined;
  return [iss, withAnyTenant(iss)].includes(server.tenantIssuer ?? '') ? server.issuer : iss;
}

/** An answer from the wrong issuer is not believed, even if it is an error (RFC 9207). */
function codeOf({ code, iss, error, error_description }: Callback, server: Flow['server']): string {
  try {
    const issParameterSupported = server.authorization_response_iss_parameter_supported === true;
    validateAuthorizationResponseIssuer({ iss, expectedIssuer: server.issuer, issParameterSupported });
  } catch (mismatch) {
    throw oauthFailure('The answer does not come from the expected authorization server', mismatch);
  }
  if (code && !error) return code;
  const advice =
    error === 'invalid_target' ? ' If it takes no "resource", set auth.sendResource to false.' : '';
  throw new ToolgateError(
    'forbidden',
    `The authorization server gave no access${quote([error, error_description].filter(Boolean).join(': '))}.${advice}`,
  );
}

function unknownFlow(): ToolgateError {
  return new ToolgateError(
    'invalid_request',
    'This attempt to connect has expired, is finished already, or was replaced by a newer one.',
  );
}
