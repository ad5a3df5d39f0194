import { randomInt } from 'node:crypto';
import { ToolgateError } from '#contracts/errors';
import { isObject, type JsonObject, numberOf, objectOf } from '#contracts/json';
import { JsonText } from '#contracts/json-text';
import {
  isRpcError,
  MODERN_REVISION,
  type RpcCall,
  rpcCodes,
  rpcError,
  type RpcReply,
} from '#contracts/mcp/protocol';
import type { Share } from '#infrastructure/fair-limiter';
import { inBackground } from '#infrastructure/log';
import { TransientMap } from '#infrastructure/transient-map';
import type { Credential } from '../credentials/credential.js';
import { SessionGone } from './rejection.js';
import type { TakeShare, Transport, TransportEvents } from './transport.js';

/** Takes what an upstream sends of its own accord. */
export interface Listener {
  onNotification(notification: RpcCall): Promise<void> | void;
  /** `withdrawn` fires if the upstream cancels the question. */
  onQuestion(question: RpcCall, withdrawn: AbortSignal): Promise<RpcReply>;
  /** Takes over the room that a large reply has in the memory budget. Without this, it is given back at once. */
  keep?(share: Share): void;
}

/** Whoever keeps a link: hears what belongs to no request. */
export interface ClientOwner extends Listener {
  readCredential(): Promise<Credential>;
  onLost?(): void;
  onIdle?(): void;
}

export interface RequestOptions {
  credential: Credential;
  /** Its reason is what the request is rejected with. */
  signal: AbortSignal;
  listener?: Listener;
  headers?: Record<string, string>;
  /** Throws to keep the request from leaving. */
  beforeSend?(): void;
}

interface Pending {
  method: string;
  credential: Credential;
  listener: Listener;
  /** The caller's own token. Upstream, the request's id stands in for it. */
  progressToken: unknown;
  resolve(reply: RpcReply): void;
  reject(error: unknown): void;
}

const MAX_OPEN_QUESTIONS = 64;
const SIDE_MESSAGE_TIMEOUT_MS = 10_000;
/** Their results say nothing, so Go servers write `null` for them. */
const HAVE_EMPTY_RESULTS = ['ping', 'logging/setLevel', 'resources/subscribe', 'resources/unsubscribe'];

/** JSON-RPC with one upstream session: matches replies to requests, answers pings, and routes the rest. */
export class UpstreamClient {
  readonly transport: Transport;
  private readonly pending = new TransientMap<number, Pending>();
  private readonly questions = new Map<string, AbortController>();
  // A random start keeps ids apart when another executor takes the session over.
  private nextId = randomInt(1, 2 ** 30);
  private lost = false;

  constructor(
    createTransport: (events: TransportEvents) => Transport,
    private readonly owner: ClientOwner,
  ) {
    this.transport = createTransport({
      readCredential: () => owner.readCredential(),
      onMessage: (message, takeShare) => this.dispatch(message, takeShare),
      onLost: (cause) => this.onLost(cause),
      onIdle: () => owner.onIdle?.(),
    });
  }

  get isModern(): boolean {
    return this.transport.revision === MODERN_REVISION;
  }

  /** Sends a request once. */
  async request({ method, params }: RpcCall, options: RequestOptions): Promise<RpcReply> {
    const { credential, signal, headers, beforeSend, listener = this.owner } = options;
    if (signal.aborted) throw (signal.reason as ToolgateError).withRan('no');
    if (this.lost) throw new SessionGone();

    const id = this.nextId++;
    const meta = objectOf(params?._meta);
    const { progressToken } = meta;
    if (progressToken !== undefined) params = { ...params, _meta: { ...meta, progressToken: id } };

    const { promise, resolve, reject } = Promise.withResolvers<RpcReply>();
    const onAbort = (): void => {
      reject(signal.reason);
      // In 2026, closing the request's stream is the cancellation.
      if (this.isModern || method === 'initialize') return;
      const cancelled = { method: 'notifications/cancelled', params: { requestId: id } };
      inBackground('cancel a call upstream', this.post(cancelled, credential));
    };
    this.pending.set(id, { method, listener, credential, progressToken, resolve, reject });
    signal.addEventListener('abort', onAbort);
    const awaiting = {
      onMessage: (message: JsonObject, takeShare?: TakeShare) => this.dispatch(message, takeShare, id),
      isAnswered: () => !this.pending.get(id),
      reply: promise,
    };
    this.transport
      .send({ jsonrpc: '2.0', id, method, params }, { credential, signal, headers, beforeSend, awaiting })
      .catch(reject);
    try {
      return await promise;
    } finally {
      this.pending.delete(id);
      signal.removeEventListener('abort', onAbort);
    }
  }

