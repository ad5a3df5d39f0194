import { randomBytes } from 'node:crypto';
import {
  type Consumer,
  type ConsumerConfig,
  jetstream,
  JetStreamApiCodes,
  JetStreamApiError,
  type JetStreamClient,
  type JetStreamManager,
  jetstreamManager,
  type StreamConfig,
} from '@nats-io/jetstream';
import { type KV, Kvm } from '@nats-io/kv';
import {
  connect,
  type NatsConnection,
  type NodeConnectionOptions,
  PermissionViolationError,
  type Subscription,
  TimeoutError,
} from '@nats-io/transport-node';
import type { OnApplicationShutdown } from '@nestjs/common';
import { natsConnectionOptions } from '#contracts/nats-connection';
import { type BucketName, usesJetStream } from '#contracts/nats-permissions';
import type { ServiceName } from '#contracts/services';
import { subjects } from '#contracts/subjects';
import { log } from '../log.js';
import { type Settings, SettingsError } from '../settings.js';
import { within } from '../timing.js';
import { isLackOfRoom, lackOfRoom, STREAM_BYTES } from './reserved-storage.js';

/** A missing permission can be met with every call, and would flood the log. */
const VIOLATION_REPORT_MS = 1000;
const SUBJECTS_OVERLAP = 10065;

export function natsOptions(settings: Settings): NodeConnectionOptions {
  const urls = settings.TOOLGATE_NATS_URL.split(',').map((url) => URL.parse(url.trim()));
  if (!urls.every((url) => url?.host))
    throw new SettingsError('TOOLGATE_NATS_URL: must look like nats://host:4222');
  const { TOOLGATE_NATS_PASSWORD: password, TOOLGATE_NATS_CA_FILE: caFile } = settings;
  return {
    ...natsConnectionOptions(urls as URL[], { password, caFile }),
    maxReconnectAttempts: -1,
    reconnectTimeWait: 500,
    pingInterval: 10_000,
    noAsyncTraces: true,
  };
}

/** Whether a conditional write to a bucket failed because somebody else wrote first. */
export function isWriteConflict(error: unknown): boolean {
  const conflicts: number[] = [
    JetStreamApiCodes.StreamWrongLastSequence,
    JetStreamApiCodes.StreamWrongLastSequenceUnknown,
  ];
  return error instanceof JetStreamApiError && conflicts.includes(error.code);
}

/** A cluster leaves a request unanswered if it is about something that another replica is creating at that moment. */
async function untilAnswered<Value>(request: () => Promise<Value>, tries = 3): Promise<Value> {
  try {
    return await request();
  } catch (error) {
    if (!(error instanceof TimeoutError) || tries === 1) throw error;
    return untilAnswered(request, tries - 1);
  }
}

/** This process's connection to NATS. */
export class Bus implements OnApplicationShutdown {
  /** Names this process in subjects and leases. */
  readonly replica = randomBytes(8).toString('hex');
  readonly jetstream: JetStreamClient;
  connected = true;
  private violationReportedAt = 0;
  private readonly reconnectListeners: (() => void)[] = [];
  private readonly gathered: { subject: string; bytes: Uint8Array; reply?: string }[] = [];

  private constructor(
    readonly service: ServiceName,
    readonly nats: NatsConnection,
    readonly manager: JetStreamManager,
    private readonly settings: Settings,
  ) {
    this.jetstream = jetstream(nats);
    void this.followStatus();
  }

  static async connect(service: ServiceName, settings: Settings): Promise<Bus> {
    const nats = await connect({ ...natsOptions(settings), inboxPrefix: subjects.inbox(service) });
    const manager = await jetstreamManager(nats, { checkAPI: usesJetStream(service) });
    return new Bus(service, nats, manager, settings);
  }

  publish<Payload>(subject: string, payload: Payload): void {
    if (!this.nats.isClosed()) this.nats.publish(subject, JSON.stringify(payload));
  }

  /** Publishes at the end of this turn of the event loop, in one write with the rest: a write costs more than a message. */
  publishGathered(subject: string, bytes: Uint8Array, reply?: string): void {
    if (this.gathered.push({ subject, bytes, reply }) === 1) setImmediate(() => this.sendGathered());
  }

