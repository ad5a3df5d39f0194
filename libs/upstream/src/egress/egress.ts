import { addAbortSignal, type Readable } from 'node:stream';
import type { SecureContext } from 'node:tls';
import type { OnApplicationShutdown, Provider } from '@nestjs/common';
import { Agent, type Dispatcher } from 'undici';
import type { ClientCertificate } from '#contracts/client-keys';
import { ToolgateError } from '#contracts/errors';
import { implementation } from '#contracts/mcp/protocol';
import { Settings } from '#infrastructure/settings';
import { CertificatePools } from './certificate-pools.js';
import { decodeBody } from './content-coding.js';
import type { CookieJar } from './cookie-jar.js';
import type { Resolver } from './egress-guard.js';
import { type Dialler, GuardedConnector, systemDialler } from './guarded-connector.js';

export interface Response extends Pick<Dispatcher.ResponseData, 'statusCode' | 'headers'> {
  body: Readable & Partial<Pick<Dispatcher.ResponseData['body'], 'dump'>>;
}

export interface Request {
  method: string;
  headers: Record<string, string>;
  body?: string | Buffer | Readable;
  signal?: AbortSignal;
  /** The destination was chosen by somebody other than a manager. */
  isPersonal?: boolean;
  /** Presented only to its own origins. */
  certificate?: ClientCertificate;
  /** Runs when the connection is open and the first byte is about to leave. If it throws, nothing is sent. */
  beforeSend?(): void;
}

/** Makes headers for each URL that a request is sent to, since a signed one may name it. */
type HeadersAt = (url: URL) => Promise<Record<string, string>>;

const MAX_REDIRECTS = 3;
const USER_AGENT = `${implementation.name}/${implementation.version}`;
const DOCUMENT_TIMEOUT_MS = 10_000;
const MAX_DOCUMENT_BYTES = 1024 * 1024;

/**
 * Looking up a name and connecting can take seconds, so a check made before them could be out of date. An interceptor
 * would do too, but undici converts every answer's headers three times for one.
 */
class CheckingAgent extends Agent {
  override dispatch(options: Dispatcher.DispatchOptions, handler: Dispatcher.DispatchHandler): boolean {
    const { beforeSend } = options as Pick<Request, 'beforeSend'>;
    const start = handler.onConnect!.bind(handler);
    // Assigned straight to the property, it would be made in V8's old generation and keep its call alive.
    const checkAndStart: typeof start = (abort) => {
      beforeSend?.();
      start(abort);
    };
    handler.onConnect = checkAndStart;
    return super.dispatch(options, handler);
  }
}

/** All outbound HTTP. It dials the address that the guard checked, and never leaves the request's origin. */
export class Egress implements OnApplicationShutdown {
  /** Two pools, so that a personal server cannot ride on a connection that only a shared one may open. */
  private readonly shared: Dispatcher;
  private readonly personal: Dispatcher;
  private readonly withCertificates: CertificatePools;
  private readonly forWebSockets: GuardedConnector;

  static readonly provider: Provider = {
    provide: Egress,
    inject: [Settings],
    useFactory: (settings: Settings) => new Egress(settings),
  };

  constructor(settings: Settings, resolver?: Resolver, dial?: Dialler) {
    const agent = (isPersonal: boolean, context?: SecureContext): Dispatcher => {
      const connector = new GuardedConnector(settings, isPersonal, resolver, dial ?? systemDialler(context));
      return new CheckingAgent({
        // Each call has its own deadline, which may be far longer than undici's defaults.
        headersTimeout: 0,
        bodyTimeout: 0,
        connect: (options, done) => {
          connector.connect(options).then(
            (socket) => done(null, socket),
            (error: Error) => done(error, null),
          );
        },
      });
    };
    this.shared = agent(false);
    this.personal = agent(true);
    this.withCertificates = new CertificatePools(agent);
    this.forWebSockets = new GuardedConnector(settings, false, resolver, dial);
  }

  /** Throws a ToolgateError that says whether the request may have arrived. The answer's body is decoded. */
  async request(url: URL, given: Request, cookies?: CookieJar, headersAt?: HeadersAt): Promise<Response> {
    for (let redirects = 0; ; redirects++) {
      const request = headersAt
        ? { ...given, headers: { ...given.headers, ...(await headersAt(url)) } }
        : given;
      const cookie = cookies?.headerFor(url, request.headers.cookie);
      const response = await this.send(
        url,
        cookie ? { ...request, headers: { ...request.headers, cookie } } : request,
      );
      const { statusCode, headers } = response;
      if (headers['set-cookie']) cookies?.take(url, headers['set-cookie']);
      if (statusCode < 300 || statusCode >= 400 || typeof headers.location !== 'string')
        return decoded(response);

      discard(response);
      const next = URL.parse(headers.location, url.href);
      // Only these two statuses say that the request was not acted on and should be repeated as it is.
      const isRepeatable = statusCode === 307 || statusCode === 308;
      if (!isRepeatable || next?.origin !== url.origin || redirects === MAX_REDIRECTS) {
        throw new ToolgateError(
          'upstream_not_mcp',
          `It redirected the request (HTTP ${statusCode}). Toolgate follows only 307 and 308 within one origin; register the final URL.`,
          { ran: isRepeatable ? 'no' : 'unknown' },
        );
      }
      url = next;
    }
  }

