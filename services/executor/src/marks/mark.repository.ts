import { setTimeout as delay } from 'node:timers/promises';
import type { KV } from '@nats-io/kv';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { DEFAULT_QUIET_SECONDS, MAX_QUIET_SECONDS } from '#contracts/marks';
import { log } from '#infrastructure/log';
import { Bus, isWriteConflict } from '#infrastructure/nats/bus';
import { jetStreamRefusal } from '#infrastructure/nats/nats-errors';
import { StateFollower } from '#infrastructure/state/state-follower';
import { within } from '#infrastructure/timing';
import type { KeptMark } from '../calls/marks.js';
import { withMark } from './mark-list.js';

const BUCKET = 'TOOLGATE_MARKS';
const NOBODY = '_';
const ANSWER_MS = 3000;
const MAX_TRIES = 30;
const MAX_GRAIN_MS = 60_000;

/** Marks belong to an agent and a person together, whatever the key or the session. */
export interface Holder {
  workspace: string;
  agentId?: string | null;
  memberId?: string | null;
}

interface Entry {
  marks: KeptMark[];
  activeAt: number;
  /** The workspace's quiet time then, so that a longer one does not bring lapsed marks back. */
  quietMs: number;
}

export function keyOf({ workspace, agentId, memberId }: Holder): string {
  return `${workspace}.${agentId ?? NOBODY}.${memberId ?? NOBODY}`;
}

function grainOf(quietMs: number): number {
  return Math.min(quietMs / 10, MAX_GRAIN_MS);
}

/** Callers' marks in NATS KV. Every read goes to the stream's leader, and every write is conditional. */
@Injectable()
export class MarkRepository implements OnModuleInit {
  private bucket!: KV;
  private isFailing = false;
  /** By key, this replica's latest write. Its writes take turns, so only other replicas can get in their way. */
  private readonly turns = new Map<string, Promise<void>>();

  constructor(
    private readonly bus: Bus,
    private readonly state: StateFollower,
  ) {}

  async onModuleInit(): Promise<void> {
    this.bucket = await this.bus.bucket(BUCKET, MAX_QUIET_SECONDS * 1000 + 2 * MAX_GRAIN_MS);
  }

  /** How stale the time of a caller's last call may be. Marks last this much longer, so that they never lapse early. */
  grainMs(workspace: string): number {
    return grainOf(this.quietMs(workspace));
  }

  /** Undefined if it has none. */
  async find(holder: Holder): Promise<{ marks: KeptMark[]; lapsesAt: number } | undefined> {
    const { entry } = await this.read(holder);
    return entry && { marks: entry.marks, lapsesAt: this.lapseOf(holder, entry) };
  }

  /** Resolves once every replica would read the mark. */
  async add(holder: Holder, mark: KeptMark): Promise<void> {
    // Most results bring nothing new, and need not wait for a turn.
    const { entry } = await this.read(holder);
    if (entry && withMark(entry.marks, mark) === entry.marks && this.isFresh(holder, entry)) return;
    return this.change(holder, (marks) => withMark(marks, mark));
  }

  /** Notes that the caller has made a call, if it has marks. */
  touch(holder: Holder): Promise<void> {
    return this.change(holder, (marks) => marks);
  }

  clear(holder: Holder): Promise<void> {
    return this.ask(this.bucket.delete(keyOf(holder)));
  }

  /** Those that may have marks. An id that is missing stands for any, and null for none. */
  async holders({ workspace, agentId, memberId }: Holder): Promise<Holder[]> {
    const any = (id?: string | null): string | null => (id === undefined ? '*' : id);
    const filter = `$KV.${BUCKET}.${keyOf({ workspace, agentId: any(agentId), memberId: any(memberId) })}`;
    const { state } = await this.ask(
      this.bus.manager.streams.info(`KV_${BUCKET}`, { subjects_filter: filter }),
    );
    return Object.keys(state.subjects ?? {})
      .sort()
      .map((subject) => subject.split('.').map((part) => (part === NOBODY ? null : part)))
      .map((parts) => ({ workspace, agentId: parts.at(-2), memberId: parts.at(-1) }));
  }

  /** After a failure, a write that shows whether it lasts. Otherwise there is nothing to wait for. */
  probe(): Promise<void> | undefined {
    if (!this.isFailing) return undefined;
    return this.ask(this.bucket.put('probe', '')).then(() => void (this.isFailing = false));
  }

  private change(holder: Holder, step: (marks: KeptMark[]) => KeptMark[]): Promise<void> {
    const key = keyOf(holder);
    // If the one before has failed, this one would only wait as long again.
    const mine = (this.turns.get(key) ?? Promise.resolve())
      .catch((error: unknown) => (this.isFailing ? Promise.reject(error as Error) : undefined))
      .then(() => this.write(holder, step))
      .finally(() => this.turns.get(key) === mine && this.turns.delete(key));
    this.turns.set(key, mine);
    return mine;
  }

  private async write(holder: Holder, step: (marks: KeptMark[]) => KeptMark[]): Promise<void> {
    for (let tries = 1; ; tries++) {
      const { entry, revision: previousSeq } = await this.read(holder);
      const marks = step(entry?.marks ?? []);
      if (marks.length === 0 || (marks === entry?.marks && this.isFresh(holder, entry))) return;
      const next: Entry = { marks, activeAt: Date.now(), quietMs: this.quietMs(holder.workspace) };
      const writing = this.bucket.put(keyOf(holder), JSON.stringify(next), { previousSeq }).then(
        () => true,
        (error: Error) => (isWriteConflict(error) && tries < MAX_TRIES ? false : Promise.reject(error)),
      );
      if (await this.ask(writing)) return;
      await delay(Math.random() * tries * 2);
    }
  }

  private async read(holder: Holder): Promise<{ entry?: Entry; revision: number }> {
    const found = await this.ask(this.bucket.get(keyOf(holder)));
    const entry = found?.operation === 'PUT' ? found.json<Entry>() : undefined;
    const isInForce = entry && this.lapseOf(holder, entry) > Date.now();
    return { entry: isInForce ? entry : undefined, revision: found?.revision ?? 0 };
  }

  private isFresh({ workspace }: Holder, { activeAt, quietMs }: Entry): boolean {
    return quietMs === this.quietMs(workspace) && Date.now() - activeAt < this.grainMs(workspace) / 2;
  }

  private lapseOf({ workspace }: Holder, { activeAt, quietMs }: Entry): number {
    const shorter = Math.min(quietMs, this.quietMs(workspace));
    return activeAt + shorter + grainOf(shorter);
  }

  private quietMs(workspace: string): number {
    return (this.state.index.workspaces.get(workspace)?.markQuietSeconds ?? DEFAULT_QUIET_SECONDS) * 1000;
  }

  private async ask<Value>(request: Promise<Value>): Promise<Value> {
    try {
      const answer = await within(
        ANSWER_MS,
        request.then((value) => ({ value })),
      );
      if (!answer) throw new Error(`NATS did not answer within ${ANSWER_MS} ms`);
      return answer.value;
    } catch (error) {
      if (!this.isFailing) log.warn({ err: error }, "Could not read or write callers' marks");
      this.isFailing = true;
      throw jetStreamRefusal("Toolgate's store of marks in NATS is full or unreachable.", error);
    }
  }
}
