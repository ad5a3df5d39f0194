import { Injectable } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import { sizeOf } from '#contracts/json-text';
import type { Body } from '#contracts/rpc/frame';
import {
  type Input,
  type OperationName,
  operations,
  type Outgoing,
  type Output,
  type Received,
  type Sent,
  serviceOf,
  type StreamingName,
  type UnaryName,
} from '#contracts/rpc/operations';
import type { RpcStream } from '#contracts/rpc/stream';
import { subjects } from '#contracts/subjects';
import { Bus } from '../nats/bus.js';
import type { Answer } from './envelope.js';
import { StreamTransport } from './stream-transport.js';

/** The other side did not answer. With `isUndelivered`, it is certain that nobody received the input. */
export class NoAnswer extends ToolgateError {
  constructor(
    operation: OperationName,
    readonly isUndelivered: boolean,
  ) {
    const ran = operations[operation].hasEffects && !isUndelivered ? 'unknown' : 'no';
    super('unavailable', `Toolgate's ${serviceOf(operation)} service is not answering. Try again shortly.`, {
      ran,
    });
  }
}

/** Calls the operations of other services. An `address` picks one replica; without it, any may answer. */
@Injectable()
export class RpcClient {
  constructor(
    private readonly bus: Bus,
    private readonly transport: StreamTransport,
  ) {}

  /** Throws the handler's error, or `NoAnswer`. */
  async call<Name extends UnaryName>(
    name: Name,
    input: Outgoing<Input<Name>>,
    address?: string,
  ): Promise<Output<Name>> {
    const stream = this.start<Answer, unknown>(name, input, address);
    const deadline = setTimeout(() => stream.abandon(), operations[name].deadlineMs);
    const answer = await stream.receive();
    clearTimeout(deadline);
    if (!answer) throw new NoAnswer(name, stream.undelivered);
    const { head, body } = answer;
    if (head.type === 'failure') throw ToolgateError.from(head.failure);
    return (head.hasBody ? { ...head.output, body } : head.output) as Output<Name>;
  }

  /** Whether the operation was carried out, for callers to whom the reason does not matter. */
  succeeds<Name extends UnaryName>(
    name: Name,
    input: Outgoing<Input<Name>>,
    address?: string,
  ): Promise<boolean> {
    return this.call(name, input, address).then(
      () => true,
      () => false,
    );
  }

  open<Name extends StreamingName>(
    name: Name,
    input: Outgoing<Input<Name>>,
    address?: string,
  ): RpcStream<Received<Name>, Sent<Name>> {
    return this.start(name, input, address, operations[name].deadlineMs);
  }

  private start<In, Out>(
    name: OperationName,
    input: unknown,
    address?: string,
    patienceMs?: number,
  ): RpcStream<In, Out> {
    const subject = subjects.rpc(name, this.bus.service, address);
    const stream = this.transport.create<In, Out>(serviceOf(name), subject, patienceMs);
    const { body = '' } = (input ?? {}) as { body?: Body };
    const bodyBytes = Array.isArray(body) ? sizeOf(body) : Buffer.byteLength(body);
    if (this.bus.connected)
      void stream.send({ ...(input as object), body: undefined, bodyBytes } as Out, body);
    else stream.onNoListener();
    return stream;
  }
}
