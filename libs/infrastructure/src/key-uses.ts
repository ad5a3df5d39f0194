import { repeat } from './timing.js';

const REPORT_MS = 3000;
const MAX_PER_REPORT = 5000;

export type KeyUse = [keyId: string, usedAtMs: number];

/** Gathers when each key was last used and reports it in batches, so that no request waits for a write. */
export class KeyUses {
  private readonly unreported = new Map<string, number>();
  private readonly reports = repeat('record the use of keys', REPORT_MS, () => this.flush());

  constructor(private readonly report: (uses: KeyUse[]) => Promise<unknown>) {}

  note(keyId: string): void {
    this.unreported.set(keyId, Date.now());
  }

  async stop(): Promise<void> {
    await this.reports.stop();
    // A time of last use is not worth a failed shutdown.
    await this.flush().catch(() => undefined);
  }

  private async flush(): Promise<void> {
    const uses = [...this.unreported.entries().take(MAX_PER_REPORT)];
    if (uses.length === 0) return;
    await this.report(uses);
    for (const [keyId, time] of uses) if (this.unreported.get(keyId) === time) this.unreported.delete(keyId);
  }
}
