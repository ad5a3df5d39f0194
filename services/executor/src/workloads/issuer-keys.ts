import { createLocalJWKSet, type JSONWebKeySet, type JWTVerifyGetKey } from 'jose';

/** After this, the keys are fetched again while they go on being used. */
const FRESH_MS = 60_000;
/** If the issuer has not been asked for this long, a token waits for its answer: it may have withdrawn a key. */
const UNASKED_MS = 4 * 60_000;
/** How long they are used if the issuer does not answer. */
const USABLE_MS = 60 * 60_000;
/** An issuer is asked once in this time, and once more at once after a quiet spell. */
const FETCH_EVERY_MS = 5000;

/** One issuer's public keys. Anybody can send a token that asks for others, so fetches have an allowance. */
export class IssuerKeys {
  /** Why the last fetch failed, if it did. */
  failure?: unknown;
  private keys?: JWTVerifyGetKey;
  private fetchedAt = 0;
  private askedAt = 0;
  private busyUntil = 0;
  private fetching?: Promise<void>;

  constructor(
    private readonly fetchKeys: () => Promise<JSONWebKeySet>,
    private readonly now = Date.now,
  ) {}

  /** Waits for nothing. */
  atHand(): JWTVerifyGetKey | undefined {
    const age = this.now() - this.fetchedAt;
    if (age > USABLE_MS || this.now() - this.askedAt > UNASKED_MS) return undefined;
    if (age > FRESH_MS) void this.refresh();
    return this.keys;
  }

  /** The fetch that is under way or has just begun, which never rejects. Undefined if the allowance is used up. */
  refresh(): Promise<void> | undefined {
    if (this.fetching || this.busyUntil - this.now() > FETCH_EVERY_MS) return this.fetching;
    this.busyUntil = Math.max(this.busyUntil, this.now()) + FETCH_EVERY_MS;
    return (this.fetching = this.load().finally(() => (this.fetching = undefined)));
  }

  private async load(): Promise<void> {
    try {
      this.keys = createLocalJWKSet(await this.fetchKeys());
      this.fetchedAt = this.now();
      this.failure = undefined;
    } catch (error) {
      this.failure = error;
    }
    this.askedAt = this.now();
  }
}
