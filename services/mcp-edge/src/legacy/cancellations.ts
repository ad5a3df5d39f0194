import { Injectable } from '@nestjs/common';
import { subjects } from '#contracts/subjects';
import { Bus } from '#infrastructure/nats/bus';
import { Slab } from '#infrastructure/slab';
import type { ClientSession } from './client-sessions.js';

/** The session's id, and the JSON of the request's. */
type Name = [session: string, request: string];

/** A legacy client cancels in a request of its own, which can land on another edge than the call did. */
@Injectable()
export class Cancellations {
  private readonly running = new Slab<{ name: Name; controller: AbortController }>();

  constructor(private readonly bus: Bus) {
    bus.subscribe<Name>(subjects.clientCancelled, ([session, request]) => {
      for (const { name, controller } of this.running.values())
        if (name[0] === session && name[1] === request) controller.abort();
    });
  }

  /** Without a session a request id could be that of any client of the key, so nothing can be cancelled. */
  during<Value>(
    session: ClientSession | undefined,
    requestId: unknown,
    work: (signal: AbortSignal) => Promise<Value>,
  ): Promise<Value> {
    const controller = new AbortController();
    if (!session) return work(controller.signal);
    const place = this.running.add({ name: nameOf(session, requestId), controller });
    return work(controller.signal).finally(() => this.running.remove(place));
  }

  cancel(session: ClientSession, requestId: unknown): void {
    this.bus.publish(subjects.clientCancelled, nameOf(session, requestId));
  }
}

function nameOf({ id }: ClientSession, requestId: unknown): Name {
  return [id, JSON.stringify(requestId)];
}
