import { Injectable } from '@nestjs/common';
import { subjects } from '#contracts/subjects';
import { Bus } from '#infrastructure/nats/bus';
import type { ClientSession } from './client-sessions.js';

/** A legacy client cancels in a request of its own, which can land on another edge than the call did. */
@Injectable()
export class Cancellations {
  private readonly running = new Map<string, AbortController>();

  constructor(private readonly bus: Bus) {
    bus.subscribe<string>(subjects.clientCancelled, (call) => this.running.get(call)?.abort());
  }

  /** Without a session a request id could be that of any client of the key, so nothing can be cancelled. */
  async during<Value>(
    session: ClientSession | undefined,
    requestId: unknown,
    work: (signal: AbortSignal) => Promise<Value>,
  ): Promise<Value> {
    const controller = new AbortController();
    if (!session) return work(controller.signal);
    const call = nameOf(session, requestId);
    this.running.set(call, controller);
    return work(controller.signal).finally(() => this.running.delete(call));
  }

  cancel(session: ClientSession, requestId: unknown): void {
    this.bus.publish(subjects.clientCancelled, nameOf(session, requestId));
  }
}

function nameOf({ id }: ClientSession, requestId: unknown): string {
  return `${id} ${JSON.stringify(requestId)}`;
}
