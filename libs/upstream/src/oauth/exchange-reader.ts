import { Injectable } from '@nestjs/common';
import type { Person } from '#auth/auth-mode';
import { grantVersion, oauthSecretPath } from '#auth/grant-path';
import { ToolgateError } from '#contracts/errors';
import { hashKey } from '#contracts/keys';
import type { Connection } from '#contracts/state';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { SingleFlight } from '#infrastructure/timing';
import { SecretReader } from '../secrets/secret-reader.js';
import { fingerprintOf, type Grant, isPast, type Token, tokenOf } from './grant.js';

/** One person's tokens for one server, oldest first, by `subjectOf` what each was given for. */
export type ExchangedTokens = Record<string, Grant>;

/** A token serves only calls that bring what it was exchanged for. */
export function subjectOf(userToken?: string): string {
  return userToken ? `forwarded ${hashKey(userToken)}` : 'sign-on';
}

function tokensOf(stored: ExchangedTokens): Record<string, Token> {
  return Object.fromEntries(Object.entries(stored).map(([subject, grant]) => [subject, tokenOf(grant)]));
}

/** Gives a person's exchanged token. The exchange is asked of an executor, which does it once for all replicas. */
@Injectable()
export class ExchangeReader {
  private readonly exchanges = new SingleFlight<Token>();

  constructor(
    private readonly secrets: SecretReader,
    private readonly rpc: RpcClient,
  ) {}

  async read(connection: Connection, person: Person): Promise<Token> {
    const path = oauthSecretPath('exchange', connection, person.memberId!);
    const stored = await this.secrets.findTokens(path, tokensOf);
    const token = stored?.[subjectOf(person.userToken)];
    return token && !isPast(token.renewAt) ? token : this.exchange(connection, person);
  }

  exchange(connection: Connection, { memberId, userToken }: Person, refused?: Token): Promise<Token> {
    const { workspace, id: connectionId } = connection;
    const path = oauthSecretPath('exchange', connection, memberId!);
    const [subject, stale] = [subjectOf(userToken), refused && fingerprintOf(refused)];
    return this.exchanges.run([path, subject, stale].join(), async () => {
      const ref = { workspace, connectionId, owner: memberId! };
      await this.rpc
        .call('executor.exchangeToken', { ...ref, version: grantVersion(connection), userToken, stale })
        .catch((error: ToolgateError) => {
          throw error.withRan('no');
        });
      const token = (await this.secrets.findRenewedTokens(path, tokensOf))?.[subject];
      if (token) return token;
      throw new ToolgateError('unavailable', 'Its token was dropped meanwhile. Try again.').withRan('no');
    });
  }
}
