import { Injectable } from '@nestjs/common';
import type { Person, Sources } from '#auth/auth-mode';
import { authModeOf, isPerPerson, ownerOf, takesOwnCredential, usesUserToken } from '#auth/auth-modes';
import { SHARED } from '#contracts/catalogue';
import { authSecretSchema, credentialPath, urlSecretSchema } from '#contracts/credentials';
import { ToolgateError } from '#contracts/errors';
import { lacksToken } from '#contracts/token-exchange';
import { withoutIdentityHeader } from '#contracts/identity-assertions';
import { type Connection, plainHeadersOf } from '#contracts/state';
import type { UpstreamTenant } from '#infrastructure/memory-budget';
import { StateFollower } from '#infrastructure/state/state-follower';
import { SingleFlight } from '#infrastructure/timing';
import { Egress } from '../egress/egress.js';
import { findProtection } from '../oauth/authorization-server.js';
import { ExchangeReader } from '../oauth/exchange-reader.js';
import { GrantReader } from '../oauth/grant-reader.js';
import { authorizationOf, type Token } from '../oauth/grant.js';
import { checkCertificate, readClientCertificate } from './client-certificate.js';
import { type Credential, withHeaders } from './credential.js';
import { DpopProver } from './dpop-prover.js';
import { hostedCredential, readHostedSecrets } from './hosted-credential.js';
import { assertIdentity, Statements } from './identity-assertion.js';
import { secretsOfHeaders, secretsOfUrl } from './masking.js';
import { OwnCredentials } from './own-credentials.js';
import { SecretReader } from '../secrets/secret-reader.js';

/** Reads a credential from Vault for each call, and applies it as the connection's auth mode says. */
@Injectable()
export class CredentialReader {
  private readonly dpop = new DpopProver();
  private readonly reads = new SingleFlight<Credential>();
  private readonly hostedReads = new SingleFlight<string[]>();

  constructor(
    private readonly secrets: SecretReader,
    private readonly state: StateFollower,
    private readonly egress: Egress,
    private readonly grants: GrantReader,
    private readonly exchanges: ExchangeReader,
    private readonly statements: Statements,
    private readonly own: OwnCredentials,
  ) {}

  /** `approval` is the id of the one under which a call runs. */
  read(connection: Connection, person: Person = {}, approval?: string): Promise<Credential> {
    const reading = this.readByMode(connection, person);
    if (!connection.assertIdentity) return reading;
    const subject = { ids: person.ids, approval };
    return reading.then((credential) => assertIdentity(credential, connection, subject, this.statements));
  }

  private async readByMode(connection: Connection, person: Person): Promise<Credential> {
    const { workspace, id } = connection;
    if (connection.program) {
      const program = this.own.program(connection, person.memberId);
      const key = [id, ...Object.values(program.secrets).map(({ secretId }) => secretId)].join(' ');
      const secrets = await this.hostedReads.run(key, () =>
        readHostedSecrets(this.secrets, workspace, program),
      );
      return hostedCredential(connection, program, person, secrets);
    }
    this.check(connection, person);
    const tenant: UpstreamTenant = [workspace, person.id ?? id, id];
    const forCaller = (shared: Credential): Credential => ({
      ...shared,
      tenant,
      plainHeaders: plainHeadersOf(connection),
    });
    const stored = (secretId: string | null): Promise<Credential> =>
      this.readStored(connection, secretId).then(forCaller);
    const sources: Sources<Credential> = {
      url: () => stored(null),
      storedHeaders: () =>
        connection.authGrant
          ? this.own.headers(connection, person.memberId, stored)
          : stored(connection.authSecretId),
      withHeaders,
      withGrant: (base) => this.withGrant(base, connection, ownerOf(connection, person.memberId)!),
      withExchangedToken: (base) => this.withExchangedToken(base, connection, person),
      noticingOAuth: (base) => this.noticingOAuth(base, connection),
    };
    return authModeOf(connection).apply(sources, person);
  }

  /** The server's whole URL and its plain headers, with no credential beside it. */
  async readUrl(connection: Connection): Promise<Credential> {
    const url = { ...(await this.readStored(connection, null)), plainHeaders: plainHeadersOf(connection) };
    return connection.assertIdentity ? assertIdentity(url, connection, {}, this.statements) : url;
  }

  /** Throws if a person or their token is needed and is missing, or the token may not go to this server. */
  check(connection: Connection, { memberId, userToken }: Person): void {
    const { workspace, url, label } = connection;
    const { signIn, forwardsUserToken, exchangesUserToken } = authModeOf(connection);
    if ((signIn === 'required' || exchangesUserToken) && isPerPerson(connection) && !memberId)
      throw new ToolgateError(
        'credential_required',
        `"${label}" acts as a person, and this call is made for none.`,
      );
    if (!usesUserToken(connection)) return;
    if (!this.state.index.workspaces.get(workspace)?.tokenForwardingOrigins.includes(new URL(url).origin)) {
      throw new ToolgateError(
        'forbidden',
        `The origin of "${label}" is not among the workspace's tokenForwardingOrigins.`,
      );
    }
    if (forwardsUserToken && !userToken)
      throw new ToolgateError(
        'credential_required',
        `"${label}" needs the person's token, and none came with the call.`,
      );
  }

