import { isIP } from 'node:net';
import { getCACertificates } from 'node:tls';
import { type HostAndPort, isWildcard } from '#contracts/allowed-hosts';
import { bareHostname } from '#upstream/egress/address-list';
import type { Endpoint, Network } from '../sandbox/sandbox-plan.js';

const LOOPBACK = '127.0.0.1';
const PROXY_PORT = 3128;
const ALL_AUTHORITIES = '/etc/toolgate/authorities.pem';
/** Node adds these to its own, and would take long to read them all again. */
const EXTRA_AUTHORITIES = '/etc/toolgate/extra-authorities.pem';

const PROXY_VARIABLES = ['HTTP_PROXY', 'HTTPS_PROXY', 'http_proxy', 'https_proxy'];
const AUTHORITY_VARIABLES = [
  ...['SSL_CERT_FILE', 'REQUESTS_CA_BUNDLE', 'CURL_CA_BUNDLE', 'GIT_SSL_CAINFO', 'PIP_CERT'],
  ...['AWS_CA_BUNDLE', 'HTTPLIB2_CA_CERTS', 'DENO_CERT'],
];

/** What a program finds in its sandbox that leads it to the proxy. */
export interface Surroundings extends Pick<Network, 'env' | 'files'> {
  /** One with a `destination` stands for that host, for programs that know no proxy. */
  endpoints: (Endpoint & { destination?: HostAndPort })[];
}

export function surroundingsFor(allowed: HostAndPort[], authority?: string): Surroundings {
  const addresses = localAddressesOf(allowed.map(({ host }) => host));
  const direct = new Map<string, Surroundings['endpoints'][number]>();
  for (const destination of allowed) {
    const [host, { port }] = [addresses.get(destination.host), destination];
    if (host) direct.set(`${host}:${port}`, { host, port, destination });
  }
  let port = PROXY_PORT;
  while (direct.has(`${LOOPBACK}:${port}`)) port++;

  const own = authority ? [authority] : [];
  const extra = [...own, ...getCACertificates('extra')];
  const names = [...new Map([['localhost', LOOPBACK], ['sandbox', LOOPBACK], ...addresses])].filter(
    ([name]) => !isIP(name),
  );
  return {
    endpoints: [{ host: LOOPBACK, port }, ...direct.values()],
    env: {
      ...Object.fromEntries(PROXY_VARIABLES.map((name) => [name, `http://${LOOPBACK}:${port}`])),
      ...Object.fromEntries(AUTHORITY_VARIABLES.map((name) => [name, ALL_AUTHORITIES])),
      ...(extra.length > 0 && { NODE_EXTRA_CA_CERTS: EXTRA_AUTHORITIES }),
      ...{ NO_PROXY: '', no_proxy: '', NODE_USE_ENV_PROXY: '1' },
    },
    files: {
      '/etc/hosts': lines(names.map(([name, address]) => `${address} ${name}`)),
      [ALL_AUTHORITIES]: lines([...own, ...getCACertificates('default')]),
      ...(extra.length > 0 && { [EXTRA_AUTHORITIES]: lines(extra) }),
    },
  };
}

/** An address of loopback stands for itself, and a name gets one that is free. No other address exists in a sandbox. */
function localAddressesOf(hosts: string[]): Map<string, string> {
  const addresses = new Map<string, string>();
  let count = 0;
  const freeAddress = (): string => {
    const address = `127.77.${++count >> 8}.${count & 255}`;
    return hosts.includes(address) ? freeAddress() : address;
  };
  for (const host of new Set(hosts)) {
    if (isIP(bareHostname(host))) {
      if (host.startsWith('127.')) addresses.set(host, host);
    } else if (!isWildcard(host)) {
      addresses.set(host, host === 'localhost' && !hosts.includes(LOOPBACK) ? LOOPBACK : freeAddress());
    }
  }
  return addresses;
}

function lines(texts: string[]): string {
  return texts.map((text) => `${text.trim()}\n`).join('');
}
