import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import { inBackground } from '#infrastructure/log';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { Slots } from '#infrastructure/slots';
import { repeat, type Repetition, within } from '#infrastructure/timing';
import { asBackground } from '#infrastructure/work-origin';
import { CursorRepository, type SinkRef } from './cursor.repository.js';
import { SinkSender } from './sink-sender.js';

const FOLLOW_MS = 1000;
const SEND_MS = 500;
/** A batch that takes longer is sent again by another replica, when its lease has run out. */
const STOP_MS = 2000;

/** Gives each sink that has something to get a run of its own, so that none waits for another. */
@Injectable()
export class SinkScheduler implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly slots = new Slots({ first: 128, further: 128 });
  private readonly runs = new Map<string, Promise<void>>();
  private loops: Repetition[] = [];
  private isStopping = false;

  constructor(
    private readonly rpc: RpcClient,
    private readonly cursors: CursorRepository,
    private readonly sender: SinkSender,
  ) {}

  onApplicationBootstrap(): void {
    this.loops = [
      repeat('follow the audit sinks', FOLLOW_MS, () => this.follow()),
      repeat('look for audit sinks that are behind', SEND_MS, () => this.startRuns()),
    ];
  }

  async onModuleDestroy(): Promise<void> {
    this.isStopping = true;
    await within(
      STOP_MS,
      Promise.allSettled([...this.loops.map((loop) => loop.stop()), ...this.runs.values()]),
    );
  }

  /** Executors have the registry's state in memory. While none answers, nothing can be posted either. */
  async follow(): Promise<void> {
    const listed = await this.rpc.call('executor.listSinks', {}).catch((error: unknown) => {
      if (error instanceof ToolgateError && error.code === 'unavailable') return undefined;
      throw error;
    });
    if (listed) await this.cursors.follow(listed);
  }

  private async startRuns(): Promise<void> {
    for (const sink of await this.cursors.due()) {
      const release = !this.runs.has(sink.id) && this.slots.tryTake([sink.workspace]);
      if (!release) continue;
      const run = asBackground(() => this.run(sink), sink.workspace).finally(() => {
        release();
        this.runs.delete(sink.id);
      });
      this.runs.set(sink.id, run);
      inBackground('send to an audit sink', run);
    }
  }

  private async run(sink: SinkRef): Promise<void> {
    for (let hasMore = true; hasMore && !this.isStopping;) hasMore = await this.sender.takeTurn(sink);
  }
}