  /** The subject has no wildcards. With a queue, one replica gets each message; without, all do. */
  subscribe<Payload>(subject: string, handle: (payload: Payload) => unknown, queue?: string): Subscription {
    const deliver = async (read: () => Payload): Promise<unknown> => handle(read());
    return this.nats.subscribe(subject, {
      queue,
      callback: (error, message) => {
        // A JetStream consumer can be made to deliver to any subject. What it delivers keeps the subject that it was stored under.
        if (!error && message.subject !== subject) return;
        const handled = error ? Promise.reject(error) : deliver(() => message.json<Payload>());
        handled.catch((cause: unknown) => log.warn({ err: cause, subject }, 'Could not handle a message'));
      },
    });
  }

  /** Messages were missed while the connection was down; whatever relies on them must catch up. */
  onReconnect(listener: () => void): void {
    this.reconnectListeners.push(listener);
  }

  /** Creates a stream unless it exists. An operator's changes to an existing one are left alone. */
  ensureStream(config: Partial<StreamConfig> & { name: string }): Promise<void> {
    return this.reserve(async () => {
      await this.manager.streams.info(config.name).catch((error: unknown) => {
        if (error instanceof TimeoutError) throw error;
        return this.manager.streams.add({ num_replicas: this.settings.TOOLGATE_NATS_REPLICAS, ...config });
      });
    });
  }

  consumer(stream: string, config: Partial<ConsumerConfig> & { durable_name: string }): Promise<Consumer> {
    return untilAnswered(async () => {
      await this.manager.consumers.add(stream, config);
      return this.jetstream.consumers.get(stream, config.durable_name);
    });
  }

  /** A key-value bucket whose entries lapse after `ttl` ms without a write. */
  bucket(name: BucketName, ttl: number): Promise<KV> {
    // Direct reads may be served by a follower that lags, which a lease cannot tolerate.
    return this.reserve(() =>
      new Kvm(this.nats).create(name, {
        ttl,
        history: 1,
        max_bytes: STREAM_BYTES,
        replicas: this.settings.TOOLGATE_NATS_REPLICAS,
        allow_direct: false,
      }),
    );
  }

  async onApplicationShutdown(): Promise<void> {
    this.sendGathered();
    await within(1000, this.nats.flush()).catch(() => undefined);
    await this.nats.close();
  }

  private reserve<Value>(create: () => Promise<Value>): Promise<Value> {
    return untilAnswered(create)
      .catch((error: unknown) => {
        // NATS says this of a stream that another replica is creating at this very moment.
        if (!(error instanceof JetStreamApiError) || error.code !== SUBJECTS_OVERLAP) throw error;
        return untilAnswered(create);
      })
      .catch((error: unknown) => {
        throw isLackOfRoom(error) ? lackOfRoom(this.settings) : error;
      });
  }

  private sendGathered(): void {
    for (const { subject, bytes, reply } of this.gathered.splice(0)) {
      try {
        this.nats.publish(subject, bytes, { reply });
      } catch (error) {
        // Its RPC stream notices the loss. Thrown from here, it would end the process.
        if (!this.nats.isClosed()) log.warn({ err: error, subject }, 'Could not publish a message');
      }
    }
  }

  /** NATS drops such a message and keeps the connection, so this line is the only sign of it. */
  private reportViolation({ operation, subject }: PermissionViolationError): void {
    const now = Date.now();
    if (now - this.violationReportedAt < VIOLATION_REPORT_MS) return;
    this.violationReportedAt = now;
    log.error(
      { operation, subject },
      `NATS does not permit this service's user a subject that it needs. Give the user the permissions that "toolgate provision nats" prints`,
    );
  }

  private async followStatus(): Promise<void> {
    for await (const status of this.nats.status()) {
      if (status.type === 'error' && status.error instanceof PermissionViolationError) {
        this.reportViolation(status.error);
      } else if (status.type === 'disconnect') {
        this.connected = false;
        log.warn('Lost the connection to NATS');
      } else if (status.type === 'reconnect') {
        this.connected = true;
        log.info('Reconnected to NATS');
        for (const listener of this.reconnectListeners) listener();
      }
    }
    this.connected = false;
  }
}
