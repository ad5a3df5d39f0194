import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer as createHttpServer, type IncomingMessage, type RequestListener } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { buildConnector } from 'undici';
import { hostedSecretPath } from '#contracts/hosted';
import { readSettings } from '#infrastructure/settings';
import { Vault } from '#infrastructure/vault/vault';
import { askVault } from '#testing/inspection';
import { sharedStack } from '#testing/test-stack';
import { certify } from '../../services/runner/src/proxy/certificates.js';
import { ProxyService } from '../../services/runner/src/proxy/proxy.service.js';

export const TOKEN = 'ghp_real/T0ken+of&the=server0123456789';

/** What the stub resolver answers. Any other name is on loopback. */
const ADDRESSES = { 'public.test': '93.184.216.34', 'private.test': '10.1.2.3' };
const trusted = await certify(['api.test', 'other.test', 'public.test', '127.0.0.1']);

/** A ProxyService on real Vault, without a sandbox. Whatever it dials, it gets one of this bench's own mocks. */
export class ProxyBench {
  readonly seen: (Pick<IncomingMessage, 'url' | 'headers'> & { body: string; port?: number })[] = [];
  readonly refused: string[] = [];
  readonly lookups: string[] = [];
  readonly dialled: string[] = [];
  answer: RequestListener = (_request, response) => void response.end('ok');
  /** The mock behind each port. */
  private readonly ports = new Map<number, number>();
  private readonly cleanUps: (() => unknown)[] = [];

  static async start(): Promise<ProxyBench> {
    const bench = new ProxyBench();
    const listener: RequestListener = (request, response) => {
      const { url, headers, socket } = request;
      text(request).then(
        (body) => {
          bench.seen.push({ url, headers, body, port: socket.remotePort });
          bench.answer(request, response);
        },
        () => undefined,
      );
    };
    await bench.serve(80, createHttpServer(listener));
    await bench.serve(443, createHttpsServer(trusted, listener));
    return bench;
  }

  async serve(port: number, server: Server): Promise<void> {
    this.ports.set(port, await this.listen(server));
  }

  async listen(server: Server): Promise<number> {
    server.on('connection', (socket) => this.own(socket));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    this.cleanUps.push(() => server.close());
    return (server.address() as AddressInfo).port;
  }

  service(env = {}): ProxyService {
    const { serviceEnv } = sharedStack().internals;
    const settings = readSettings({
      ...serviceEnv.runner,
      ...{ HTTP_PROXY: '', HTTPS_PROXY: '', http_proxy: '', https_proxy: '', NO_PROXY: '', no_proxy: '' },
      ...env,
    });
    const vault = new Vault(settings);
    this.cleanUps.push(() => vault.onApplicationShutdown());
    const dial = promisify(buildConnector({ ca: trusted.authority }));
    return new ProxyService(
      settings,
      vault,
      { noteRefusedHost: (_server, host) => this.refused.push(host) } as never,
      async (name) => (this.lookups.push(name), [ADDRESSES[name] ?? '127.0.0.1']),
      async (options) => {
        this.dialled.push(`${options.hostname}:${options.port}`);
        const port = this.ports.get(Number(options.port));
        if (!port) throw Object.assign(new Error('stub'), { code: 'ECONNREFUSED' });
        const socket = await dial({ ...options, hostname: '127.0.0.1', port: String(port) });
        return Object.defineProperty(socket!, 'remoteAddress', { value: options.hostname });
      },
    );
  }

  /** The server's record names another use than Vault does, which must count for nothing. */
  async sandbox({ allowedHosts = ['other.test'], env = {}, ...use }: Record<string, unknown> = {}) {
    const [workspace, secretId] = ['proxy-bench', randomUUID()];
    const vaultPath = hostedSecretPath(workspace, secretId);
    const store = (change: object) =>
      askVault(sharedStack(), `POST toolgate/data/${vaultPath}`, {
        body: { data: { value: TOKEN, hosts: ['api.test'], headers: [], expose: false, ...use, ...change } },
      });
    await store({});
    const secrets = { API_TOKEN: { secretId, hosts: ['other.test'], headers: ['x-note'], expose: true } };
    const server = { workspace, id: randomUUID(), program: { allowedHosts, secrets } };
    const network = await this.service(env as object).networkFor(server as never);
    const destroy = () => askVault(sharedStack(), `DELETE toolgate/metadata/${vaultPath}`);
    return { ...(await this.enter(network)), placeholder: network.env.API_TOKEN, store, destroy };
  }

  /** Stands in for the sandbox: the endpoints get free ports, and the files a temporary folder. */
  async enter(network) {
    this.cleanUps.push(() => network.close());
    const portOf = (endpoint) =>
      this.listen(createServer({ pauseOnConnect: true }, (socket) => network.accept(socket, endpoint)));
    const port = await portOf(network.endpoints[0]);
    const folder = mkdtempSync(path.join(tmpdir(), 'toolgate-proxy-'));
    this.cleanUps.push(() => rmSync(folder, { recursive: true }));
    const env = { ...network.env, PATH: process.env.PATH, HOME: process.env.HOME };
    for (const [name, value] of Object.entries<string>(network.env)) {
      if (value === network.env.HTTP_PROXY) env[name] = `http://127.0.0.1:${port}`;
      if (network.files[value])
        writeFileSync((env[name] = path.join(folder, path.basename(value))), network.files[value]);
    }
    const open = (at = port): Socket =>
      this.own(connect({ port: at, host: '127.0.0.1', allowHalfOpen: true }));
    return {
      ...{ network, open },
      direct: async (endpoint) => open(await portOf(endpoint)),
      run: async (command: string, ...args: string[]) =>
        (await promisify(execFile)(command, args, { env })).stdout,
      /** One request as it is written, and all that comes back. */
      send: (line: string, headers: string[] = [], body = '', socket = open()): Promise<string> => {
        const host = headers.some((header) => /^host:/i.test(header))
          ? []
          : [`Host: ${URL.parse(line.split(' ')[1]!)?.host || 'api.test'}`];
        socket.write([`${line} HTTP/1.1`, ...host, ...headers, 'Connection: close', '', body].join('\r\n'));
        return rest(socket);
      },
      tunnel: async (authority: string): Promise<Socket> => {
        const socket = open();
        socket.write(`CONNECT ${authority} HTTP/1.1\r\nHost: ${authority}\r\n\r\n`);
        expect(String((await once(socket, 'data'))[0])).toMatch(/^HTTP\/1.1 200/);
        return socket;
      },
    };
  }

  async stop(): Promise<void> {
    await Promise.all(this.cleanUps.map((cleanUp) => cleanUp()));
  }

  private own(socket: Socket): Socket {
    this.cleanUps.push(() => socket.destroy());
    return socket.on('error', () => undefined);
  }
}

/** All that comes until the other side ends the connection, in whatever way. */
export function rest(socket: Socket): Promise<string> {
  let received = '';
  return new Promise((resolve) => {
    socket.on('data', (chunk: Buffer) => (received += chunk.toString('latin1')));
    for (const event of ['end', 'close', 'error']) socket.on(event, () => resolve(received));
  });
}
