/** Of one sandbox, at a time. */
export const MAX_CONNECTIONS = 128;
export const MAX_HEADER_BYTES = 64 * 1024;
export const IDLE_MS = 10 * 60_000;

const BURST_MS = 1000;

/** Makes a sandbox wait that would take more than its share of the runner's one thread. */
export class Pace {
  private busyUntil = 0;

  /** `costMs` is how long the next piece of work must wait for this one, once a burst has been used up. */
  async turn(costMs: number): Promise<void> {
    const now = performance.now();
    this.busyUntil = Math.max(this.busyUntil, now) + costMs;
    const waitMs = this.busyUntil - now - BURST_MS;
    if (waitMs > 0) await new Promise((resolve) => setTimeout(resolve, waitMs).unref());
  }
}
