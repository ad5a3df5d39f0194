import { setTimeout } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { ToolgateError } from '#contracts/errors';
import type { Launch } from '#contracts/hosted';

const FIRST_PAUSE_MS = 250;
const MAX_PAUSE_MS = 60_000;
const MAX_WAIT_MS = 2000;
/** A program that has run for this long was not crashing in a loop. */
const HEALTHY_MS = 60_000;

interface Crashes {
  count: number;
  retryAt: number;
  reason: string;
}

/** Spaces out the starts of a program that keeps crashing, for each home by itself. */
export class BackOff {
  private readonly crashes = new LRUCache<string, Crashes>({
    maxSize: 4_000_000,
    sizeCalculation: (_, key) => key.length,
  });

  /** Waits out a short pause, and refuses during a long one. */
  async wait(launch: Launch): Promise<void> {
    const crashes = this.crashes.get(keyOf(launch));
    const retryAfterMs = Math.ceil((crashes?.retryAt ?? 0) - performance.now());
    if (retryAfterMs > MAX_WAIT_MS) {
      const message = `The program has failed ${crashes!.count} times in a row. ${crashes!.reason} It can start again in ${Math.ceil(retryAfterMs / 1000)} s.`;
      throw new ToolgateError('upstream_busy', message, { retryAfterMs });
    }
    if (retryAfterMs > 0) await setTimeout(retryAfterMs);
  }

  /** Discovery's launches do not count, since its probe of the revision can crash an old server. */
  noteCrash(launch: Launch, ranMs: number, reason: string): void {
    if (launch.home === null) return;
    const before = ranMs < HEALTHY_MS ? (this.crashes.get(keyOf(launch))?.count ?? 0) : 0;
    const retryAt = performance.now() + Math.min(FIRST_PAUSE_MS * 2 ** before, MAX_PAUSE_MS);
    this.crashes.set(keyOf(launch), { count: before + 1, retryAt, reason });
  }

  noteStop(launch: Launch): void {
    this.crashes.delete(keyOf(launch));
  }
}

/** The program is part of it, so that an edit starts afresh. */
function keyOf({ server, home }: Launch): string {
  return JSON.stringify([server.id, home, { ...server.program, pinnedVersion: null }]);
}
