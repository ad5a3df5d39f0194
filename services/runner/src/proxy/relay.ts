import { once } from 'node:events';
import { Agent, type IncomingMessage, request as send, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { isDeepStrictEqual } from 'node:util';
import { type HostAndPort, isAllowedHost } from '#contracts/allowed-hosts';
import { brokenConnection } from '#upstream/egress/egress';
import { passOn } from './answer.js';
import { EchoMask } from './echo-mask.js';
import { framingOf, headersToSend } from './headers.js';
import { inject, type KeptSecret, type ReadSecret } from './injection.js';
import { IDLE_MS, MAX_HEADER_BYTES } from './limits.js';
import type { Outlet, Way } from './outlet.js';
import type { Target } from './target.js';

/** Shorter than the time after which common servers close a connection, so that no request meets a closing one. */
const KEEP_ALIVE_MS = 4000;

/** Sends on the HTTP requests of one sandbox. It follows no redirect, and repeats nothing. */
export class Relay {
  private readonly plain = this.agentFor('http');
  private readonly secure = this.agentFor('https');
  private last?: { values: string[]; mask: EchoMask };

  constructor(
    private readonly outlet: Outlet,
    private readonly secrets: KeptSecret[],
  ) {}

  secretsFor(destination: HostAndPort): KeptSecret[] {
    return this.secrets.filter(({ hosts }) => isAllowedHost(hosts, destination));
  }

  async forward(request: IncomingMessage, response: ServerResponse, target: Target): Promise<void> {
    const { destination, isTls, path } = target;
    this.outlet.rules.admit(destination);
    const kept = this.secretsFor(destination);
    const isMasked = kept.length > 0;
    const headers = headersToSend(request, isMasked);
    // Also for a request without a placeholder, whose answer may quote an earlier one.
    const secrets = await Promise.all(kept.map(readSecret));
    const withSecrets = inject(headers, secrets, destination);
    if (request.socket.destroyed) return;

    const outgoing = send({
      ...{ ...destination, path, method: request.method, setHost: false },
      ...{ agent: isTls ? this.secure : this.plain, maxHeaderSize: MAX_HEADER_BYTES },
    });
    response.on('close', () => outgoing.destroy());
    const failure = new Promise<never>((_, reject) => {
      outgoing.on('error', (error) => reject(brokenConnection(error)));
      outgoing.on('close', () => reject(brokenConnection({ code: 'ECONNRESET' })));
    });
    const [socket] = (await Promise.race([failure, once(outgoing, 'socket')])) as [Socket];
    socket.setTimeout(IDLE_MS);

    const isPrivate = isTls || this.outlet.staysOnThisMachine(socket);
    outgoing.setHeader('Host', target.authority);
    for (const [name, value] of [...(isPrivate ? withSecrets : headers), ...framingOf(request, isMasked)])
      outgoing.appendHeader(name, value);
    request.pipe(outgoing);
    const [answer] = (await Promise.race([failure, once(outgoing, 'response')])) as [IncomingMessage];
    await passOn(answer, response, isMasked ? this.maskFor(secrets) : undefined);
  }

  /** A mask takes long to make for a long value, and the next request most likely needs the same. */
  private maskFor(secrets: ReadSecret[]): EchoMask {
    const values = secrets.map(({ value }) => value);
    if (!this.last || !isDeepStrictEqual(this.last.values, values))
      this.last = { values, mask: new EchoMask(values) };
    return this.last.mask;
  }

  private agentFor(way: Way): Agent {
    const agent = new Agent({ keepAlive: true, maxFreeSockets: 8, timeout: KEEP_ALIVE_MS });
    agent.createConnection = ({ host, port }, done) => {
      this.outlet.open({ host: host!, port: Number(port) }, way).then(
        (socket) => done!(null, socket),
        (error: Error) => done!(error, undefined as never),
      );
      return undefined;
    };
    return agent;
  }
}

async function readSecret(secret: KeptSecret): Promise<ReadSecret> {
  return { ...(await secret.read()), variable: secret.variable, placeholder: secret.placeholder };
}