  /** A `fetch` for the OAuth libraries. It is for small documents, and follows no redirect. */
  fetcher(
    { isPersonal, certificate }: { isPersonal: boolean; certificate?: ClientCertificate },
    timeoutMs = DOCUMENT_TIMEOUT_MS,
    maxBytes = MAX_DOCUMENT_BYTES,
  ): typeof fetch {
    return async (input, init) => {
      const given = new globalThis.Request(input, init);
      const signal = AbortSignal.any([given.signal, AbortSignal.timeout(timeoutMs)]);
      const request = {
        method: given.method,
        headers: Object.fromEntries(given.headers),
        body: (await given.text()) || undefined,
        signal,
        isPersonal,
        certificate,
      };
      const response = decoded(await this.send(new URL(given.url), request));
      const tooLarge = new ToolgateError(
        'upstream_too_large',
        `Its answer is larger than ${maxBytes} bytes.`,
        { ran: 'unknown' },
      );
      const body = await readBody(response, maxBytes, () => tooLarge);
      const headers = Object.entries(response.headers).map(([name, value]): [string, string] => [
        name,
        String(value),
      ]);
      return new globalThis.Response(body.length > 0 ? body : null, { status: response.statusCode, headers });
    };
  }

  /** For one WebSocket. No pool holds a socket after its upgrade, so the signal is what ends it for certain. */
  webSocketDispatcher(signal: AbortSignal): Dispatcher {
    return new Agent({
      connect: (options, done) => {
        this.forWebSockets.connect(options).then(
          (socket) => done(null, addAbortSignal(signal, socket)),
          (error: Error) => done(error, null),
        );
      },
    });
  }

  async onApplicationShutdown(): Promise<void> {
    const stopping = new ToolgateError('unavailable', 'Toolgate stopped before the answer came.', {
      ran: 'unknown',
    });
    await Promise.all(
      [this.shared, this.personal, this.withCertificates].map((pool) => pool.destroy(stopping)),
    );
  }

  /** One request, whatever its answer: a redirect is not followed, and the body is not decoded. */
  send(url: URL, { isPersonal = false, certificate, headers, ...request }: Request): Promise<Response> {
    const plain = isPersonal ? this.personal : this.shared;
    return (
      certificate?.origins.includes(url.origin) ? this.withCertificates.of(certificate, isPersonal) : plain
    )
      .request({
        origin: url.origin,
        path: url.pathname + url.search,
        headers: { 'user-agent': USER_AGENT, ...headers },
        ...request,
      })
      .catch((error: unknown) => Promise.reject(unanswered(url, error)));
  }
}

/** Toolgate asks for no encoding, and some servers and their CDNs use one all the same. */
function decoded(response: Response): Response {
  if (response.headers['content-encoding'] === undefined) return response;
  const { 'content-encoding': coding, 'content-length': encodedLength, ...headers } = response.headers;
  return { statusCode: response.statusCode, headers, body: decodeBody(response.body, String(coding)) };
}

/** Some servers refuse a client certificate, or the lack of one, by hanging up. */
function unanswered({ protocol }: URL, error: unknown): ToolgateError {
  const broken = brokenConnection(error);
  const wasSilent = (error as { socket?: { bytesRead?: number } }).socket?.bytesRead === 0;
  if (protocol !== 'https:' || !wasSilent) return broken;
  const message = `${broken.message} It may want a client certificate that it trusts.`;
  return new ToolgateError(broken.code, message, { ran: 'unknown' });
}

/** Errors from connecting are ours and mean that nothing was sent. After any other, nobody can tell. */
export function brokenConnection(error: unknown): ToolgateError {
  if (error instanceof ToolgateError) return error;
  const { code, name } = error as NodeJS.ErrnoException;
  // In TLS 1.3 a server judges the client's certificate only after the client has finished its handshake.
  if (/ALERT_.*(CERTIFICATE|UNKNOWN_CA)/.test(String(code)))
    return new ToolgateError('upstream_tls', `It wants a client certificate that it trusts (${code}).`);
  return new ToolgateError(
    'upstream_unreachable',
    `The connection broke before the answer came (${typeof code === 'string' ? code : name}).`,
    { ran: 'unknown' },
  );
}

/** By events: an async iterator costs more than the rest of reading a small answer. */
export function readBody(
  { body }: Response,
  maxBytes: number,
  tooLarge: () => ToolgateError,
): Promise<Buffer<ArrayBuffer>> {
  const chunks: Buffer[] = [];
  let size = 0;
  return new Promise((resolve, reject) => {
    if (body.destroyed) reject(brokenConnection(body.errored));
    body.on('data', (chunk: Buffer) =>
      (size += chunk.length) > maxBytes ? body.destroy(tooLarge()) : chunks.push(chunk),
    );
    body.on('error', (error) => reject(brokenConnection(error)));
    body.on('end', () => resolve(Buffer.concat(chunks)));
  });
}

export function discard({ body }: Response): void {
  if (!body.dump) return void body.destroy();
  body.dump({ limit: 64 * 1024, signal: AbortSignal.timeout(1000) }).catch(() => undefined);
}
