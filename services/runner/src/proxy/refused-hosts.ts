import type { HostAndPort } from '#contracts/allowed-hosts';

const PERIOD_MS = 10_000;
const MAX_IN_PERIOD = 20;

/** The program chooses these names. So few are noted, and none that spells out a secret which it holds. */
export function sparingly(
  note: (host: string) => void,
  secrets: string[] = [],
): (refused: HostAndPort) => void {
  const hidden = secrets.map((secret) => secret.toLowerCase());
  const noted = new Set<string>();
  let since = 0;
  return ({ host, port }) => {
    if (Date.now() - since > PERIOD_MS) {
      noted.clear();
      since = Date.now();
    }
    const text = `${host}:${port}`;
    if (noted.has(text) || noted.size >= MAX_IN_PERIOD || hidden.some((secret) => text.includes(secret)))
      return;
    noted.add(text);
    note(text);
  };
}
