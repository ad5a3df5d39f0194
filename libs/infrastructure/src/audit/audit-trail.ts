import { setImmediate as endOfTurn, setTimeout as delay } from 'node:timers/promises';
import { type BeforeApplicationShutdown, Injectable, type OnModuleInit } from '@nestjs/common';
import { type AuditRecord, withoutPayload } from '#contracts/audit';
import { subjects } from '#contracts/subjects';
import { log } from '../log.js';
import { Bus } from '../nats/bus.js';
import { jetStreamRefusal } from '../nats/nats-errors.js';
import { Settings } from '../settings.js';
import { counter, gauge } from '../telemetry/metrics.js';
import { within } from '../timing.js';
import { ensureAuditStream } from './audit-stream.js';
import { nextRecordId } from './record-id.js';

/** In characters, each of at most three bytes: a batch stays below NATS's stock 1 MB. */
const MAX_BATCH_LENGTH = 256 * 1024;
const MAX_BACKLOG = 100_000;
const RETRY_MS = 250;
/** A record for which no call waits is kept this long, to leave with the next one for which a call does. */
const LINGER_MS = 5;
const ORDER_LIMIT_MS = 1000;
const COUNT_PERIOD_MS = 1000;

const countRefusal = counter('toolgate_refusals');

interface Queued {
  json: string;
  acknowledge?: (stored: boolean) => void;
}

type Counted = Pick<AuditRecord, 'workspace' | 'code' | 'keyId' | 'agentId' | 'agent' | 'person' | 'subject'>;

/**
 * Publishes audit records to JetStream in batches: whatever gathered while the last publish was in flight.
 * A batch is repeated until it is acknowledged; the audit service drops the duplicates.
 */
@Injectable()
export class AuditTrail implements OnModuleInit, BeforeApplicationShutdown {
  private readonly queue: Queued[] = [];
  private readonly counts = new Map<string, AuditRecord & { count: number }>();
  private publishing?: Promise<void>;
  /** Why the last publish failed, until one succeeds. */
  private failure?: unknown;
  private stopLingering?: () => void;

  constructor(
    private readonly bus: Bus,
    private readonly settings: Settings,
  ) {}

  onModuleInit(): Promise<void> {
    gauge('toolgate_audit_unpublished_records', () => this.queue.length);
    return ensureAuditStream(this.bus, this.settings);
  }

  /** Resolves once JetStream holds the record. If it rejects, the record is still delivered later. */
  async recordDurably(record: AuditRecord): Promise<void> {
    const stored = await this.publish({ ...record, executor: this.bus.replica });
    if (!stored) throw jetStreamRefusal("Toolgate's audit stream is full or unreachable.", this.failure);
  }

  /**
   * Resolves once the record has its place in the stream, ahead of whatever any replica records afterwards.
   * It also resolves if NATS is slow or away, and the record is then delivered later.
   */
  async recordInOrder(record: AuditRecord): Promise<void> {
    await within(ORDER_LIMIT_MS, this.publish(record));
  }

  record(record: AuditRecord): void {
    this.enqueue({ json: JSON.stringify(record) });
  }

  /** For refusals that can come as a flood: one record a second says how many there were. */
  count(facts: Counted): void {
    countRefusal({ code: facts.code });
    const key = `${facts.workspace} ${facts.code} ${facts.keyId}`;
    const open = this.counts.get(key);
    if (open) return void open.count++;
    if (this.counts.size === 0) setTimeout(() => this.closeCounts(), COUNT_PERIOD_MS).unref();
    const time = new Date().toISOString();
    this.counts.set(key, {
      ...facts,
      id: nextRecordId(),
      kind: 'count',
      phase: 'whole',
      time,
      outcome: 'refused',
      count: 1,
    });
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.closeCounts();
    if (this.publishing) await within(5000, this.publishing);
    if (this.queue.length > 0)
      log.error({ records: this.queue.length }, 'Stopping with unpublished audit records');
  }

  private closeCounts(): void {
    for (const record of this.counts.values()) this.record(record);
    this.counts.clear();
  }

  /** Resolves to whether JetStream has acknowledged the record. */
  private publish(record: AuditRecord): Promise<boolean> {
    return new Promise((acknowledge) => {
      if (this.failure) acknowledge(false);
      this.enqueue({ json: JSON.stringify(record), acknowledge });
    });
  }

  private enqueue(queued: Queued): void {
    if (this.queue.length >= MAX_BACKLOG) {
      const record = withoutPayload(JSON.parse(queued.json) as AuditRecord);
      log.error({ record }, 'The audit backlog is full; this record is only in this log');
      return queued.acknowledge?.(false);
    }
    this.queue.push(queued);
    if (queued.acknowledge) this.stopLingering?.();
    this.publishing ??= this.publishQueue();
  }

  private async publishQueue(): Promise<void> {
    while (this.queue.length > 0) {
      await this.gather();
      const batch = this.nextBatch();
      try {
        await this.bus.jetstream.publish(subjects.audit, `[${batch.map(({ json }) => json).join(',')}]`);
        this.failure = undefined;
        for (const { acknowledge } of this.queue.splice(0, batch.length)) acknowledge?.(true);
      } catch (error) {
        if (!this.failure) {
          log.error({ err: error }, 'Cannot publish audit records; calls are refused until this mends');
          for (const { acknowledge } of this.queue) acknowledge?.(false);
        }
        this.failure = error;
        await delay(RETRY_MS);
      }
    }
    this.publishing = undefined;
  }

  private async gather(): Promise<void> {
    if (!this.queue.some(({ acknowledge }) => acknowledge))
      await within(LINGER_MS, new Promise<void>((stop) => (this.stopLingering = stop)));
    await endOfTurn();
  }

  private nextBatch(): Queued[] {
    let length = 0;
    const overflow = this.queue.findIndex(({ json }) => (length += json.length + 1) > MAX_BATCH_LENGTH);
    return this.queue.slice(0, overflow < 0 ? undefined : Math.max(overflow, 1));
  }
}
