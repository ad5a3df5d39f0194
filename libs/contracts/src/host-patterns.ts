const PATTERN = /^(\*\.)?([^\s*/\\:@?#%[\]]+|\[[\da-f:.]+\])(?::(\d{1,5}))?$/i;
const DEFAULT_PORTS: Record<string, string> = { 'http:': '80', 'https:': '443' };

export const ANY_HOST = '*';

/** The one spelling of `*`, `host`, `*.domain` or either with a port. Undefined for anything else. */
export function readHostPattern(text: string): string | undefined {
  if (text === ANY_HOST) return text;
  const [, wildcard = '', name, port] = PATTERN.exec(text) ?? [];
  const url = name ? URL.parse(`http://${name}`) : null;
  const host = url && hostOf(url);
  if (!host || host.split('.').includes('')) return undefined;
  if (wildcard && /^\[|^[\d.]+$/.test(host)) return undefined;
  if (port === undefined) return wildcard + host;
  return Number(port) >= 1 && Number(port) <= 65_535 ? `${wildcard}${host}:${Number(port)}` : undefined;
}

/** The patterns come from `readHostPattern`. One without a port takes any. */
export function isListedHost(patterns: string[], url: URL): boolean {
  const host = hostOf(url);
  const forms = [host, `${host}:${url.port || DEFAULT_PORTS[url.protocol]}`];
  return patterns.some(
    (pattern) =>
      pattern === ANY_HOST ||
      forms.some((form) => (pattern.startsWith('*.') ? form.endsWith(pattern.slice(1)) : form === pattern)),
  );
}

function hostOf({ hostname }: URL): string {
  return hostname.replace(/\.$/, '');
}
