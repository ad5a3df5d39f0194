import { setImmediate } from 'node:timers/promises';
import { ToolgateError } from '#contracts/errors';
import type { FromProgram, ToProgram } from '#contracts/hosted';
import { type JsonObject, numberOf, objectOf } from '#contracts/json';
import { writeJson } from '#contracts/json-text';
import { metaKeys, MODERN_REVISION } from '#contracts/mcp/protocol';
import type { RpcStream } from '#contracts/rpc/stream';
import { asToolgateError } from '#infrastructure/log';
import { NoAnswer, type RpcClient } from '#infrastructure/rpc/rpc-client';
import { unlessAborted } from '#infrastructure/timing';
import type { Credential } from '../credentials/credential.js';
import { CookieJar } from '../egress/cookie-jar.js';
import type { MessageReader } from './message-reader.js';
import { SessionGone } from './rejection.js';
import type { MessageHandler, Sending, Transport, TransportEvents } from './transport.js';

type Stream = RpcStream<FromProgram, ToProgram>;

const NEWLINE = Buffer.from('\n');
/** After a longer silence the runner is pinged first. A call that is sent to one that has died could not safely be repeated. */
const TRUSTED_SILENCE_MS = 500;
const RUNNER_GONE = new ToolgateError('upstream_failed', 'The runner that hosted it has gone.', {
  ran: 'unknown',
});

/** stdio, through a runner: the session is one process, which runs for as long as one RPC stream is open. */
export class StdioTransport implements Transport {
  revision?: string;
  readonly cookies = new CookieJar();
  private readonly closing = new AbortController();
  /** The open `subscriptions/listen` requests of 2026, by id. */
  private readonly subscriptions = new Map<unknown, MessageHandler>();
  private stream?: Stream;
  private starting?: Promise<Stream>;
  private heardAt = 0;
  private written = Promise.resolve();
  private pong?: PromiseWithResolvers<void>;

  constructor(
    private readonly rpc: RpcClient,
    private readonly reader: MessageReader,
    private readonly events: TransportEvents,
  ) {}

  async send(message: JsonObject, sending: Sending): Promise<void> {
    const { credential, signal, beforeSend, awaiting } = sending;
    const stream = await (this.starting ??= this.start(credential));
    // What is queued for a program that does not read would outlast its call, and the call's share of memory.
    if (awaiting) await unlessAborted(signal, this.written);
    if (awaiting && performance.now() - this.heardAt > TRUSTED_SILENCE_MS)
      await unlessAborted(signal, this.ping(stream));
    signal.throwIfAborted();
    if (!stream.isOpen) throw new SessionGone();
    beforeSend?.();
    if (awaiting && this.revision === MODERN_REVISION) this.follow(stream, message, signal, awaiting);
    await (this.written = write(stream, message));
  }

  /** Everything comes on the one stream. */
  async listen(): Promise<void> {
    await this.starting;
  }

  async close(): Promise<void> {
    this.closing.abort();
    // A program that does not read would never get to an end that is queued.
    this.stream?.abandon();
  }

  private async start(credential: Credential): Promise<Stream> {
    this.closing.signal.throwIfAborted();
    const stream = (this.stream = this.rpc.open('runner.launch', credential.launch!));
    const first = (await stream.receive())?.head;
    if (first?.type === 'failure') throw ToolgateError.from(first.failure);
    if (!first) throw new NoAnswer('runner.launch', stream.undelivered);
    this.heardAt = performance.now();
    void this.read(stream, credential);
    return stream;
  }

  private async read(stream: Stream, credential: Credential): Promise<void> {
    const onMessage: MessageHandler = (message, takeShare) => {
      const subscription = numberOf(objectOf(objectOf(message.params)._meta)[metaKeys.subscriptionId]);
      return (this.subscriptions.get(subscription) ?? this.events.onMessage)(message, takeShare);
    };
    let cause: ToolgateError | undefined;
    const stop = (reason: ToolgateError): void => {
      cause ??= reason;
      stream.abandon();
    };
    await this.reader
      .readLines(this.output(stream), { credential, signal: this.closing.signal, onMessage }, stop)
      .then(
        () => stop(RUNNER_GONE),
        (error: unknown) => stop(asToolgateError(error)),
      );
    this.pong?.resolve();
    // First those requests that waited for it fail, since they have not been sent.
    await setImmediate();
    this.events.onLost(cause);
  }

  private async *output(stream: Stream): AsyncGenerator<Buffer> {
    for (let message; (message = await stream.receive());) {
      const { head, body } = message;
      this.heardAt = performance.now();
      if (head.type === 'failure') throw ToolgateError.from(head.failure).withRan('unknown');
      if (head.type === 'output') yield body;
      else if (head.type === 'idle') this.events.onIdle();
      else this.pong?.resolve();
    }
  }

  /** Resolves with the answer, or when the stream has ended. */
  private ping(stream: Stream): Promise<void> {
    if (!stream.isOpen) return Promise.resolve();
    if (!this.pong) void stream.send({ type: 'ping' });
    return (this.pong ??= Promise.withResolvers()).promise.finally(() => (this.pong = undefined));
  }

  /** Over HTTP, a request of 2026 has a stream of its own, and closing that cancels it. Here both take an id. */
  private follow(
    stream: Stream,
    { id, method }: JsonObject,
    signal: AbortSignal,
    awaiting: NonNullable<Sending['awaiting']>,
  ): void {
    if (method === 'subscriptions/listen') this.subscriptions.set(id, awaiting.onMessage);
    const cancel = (): void =>
      void write(stream, { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: id } });
    void awaiting.reply.catch(() => signal.aborted && cancel()).finally(() => this.subscriptions.delete(id));
  }
}

function write(stream: Stream, message: JsonObject): Promise<void> {
  return stream.send({ type: 'input' }, [...writeJson(message), NEWLINE]);
}
