import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import type { FastifyReply } from 'fastify';
import { errorStatus, type ToolgateError } from '#contracts/errors';
import type { RpcReply } from '#contracts/mcp/protocol';
import type { Tenant } from '#infrastructure/memory-budget';
import { whenDisconnected } from '../http/disconnect.js';
import { type Part, ResponseWriter } from '../http/response-writer.js';
import { toRpcError } from '#contracts/mcp/failures';
import { MalformedRequest } from './malformed-request.js';

/** Proxies and HTTP clients drop a silent request long before a slow tool's time is up. */
const KEEP_ALIVE_MS = 15_000;

/** A JSON-RPC result or error, already serialised. */
export interface Serialised {
  member: 'result' | 'error';
  json: string | Buffer;
  /** Of a large one, what follows `json`. */
  rest?: AsyncIterable<Buffer>;
}

export function serialise({ result, error }: RpcReply): Serialised {
  return { member: error ? 'error' : 'result', json: JSON.stringify(error ?? result) };
}

/** The answer to one HTTP request: plain JSON if it can be, an event stream once anything comes before the reply. */
export class HttpAnswer {
  readonly headers: OutgoingHttpHeaders = {};
  readonly canStream: boolean;
  /** A batch is answered with an array. */
  isBatch = false;
  private readonly response: ServerResponse;
  private readonly replies: Buffer[] = [];
  private status = 200;
  /** How the body goes on, once it has begun before the end. */
  private form?: 'events' | 'json';
  private writer?: ResponseWriter;
  private keepAlive?: NodeJS.Timeout;

  constructor(private readonly reply: FastifyReply) {
    this.response = reply.raw;
    this.canStream = /text\/(event-stream|\*)|\*\/\*/i.test(reply.request.headers.accept ?? '*/*');
  }

  get tenant(): Tenant {
    return this.reply.request.tenant;
  }

  get validUntil(): number | undefined {
    return this.reply.request.validUntil;
  }

  onDisconnect(listener: () => void): void {
    whenDisconnected(this.response, listener);
  }

  keepOpen(): void {
    if (this.canStream)
      this.keepAlive ??= setInterval(() => void this.writeEvent(': keep-alive\n\n'), KEEP_ALIVE_MS);
  }

  /** Sends the head at once. */
  openStream(): Promise<void> {
    this.keepOpen();
    return this.writeEvent(': open\n\n');
  }

  /** Sends a notification or request ahead of the reply. Resolves when the client can take more. */
  async send(message: string | Buffer, rest?: AsyncIterable<Buffer>): Promise<void> {
    if (this.canStream && this.form !== 'json') return this.writeEvent(...asEvent(message, rest));
    // Nobody takes it, and what follows it comes only once it has been read.
    for await (const chunk of rest ?? []) void chunk;
  }

  /** A large reply is written at once, so that it need not be held here. It resolves when the client has taken that. */
  addReply(id: unknown, { member, json, rest }: Serialised, status?: number): Promise<void> | void {
    // One member of a batch does not speak for the others, unless it is about the key or the session.
    if (status && (!this.isBatch || status === 401 || status === 404)) this.status = status;
    const opening = `{"jsonrpc":"2.0","id":${JSON.stringify(id)},"${member}":`;
    if (!rest && !this.form) return void this.replies.push(Buffer.concat([opening, json, '}'].map(bytesOf)));

    const reply = [opening, json, rest, '}'];
    if (this.form === 'json') return this.writer!.write(',', ...reply);
    if (this.form === 'events' || (this.isBatch && this.canStream))
      return this.writeEvent(...asEvent(...reply));
    const earlier = this.replies.splice(0).flatMap((each) => [each, ',']);
    return this.begin('json', this.status, { 'content-type': 'application/json' }).write(
      this.isBatch ? '[' : '',
      ...earlier,
      ...reply,
    );
  }

  noteRetry({ retryAfterMs }: ToolgateError): void {
    if (retryAfterMs) this.headers['retry-after'] = String(Math.ceil(retryAfterMs / 1000));
  }

  reject(error: ToolgateError): void {
    const isMalformed = error instanceof MalformedRequest;
    this.noteRetry(error);
    void this.addReply(
      isMalformed ? error.id : null,
      serialise({ error: isMalformed ? error.rpcError : toRpcError(error) }),
      errorStatus[error.code],
    );
    this.end();
  }

  /** `emptyStatus` is for a request that needs no reply. A cancelled one gets a stream that ends without any. */
  end(emptyStatus?: number): void {
    clearInterval(this.keepAlive);
    const { response, replies } = this;
    if (!this.form && replies.length === 0 && !emptyStatus) void this.writeEvent();
    if (this.form === 'json' && this.isBatch) void this.writer!.write(']');
    if (this.writer) return this.writer.end();

    this.reply.hijack();
    if (replies.length === 0) return void response.writeHead(emptyStatus!, this.headers).end();
    const body = this.isBatch ? Buffer.from(`[${replies.join()}]`) : replies[0]!;
    if (this.status === 401) this.headers['www-authenticate'] = this.reply.request.challenge();
    response
      .writeHead(this.status, {
        'content-type': 'application/json',
        'content-length': body.length,
        ...this.headers,
      })
      .end(body);
  }

  private async writeEvent(...parts: Part[]): Promise<void> {
    if (this.form === 'json' || this.response.writableEnded) return;
    const headers = {
      'content-type': 'text/event-stream',
      'cache-control': 'no-store',
      'x-accel-buffering': 'no',
    };
    const writer = this.writer ?? this.begin('events', 200, headers);
    await writer.write(...this.replies.splice(0).flatMap((reply) => asEvent(reply)), ...parts);
  }

  private begin(form: 'events' | 'json', status: number, headers: OutgoingHttpHeaders): ResponseWriter {
    this.form = form;
    this.reply.hijack();
    this.response.writeHead(status, { ...headers, ...this.headers });
    return (this.writer = new ResponseWriter(this.response));
  }
}

function bytesOf(part: string | Buffer): Buffer {
  return typeof part === 'string' ? Buffer.from(part) : part;
}

/** Serialised JSON has no line break, so one data line holds it. */
function asEvent(...json: Part[]): Part[] {
  return ['event: message\ndata: ', ...json, '\n\n'];
}
