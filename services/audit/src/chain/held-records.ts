import type { JsMsg } from '@nats-io/jetstream';
import type { AuditRecord } from '#contracts/audit';
import { log } from '#infrastructure/log';
import { recordsIn } from './message-records.js';

/** JetStream gives a message to another replica if it hears nothing of it for this long. */
export const ACK_WAIT_MS = 5000;
/** One transaction stores about this much, so that no workspace's turn is long. */
const SLICE_BYTES = 1024 * 1024;

interface Held {
  message: JsMsg;
  /** A copy of its bytes. The message's own are a view of all that was read from the socket with them. */
  data: Buffer;
  /** Until then no other replica can have been given it. */
  oursUntil: number;
  unstoredParts: number;
}

/** One workspace's records in one message. They have not been validated yet. */
export interface Part {
  held: Held;
  records: AuditRecord[];
  bytes: number;
}

/** The messages that this replica has been given and not yet acknowledged, sorted into a queue for each workspace. */
export class HeldRecords {
  /** By place in the stream, so that redeliveries during an outage of Postgres do not pile up. */
  private readonly messages = new Map<number, Held>();
  private readonly queues = new Map<string, Set<Part>>();
  bytes = 0;

  get size(): number {
    return this.messages.size;
  }

  workspaces(): string[] {
    return [...this.queues.keys()];
  }

  add(message: JsMsg): void {
    const oursUntil = message.redelivered ? 0 : Date.now() + ACK_WAIT_MS;
    const known = this.messages.get(message.seq);
    if (known) return void Object.assign(known, { message, oursUntil });

    const data = Buffer.from(message.data);
    const all = recordsIn(data);
    if (!all) log.error({ sequence: message.seq }, 'Dropped a message that is not a list of audit records');
    if (!all?.length) return message.ack();
    const byWorkspace = Map.groupBy(all, (record) =>
      typeof record?.workspace === 'string' ? record.workspace : '',
    );
    const held = { message, data, oursUntil, unstoredParts: byWorkspace.size };
    this.messages.set(message.seq, held);
    this.bytes += data.length;
    for (const [workspace, records] of byWorkspace) {
      const part = { held, records, bytes: (data.length * records.length) / all.length };
      this.queues.set(workspace, (this.queues.get(workspace) ?? new Set()).add(part));
    }
  }

  /** A workspace's oldest parts, and whether it has more. */
  nextSlice(workspace: string): { parts: Part[]; isCut: boolean } {
    const parts: Part[] = [];
    let bytes = 0;
    for (const part of this.queues.get(workspace) ?? []) {
      if (parts.length > 0 && bytes + part.bytes > SLICE_BYTES) return { parts, isCut: true };
      bytes += part.bytes;
      parts.push(part);
    }
    return { parts, isCut: false };
  }

  /** Acknowledges each message whose last part this was. */
  noteStored(workspace: string, parts: Part[]): void {
    const queue = this.queues.get(workspace)!;
    for (const part of parts) {
      queue.delete(part);
      if (--part.held.unstoredParts > 0) continue;
      const { message, data } = part.held;
      this.messages.delete(message.seq);
      this.bytes -= data.length;
      message.ack();
    }
    if (queue.size === 0) this.queues.delete(workspace);
  }

  /** Tells JetStream that the messages which have long waited for their turn are not lost. */
  extendLeases(): void {
    const now = Date.now();
    for (const held of this.messages.values()) {
      if (held.oursUntil <= now || held.oursUntil > now + ACK_WAIT_MS / 2) continue;
      held.message.working();
      held.oursUntil = now + ACK_WAIT_MS;
    }
  }

  /** How many messages up to this place in the stream are certainly with this replica alone. */
  countOurs(through: number): number {
    const now = Date.now();
    return [...this.messages].filter(([place, { oursUntil }]) => place <= through && oursUntil > now).length;
  }

  /** How much of a workspace's, up to this place in the stream, has yet to be stored. */
  bytesOf(workspace: string, through: number): number {
    const parts = [...(this.queues.get(workspace) ?? [])];
    return parts.reduce((sum, { held, bytes }) => sum + (held.message.seq <= through ? bytes : 0), 0);
  }
}
