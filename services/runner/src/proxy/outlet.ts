import type { Socket } from 'node:net';
import ipaddr from 'ipaddr.js';
import type { HostAndPort } from '#contracts/allowed-hosts';
import { ToolgateError } from '#contracts/errors';
import type { Settings } from '#infrastructure/settings';
import { bareHostname } from '#upstream/egress/address-list';
import type { Resolver } from '#upstream/egress/egress-guard';
import type { GuardedConnector } from '#upstream/egress/guarded-connector';
import { proxyFor } from '#upstream/egress/proxy-choice';
import { IDLE_MS, MAX_CONNECTIONS } from './limits.js';

/** Some are kept for the next request, or are still being opened for a program that has stopped waiting. */
const MAX_OUTGOING = 2 * MAX_CONNECTIONS;

/** A `tunnel` carries whatever the program sends. With `https` the proxy itself verifies the host. */
export type Way = 'http' | 'https' | 'tunnel';

/** Where one sandbox may go. */
interface Rules {
  /** Gives the guard for a destination, or throws why the sandbox may not go there. It looks up no name. */
  admit(destination: HostAndPort): GuardedConnector;
  /** Gives what the program is told. */
  onGuardRefusal(destination: HostAndPort, error: ToolgateError): ToolgateError;
}

/** The connections that one sandbox has to the outside. */
export class Outlet {
  private readonly sockets = new Set<Socket>();
  private readonly onLoopback = new WeakSet<Socket>();
  private opening = 0;
  private isClosed = false;

  constructor(
    private readonly settings: Settings,
    readonly rules: Rules,
  ) {}

  async open(destination: HostAndPort, way: Way): Promise<Socket> {
    const connector = this.rules.admit(destination);
    if (this.sockets.size + this.opening >= MAX_OUTGOING)
      throw new ToolgateError('rate_limited', 'This sandbox has too many connections open.');
    const { host, port } = destination;
    const protocol = way === 'https' ? 'https:' : 'http:';
    const carries = way === 'tunnel' && port !== 80 ? 'https:' : protocol;
    this.opening++;
    const socket = await connector
      .connect({ protocol, hostname: host, host: `${host}:${port}`, port: String(port) }, carries)
      .catch((error: ToolgateError) => {
        throw error.code === 'egress_refused' ? this.rules.onGuardRefusal(destination, error) : error;
      })
      .finally(() => this.opening--);
    socket.on('error', () => socket.destroy());
    if (this.isClosed || socket.destroyed) {
      socket.destroy();
      throw new ToolgateError('upstream_unreachable', `The connection to ${host}:${port} has ended.`);
    }
    this.sockets.add(socket.on('close', () => this.sockets.delete(socket)));
    socket.setTimeout(IDLE_MS).on('timeout', () => socket.destroy());
    // The operator's proxy may be on loopback itself, and passes on what it gets.
    const isDirect = !proxyFor(this.settings, carries, bareHostname(host), port);
    if (isDirect && socket.remoteAddress && ipaddr.process(socket.remoteAddress).range() === 'loopback')
      this.onLoopback.add(socket);
    return socket;
  }

  staysOnThisMachine(socket: Socket): boolean {
    return this.onLoopback.has(socket);
  }

  close(): void {
    this.isClosed = true;
    for (const socket of this.sockets) socket.destroy();
  }
}

/** A lookup holds one of the few threads that all sandboxes share, for as long as a name server likes. */
export function oneAtATime(resolver: Resolver): Resolver {
  const waiting = new Map<string, Promise<string[]>>();
  let last: Promise<unknown> = Promise.resolve();
  return (hostname) => {
    let lookup = waiting.get(hostname);
    if (!lookup) {
      lookup = last.then(() => resolver(hostname)).finally(() => waiting.delete(hostname));
      waiting.set(hostname, lookup);
      last = lookup.catch(() => undefined);
    }
    return lookup;
  };
}
