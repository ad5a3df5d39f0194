import type { KV } from '@nats-io/kv';
import { nanos } from '@nats-io/transport-node';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { MAX_APPROVAL_EXPIRY_SECONDS } from '#contracts/approval-limits';
import { ToolgateError } from '#contracts/errors';
import { streams } from '#contracts/subjects';
import { Bus } from '#infrastructure/nats/bus';
import { jetStreamRefusal } from '#infrastructure/nats/nats-errors';
import { Settings } from '#infrastructure/settings';
import type { StoredCall } from './stored-call.entity.js';

/** After a call's last chance to start, it can run for an hour and then wait as long for its client's answers. */
const MARGIN_MS = 3 * 3600_000;
/** An event follows its call's row within this time. */
const EVENT_DELAY_MS = 5000;
const STREAM = `KV_${streams.claims}`;

export const MAY_HAVE_RUN = new ToolgateError(
  'unavailable',
  "Toolgate's data was restored, or some of it lost, while this call was waiting. It may have run, so it is not sent again.",
  { ran: 'unknown' },
);

/**
 * Keeps in NATS how often each stored call has been claimed. PostgreSQL can go back in time, by a restore or a failover,
 * and then shows a call as waiting that has since run. This log then knows of more claims or, if it was emptied, of none.
 */
@Injectable()
export class ClaimLog implements OnModuleInit {
  private bucket!: KV;

  constructor(
    private readonly settings: Settings,
    private readonly bus: Bus,
  ) {}

  async onModuleInit(): Promise<void> {
    const ttl = this.settings.TOOLGATE_APPROVAL_EXPIRY_SECONDS * 1000 + MARGIN_MS;
    this.bucket = await this.bus.bucket(streams.claims, ttl);
    // The setting may have been raised since the bucket was made.
    await this.keepFor(ttl);
  }

  /** Writes the entry of a new call. Entries are kept for longer once a rule or an agent has let a call outlast the setting. */
  async begin(call: StoredCall): Promise<void> {
    const lifetimeMs = call.expiresAt.getTime() - call.createdAt.getTime();
    // Always to the same length, so that one replica cannot shorten what another has just set.
    if (lifetimeMs > this.settings.TOOLGATE_APPROVAL_EXPIRY_SECONDS * 1000)
      await this.keepFor(MAX_APPROVAL_EXPIRY_SECONDS * 1000 + MARGIN_MS).catch(unreachable);
    await this.write(call);
  }

  /** Only whoever holds the row writes its entry, so no write is conditional. Resolves to the entry's place. */
  write({ id, rounds }: StoredCall): Promise<number> {
    return this.bucket.put(id, String(rounds)).catch(unreachable);
  }

  /** How often the call has been claimed at most. */
  async read(call: StoredCall): Promise<number> {
    const entry = await this.bucket.get(call.id).catch(unreachable);
    if (entry) return Number(entry.string());
    return call.format === 1 && (await this.reachesBackTo(call.createdAt)) ? 0 : Infinity;
  }

  /** For a call that has ended for good. Without an entry it cannot be claimed again. */
  async forget(place: number): Promise<void> {
    await this.bus.manager.streams.deleteMessage(STREAM, place, false);
  }

  private async keepFor(ms: number): Promise<void> {
    if ((await this.bucket.status()).ttl < ms)
      await this.bus.manager.streams.update(STREAM, { max_age: nanos(ms) });
  }

  /** A call of format 1 has no entry, but the events show whether NATS has been emptied since it was made. */
  private async reachesBackTo(time: Date): Promise<boolean> {
    const { state } = await this.bus.manager.streams.info(streams.events).catch(unreachable);
    return state.messages > 0 && Date.parse(state.first_ts) <= time.getTime() + EVENT_DELAY_MS;
  }
}

function unreachable(error: unknown): never {
  throw jetStreamRefusal("Toolgate's log of stored calls in NATS is full or unreachable.", error);
}
