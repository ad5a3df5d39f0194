import type { Msg, Subscription } from '@nats-io/transport-node';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { type Failure, ToolgateError } from '#contracts/errors';
import { Exchange } from '#contracts/exchange/exchange';
import { decodeFrame, encodeFrame, FrameType, type Message } from '#contracts/exchange/frame';
import { subjects } from '#contracts/subjects';
import { asToolgateError, log } from '../log.js';
import { Bus } from './bus.js';
import { noteFrame } from './spent-buffers.js';

const TICK_MS = 100;
const NO_RESPONDERS = 503;

type Failed = { type: 'failure'; failure: Failure };

/** Carries exchanges over NATS. All of a process's exchanges share one subscription. */
@Injectable()
export class Exchanges implements OnApplicationShutdown {
  private readonly running = new Map<string, Exchange<unknown, unknown>>();
  private readonly ticker = setInterval(() => this.tick(), TICK_MS);
  private count = 0;

  constructor(private readonly bus: Bus) {
    bus.nats.subscribe(subjects.exchange(bus.replica, '*'), {
      callback: (error, message) => {
        if (!error) this.deliver(message);
      },
    });
  }

  open<In, Out>(subject: string, head: Out, body?: string | Buffer): Exchange<In, Out> {
    const exchange = this.create<In, Out>(subject);
    if (this.bus.connected) void exchange.send(head, body);
    else exchange.onNoListener();
    return exchange;
  }

  /** One message each way, of any size. A failure on the other side is thrown here. */
  async ask<Answer extends { type: string }>(
    service: string,
    subject: string,
    head: unknown,
  ): Promise<Message<Answer>> {
    const answer = await this.open<Answer | Failed, unknown>(subject, head).receive();
    if (!answer) throw new ToolgateError('unavailable', `Toolgate's ${service} service is not answering.`);
    if (answer.head.type === 'failure') throw ToolgateError.from((answer.head as Failed).failure);
    return answer as Message<Answer>;
  }

  /** Accepts exchanges in a queue group. If the handler throws, the opener is sent the failure. */
  serve<In, Out>(
    subject: string,
    handle: (opening: Message<In>, exchange: Exchange<In, Out | Failed>) => Promise<void>,
  ): Subscription {
    const accept = async (exchange: Exchange<In, Out | Failed>): Promise<void> => {
      try {
        const opening = await exchange.receive();
        if (opening) await handle(opening, exchange);
      } catch (error) {
        await exchange.end({ type: 'failure', failure: asToolgateError(error).toJSON() });
      }
    };
    return this.bus.nats.subscribe(subject, {
      queue: 'toolgate',
      callback: (error, message) => {
        if (error || !message.reply) return;
        const exchange = this.create<In, Out | Failed>(message.reply);
        void accept(exchange);
        this.feed(exchange, message);
      },
    });
  }

  onApplicationShutdown(): void {
    clearInterval(this.ticker);
  }

  private create<In, Out>(peer: string): Exchange<In, Out> {
    const reply = subjects.exchange(this.bus.replica, (this.count++).toString(36));
    const exchange = new Exchange<In, Out>(
      {
        publish: (subject, frame) => {
          this.bus.publishGathered(subject, frame, reply);
          noteFrame(frame.length);
        },
        release: () => this.running.delete(reply),
      },
      peer,
    );
    this.running.set(reply, exchange as Exchange<unknown, unknown>);
    return exchange;
  }

  private deliver(message: Msg): void {
    const exchange = this.running.get(message.subject);
    if (exchange) this.feed(exchange, message);
    else if (message.reply && message.data[0] === FrameType.alive) {
      // The peer missed the end of this exchange, or has yet to get it: this must not overtake the last frame.
      this.bus.publishGathered(message.reply, encodeFrame(FrameType.close, 0));
    }
  }

  private feed<In, Out>(exchange: Exchange<In, Out>, message: Msg): void {
    noteFrame(message.data.length);
    try {
      const frame = decodeFrame(message.data);
      if (frame) exchange.onFrame(frame, message.reply ?? '');
      else if (message.headers?.code === NO_RESPONDERS) exchange.onNoListener();
    } catch {
      // A parser's message would quote the frame, which can hold a call's arguments.
      log.warn({ subject: message.subject }, 'Dropped an exchange after a malformed frame');
      exchange.close();
    }
  }

  private tick(): void {
    const now = Date.now();
    for (const exchange of this.running.values()) exchange.tick(now);
  }
}
