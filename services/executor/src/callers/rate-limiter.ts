import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import type { Connection } from '#contracts/state';
import { subjects } from '#contracts/subjects';
import { Bus } from '#infrastructure/nats/bus';
import { Settings } from '#infrastructure/settings';
import { type Caller, lineOf } from './caller.js';

const SHARE_MS = 50;
/** A second's worth of calls may be spent at once. */
const BURST_MS = 1000;

interface Usage {
  replica: string;
  /** For each key and connection, how much of its time this replica has spent since the last report. */
  spentMs: [string, number][];
}

type Limited = Pick<Caller, 'key' | 'agent'>;

/**
 * Limits the rate of each key and connection across replicas with no round trip. Each call moves a clock
 * ahead by 1/rate, and replicas tell each other how far they have moved it.
 */
@Injectable()
export class RateLimiter implements OnModuleDestroy {
  private readonly busyUntil = new Map<string, number>();
  private readonly unshared = new Map<string, number>();
  private readonly timer = setInterval(() => this.share(), SHARE_MS);

  constructor(
    private readonly bus: Bus,
    private readonly settings: Settings,
  ) {
    bus.subscribe<Usage>(subjects.usage, ({ replica, spentMs }) => {
      if (replica !== bus.replica) for (const [id, ms] of spentMs) this.advance(id, ms);
    });
  }

  admitKey(caller: Limited): void {
    this.admit(clockOf(caller), this.rateOf(caller), 'This key');
  }

  admitCall({ id, label, rateLimitPerSecond }: Connection): void {
    if (rateLimitPerSecond) this.admit(id, rateLimitPerSecond, `The server "${label}"`);
  }

  /** For a call that another replica will admit again. */
  refund(caller: Limited): void {
    this.spend(clockOf(caller), -1000 / this.rateOf(caller));
  }

  onModuleDestroy(): void {
    clearInterval(this.timer);
  }

  private admit(id: string, rate: number, subject: string): void {
    const aheadMs = Math.max(0, (this.busyUntil.get(id) ?? 0) - performance.now());
    const retryAfterMs = Math.ceil(aheadMs + 1000 / rate - BURST_MS);
    if (retryAfterMs > 0) {
      throw new ToolgateError(
        'rate_limited',
        `${subject} is limited to ${rate} requests a second. Try again in ${retryAfterMs} ms.`,
        { retryAfterMs },
      );
    }
    this.spend(id, 1000 / rate);
  }

  private rateOf({ agent }: Limited): number {
    return agent?.rateLimitPerSecond ?? this.settings.TOOLGATE_RATE_LIMIT_PER_SECOND;
  }

  private spend(id: string, ms: number): void {
    this.advance(id, ms);
    this.unshared.set(id, (this.unshared.get(id) ?? 0) + ms);
  }

  private advance(id: string, ms: number): void {
    this.busyUntil.set(id, Math.max(this.busyUntil.get(id) ?? 0, performance.now()) + ms);
  }

  private share(): void {
    if (this.unshared.size > 0)
      this.bus.publish<Usage>(subjects.usage, { replica: this.bus.replica, spentMs: [...this.unshared] });
    this.unshared.clear();
    const now = performance.now();
    for (const [id, until] of this.busyUntil) if (until < now) this.busyUntil.delete(id);
  }
}

/** A platform key has a clock for each of its agents, so that one that loops does not stop the others. */
function clockOf({ key, agent }: Limited): string {
  return key.kind === 'platform' ? lineOf(key) + agent?.id : lineOf(key);
}
