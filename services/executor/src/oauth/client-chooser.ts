import { registerClient, RegistrationRejectedError } from '@modelcontextprotocol/client';
import { Injectable } from '@nestjs/common';
import { SHARED } from '#contracts/catalogue';
import { ToolgateError } from '#contracts/errors';
import { clientDocumentUrl, clientMetadata, redirectUri } from '#contracts/grants';
import type { Connection } from '#contracts/state';
import { Settings } from '#infrastructure/settings';
import { StateFollower } from '#infrastructure/state/state-follower';
import { Vault } from '#infrastructure/vault/vault';
import { readClientCertificate } from '#upstream/credentials/client-certificate';
import { Egress } from '#upstream/egress/egress';
import { quote } from '#upstream/egress/quote';
import type { Grant, Issuance } from '#upstream/oauth/grant';
import { oauthFailure } from '#upstream/oauth/oauth-errors';
import { HealthRecorder } from '../health/health-recorder.js';
import { ClientAuthenticator } from './client-authenticator.js';
import { ComposioBroker } from './composio-broker.js';
import { OAuthStore } from './oauth-store.js';
import { issuanceAt } from './provider-issuance.js';
import { Refusal, TokenEndpoint } from './token-endpoint.js';

type Client = Issuance['client'];
type Server = Issuance['server'];

/** Which OAuth client Toolgate is to an authorization server: pre-registered, by metadata document, or dynamic. */
@Injectable()
export class ClientChooser {
  constructor(
    private readonly settings: Settings,
    private readonly vault: Vault,
    private readonly egress: Egress,
    private readonly store: OAuthStore,
    private readonly state: StateFollower,
    private readonly health: HealthRecorder,
    private readonly authenticator: ClientAuthenticator,
  ) {}

  async choose(connection: Connection, wanted: Omit<Issuance, 'client'>): Promise<Client> {
    const { server } = wanted;
    const clientId = connection.oauth?.clientId;
    await this.checkBorrowed(connection, server);
    if (clientId)
      return this.withPresentSecret(
        connection,
        await this.preregistered(connection, server, { client_id: clientId }),
      );

    // Only the operator knows whether the document can be fetched from outside, so unless told it comes last.
    const document = clientDocumentUrl(this.settings);
    const isDocumentBest =
      this.settings.TOOLGATE_CLIENT_METADATA_URL ??
      (!server.registration_endpoint && document.startsWith('https:'));
    if (server.client_id_metadata_document_supported && isDocumentBest) {
      if (server.borrowedFrom) await this.remember(connection, server, { client_id: document });
      return { client_id: document };
    }
    if (server.registration_endpoint) return this.dynamic(connection, wanted);
    throw new ToolgateError(
      'credential_required',
      `Its authorization server does not let Toolgate register. Register a client there with the redirect URI ${redirectUri(this.settings)}, and set auth.clientId and auth.clientSecret.`,
    );
  }

  async endpoint(
    connection: Connection,
    issuance: Issuance,
    timeoutMs?: number,
  ): Promise<TokenEndpoint | ComposioBroker> {
    const client = await this.withPresentSecret(connection, issuance.client);
    const send = this.fetcherAs(connection, { ...issuance, client }, timeoutMs);
    if (issuance.broker) return new ComposioBroker({ ...issuance, client }, send);
    const words = connection.kind === 'account' ? this.state.index.providerOf(connection).errors : undefined;
    return new TokenEndpoint({ ...issuance, client }, send, words);
  }

  /** Notes whether a request of a pre-registered client was let in. Tokens that are still good would hide a wrong secret. */
  async observed<Value>(connection: Connection, request: Promise<Value>): Promise<Value> {
    if (!connection.oauth?.clientId) return request;
    try {
      const value = await request;
      this.health.noteClient(connection);
      return value;
    } catch (error) {
      if (error instanceof Refusal && error.reason === 'invalid_client')
        this.health.noteClient(
          connection,
          `${error.message} Its client ID or ${proofOf(connection)} is wrong.`,
        );
      throw error;
    }
  }

  /** Vendors retire endpoints, so an account's grant follows its provider's file rather than its own copy. */
  atPresentEndpoints(connection: Connection, grant: Grant): Grant {
    if (connection.kind !== 'account' || grant.broker) return grant;
    const present = issuanceAt(this.state.index.providerOf(connection), connection.tenant);
    return { ...grant, ...present, replaced: grant.replaced?.map((each) => ({ ...each, ...present })) };
  }

