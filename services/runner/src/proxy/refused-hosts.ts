import type { HostAndPort } from '#contracts/allowed-hosts';

const PERIOD_MS = 10_000;
const MAX_IN_PERIOD = 20;

/** The program chooses these names. So only a few are noted, and none that spells out a secret which it holds. */
export class RefusedHosts {
  private readonly hidden: string[];
  private readonly noted = new Set<string>();
  private since = 0;

  constructor(
    secrets: string[],
    private readonly store: (host: string, reason: string) => void,
  ) {
    this.hidden = secrets.map((secret) => secret.toLowerCase());
  }

  note({ host, port }: HostAndPort, reason: string): void {
    if (Date.now() - this.since > PERIOD_MS) {
      this.noted.clear();
      this.since = Date.now();
    }
    const text = `${host}:${port}`;
    if (this.hidden.some((secret) => text.includes(secret))) return;
    if (this.noted.size < MAX_IN_PERIOD) this.noted.add(text);
    if (this.noted.has(text)) this.store(text, reason);
  }
}
