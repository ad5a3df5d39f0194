import { Injectable } from '@nestjs/common';
import { decodeJwt } from 'jose';
import { grantVersion } from '#auth/grant-path';
import { ToolgateError } from '#contracts/errors';
import type { Input } from '#contracts/rpc/operations';
import { StateFollower } from '#infrastructure/state/state-follower';
import { subjectOf } from '#upstream/oauth/exchange-reader';
import { fingerprintOf, type Grant, isPast } from '#upstream/oauth/grant';
import { ExchangeFlows } from './exchange-flows.js';
import { OAuthStore } from './oauth-store.js';

/** A person can have several forwarded tokens in use at once. */
const MAX_KEPT = 16;
const UNSTATED_LIFETIME_MS = 300_000;
const MAX_EARLY_MS = 30_000;

/** Keeps each person's exchanged tokens in Vault, and makes one exchange for all who want the same. */
@Injectable()
export class ExchangeService {
  constructor(
    private readonly state: StateFollower,
    private readonly store: OAuthStore,
    private readonly flows: ExchangeFlows,
  ) {}

  exchange({ version, userToken, stale, ...ref }: Input<'executor.exchangeToken'>): Promise<void> {
    return this.store.locked(ref, async () => {
      const connection = await this.store.connection(ref);
      if (grantVersion(connection) !== version)
        throw new ToolgateError('unavailable', 'Its settings have just been changed. Try again.');
      const member = this.state.index.members.get(ref.owner);
      if (member?.workspace !== ref.workspace || member.suspended)
        throw new ToolgateError('forbidden', 'The person is no longer an active member of this workspace.');

      const subject = subjectOf(userToken);
      const { [subject]: known, ...others } =
        (await this.store.find('exchange', connection, member.id)) ?? {};
      if (known && !isPast(known.renewAt) && fingerprintOf(known) !== stale) return;
      const kept = Object.entries(others).filter(([, { renewAt }]) => !isPast(renewAt));
      const save = (tokens: typeof kept): Promise<void> =>
        this.store.put('exchange', connection, member.id, Object.fromEntries(tokens.slice(-MAX_KEPT)));

      const token = await this.flows
        .run({ connection, memberId: member.id, userToken })
        .catch(async (error: unknown) => {
          // The next call must not try a token that the server has refused.
          if (known) await save(kept);
          throw error;
        });
      await save([...kept, [subject, withLifetime(token)]]);
    });
  }
}

/** Every token gets an end, since only a new exchange lets the identity provider say no. */
function withLifetime(token: Grant): Grant {
  const now = Date.now();
  const expiresAt = token.expiresAt ?? statedExpiry(token.accessToken) ?? now + UNSTATED_LIFETIME_MS;
  return { ...token, expiresAt, renewAt: expiresAt - Math.min((expiresAt - now) / 10, MAX_EARLY_MS) };
}

function statedExpiry(token: string): number | undefined {
  try {
    const { exp } = decodeJwt(token);
    return typeof exp === 'number' ? exp * 1000 : undefined;
  } catch {
    return undefined;
  }
}
