import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { RpcCall } from '#contracts/mcp/protocol';
import type { McpSender } from '#contracts/rpc/call-messages';
import { MemoryBudget } from '#infrastructure/memory-budget';
import { ExecutorClient } from '#infrastructure/rpc/executor-client';
import type { HttpAnswer } from '../messages/http-answer.js';
import { Feed } from './feed.js';

/** What one of a feed's sources holds while it waits, with its part of the client's connection. */
const SOURCE_BYTES = 24 * 1024;
const MAX_TIMER_MS = 2 ** 31 - 1;

/** This edge's feeds. They end at shutdown, which would otherwise wait for them for ever. */
@Injectable()
export class Feeds implements OnModuleDestroy {
  private readonly open = new Set<Feed>();

  constructor(
    private readonly executor: ExecutorClient,
    private readonly budget: MemoryBudget,
  ) {}

  create(
    sender: McpSender,
    answer: HttpAnswer,
    deliver: (notification: RpcCall) => Promise<void> | void,
  ): Feed {
    const feed = new Feed(this.executor, sender, deliver, () =>
      this.budget.parts.streams.tryAcquire(answer.tenant, SOURCE_BYTES),
    );
    this.open.add(feed);
    // A stream does not outlive the token that opened it. Its client opens another with the next token.
    const { validUntil } = answer;
    const expiry =
      validUntil && setTimeout(() => feed.end(), Math.min(validUntil - Date.now(), MAX_TIMER_MS));
    feed.signal.addEventListener('abort', () => {
      clearTimeout(expiry);
      this.open.delete(feed);
    });
    answer.onDisconnect(() => feed.end());
    return feed;
  }

  onModuleDestroy(): void {
    for (const feed of this.open) feed.end();
  }
}