  /** Sends a notification or a reply. */
  post(message: RpcCall | JsonObject, credential: Credential): Promise<void> {
    const signal = AbortSignal.timeout(SIDE_MESSAGE_TIMEOUT_MS);
    return this.transport.send({ jsonrpc: '2.0', ...message }, { credential, signal });
  }

  async close(options = { keepSession: false }): Promise<void> {
    for (const question of this.questions.values()) question.abort();
    // A session that cannot be ended now is left to the upstream's own timeout.
    await this.transport.close(options).catch(() => undefined);
  }

  /** `streamOf` is the request on whose stream the message came, if any. */
  private dispatch(
    message: JsonObject,
    takeShare: TakeShare | undefined,
    streamOf?: number,
  ): Promise<void> | void {
    const { id, method } = message;
    if (typeof method !== 'string') return this.onReply(message, takeShare, streamOf);

    const call: RpcCall = { method, params: isObject(message.params) ? message.params : undefined };
    const addressee = streamOf === undefined ? { listener: this.owner } : this.pending.get(streamOf);
    if (id !== undefined && id !== null) {
      const share = takeShare?.();
      return inBackground(
        'answer an upstream',
        this.answer(id, call, addressee).finally(() => share?.release()),
      );
    }
    if (method === 'notifications/cancelled')
      return this.questions.get(idText(call.params?.requestId))?.abort();
    if (method !== 'notifications/progress') return addressee?.listener.onNotification(call);

    const target = this.pending.get(Number(idText(call.params?.progressToken).replaceAll('"', '')));
    if (target?.progressToken === undefined) return;
    return target.listener.onNotification({
      method,
      params: { ...call.params, progressToken: target.progressToken },
    });
  }

  private onReply(
    { id, result, error }: JsonObject,
    takeShare: TakeShare | undefined,
    streamOf?: number,
  ): void {
    // An error without an id, on a request's own stream, can only be about that request.
    const requestId =
      (typeof id === 'string' && id ? Number(id) : numberOf(id) || undefined) ??
      (error ? streamOf : undefined);
    const pending = this.pending.get(requestId!);
    if (!pending) return;
    this.pending.delete(requestId!);
    const share = pending.listener.keep && takeShare?.();
    if (share) pending.listener.keep!(share);
    if (isRpcError(error)) pending.resolve({ error });
    else if (isObject(result)) {
      // In 2026 it may be any value, and before that only an object.
      if (result.structuredContent === null && !this.isModern) delete result.structuredContent;
      pending.resolve({ result });
    } else if (!error && HAVE_EMPTY_RESULTS.includes(pending.method)) pending.resolve({ result: {} });
    else
      pending.reject(
        new ToolgateError('upstream_invalid', 'Its reply is not valid JSON-RPC.', { ran: 'unknown' }),
      );
  }

  private async answer(
    id: unknown,
    question: RpcCall,
    addressee?: { listener: Listener; credential?: Credential },
  ): Promise<void> {
    const key = idText(id);
    // Past the first limit a question is refused; past the second it is a flood, and not even that is sent.
    if (this.questions.size >= 2 * MAX_OPEN_QUESTIONS || this.questions.has(key)) return;
    const listener = this.questions.size < MAX_OPEN_QUESTIONS ? addressee?.listener : undefined;
    const withdrawal = new AbortController();
    this.questions.set(key, withdrawal);
    try {
      const reply =
        question.method === 'ping'
          ? { result: {} }
          : ((await listener?.onQuestion(question, withdrawal.signal)) ??
            rpcError(rpcCodes.invalidRequest, 'Its request has ended, or too many questions are open.'));
      if (!withdrawal.signal.aborted)
        await this.post({ id, ...reply }, addressee?.credential ?? (await this.owner.readCredential()));
    } finally {
      this.questions.delete(key);
    }
  }

  private onLost(cause?: ToolgateError): void {
    this.lost = true;
    // With Streamable HTTP each request has its own stream, which still tells how it ended.
    if (this.transport.sessionId === undefined) {
      const ended = new ToolgateError(
        'upstream_unreachable',
        'Its event stream ended before the answer came.',
        { ran: 'unknown' },
      );
      // What was wrong with one message need not be said to the others' callers.
      const isShared = this.pending.size === 1 || cause?.code === 'upstream_failed';
      for (const { reject } of this.pending.values()) reject(isShared ? (cause ?? ended) : ended);
    }
    this.owner.onLost?.();
  }
}

/** An id as a key. One that is too large to have been parsed matches nothing. */
function idText(id: unknown): string {
  return id instanceof JsonText || isObject(id) || Array.isArray(id) ? '' : (JSON.stringify(id) ?? '');
}
