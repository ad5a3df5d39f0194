import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import type { JsonObject } from '#contracts/json';
import { writeJson } from '#contracts/json-text';
import type { CallerAuth } from '#contracts/rpc/call-messages';
import { Drain } from '#infrastructure/drain';
import { inBackground } from '#infrastructure/log';
import { Bus } from '#infrastructure/nats/bus';
import { type CallReply, ExecutorClient } from '#infrastructure/rpc/executor-client';
import { StateFollower } from '#infrastructure/state/state-follower';
import { repeat, type Repetition } from '#infrastructure/timing';
import { resuming } from '../backends/built-in/resume-tool.js';
import { invalidKey, keyToGoOn } from '../callers/caller.js';
import { endedUnrun, isPassing } from '../stored/endings.js';
import { StoredCallRepository } from '../stored/stored-call.repository.js';
import { type CallQueue, type DueCall, DueCallRepository } from './due-call.repository.js';
import { type RunSlot, RunSlots } from './run-slots.js';

/** A call that has not been claimed after this long waits for something else, such as its server's catalogue. */
const START_MS = 1000;

/** Makes platforms' calls, and starts the asynchronous ones, for which nobody waits. */
@Injectable()
export class CallRunner implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly running = new Set<string>();
  private starts?: Repetition;
  private hasBacklog = false;

  constructor(
    private readonly bus: Bus,
    private readonly drain: Drain,
    private readonly state: StateFollower,
    private readonly due: DueCallRepository,
    private readonly slots: RunSlots,
    private readonly store: StoredCallRepository,
    private readonly executors: ExecutorClient,
  ) {}

  onApplicationBootstrap(): void {
    this.store.changes.on('due', () => this.starts?.hurry());
    this.starts = repeat('start asynchronous calls', 1000, () => this.startDue());
  }

  async onModuleDestroy(): Promise<void> {
    await this.starts?.stop();
  }

  /** Makes a tool call as an edge would, since its upstream session may belong to another executor. */
  async call(auth: CallerAuth, request: { params: JsonObject; gone?: Promise<unknown> }): Promise<CallReply> {
    const { params, gone } = request;
    const ending = await this.executors.stream(
      'executor.runCall',
      { ...auth, body: writeJson(params) },
      {
        isStreamed: true,
        firstReplica: this.bus.replica,
        onDisconnect: (listener) => void gone?.then(listener),
      },
    );
    return ending!;
  }

  private async startDue(): Promise<void> {
    if (this.drain.signal.aborted) return;
    const queues = await this.due.queues([...this.running]);
    const dealt = [...this.slots.deal(queues)];
    const wanted = dealt.map(([queue, { length }]) => ({ ...queue, count: length }));
    this.hasBacklog = countOf(wanted) < countOf(queues);
    if (dealt.length === 0) return;
    try {
      for (const call of await this.due.take(wanted, [...this.running]))
        this.start(call, dealt[call.queue]![1].pop()!);
    } finally {
      // Another executor was quicker to take the calls that these were for.
      for (const [, unused] of dealt) for (const slot of unused) slot.ended();
    }
    if (this.hasBacklog && dealt.some(([, unused]) => unused.length > 0)) this.starts?.hurry();
  }

  private start(call: DueCall, slot: RunSlot): void {
    const free = (release: () => void): void => {
      clearTimeout(timer);
      this.store.changes.off(call.id, onStarted);
      release();
      if (this.hasBacklog) this.starts?.hurry();
    };
    const onStarted = (): void => free(slot.started);
    const timer = setTimeout(onStarted, START_MS);
    this.store.changes.on(call.id, onStarted);
    this.running.add(call.id);
    const run = this.run(call).finally(() => {
      this.running.delete(call.id);
      free(slot.ended);
    });
    inBackground('run an asynchronous call', run);
  }

  private async run(ref: DueCall): Promise<void> {
    const { id, keyId, agent, memberId, task } = ref;
    try {
      const key = keyToGoOn(await this.state.current(ref.workspace), keyId);
      if (!key) throw invalidKey();
      const actingFor = key.kind === 'platform' && { agent: agent!, person: memberId ?? undefined };
      const auth = { keyHash: key.hash, ...actingFor };
      if (task) {
        const input = { ...auth, id, client: task.client, serverLabel: task.serverLabel };
        return void (await this.executors.stream('executor.runTask', input, {
          firstReplica: this.bus.replica,
        }));
      }
      const { rest } = await this.call(auth, { params: resuming(ref) });
      // The outcome is in the store by now, and leaving the loop drops the rest of this copy.
      for await (const chunk of rest ?? []) if (chunk) break;
    } catch (cause) {
      const error = cause as ToolgateError;
      // Refused before it was claimed, as when the key has been revoked or the tool blocked.
      const isRefused =
        error instanceof ToolgateError &&
        error.ran === 'no' &&
        !isPassing(error) &&
        error.code !== 'approval_pending';
      if (isRefused)
        await this.store.change(ref, (now) => (now.state === 'ready' ? endedUnrun(now, error) : undefined));
    }
  }
}

function countOf(queues: CallQueue[]): number {
  return queues.reduce((sum, { count }) => sum + count, 0);
}
