import { hash, randomUUID } from 'node:crypto';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { listKinds, lists } from '#contracts/catalogue';
import { Pace } from '#contracts/large-json/pace';
import type { ExecutorStream } from '#contracts/rpc/call-messages';
import type { Connection } from '#contracts/state';
import { Drain } from '#infrastructure/drain';
import { inBackground } from '#infrastructure/log';
import { StateFollower } from '#infrastructure/state/state-follower';
import { nothingTouched, type Touched } from '#infrastructure/state/state-index';
import { repeat, type Repetition } from '#infrastructure/timing';
import { Backends } from '../backends/backends.js';
import { connectable } from '../backends/built-in/connect-tool.js';
import { isSearching } from '../backends/built-in/search-tools.js';
import type { Caller } from '../callers/caller.js';
import { CatalogueCache } from '../catalogues/catalogue-cache.js';
import { mayBreakOutputSchema } from '../inspection/covering.js';
import { ListingService, noSuchServer } from './listing.service.js';

const GATHER_MS = 20;

/** A digest of each list that is not empty, in the order of `listKinds`. */
type Fingerprint = (string | undefined)[];

/** The open streams of one caller on one endpoint, and what that caller sees. */
interface Audience {
  caller: Caller;
  serverLabel?: string;
  streams: Set<ExecutorStream>;
  seen: Map<string, Fingerprint>;
  /** Resolves when what the caller saw at first has been noted. */
  ready: Promise<unknown>;
  /** The connections that have yet to be compared. */
  due: Set<string>;
  isComparing: boolean;
  /** Search mode has been switched since the last comparison. */
  hasNewMode?: boolean;
}

/** Tells clients when a list that they can see has changed, whether by the upstream, an assignment or a rule. */
@Injectable()
export class WatchService implements OnModuleInit, OnModuleDestroy {
  private readonly audiences = new Map<string, Audience>();
  private touched?: Touched;
  private expiries?: Repetition;

  constructor(
    private readonly state: StateFollower,
    private readonly catalogues: CatalogueCache,
    private readonly drain: Drain,
    private readonly backends: Backends,
    private readonly listing: ListingService,
  ) {}

  onModuleInit(): void {
    this.drain.onStart(() => {
      for (const { streams } of this.audiences.values()) for (const stream of streams) stream.close();
    });
    this.state.on('change', (touched) => this.gather(touched));
    this.catalogues.on('change', (connectionId) => this.gather({ connectionIds: new Set([connectionId]) }));
    // A key expires without any change being announced.
    this.expiries = repeat('end the streams of expired keys', 5000, () => this.gather({}));
  }

  async onModuleDestroy(): Promise<void> {
    await this.expiries?.stop();
  }

  /** Resolves when the stream has ended. */
  async watch(caller: Caller, serverLabel: string | undefined, stream: ExecutorStream): Promise<void> {
    if (serverLabel !== undefined && caller.reachable(serverLabel).length === 0)
      throw noSuchServer(serverLabel);
    // During a rotation a caller has two keys, and a stream ends with the one that opened it.
    const id = `${caller.id} ${caller.key.id} ${serverLabel ?? ''}`;
    let audience = this.audiences.get(id);
    if (!audience) {
      const due = new Set<string>();
      audience = {
        caller,
        serverLabel,
        streams: new Set(),
        seen: new Map(),
        ready: Promise.resolve(),
        due,
        isComparing: false,
      };
      audience.ready = this.compare(audience, listedIds(caller, serverLabel));
      this.audiences.set(id, audience);
    }
    audience.streams.add(stream);
    await audience.ready;
    await stream.send({ type: 'accepted' });
    await stream.receive();
    stream.close();
    audience.streams.delete(stream);
    if (audience.streams.size === 0) this.audiences.delete(id);
  }

  private gather(more: Partial<Touched>): void {
    if (!this.touched) setTimeout(() => this.notify(), GATHER_MS);
    this.touched ??= nothingTouched();
    for (const part of ['workspaces', 'connectionIds', 'callerPartIds'] as const) {
      for (const id of more[part] ?? []) this.touched[part].add(id);
    }
  }

