import { setMaxListeners } from 'node:events';
import type { Subscription } from '@nats-io/transport-node';
import { Injectable } from '@nestjs/common';
import { Slab } from './slab.js';
import { within } from './timing.js';

const INTAKE_LIMIT_MS = 1000;
const WORK_LIMIT_MS = 20_000;

/** The first step of stopping: a replica takes no more work, and finishes what it has while all its parts still run. */
@Injectable()
export class Drain {
  private readonly controller = new AbortController();
  /** Fires once NATS has been told to send no more work. Whatever would never finish by itself must end then. */
  readonly signal = this.controller.signal;
  private readonly intake: Subscription[] = [];
  private readonly running = new Slab<Promise<unknown>>();

  constructor() {
    setMaxListeners(0, this.signal);
  }

  closeFirst(subscription: Subscription): void {
    this.intake.push(subscription);
  }

  /** The work must handle its own errors. */
  waitFor(work: Promise<unknown>): void {
    const place = this.running.add(work);
    void work.finally(() => this.running.remove(place));
  }

  onStart(listener: () => void): void {
    this.signal.addEventListener('abort', listener);
  }

  async run(): Promise<void> {
    const closing = Promise.allSettled(this.intake.map((subscription) => subscription.drain()));
    await within(INTAKE_LIMIT_MS, closing);
    this.controller.abort();
    // A NATS that is slow to confirm can still deliver work, which must be finished like the rest.
    const finishing = closing.then(() => Promise.allSettled(this.running.values()));
    await within(WORK_LIMIT_MS, finishing);
  }
}
