import { lookup } from 'node:dns/promises';
import { isIPv6, type Socket } from 'node:net';
import type { SecureContext } from 'node:tls';
import { promisify } from 'node:util';
import { buildConnector, Client } from 'undici';
import { ToolgateError } from '#contracts/errors';
import type { Settings } from '#infrastructure/settings';
import { bareHostname } from './address-list.js';
import { EgressGuard, type Resolver } from './egress-guard.js';
import { proxyFor } from './proxy-choice.js';

export type Dialler = (options: buildConnector.Options) => Promise<Socket>;

const CONNECT_TIMEOUT_MS = 5000;

export const systemResolver: Resolver = async (hostname) =>
  (await lookup(hostname, { all: true })).map(({ address }) => address);

/** Each has its own cache of TLS sessions. */
export function systemDialler(secureContext?: SecureContext): Dialler {
  return promisify(buildConnector({ timeout: CONNECT_TIMEOUT_MS, secureContext })) as Dialler;
}

/** Opens sockets to what the guard permits, directly or through the operator's proxy. */
export class GuardedConnector {
  private readonly guard: EgressGuard;

  constructor(
    private readonly settings: Settings,
    private readonly isPersonal: boolean,
    resolver = systemResolver,
    private readonly dial = systemDialler(),
  ) {
    this.guard = new EgressGuard(
      settings,
      isPersonal ? 'TOOLGATE_EGRESS_ALLOW_PERSONAL' : 'TOOLGATE_EGRESS_ALLOW',
      resolver,
    );
  }

  /** `carries` chooses the operator's proxy, for a plain connection over which somebody else will speak TLS. */
  async connect(options: buildConnector.Options, carries = options.protocol): Promise<Socket> {
    const hostname = bareHostname(options.hostname);
    const port = Number(options.port) || (options.protocol === 'https:' ? 443 : 80);
    const proxy = proxyFor(this.settings, carries, hostname, port);
    // Proxies filter by name, and may be the only ones that can resolve it. That much trust is only for what a manager set up.
    const goesByName = proxy !== undefined && !this.isPersonal;
    const addresses = await this.guard.permittedAddresses(hostname, port).catch((error: ToolgateError) => {
      if (!goesByName || error.code !== 'upstream_dns') throw error;
      return [];
    });

    let failure: NodeJS.ErrnoException | undefined;
    for (const address of goesByName ? [hostname] : addresses) {
      try {
        const httpSocket = proxy && (await this.tunnel(proxy, address, port));
        if (httpSocket && options.protocol !== 'https:') return httpSocket;
        // `host` stays as it was, and gives TLS the name to verify.
        return await this.dial({ ...options, hostname: address, httpSocket });
      } catch (error) {
        failure = error as NodeJS.ErrnoException;
      }
    }
    const code = failure?.code ?? 'unknown cause';
    throw /CERT|TLS|SSL|SIGNATURE|ISSUER|EPROTO/.test(code)
      ? new ToolgateError('upstream_tls', `The TLS handshake with ${hostname}:${port} failed (${code}).`)
      : new ToolgateError(
          'upstream_unreachable',
          `Toolgate could not connect to ${hostname}:${port}${proxy ? ' through its proxy' : ''} (${code}).`,
        );
  }

  private async tunnel({ origin, username, password }: URL, address: string, port: number): Promise<Socket> {
    const authority = `${isIPv6(address) ? `[${address}]` : address}:${port}`;
    const login = Buffer.from(`${decodeURIComponent(username)}:${decodeURIComponent(password)}`).toString(
      'base64',
    );
    const headers = { host: authority, ...(username && { 'proxy-authorization': `Basic ${login}` }) };
    const client = new Client(origin, {
      connectTimeout: CONNECT_TIMEOUT_MS,
      headersTimeout: 2 * CONNECT_TIMEOUT_MS,
    });
    const { statusCode, socket } = await client
      .connect({ path: authority, headers })
      .finally(() => void client.close());
    if (statusCode === 200) return socket as Socket;
    socket.on('error', () => undefined).destroy();
    throw Object.assign(new Error('The proxy refused'), { code: `HTTP ${statusCode}` });
  }
}