  private notify(): void {
    const { workspaces, connectionIds, callerPartIds } = this.touched!;
    this.touched = undefined;
    for (const audience of this.audiences.values()) {
      const { serverLabel, streams, seen, due } = audience;
      const wasSearching = isSearching(audience.caller, serverLabel);
      const caller = audience.caller.refreshed();
      if (!caller) {
        for (const stream of streams) stream.close();
        continue;
      }
      audience.caller = caller;
      const concernsAll =
        workspaces.has(caller.workspace) ||
        Object.values(caller.ids).some((id: string) => callerPartIds.has(id));
      const ids = concernsAll ? [...seen.keys(), ...listedIds(caller, serverLabel)] : connectionIds;
      for (const id of ids)
        if (
          concernsAll ||
          this.state.index.connections.get(id)?.workspace === caller.workspace ||
          seen.has(id)
        )
          due.add(id);
      if (wasSearching !== isSearching(caller, serverLabel)) audience.hasNewMode = true;
      if ((due.size > 0 || audience.hasNewMode) && !audience.isComparing)
        inBackground('compare lists', this.catchUp(audience));
    }
  }

  /** Each audience goes at its own pace, so that one with long lists keeps no other waiting. */
  private async catchUp(audience: Audience): Promise<void> {
    const { serverLabel, streams, due } = audience;
    audience.isComparing = true;
    try {
      await audience.ready;
      while (due.size > 0 || audience.hasNewMode) {
        const [ids, { hasNewMode }] = [[...due], audience];
        due.clear();
        audience.hasNewMode = false;
        const changed = await this.compare(audience, ids);
        if (hasNewMode) changed.add('tools');
        else if (isSearching(audience.caller, serverLabel)) changed.delete('tools');

        for (const capability of changed) {
          const notification = JSON.stringify({
            jsonrpc: '2.0',
            method: `notifications/${capability}/list_changed`,
          });
          for (const stream of streams) void stream.send({ type: 'message' }, notification);
        }
      }
    } finally {
      audience.isComparing = false;
    }
  }

  /** Notes what the caller sees of these connections now, and returns the capabilities whose lists differ. */
  private async compare(audience: Audience, connectionIds: Iterable<string>): Promise<Set<string>> {
    const pace = new Pace();
    const changed = new Set<string>();
    for (const id of connectionIds) {
      const before = audience.seen.get(id);
      const now = await this.fingerprint(audience, this.state.index.connections.get(id), pace);
      listKinds.forEach(
        (kind, index) => before?.[index] !== now?.[index] && changed.add(lists[kind].capability),
      );
      if (now) audience.seen.set(id, now);
      else audience.seen.delete(id);
    }
    return changed;
  }

  private async fingerprint(
    { caller, serverLabel }: Audience,
    connection: Connection | undefined,
    pace: Pace,
  ): Promise<Fingerprint | undefined> {
    if (!connection || !caller.reaches(connection) || (serverLabel ?? connection.label) !== connection.label)
      return undefined;
    const { catalogues } = this.backends.of(connection);
    const catalogue = catalogues.watched
      ? await catalogues.watched(connection)
      : catalogues.peek(connection, caller);
    // What an evicted catalogue shows is not known, so it counts as changed whenever it may have.
    if (this.catalogues.evictedSize(connection, caller) !== undefined)
      return listKinds.map(() => randomUUID());
    const fingerprint: Fingerprint = [];
    for (const kind of listKinds) {
      const items = catalogue
        ? await this.listing.visibleItems(caller, { connection, catalogue }, kind, pace, { hostsApps: true })
        : [];
      const digests = await pace.map(items, (item) =>
        mayBreakOutputSchema(this.state.index, connection, item) ? `${item.digest} redacted` : item.digest,
      );
      // It is named in the tool with which people connect.
      if (kind === 'tools' && connectable(caller, connection.label).length > 0)
        digests.push(connection.label);
      fingerprint.push(digests.length > 0 ? hash('sha256', digests.sort().join()) : undefined);
    }
    return fingerprint;
  }
}

function listedIds(caller: Caller, serverLabel?: string): string[] {
  return [...caller.reachable(serverLabel), caller.builtIn].map(({ id }) => id);
}
