import { EventEmitter, once } from 'node:events';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { INSTANCE_CHAIN } from '#contracts/audit';
import { Any, ArrayOverlap } from 'typeorm';
import type { HealthChanged } from '#contracts/call-health';
import type { EventName } from '#contracts/events';
import type { JsonObject } from '#contracts/json';
import { subjects } from '#contracts/subjects';
import { inBackground } from '#infrastructure/log';
import { Bus } from '#infrastructure/nats/bus';
import { Database } from '#infrastructure/postgres/database';
import { within } from '#infrastructure/timing';
import { type Actor, oversees } from '../access/actor.js';
import { ConnectionEntity } from '../tables/connection.entity.js';
import { GroupEntity } from '../tables/group.entity.js';
import { MemberEntity } from '../tables/member.entity.js';
import { findIds } from '../tables/queries.js';

/** A follower that is this far behind is ended, and reads the present state when it comes back. */
const MAX_BACKLOG = 1000;
const RECHECK_MS = 15_000;
const ABOUT_A_CONNECTION = new Set<LiveEvent['event']>(['tool-catalog-changed', 'status-changed']);

export interface LiveEvent {
  /** `changed` is any administrative change; managers get its `action`. */
  event: EventName | 'changed' | 'status-changed';
  data: JsonObject;
}

interface Heard extends LiveEvent {
  /** For news of a personal connection, or of a person's own sign-in, the id of that person. */
  ownerId?: string | null;
  /** For news of an approval, the people of the groups that must approve it. */
  approverIds?: string[];
  /** It only has followers authenticated again, and is shown to nobody. */
  isSilent?: boolean;
}

/** What happens in a workspace, as it happens, for those who may see it. Nothing is replayed. */
@Injectable()
export class LiveService implements OnModuleDestroy {
  /** The channels are named `in WORKSPACE`, since a workspace may be called "error", which an emitter treats specially. */
  private readonly heard = new EventEmitter<Record<string, [Heard]>>().setMaxListeners(0);
  private ending = new AbortController();

  constructor(
    bus: Bus,
    private readonly database: Database,
  ) {
    bus.nats.subscribe(subjects.event('*', '*'), {
      callback: (error, message) => {
        const [, , workspace, , event] = message.subject.split('.');
        if (!error && this.heard.listenerCount(`in ${workspace}`) > 0)
          inBackground(
            'pass on an event',
            this.pass(workspace!, { event: event as EventName, data: message.json() }),
          );
      },
    });
    bus.subscribe<{ workspace: string; action: string }>(
      subjects.workspaceChanged,
      ({ workspace, action }) =>
        workspace === INSTANCE_CHAIN
          ? this.recheckAll()
          : this.pass(workspace, { event: 'changed', data: { action } }),
    );
    bus.subscribe<HealthChanged>(subjects.healthChanged, async ({ workspace, connectionId, memberId }) => {
      if (this.heard.listenerCount(`in ${workspace}`) > 0)
        await this.pass(workspace, { event: 'status-changed', data: { connectionId }, ownerId: memberId });
    });
    // Events were missed while NATS was away. Ending the streams makes their clients read the present state.
    bus.onReconnect(() => {
      this.ending.abort();
      this.ending = new AbortController();
    });
  }

  onModuleDestroy(): void {
    this.ending.abort();
  }

  /**
   * Listens from the moment that it resolves. `authenticate` is asked again before anything is given out, and ends it
   * by throwing.
   */
  async follow(authenticate: () => Promise<Actor>, signal: AbortSignal): Promise<AsyncIterable<LiveEvent>> {
    const channel = `in ${(await authenticate()).workspace}`;
    const { heard } = this;
    const done = new AbortController();
    const ended = AbortSignal.any([signal, this.ending.signal, done.signal]);
    const backlog: Heard[] = [];
    const take = (event: Heard): void => void (backlog.push(event) > MAX_BACKLOG && done.abort());
    if (!ended.aborted) heard.on(channel, take);
    ended.addEventListener('abort', () => heard.off(channel, take));

    async function* events(): AsyncGenerator<LiveEvent> {
      let arrival: Promise<unknown> | undefined;
      try {
        while (!ended.aborted) {
          arrival ??= once(heard, channel, { signal: ended })
            .catch(() => undefined)
            .finally(() => (arrival = undefined));
          if (backlog.length === 0) await within(RECHECK_MS, arrival);
          const due = backlog.splice(0);
          const actor = ended.aborted ? undefined : await authenticate().catch(() => undefined);
          if (!actor) return;
          yield* due.flatMap((event) => visibleTo(actor, event));
        }
      } finally {
        done.abort();
      }
    }
    return events();
  }

  /** A change of the instance, such as revoking an operator key, can end a follower's access in any workspace. */
  private recheckAll(): void {
    for (const channel of this.heard.eventNames())
      if (String(channel).startsWith('in '))
        this.heard.emit(String(channel), { event: 'changed', data: {}, isSilent: true });
  }

  private async pass(workspace: string, event: Heard): Promise<void> {
    const groups = event.data.approverGroups as string[] | undefined;
    if (!ABOUT_A_CONNECTION.has(event.event)) {
      const approverIds = groups && (await this.peopleIn(workspace, groups));
      return void this.heard.emit(`in ${workspace}`, { ...event, approverIds });
    }
    const connection = await this.database.inWorkspace(workspace, (manager) =>
      manager.findOneBy(ConnectionEntity, { id: event.data.connectionId as string }),
    );
    if (connection)
      this.heard.emit(`in ${workspace}`, { ...event, ownerId: event.ownerId ?? connection.ownerId });
  }

  private peopleIn(workspace: string, groups: string[]): Promise<string[]> {
    return this.database.inWorkspace(workspace, async (manager) => {
      const groupIds = await findIds(manager, GroupEntity, { workspace, name: Any(groups) });
      return findIds(manager, MemberEntity, { workspace, groupIds: ArrayOverlap(groupIds) });
    });
  }
}

function visibleTo(actor: Actor, { event, data, ownerId, approverIds, isSilent }: Heard): LiveEvent[] {
  if (isSilent) return [];
  if (event === 'changed') return [{ event, data: oversees(actor) ? data : {} }];
  if (approverIds?.includes(actor.memberId!)) return [{ event, data }];
  const isTheirs = ABOUT_A_CONNECTION.has(event) ? ownerId === actor.memberId : data.person === actor.name;
  return isTheirs || (oversees(actor) && !ownerId) ? [{ event, data }] : [];
}
