import { Injectable } from '@nestjs/common';
import { authModeOf } from '#auth/auth-modes';
import { oauthSecretPath } from '#auth/grant-path';
import { ToolgateError } from '#contracts/errors';
import { authorizationRequired, type GrantRef, predatesScope } from '#contracts/grants';
import type { Connection } from '#contracts/state';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { Settings } from '#infrastructure/settings';
import { SingleFlight } from '#infrastructure/timing';
import { SecretReader } from '../secrets/secret-reader.js';
import { quote } from '../egress/quote.js';
import { fingerprintOf, isPast, type Token, tokenOf } from './grant.js';

/** How long a server that refused even a new token causes no further refresh. */
const FUTILE_MS = 10_000;

/** Gives a grant's current token. Whatever changes a grant is asked of an executor, which does it once for everybody. */
@Injectable()
export class GrantReader {
  private readonly renewals = new SingleFlight<Token>();
  private readonly refusedWhenNew = new Set<string>();

  constructor(
    private readonly settings: Settings,
    private readonly secrets: SecretReader,
    private readonly rpc: RpcClient,
  ) {}

  async read(connection: Connection, owner: string): Promise<Token> {
    const path = oauthSecretPath('grant', connection, owner);
    const stored = await this.secrets.findTokens(path, tokenOf);
    if (!stored && authModeOf(connection).renewal === 'client_credentials')
      return this.renew(connection, owner);
    const token = this.usable(connection, owner, stored);
    if (!isPast(token.renewAt)) return token;
    return this.renew(connection, owner, token).catch((error: ToolgateError) => {
      if (error.code === 'authorization_required' || isPast(token.expiresAt)) throw error;
      return token;
    });
  }

  /** After a 401: the token to try next, or the reason why there is none. */
  async replace(connection: Connection, owner: string, refused: Token, wasNew: boolean): Promise<Token> {
    const renewed = await this.renewUnlessFutile(connection, owner, refused, wasNew);
    if (!renewed) throw this.needsOwner(connection, owner, 'It refuses even a new token.');
    return renewed;
  }

  async renewUnlessFutile(
    connection: Connection,
    owner: string,
    refused: Token,
    wasNew: boolean,
  ): Promise<Token | undefined> {
    const key = connection.id + owner + refused.connectedAt;
    if (this.refusedWhenNew.has(key)) return undefined;
    if (!wasNew) return this.renew(connection, owner, refused);
    this.refusedWhenNew.add(key);
    setTimeout(() => this.refusedWhenNew.delete(key), FUTILE_MS).unref();
    return undefined;
  }

  /** After a 403 that names a scope: the next sign-in asks for that too. */
  async lacksScope(connection: Connection, owner: string, scope: string): Promise<ToolgateError> {
    await this.rpc.call('executor.wantScope', { ...refOf(connection, owner), scope });
    return this.needsOwner(connection, owner, `It needs more permissions${quote(scope)} for this.`);
  }

  needsOwner(connection: Connection, owner: string, reason: string): ToolgateError {
    return authModeOf(connection).renewal === 'client_credentials'
      ? new ToolgateError('upstream_unauthorized', `${reason} A manager must update the server's auth.`)
      : authorizationRequired(this.settings.TOOLGATE_ADMIN_URL, connection, owner, reason);
  }

  private renew(connection: Connection, owner: string, stale?: Token): Promise<Token> {
    const path = oauthSecretPath('grant', connection, owner);
    const fingerprint = stale && fingerprintOf(stale);
    return this.renewals.run(path + fingerprint, async () => {
      await this.rpc
        .call('executor.renewGrant', { ...refOf(connection, owner), stale: fingerprint })
        .catch((error: ToolgateError) => {
          throw error.withRan('no');
        });
      return this.usable(connection, owner, await this.secrets.findRenewedTokens(path, tokenOf));
    });
  }

  private usable(connection: Connection, owner: string, token?: Token): Token {
    if (token && predatesScope(connection, token.connectedAt))
      throw this.needsOwner(connection, owner, 'Its OAuth scopes have been changed since it was connected.');
    if (token && !token.refusal) return token;
    throw this.needsOwner(connection, owner, token?.refusal ?? 'It has not been connected yet.');
  }
}

function refOf({ workspace, id }: Connection, owner: string): GrantRef {
  return { workspace, connectionId: id, owner };
}
