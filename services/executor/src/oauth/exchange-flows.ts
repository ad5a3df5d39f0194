import { Injectable } from '@nestjs/common';
import { decodeProtectedHeader } from 'jose';
import { LRUCache } from 'lru-cache';
import { grantVersion } from '#auth/grant-path';
import { credentialPath, URL_MASK } from '#contracts/credentials';
import { ToolgateError } from '#contracts/errors';
import type { Connection } from '#contracts/state';
import {
  type HandedToken,
  idJagRequest,
  type IdJagTarget,
  JWT_BEARER_GRANT,
  type SubjectTokenType,
  TOKEN_EXCHANGE_GRANT,
  tokenTypeUri,
} from '#contracts/token-exchange';
import { inBackground } from '#infrastructure/log';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { Vault } from '#infrastructure/vault/vault';
import { quote } from '#upstream/egress/quote';
import { type Protection, readServer } from '#upstream/oauth/authorization-server';
import { newDpopKey } from '#upstream/oauth/dpop';
import type { Grant, Issuance } from '#upstream/oauth/grant';
import { entraScope } from '#upstream/oauth/vendors';
import { ClientChooser, proofOf } from './client-chooser.js';
import { ProtectionFinder } from './protection-finder.js';
import type { Words } from './refusal-words.js';
import { Refusal, TokenEndpoint } from './token-endpoint.js';

interface Exchange {
  connection: Connection;
  memberId: string;
  /** The forwarded one. Without it, the person's token from single sign-on is used. */
  userToken?: string;
}

const METADATA_MS = 600_000;
/** RFC 8693 answers a bad subject token with `invalid_request`. None of these is worth a repeat. */
const REFUSALS: Words = {
  fields: ['error'],
  grant: [
    'invalid_request',
    'invalid_target',
    'invalid_scope',
    'invalid_token',
    'access_denied',
    'unsupported_grant_type',
  ],
  client: [],
};

/** The three ways of trading a person's token for one that a server takes. */
@Injectable()
export class ExchangeFlows {
  private readonly known = new LRUCache<string, Protection>({ max: 1000, ttl: METADATA_MS });

  constructor(
    private readonly vault: Vault,
    private readonly rpc: RpcClient,
    private readonly clients: ClientChooser,
    private readonly finder: ProtectionFinder,
  ) {}

  async run(exchange: Exchange): Promise<Grant> {
    const { connection, userToken } = exchange;
    const flows = {
      rfc8693: () => this.rfc8693(exchange),
      on_behalf_of: () => this.onBehalfOf(exchange),
      id_jag: () => this.idJag(exchange),
    };
    return flows[connection.oauth!.flow!]().catch((error: unknown) => {
      this.known.delete(connection.id + grantVersion(connection));
      if (!(error instanceof ToolgateError)) throw error;
      const whose = userToken ? 'The forwarded token' : "The person's single-sign-on token";
      const isOfClient = error instanceof Refusal && error.reason === 'invalid_client';
      const advice = isOfClient ? ` An admin must check the client's id and ${proofOf(connection)}.` : '';
      throw new ToolgateError(error.code, `${whose} could not be exchanged. ${error.message}${advice}`);
    });
  }

  private async rfc8693(exchange: Exchange): Promise<Grant> {
    const { connection } = exchange;
    const { audience, resource, scope, sendResource, subjectTokenType = 'access_token' } = connection.oauth!;
    const { server } = await this.namedServer(connection);
    const client = await this.clients.choose(connection, { server });
    const token = await this.subjectToken(exchange, subjectTokenType, server.token_endpoint);
    // A token that names no target may be good for anything.
    const target = resource ?? (audience || !sendResource ? undefined : nameOf(connection));
    const dpopKey = connection.oauth!.dpop ? await newDpopKey(server) : undefined;
    return this.ask(connection, { server, client, scope, resource: target, dpopKey }, token, {
      grant_type: TOKEN_EXCHANGE_GRANT,
      subject_token: token,
      subject_token_type: tokenTypeUri(subjectTokenType),
      requested_token_type: tokenTypeUri('access_token'),
      ...(audience && { audience }),
    });
  }

  private async onBehalfOf(exchange: Exchange): Promise<Grant> {
    const { connection } = exchange;
    const { resource, audience = resource, scope, subjectTokenType = 'access_token' } = connection.oauth!;
    const { server } = await this.namedServer(connection);
    // Entra documents the secret in the body.
    const client = {
      token_endpoint_auth_method: 'client_secret_post',
      ...(await this.clients.choose(connection, { server })),
    };
    const assertion = await this.subjectToken(exchange, subjectTokenType, server.token_endpoint);
    const dpopKey = connection.oauth!.dpop ? await newDpopKey(server) : undefined;
    const issuance = { server, client, dpopKey, scope: audience ? entraScope(scope, audience) : scope };
    return this.ask(connection, issuance, assertion, {
      grant_type: JWT_BEARER_GRANT,
      assertion,
      requested_token_use: 'on_behalf_of',
    });
  }

