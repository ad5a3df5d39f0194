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
  /** Fires once no more work comes in. Whatever would never finish by itself must end then. */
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
    await within(
      INTAKE_LIMIT_MS,
      Promise.allSettled(this.intake.map((subscription) => subscription.drain())),
    );
    this.controller.abort();
    await within(WORK_LIMIT_MS, Promise.allSettled(this.running.values()));
  }
}
