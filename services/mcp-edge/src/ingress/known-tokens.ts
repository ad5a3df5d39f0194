import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { ToolgateError } from '#contracts/errors';
import { hashKey } from '#contracts/keys';
import type { Output } from '#contracts/rpc/operations';
import { ExecutorClient } from '#infrastructure/rpc/executor-client';

export type VerifiedToken = Output<'executor.verifyWorkload'>;

/** A token that lasts longer is verified again, since its issuer may have withdrawn the key. */
const KNOWN_MS = 60_000;
const MAX_KNOWN = 50_000;
const MAX_WAITING = 2000;

const nameOf = (token: string, workspace?: string): string => hashKey(`${token} ${workspace ?? ''}`);

/** The workloads' tokens that an executor has verified, by their hash. It still checks their key on every call. */
@Injectable()
export class KnownTokens {
  private readonly known = new LRUCache<string, VerifiedToken>({ max: MAX_KNOWN, ttl: KNOWN_MS });
  private waiting = 0;

  constructor(private readonly executor: ExecutorClient) {}

  recall(token: string, workspace?: string): VerifiedToken | undefined {
    const verified = this.known.get(nameOf(token, workspace));
    return verified && verified.expiresAt > Date.now() ? verified : undefined;
  }

  /** Rejects with the executor's refusal, which that has counted. */
  async verify(token: string, workspace?: string): Promise<VerifiedToken> {
    if (this.waiting >= MAX_WAITING)
      throw new ToolgateError(
        'unavailable',
        `${MAX_WAITING} tokens are waiting to be checked. Try again shortly.`,
      );
    this.waiting++;
    const verified = await this.executor
      .call('executor.verifyWorkload', { token, workspace })
      .finally(() => this.waiting--);
    this.known.set(nameOf(token, workspace), verified);
    return verified;
  }

  /** After a refusal, the token may stand for another identity than it did. */
  forget(token: string, workspace?: string): void {
    this.known.delete(nameOf(token, workspace));
  }
}