  private async idJag(exchange: Exchange): Promise<Grant> {
    const { connection } = exchange;
    const found = await this.remembered(connection, () => this.finder.find(connection));
    const { server, resource } = found;
    await this.checkIsIssuers(connection, server);
    const scope = connection.oauth!.scope ?? found.defaultScope;
    const client = await this.clients.choose(connection, { server });
    const assertion = await this.obtainIdJag(exchange, { audience: server.issuer, resource, scope });
    // A provider that ignores the requested type gives a token that is not meant for another party.
    if (!isIdJag(assertion))
      throw new ToolgateError('upstream_oauth', 'The identity provider gave no ID-JAG.');
    const dpopKey = found.usesDpop ? await newDpopKey(server) : undefined;
    return this.ask(connection, { server, client, resource, scope, dpopKey }, assertion, {
      grant_type: JWT_BEARER_GRANT,
      assertion,
    });
  }

  /** The identity provider agrees to an audience. What it gives must go to that issuer, not to whoever claims its name. */
  private async checkIsIssuers(connection: Connection, server: Issuance['server']): Promise<void> {
    const { issuer, token_endpoint: endpoint, borrowedFrom } = server;
    if (new URL(endpoint).origin === new URL(issuer).origin) return;
    if (!borrowedFrom && !connection.oauth!.tokenEndpoint) return;
    const own = await readServer([issuer], { issuer }, this.clients.fetcher(connection));
    if (own?.token_endpoint === endpoint) return;
    throw new ToolgateError(
      'forbidden',
      `The token endpoint${quote(endpoint)} is neither at the origin of the issuer${quote(issuer)} nor named by it.`,
    );
  }

  private async obtainIdJag(exchange: Exchange, target: IdJagTarget): Promise<string> {
    const { connection, memberId, userToken } = exchange;
    const { workspace, oauth, authSecretId } = connection;
    const { idpClientId, idpTokenEndpoint: endpoint, hasIdpClientSecret } = oauth!;
    if (!idpClientId || !endpoint)
      return this.take(
        workspace,
        await this.rpc.call('registry.idJag', { workspace, memberId, target, userToken }),
      );

    const secrets = hasIdpClientSecret
      ? await this.vault.find<{ idpClientSecret: string }>(credentialPath(workspace, authSecretId!))
      : undefined;
    const issuance = {
      server: {
        issuer: new URL(endpoint).origin,
        token_endpoint: endpoint,
        authorization_endpoint: endpoint,
        response_types_supported: [],
        token_endpoint_auth_methods_supported: ['client_secret_post'],
      },
      client: { client_id: idpClientId, client_secret: secrets?.idpClientSecret },
    };
    const idToken = await this.subjectToken(exchange, 'id_token', endpoint);
    const parameters = { grant_type: TOKEN_EXCHANGE_GRANT, ...idJagRequest(idToken, target) };
    const given = await this.ask(connection, issuance, idToken, parameters).catch((error: ToolgateError) => {
      throw new ToolgateError(error.code, `The identity provider gave no ID-JAG. ${error.message}`);
    });
    return given.accessToken;
  }

  private async ask(
    connection: Connection,
    issuance: Issuance,
    sent: string,
    parameters: Record<string, string>,
  ): Promise<Grant> {
    const endpoint = new TokenEndpoint(issuance, this.clients.fetcherAs(connection, issuance), REFUSALS);
    const { refreshToken, ...tokens } = await endpoint.grant(parameters, sent);
    if (tokens.accessToken === sent)
      throw new ToolgateError('upstream_oauth', 'Its authorization server gave the same token back.');
    // Nothing is refreshed or revoked later, so the client's secret is not stored beside the token.
    const client = { client_id: issuance.client.client_id };
    const { server, dpopKey } = issuance;
    return { server, client, dpopKey, ...tokens, connectedAt: new Date().toISOString() };
  }

  private async subjectToken(
    { connection: { workspace }, memberId, userToken }: Exchange,
    type: SubjectTokenType,
    endpoint: string,
  ): Promise<string> {
    if (userToken) return userToken;
    const request = { workspace, memberId, type, endpoint };
    return this.take(workspace, await this.rpc.call('registry.signOnToken', request));
  }

  private async take(workspace: string, { secretId }: HandedToken): Promise<string> {
    const path = credentialPath(workspace, secretId);
    const { token } = (await this.vault.read(path)) as { token: string };
    inBackground('destroy a handed token; the registry does so later', this.vault.destroy(path));
    return token;
  }

  /** The one that an admin has named. The upstream has no say in it. */
  private namedServer(connection: Connection): Promise<Protection> {
    const { issuer, tokenEndpoint } = connection.oauth!;
    return this.remembered(connection, async () => {
      const place = issuer ?? new URL(tokenEndpoint!).origin;
      const server = await readServer([place], { issuer, tokenEndpoint }, this.clients.fetcher(connection));
      if (server) return { server };
      throw new ToolgateError(
        'upstream_oauth',
        `Its issuer${quote(issuer)} publishes no metadata. An admin must set auth.tokenEndpoint.`,
      );
    });
  }

  private async remembered(connection: Connection, find: () => Promise<Protection>): Promise<Protection> {
    const key = connection.id + grantVersion(connection);
    const known = this.known.get(key);
    if (known) return known;
    const found = await find();
    this.known.set(key, found);
    return found;
  }
}

function isIdJag(token: string): boolean {
  try {
    return /^(application\/)?oauth-id-jag\+jwt$/i.test(decodeProtectedHeader(token).typ ?? '');
  } catch {
    return false;
  }
}

/** A path that may hold a secret stays out of it. */
function nameOf({ url }: Connection): string {
  const { origin, pathname } = new URL(url);
  return pathname.includes(URL_MASK) ? origin : origin + pathname;
}
