import { z } from 'zod';
import { readHostPattern } from './host-patterns.js';

/** Where a program wants to go. `host` is spelled as in a URL, so an IPv6 address has its brackets. */
export interface HostAndPort {
  host: string;
  port: number;
}

const WEB_PORTS = [80, 443];
const MAX_LENGTH = 253;
const NAME_OR_ADDRESS = /^(\*\.[\w-]{1,63}\.)?[\w-]{1,63}(\.[\w-]{1,63})*$|^\[.*\]$/;

/**
 * The one spelling of `host`, `*.example.com` or either with a port: in lower case, in Punycode and without a
 * trailing dot. Undefined for anything else.
 */
export function readAllowedHost(text: string): string | undefined {
  const entry = readHostPattern(text);
  // Some names have a Punycode form that no parser takes back.
  if (!entry || readHostPattern(entry) !== entry) return undefined;
  const { host } = partsOf(entry);
  // Programs disagree on what 010.0.0.1 or 0x7f.1 is.
  if (/^[\d.]+$/.test(host) && partsOf(text).host !== host) return undefined;
  return host.length <= MAX_LENGTH && NAME_OR_ADDRESS.test(host) ? entry : undefined;
}

/** Reads what a program names, by the same rules. Without a default it must have a port. */
export function readHostAndPort(text: string, defaultPort?: number): HostAndPort | undefined {
  const entry = readAllowedHost(text);
  if (!entry || isWildcard(entry)) return undefined;
  const { host, port = defaultPort } = partsOf(entry);
  return port === undefined ? undefined : { host, port };
}

/** What entries stand for. One without a port means 80 and 443, and one that cannot be read means nothing. */
export function expandHosts(entries: string[]): HostAndPort[] {
  return entries
    .flatMap((text) => readAllowedHost(text) ?? [])
    .map(partsOf)
    .flatMap(({ host, port }) => (port ? [port] : WEB_PORTS).map((each) => ({ host, port: each })));
}

/** `allowed` comes from `expandHosts`. A wildcard takes names at any depth below its domain, but not the domain. */
export function isAllowedHost(allowed: HostAndPort[], wanted: HostAndPort): boolean {
  return allowed.some(
    ({ host, port }) =>
      port === wanted.port && (isWildcard(host) ? wanted.host.endsWith(host.slice(1)) : host === wanted.host),
  );
}

export function isWildcard(entry: string): boolean {
  return entry.startsWith('*');
}

function partsOf(entry: string): { host: string; port?: number } {
  const [, host = entry, port] = /^(.*):(\d+)$/.exec(entry) ?? [];
  return { host, port: port ? Number(port) : undefined };
}

/** An entry of `allowedHosts`. It comes out in its one spelling. */
export const allowedHostSchema = z
  .string()
  .overwrite((text) => readAllowedHost(text) ?? text)
  .refine(
    (text) => readAllowedHost(text) !== undefined,
    'must be a host or host:port, such as api.example.com, *.example.com or 127.0.0.1:8000, without a scheme or path',
  );

/** Under many domains anybody can get a name, and would then be sent the secret. */
export const secretHostSchema = allowedHostSchema.refine(
  (text) => !isWildcard(text),
  'must name one host: a secret is not sent to a wildcard',
);
