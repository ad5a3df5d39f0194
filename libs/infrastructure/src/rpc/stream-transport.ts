import type { Msg } from '@nats-io/transport-node';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { decodeFrame, encodeFrame, FrameType } from '#contracts/rpc/frame';
import { RpcStream } from '#contracts/rpc/stream';
import { type ServiceName, serviceNames } from '#contracts/services';
import { subjects } from '#contracts/subjects';
import { log } from '../log.js';
import { Bus } from '../nats/bus.js';
import { Slab } from '../slab.js';
import { noteFrame } from './spent-buffers.js';

const TICK_MS = 100;
const NO_RESPONDERS = 503;

/** Carries RPC streams over NATS. Only one service may publish to a stream's subject, so no other can speak in it. */
@Injectable()
export class StreamTransport implements OnApplicationShutdown {
  private readonly running = new Slab<{ subject: string; stream: RpcStream<unknown, unknown> }>();
  private readonly ticker = setInterval(() => this.tick(), TICK_MS);
  private count = 0;

  constructor(private readonly bus: Bus) {
    for (const peer of serviceNames) {
      bus.nats.subscribe(`${subjects.frames(bus.service, peer)}.${bus.replica}.*`, {
        callback: (error, message) => {
          if (!error) this.deliver(peer, message);
        },
      });
    }
  }

  /** `subject` is where its first frame goes. */
  create<In, Out>(peer: ServiceName, subject: string, patienceMs?: number): RpcStream<In, Out> {
    const place = this.running.nextPlace;
    // The count keeps a late frame from the stream that has taken over its place.
    const own = `${subjects.frames(this.bus.service, peer)}.${this.bus.replica}.${(this.count++).toString(36)}_${place}`;
    const publish = (to: string, frame: Buffer): void => {
      this.bus.publishGathered(to, frame, own);
      noteFrame(frame.length);
    };
    const stream = new RpcStream<In, Out>(
      { publish, release: () => this.running.remove(place) },
      subject,
      patienceMs,
    );
    this.running.add({ subject: own, stream: stream as RpcStream<unknown, unknown> });
    return stream;
  }

  /** The stream that a first frame opens. */
  accept<In, Out>(peer: ServiceName, first: Msg): RpcStream<In, Out> | undefined {
    if (!this.repliesTo(peer, first)) return undefined;
    const stream = this.create<In, Out>(peer, first.reply!);
    feed(stream, first);
    return stream;
  }

  onApplicationShutdown(): void {
    clearInterval(this.ticker);
  }

  private deliver(peer: ServiceName, message: Msg): void {
    const { subject } = message;
    const found = this.running.get(Number(subject.slice(subject.lastIndexOf('_') + 1)));
    const stream = found?.subject === subject ? found.stream : undefined;
    if (!this.repliesTo(peer, message)) {
      if (message.headers?.code === NO_RESPONDERS) stream?.onNoListener();
    } else if (stream) feed(stream, message);
    else if (message.data[0] === FrameType.alive) {
      // The peer missed the end of this stream, or has yet to get it: this must not overtake the last frame.
      this.bus.publishGathered(message.reply!, encodeFrame(FrameType.close, 0), subject);
    }
  }

  /** NATS does not check a reply subject against the sender's rights, so a peer could aim this service's frames anywhere. */
  private repliesTo(peer: ServiceName, { reply }: Msg): boolean {
    return reply?.startsWith(`${subjects.frames(peer, this.bus.service)}.`) === true;
  }

  private tick(): void {
    const now = Date.now();
    for (const { stream } of this.running.values()) stream.tick(now);
  }
}

function feed<In, Out>(stream: RpcStream<In, Out>, { data, reply, subject }: Msg): void {
  noteFrame(data.length);
  try {
    const frame = decodeFrame(data);
    if (frame) stream.onFrame(frame, reply!);
  } catch {
    log.warn({ subject }, 'Dropped an RPC stream after a malformed frame');
    stream.close();
  }
}