  /** Throws if somebody must first sign in to the upstream. Other faults may have passed by the time of the call. */
  async checkConnected(connection: Connection, person: Person): Promise<void> {
    if (takesOwnCredential(connection)) this.own.require(connection, person.memberId);
    const { signIn, exchangesUserToken } = authModeOf(connection);
    if (signIn !== 'required' && !exchangesUserToken) return;
    await this.read(connection, person).catch((error: ToolgateError) => {
      if (error.connect || (exchangesUserToken && lacksToken(error))) throw error;
    });
  }

  private async withGrant(stored: Credential, connection: Connection, owner: string): Promise<Credential> {
    let token = await this.grants.read(connection, owner);
    const bearing = (credential: Credential): Credential => {
      const { brokered } = token;
      return brokered
        ? { ...withHeaders(credential, { key: brokered.client.client_secret! }), headers: {}, brokered }
        : { ...withHeaders(credential, { authorization: authorizationOf(token) }), brokered };
    };
    // Providers answer 401 for single endpoints too, so one caller's request must not disconnect an account.
    const replacement = (isRetry: boolean): Promise<Token | undefined> | undefined => {
      if (connection.kind !== 'account') return this.grants.replace(connection, owner, token, isRetry);
      return token.hasRefreshToken
        ? this.grants.renewUnlessFutile(connection, owner, token, isRetry)
        : undefined;
    };
    const credential: Credential = {
      ...bearing(this.dpop.addTo(stored, () => token)),
      onRefused: async (status, { error, scope }, isRetry) => {
        if (error === 'insufficient_scope' && scope)
          throw await this.grants.lacksScope(connection, owner, scope);
        const renewed = status === 401 && (await replacement(isRetry));
        if (!renewed) return false;
        token = renewed;
        Object.assign(credential, bearing(credential));
        return true;
      },
    };
    return credential;
  }

  private async withExchangedToken(
    stored: Credential,
    connection: Connection,
    person: Person,
  ): Promise<Credential> {
    let token = await this.exchanges.read(connection, person);
    const bearing = (credential: Credential): Credential =>
      withHeaders(credential, { authorization: authorizationOf(token) });
    const credential: Credential = {
      ...bearing(this.dpop.addTo(stored, () => token)),
      onRefused: async (status, _challenge, isRetry) => {
        if (status !== 401) return false;
        if (isRetry)
          throw new ToolgateError(
            'upstream_unauthorized',
            'It refuses even a newly exchanged token. An admin must check auth.audience and auth.scope.',
          ).withRan('no');
        token = await this.exchanges.exchange(connection, person, token);
        Object.assign(credential, bearing(credential));
        return true;
      },
    };
    return credential;
  }

  private noticingOAuth(stored: Credential, connection: Connection): Credential {
    return {
      ...stored,
      onRefused: async (status, challenge) => {
        if (status !== 401) return false;
        const reason = await findProtection(stored.url, challenge, {}, this.egress.fetcher(stored)).then(
          (protection) => protection && 'It needs OAuth.',
          // The page to connect is also where a manager confirms an issuer.
          (error: ToolgateError) =>
            error.issuers ? `It needs OAuth. ${error.message}` : Promise.reject(error),
        );
        if (reason) throw this.grants.needsOwner(connection, SHARED, reason);
        return false;
      },
    };
  }

  private readStored(connection: Connection, authSecretId: string | null): Promise<Credential> {
    const { id, url, urlSecretId } = connection;
    return this.reads.run(
      `${id} ${url} ${urlSecretId} ${authSecretId} ${connection.clientCertificate?.secretId}`,
      () => this.readFromVault(connection, authSecretId),
    );
  }

  private async readFromVault(connection: Connection, authSecretId: string | null): Promise<Credential> {
    const read = (id: string): Promise<unknown> =>
      this.secrets.read(credentialPath(connection.workspace, id));
    const { urlSecretId } = connection;
    const [urlSecret, authSecret, certificate] = await Promise.all([
      urlSecretId ? read(urlSecretId).then(urlSecretSchema.parse) : undefined,
      authSecretId ? read(authSecretId).then(authSecretSchema.parse) : undefined,
      connection.clientCertificate ? readClientCertificate(this.secrets, connection) : undefined,
    ]);
    const url = new URL(urlSecret?.url ?? connection.url);
    if (certificate) checkCertificate(connection, certificate, url);
    if (authSecret && !authSecret.origins.includes(url.origin)) {
      throw new ToolgateError(
        'credential_required',
        'Its credential was stored for another origin. Enter it again.',
      );
    }
    const secrets = [
      ...(urlSecret ? secretsOfUrl(url) : []),
      ...secretsOfHeaders({ key: authSecret?.key ?? '' }),
    ];
    return withHeaders(
      {
        url,
        tenant: [connection.workspace, connection.id, connection.id],
        isPersonal: connection.ownerId !== null,
        certificate,
        headers: {},
        secrets,
      },
      withoutIdentityHeader(authSecret?.headers ?? {}),
    );
  }
}
