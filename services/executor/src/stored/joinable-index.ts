import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { auditText } from '#contracts/audit';
import { subjects } from '#contracts/subjects';
import { inBackground } from '#infrastructure/log';
import { Bus } from '#infrastructure/nats/bus';
import { Database } from '#infrastructure/postgres/database';
import { repeat, type Repetition } from '#infrastructure/timing';
import { digestOf } from '../calls/call-identity.js';
import type { Call } from '../calls/call.js';
import { StoredCall } from './stored-call.entity.js';
import { type CallChanged, type JoinKey, joinKeyOf } from './call-changed.js';

/**
 * The reviewed calls that a repeat would join. A repeat that is now allowed outright must join too, or the call
 * could run a second time by its approval. Knowing them here keeps all other calls away from Postgres.
 */
@Injectable()
export class JoinableIndex implements OnModuleInit, OnModuleDestroy {
  /** By caller and tool, then by digest. */
  private readonly open = new Map<string, Map<string, JoinKey>>();
  private reloads?: Repetition;

  constructor(
    private readonly bus: Bus,
    private readonly database: Database,
  ) {}

  async onModuleInit(): Promise<void> {
    this.bus.subscribe<CallChanged>(
      subjects.storedCallChanged,
      ({ joinKey }) => joinKey && this.note(joinKey),
    );
    this.bus.onReconnect(() => inBackground('load the open approvals', this.reload()));
    await this.reload();
    this.reloads = repeat('load the open approvals', 60_000, () => this.reload());
  }

  async onModuleDestroy(): Promise<void> {
    await this.reloads?.stop();
  }

  has(call: Call): boolean {
    if (this.open.size === 0) return false;
    return this.open.get(call.caller.id + auditText(call.target.name))?.has(digestOf(call)) ?? false;
  }

  private note(joinKey: JoinKey): void {
    const { id, callerAndTool, digest, until } = joinKey;
    const digests = this.open.get(callerAndTool) ?? new Map<string, JoinKey>();
    if (until > Date.now()) digests.set(digest, joinKey);
    else if (digests.get(digest)?.id === id) digests.delete(digest);
    if (digests.size > 0) this.open.set(callerAndTool, digests);
    else this.open.delete(callerAndTool);
  }

  private async reload(): Promise<void> {
    const calls = await this.database.acrossWorkspaces((manager) =>
      manager.find(StoredCall, {
        where: { isJoinable: true },
        select: { id: true, callerId: true, tool: true, digest: true, isJoinable: true, expiresAt: true },
      }),
    );
    for (const call of calls) this.note(joinKeyOf(call));
    // Drops those that have expired.
    for (const digests of this.open.values()) for (const joinKey of digests.values()) this.note(joinKey);
  }
}
