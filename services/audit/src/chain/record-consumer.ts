import { AckPolicy, type Consumer, type ConsumerMessages } from '@nats-io/jetstream';
import { nanos } from '@nats-io/transport-node';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { type AuditRecord, withoutPayload } from '#contracts/audit';
import { streams, subjects } from '#contracts/subjects';
import { ensureAuditStream } from '#infrastructure/audit/audit-stream';
import { FairLimiter } from '#infrastructure/fair-limiter';
import { log } from '#infrastructure/log';
import { Bus } from '#infrastructure/nats/bus';
import { Settings } from '#infrastructure/settings';
import { gauge } from '#infrastructure/telemetry/metrics';
import { repeat, type Repetition } from '#infrastructure/timing';
import { ChainRepository } from './chain.repository.js';
import { ACK_WAIT_MS, HeldRecords } from './held-records.js';
import { isValid } from './message-records.js';
import { RecentRecords } from './recent-records.js';

export const CONSUMER = 'audit';
export const MAX_UNACKNOWLEDGED = 1000;
/** Records gather for this long, or until there are this many messages, so that one transaction stores many. */
const GATHER_MS = 200;
const GATHER_MESSAGES = 200;
const WORKSPACES_AT_ONCE = 4;
/** Of the memory budget. A message is held both as bytes and parsed, which together take about three times this. */
const BUDGET_SHARE = 1 / 16;
/** NATS's stock limit, which publishers keep below. */
const LARGEST_MESSAGE_BYTES = 1024 * 1024;

/**
 * Moves records from the stream into Postgres. It reads ahead as far as its memory allows, and within that the workspaces
 * take turns. A message is acknowledged only after the commit.
 */
@Injectable()
export class RecordConsumer implements OnModuleInit, OnModuleDestroy {
  private readonly turns = new FairLimiter([WORKSPACES_AT_ONCE]);
  private readonly appends = new Map<string, Promise<void>>();
  /** Of a series of failures, only the first is logged. */
  private readonly failing = new Set<string>();
  private storedAt = 0;
  private pull?: ConsumerMessages;
  private reading?: Repetition;
  private storing?: Repetition;

  constructor(
    private readonly bus: Bus,
    private readonly settings: Settings,
    private readonly held: HeldRecords,
    private readonly chains: ChainRepository,
    private readonly recent: RecentRecords,
  ) {}

  /** How many more messages certainly fit. */
  get room(): number {
    const limit = this.settings.TOOLGATE_MEMORY_BUDGET_BYTES * BUDGET_SHARE;
    return Math.floor((limit - this.held.bytes) / LARGEST_MESSAGE_BYTES);
  }

  async onModuleInit(): Promise<void> {
    await ensureAuditStream(this.bus, this.settings);
    const consumer = await this.bus.consumer(streams.audit, {
      durable_name: CONSUMER,
      ack_policy: AckPolicy.Explicit,
      ack_wait: nanos(ACK_WAIT_MS),
      max_ack_pending: MAX_UNACKNOWLEDGED,
    });

    this.bus.subscribe(subjects.auditWanted, () => this.storing?.hurry());
    gauge('toolgate_audit_stream_fill_ratio', async () => {
      const { state, config } = await this.bus.manager.streams.info(streams.audit);
      return Math.max(0, state.bytes / config.max_bytes);
    });
    this.reading = repeat('read audit records', GATHER_MS, () => this.read(consumer));
    this.storing = repeat('store audit records', GATHER_MS, () => this.startAppends());
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all([this.reading?.stop(), this.pull?.close(), this.storing?.stop()]);
    await Promise.all(this.appends.values());
    this.startAppends();
    await Promise.all(this.appends.values());
  }

  /** The client's `consume` asks for more as soon as messages arrive, however many are still held. */
  private async read(consumer: Consumer): Promise<void> {
    if (this.room < 1) return;
    this.pull = await consumer.fetch({ max_messages: this.room, expires: 5000 });
    for await (const message of this.pull) {
      this.held.add(message);
      if (this.held.size >= GATHER_MESSAGES) this.storing?.hurry();
    }
    this.reading?.hurry();
  }

  private startAppends(): void {
    // A replica that stores nothing lets its messages go to one that can.
    if (Date.now() - this.storedAt < ACK_WAIT_MS) this.held.extendLeases();
    for (const workspace of this.held.workspaces()) {
      if (!this.appends.has(workspace)) this.appends.set(workspace, this.takeTurn(workspace));
    }
  }

  private async takeTurn(workspace: string): Promise<void> {
    try {
      const isCut = await this.turns.run([workspace], () => this.appendSlice(workspace));
      this.storedAt = Date.now();
      this.failing.delete(workspace);
      this.reading?.hurry();
      if (isCut || this.held.size >= GATHER_MESSAGES) this.storing?.hurry();
    } catch (error) {
      if (this.failing.size === 0) log.warn({ err: error }, 'Could not store audit records; trying again');
      this.failing.add(workspace);
    } finally {
      this.appends.delete(workspace);
    }
  }

  /** Resolves to whether it had to leave some for the next turn. */
  private async appendSlice(workspace: string): Promise<boolean> {
    const { parts, isCut } = this.held.nextSlice(workspace);
    const records = parts.flatMap((part) => (part.records = part.records.filter(isKept)));
    if (records.length > 0) {
      await this.chains.append(workspace, records);
      for (const { held } of parts) this.recent.add(held.data);
    }
    this.held.noteStored(workspace, parts);
    return isCut;
  }
}

/** One malformed record must not stop the log for everyone. */
function isKept(record: AuditRecord): boolean {
  if (isValid(record)) return true;
  log.error({ record: withoutPayload(record) }, 'Dropped a malformed audit record');
  return false;
}
