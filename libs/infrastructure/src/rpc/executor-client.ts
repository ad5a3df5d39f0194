import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { SpanKind } from '@opentelemetry/api';
import { LRUCache } from 'lru-cache';
import { ToolgateError } from '#contracts/errors';
import type { CallerStream, CallSummary, FromExecutor, ResponseHead } from '#contracts/rpc/call-messages';
import type { MessageStart } from '#contracts/rpc/frame';
import type { Input, Outgoing, Output, StreamingName, UnaryName } from '#contracts/rpc/operations';
import { activeTraceparent, traced, tracing } from '../telemetry/tracing.js';
import { NoAnswer, RpcClient } from './rpc-client.js';

/** An input that provably reached nobody is sent again for a moment, as when an executor restarts. */
const MAX_TRIES = 8;
const RETRY_MS = 125;

type CallName = Extract<StreamingName, `executor.${string}`>;

export interface CallReply {
  member: 'result' | 'error';
  json: Buffer;
  /** With `isStreamed`, a large reply has only its start in `json`. The rest must be read. */
  rest?: AsyncIterable<Buffer>;
  /** Of the whole reply, in bytes. */
  size?: number;
  /** The code of an error. */
  code?: number;
  summary?: CallSummary;
}

export interface CallOptions {
  /** The replica to try first. */
  firstReplica?: string;
  /** Calls with the same affinity probably belong to the same upstream session. */
  affinity?: string;
  /** Large messages come only as fast as they are read. */
  isStreamed?: boolean;
  /** Cancels the call. */
  signal?: AbortSignal;
  /** Calls back when the client has gone away without cancelling. */
  onDisconnect?(listener: () => void): void;
  onMessage?(message: Buffer, rest?: AsyncIterable<Buffer>): Promise<void> | void;
  /** The input will not be sent again. An executor says so only of a call that may wait long. */
  onTaken?(): void;
  onContinue?(stream: CallerStream): void;
  onResponse?(head: ResponseHead): void;
  /** Given for a stream that stays open, and whose end is no failure. */
  onAccepted?(): Promise<void> | void;
}

/** Passes callers' requests to an executor. It follows redirects, and bridges the moment in which none is running. */
@Injectable()
export class ExecutorClient {
  /** Where redirects have led, so that the next call goes there at once. */
  private readonly owners = new LRUCache<string, string>({ max: 50_000 });

  constructor(private readonly rpc: RpcClient) {}

  async call<Name extends UnaryName & `executor.${string}`>(
    name: Name,
    input: Outgoing<Input<Name>>,
  ): Promise<Output<Name>> {
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      try {
        return await this.rpc.call(name, input);
      } catch (error) {
        if (!(error instanceof NoAnswer && error.isUndelivered)) throw error;
        await delay(RETRY_MS);
      }
    }
    throw noExecutor();
  }

  /** Resolves to the reply, or to nothing when an accepted stream ends. Throws Toolgate's own failures. */
  stream<Name extends CallName>(
    name: Name,
    input: Outgoing<Input<Name>>,
    options: CallOptions = {},
  ): Promise<CallReply | undefined> {
    if (!tracing.isOn) return this.send(name, input, options);
    return traced(
      () => ({ name: 'send executor', kind: SpanKind.CLIENT, attributes: { 'messaging.system': 'nats' } }),
      () => this.send(name, { ...input, traceparent: activeTraceparent() }, options),
    );
  }

  private async send<Name extends CallName>(
    name: Name,
    input: Outgoing<Input<Name>>,
    options: CallOptions,
  ): Promise<CallReply | undefined> {
    const { affinity = '', signal } = options;
    let owner = this.owners.get(affinity) ?? options.firstReplica;
    let isGone = false;
    // A platform's request may be one to store, which goes on without its caller. The executor knows which it is.
    options.onDisconnect?.(() => (isGone = name !== 'executor.platform'));
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      if (signal?.aborted || isGone) throw new ToolgateError('cancelled', 'The client cancelled the call.');
      const stream: CallerStream = this.rpc.open(name, input, owner);
      // A message would wait behind an upload that nobody reads.
      const cancel = (): void =>
        name === 'executor.proxy' ? stream.abandon() : void stream.send({ type: 'cancel' });
      signal?.addEventListener('abort', cancel);
      options.onDisconnect?.(() => void stream.send({ type: 'disconnected' }));
      const outcome = await follow(stream, options).finally(() =>
        signal?.removeEventListener('abort', cancel),
      );

      if (outcome === 'ended') return undefined;
      if (outcome === 'broken') {
        this.owners.delete(affinity);
        if (!stream.undelivered) throw new NoAnswer(name, false);
        if (!owner) await delay(RETRY_MS);
        owner = undefined;
      } else if ('replica' in outcome) {
        owner = outcome.replica;
        if (affinity) this.owners.set(affinity, owner);
      } else return outcome;
    }
    throw noExecutor();
  }
}

function noExecutor(): ToolgateError {
  return new ToolgateError('unavailable', 'No Toolgate executor is available. Try again shortly.');
}

async function follow(
  stream: CallerStream,
  options: CallOptions,
): Promise<CallReply | { replica: string } | 'ended' | 'broken'> {
  let isAccepted = false;
  for (;;) {
    const message: MessageStart<FromExecutor> | undefined = await (options.isStreamed
      ? stream.receiveStart()
      : stream.receive());
    if (!message) return isAccepted ? 'ended' : 'broken';
    const { head, body, rest } = message;
    switch (head.type) {
      case 'message':
        await options.onMessage?.(body, rest);
        break;
      case 'taken':
        options.onTaken?.();
        break;
      case 'continue':
        options.onContinue?.(stream);
        break;
      case 'response':
        options.onResponse?.(head);
        break;
      case 'accepted':
        isAccepted = true;
        await options.onAccepted?.();
        break;
      case 'result':
        return { member: 'result', json: body, rest, size: head.size, summary: head.summary };
      case 'error':
        return { member: 'error', json: body, rest, size: head.size, code: head.code };
      case 'failure':
        throw ToolgateError.from(head.failure);
      case 'redirect':
        return head;
    }
  }
}
