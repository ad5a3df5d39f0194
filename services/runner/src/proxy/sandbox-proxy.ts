import { constants } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { createServer as createTlsServer, type Server as TlsServer } from 'node:tls';
import { type HostAndPort, readHostAndPort } from '#contracts/allowed-hosts';
import { ToolgateError } from '#contracts/errors';
import type { Certificates } from './certificates.js';
import type { KeptSecret } from './injection.js';
import { IDLE_MS, MAX_CONNECTIONS, MAX_HEADER_BYTES, Pace } from './limits.js';
import type { Outlet } from './outlet.js';
import { refuseRequest, refuseTunnel } from './refusal.js';
import { Relay } from './relay.js';
import { names, type Origin, targetOf } from './target.js';

const TLS_HANDSHAKE = 0x16;
const HANDSHAKE_MS = 10_000;
const MAX_PIPELINED = 16;
const COST_MS = { connection: 5, request: 2 };

/** Takes the connections of one sandbox. Its servers listen nowhere, and are only handed sockets. */
export class SandboxProxy {
  private readonly sockets = new Set<Socket>();
  private readonly tunnels = new WeakMap<Socket, Origin>();
  private readonly unanswered = new WeakMap<Socket, number>();
  private readonly tlsServers = new Map<string, TlsServer>();
  private readonly pace = new Pace();
  private readonly relay: Relay;
  private isClosed = false;

  private readonly http = createServer({ maxHeaderSize: MAX_HEADER_BYTES, keepAliveTimeout: IDLE_MS })
    .setTimeout(IDLE_MS)
    .on('request', (request, response) => {
      this.answer(request, response).catch((error: unknown) => refuseRequest(response, error));
    })
    .on('connect', (request: IncomingMessage, socket: Socket, head: Buffer) => {
      this.connect(request, socket, head).catch((error: unknown) => refuseTunnel(socket, error));
    });

  constructor(
    private readonly outlet: Outlet,
    secrets: KeptSecret[] = [],
    private readonly certificates?: Certificates,
  ) {
    this.relay = new Relay(outlet, secrets);
  }

  /** With a destination, the program believes that it has reached that host itself. */
  accept(socket: Socket, destination?: HostAndPort): void {
    socket.on('error', () => socket.destroy());
    if (this.isClosed || socket.destroyed || this.sockets.size >= MAX_CONNECTIONS)
      return void socket.destroy();
    this.sockets.add(socket.on('close', () => this.sockets.delete(socket)));
    socket.setTimeout(IDLE_MS).on('timeout', () => socket.destroy());
    socket.setNoDelay().allowHalfOpen = true;
    this.pace
      .turn(COST_MS.connection)
      .then(() => (destination ? this.tunnel(socket, destination) : this.readHttp(socket)))
      .catch(() => socket.destroy());
  }

  close(): void {
    this.isClosed = true;
    for (const socket of this.sockets) socket.destroy();
    this.outlet.close();
  }

  private readHttp(socket: Socket, tunnel?: Origin): void {
    if (socket.destroyed) return;
    if (tunnel) this.tunnels.set(socket, tunnel);
    this.http.emit('connection', socket);
    socket.resume();
  }

  /** The requests of one connection go one after the other, so that the limit on connections bounds them too. */
  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { socket } = request;
    const count = (change: number): number => {
      this.unanswered.set(socket, (this.unanswered.get(socket) ?? 0) + change);
      return this.unanswered.get(socket)!;
    };
    if (count(1) > MAX_PIPELINED) return void socket.destroy();
    response.on('finish', () => {
      count(-1);
      // Nobody would read the rest of its body.
      if (!request.complete) socket.destroySoon();
    });
    if (!response.socket) await once(response, 'socket');
    await this.pace.turn(COST_MS.request);
    if (!socket.destroyed)
      await this.relay.forward(request, response, targetOf(request, this.tunnels.get(socket)));
  }

  private async connect({ url }: IncomingMessage, socket: Socket, head: Buffer): Promise<void> {
    if (this.tunnels.has(socket) || this.unanswered.get(socket)) return void socket.destroy();
    const destination = readHostAndPort(url!);
    if (!destination) throw new ToolgateError('invalid_request', 'CONNECT takes a host and a port.');
    if (head.length > 0) socket.unshift(head);
    await this.tunnel(socket, destination, () => socket.write('HTTP/1.1 200 Connection established\r\n\r\n'));
  }

  private async tunnel(socket: Socket, destination: HostAndPort, confirm?: () => void): Promise<void> {
    this.outlet.rules.admit(destination);
    if (socket.destroyed) return;
    if (this.relay.secretsFor(destination).length === 0) {
      const onward = await this.outlet.open(destination, 'tunnel');
      confirm?.();
      return join(socket, onward);
    }
    confirm?.();
    const giveUp = (): void => void socket.destroy();
    socket.once('end', giveUp).once('data', (first: Buffer) => {
      socket.off('end', giveUp).pause().unshift(first);
      // Node's fetch asks for a tunnel for plain HTTP too.
      if (first[0] === TLS_HANDSHAKE) this.tlsServerFor(destination).emit('connection', socket);
      else this.readHttp(socket, { destination, isTls: false });
    });
    socket.resume();
  }

  private tlsServerFor(destination: HostAndPort): TlsServer {
    const authority = `${destination.host}:${destination.port}`;
    let server = this.tlsServers.get(authority);
    if (!server) {
      server = createTlsServer({
        ...{ cert: this.certificates!.cert, key: this.certificates!.key, ALPNProtocols: ['http/1.1'] },
        ...{ handshakeTimeout: HANDSHAKE_MS, secureOptions: constants.SSL_OP_NO_RENEGOTIATION },
        SNICallback: (name, done) => done(names(name, destination) ? null : new Error('Another host')),
      })
        .on('tlsClientError', (_error, socket) => socket.destroy())
        .on('secureConnection', (socket) => {
          socket.on('error', () => socket.destroy());
          this.readHttp(socket, { destination, isTls: true });
        });
      this.tlsServers.set(authority, server);
    }
    return server;
  }
}

/** Either side may stop sending and still listen. */
function join(inner: Socket, outer: Socket): void {
  if (inner.destroyed) return void outer.destroy();
  outer.allowHalfOpen = true;
  inner.on('close', () => outer.destroySoon()).pipe(outer);
  outer.on('close', () => inner.destroySoon()).pipe(inner);
}