  /** A pre-registered client's secret can be replaced while its grants live on. */
  withPresentSecret(connection: Connection, client: Client): Promise<Client> {
    return this.authenticator.present(connection, client);
  }

  /** For requests in the client's name. `issuance.client` must have its present secret. */
  fetcherAs(
    { ownerId }: Connection,
    issuance: Pick<Issuance, 'server' | 'client'>,
    timeoutMs?: number,
  ): typeof fetch {
    return this.authenticator.fetcher(issuance, { isPersonal: ownerId !== null }, timeoutMs);
  }

  /** A server that wants a client certificate may be its own authorization server. */
  fetcher(connection: Connection, timeoutMs?: number): typeof fetch {
    return async (...request) => {
      const certificate = await readClientCertificate(this.vault, connection);
      return this.egress.fetcher(
        { isPersonal: connection.ownerId !== null, certificate },
        timeoutMs,
      )(...request);
    };
  }

  /** Metadata from elsewhere only claims its issuer. The manager's word for that holds for the place where it first was. */
  private async checkBorrowed(connection: Connection, { issuer, borrowedFrom }: Server): Promise<void> {
    const first = borrowedFrom && (await this.store.find('client', connection, SHARED));
    if (!first || first.borrowedFrom === borrowedFrom) return;
    throw new ToolgateError(
      'credential_required',
      `The metadata of its issuer${quote(issuer)} now comes from another place${quote(borrowedFrom)} than at first${quote(first.borrowedFrom ?? issuer)}. If that is right, remove auth.issuer, and confirm it anew.`,
    );
  }

  private remember(connection: Connection, { issuer, borrowedFrom }: Server, client: Client): Promise<void> {
    const registration = { issuer, borrowedFrom, client, redirectUri: redirectUri(this.settings) };
    return this.store.put('client', connection, SHARED, registration);
  }

  /** The upstream names its authorization server, and must not be able to have the client's secret sent elsewhere. */
  private async preregistered(connection: Connection, server: Server, client: Client): Promise<Client> {
    const { issuer } = server;
    const first = await this.store.find('client', connection, SHARED);
    if (!first) await this.remember(connection, server, client);
    else if (first.issuer !== issuer) {
      throw new ToolgateError(
        'credential_required',
        `It now names another authorization server${quote(issuer)} than the one that its client belongs to${quote(first.issuer)}. If that is right, set auth.issuer, with a client of the new one.`,
      );
    }
    return client;
  }

  private async dynamic(connection: Connection, wanted: Omit<Issuance, 'client'>): Promise<Client> {
    const { issuer } = wanted.server;
    const [fetchFn, callback] = [this.fetcher(connection), redirectUri(this.settings)];
    const known = await this.store.find('client', connection, SHARED);
    const isReusable =
      known?.issuer === issuer &&
      'redirect_uris' in known.client &&
      known.redirectUri === callback &&
      covers(known.client, wanted.scope);
    if (isReusable && (await new TokenEndpoint({ ...wanted, client: known.client }, fetchFn).knowsClient()))
      return known.client;

    const registration = {
      metadata: wanted.server,
      clientMetadata: clientMetadata(this.settings),
      scope: wanted.scope,
      fetchFn,
    };
    const { client_id, client_secret, token_endpoint_auth_method, scope } = await registerClient(
      issuer,
      registration,
    ).catch((error: unknown) => {
      if (!(error instanceof RegistrationRejectedError))
        throw oauthFailure('Toolgate could not register', error);
      const advice = `If it takes only known clients, register one with the redirect URI ${callback}, and set auth.clientId.`;
      throw new ToolgateError(
        'upstream_oauth',
        `Its authorization server answered the registration with HTTP ${error.status}${quote(error.body)}. ${advice}`,
      );
    });
    const client = { client_id, client_secret, token_endpoint_auth_method, scope, redirect_uris: [callback] };
    await this.remember(connection, wanted.server, client);
    return client;
  }
}

/** What the connection's client proves itself with, in a word. */
export function proofOf({ oauth }: Connection): string {
  return oauth?.clientAuth
    ? { private_key_jwt: 'key', tls_client_auth: 'certificate' }[oauth.clientAuth]
    : 'secret';
}

/** A server may hold a client to the scope that it registered with. */
function covers(client: Client, wanted = ''): boolean {
  const registered = 'scope' in client ? client.scope?.split(' ') : undefined;
  return !registered || wanted.split(' ').every((scope) => !scope || registered.includes(scope));
}
