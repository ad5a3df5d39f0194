import { setTimeout } from 'node:timers/promises';

/** A rate in bytes, of which some seconds' worth may be used at once. */
export class Allowance {
  private left = Infinity;
  private countedAt = performance.now();

  constructor(
    private readonly perSecond: number,
    private readonly burstSeconds = 1,
  ) {}

  tryTake(bytes: number): boolean {
    this.refill();
    if (this.left < bytes) return false;
    this.left -= bytes;
    return true;
  }

  /** Waits for as long as the rate has been exceeded. */
  async spend(bytes: number): Promise<void> {
    this.refill();
    this.left -= bytes;
    if (this.left < 0) await setTimeout((-this.left / this.perSecond) * 1000);
  }

  private refill(): void {
    const now = performance.now();
    const earned = ((now - this.countedAt) / 1000) * this.perSecond;
    this.left = Math.min(this.left + earned, this.perSecond * this.burstSeconds);
    this.countedAt = now;
  }
}
