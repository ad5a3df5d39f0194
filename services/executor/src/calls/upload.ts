import { ToolgateError } from '#contracts/errors';
import type { ExecutorStream } from '#contracts/rpc/call-messages';
import { within } from '#infrastructure/timing';

/** What is gathered takes up memory before any other limit applies to its call. */
const GATHER_MS = 120_000;

/** The body of a request to an account. One from /proxy is fetched from the edge only as fast as it is used. */
export class Upload {
  /** Runs before each part that comes while the body is being sent, and throws to stop it. */
  beforeChunk?: () => Promise<void>;
  private chunks: Buffer[];
  private size: number;
  private isAsked = false;

  /** With `rest`, `start` is only the beginning. */
  constructor(
    start: Buffer,
    private rest?: { stream: ExecutorStream; maxBytes: number },
  ) {
    this.chunks = [start];
    this.size = start.length;
  }

  /** Undefined while some of it has yet to come. */
  get whole(): Buffer | undefined {
    if (this.rest) return undefined;
    if (this.chunks.length > 1) this.chunks = [Buffer.concat(this.chunks)];
    return this.chunks[0];
  }

  /** Its first bytes, if any have come. */
  get start(): Buffer {
    return this.chunks.find(({ length }) => length > 0) ?? this.chunks[0]!;
  }

  /** Reads on until it is whole, or has turned out larger than the limit. */
  async gather(limit: number): Promise<void> {
    const deadline = Date.now() + GATHER_MS;
    while (this.rest && this.size <= limit) {
      const next = await within(deadline - Date.now(), this.next());
      if (!next)
        throw new ToolgateError('invalid_request', `The body did not arrive within ${GATHER_MS / 1000} s.`);
      const { chunk, isLast } = next;
      this.chunks.push(chunk);
      if (isLast) this.rest = undefined;
    }
  }

  /** Can be read once. */
  async *stream(): AsyncGenerator<Buffer> {
    yield* this.chunks.splice(0);
    for (let isDone = !this.rest; !isDone;) {
      const { chunk, isLast } = await this.next();
      await this.beforeChunk?.();
      isDone = isLast;
      yield chunk;
    }
  }

  private async next(): Promise<{ chunk: Buffer; isLast: boolean }> {
    const { stream, maxBytes } = this.rest!;
    if (!this.isAsked) void stream.send({ type: 'continue' });
    this.isAsked = true;
    const message = await stream.receive();
    if (message?.head.type !== 'chunk')
      throw new ToolgateError('cancelled', 'The client broke off the request.', { ran: 'unknown' });
    if ((this.size += message.body.length) > maxBytes) throw bodyTooLarge(maxBytes);
    return { chunk: message.body, isLast: message.head.isLast };
  }
}

export function bodyTooLarge(maxBytes: number): ToolgateError {
  return new ToolgateError(
    'request_too_large',
    `The body is larger than ${maxBytes} bytes (TOOLGATE_MAX_PROXY_BODY_BYTES).`,
  );
}
