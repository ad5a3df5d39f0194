import { EventEmitter } from 'node:events';
import { Injectable } from '@nestjs/common';
import { authModeOf, isPerPerson, takesOwnCredential } from '#auth/auth-modes';
import type { HealthChanged } from '#contracts/call-health';
import {
  type CatalogueAnswer,
  type CatalogueRead,
  type CatalogueRef,
  type ConnectionRef,
  type DiscoveredHealth,
  SHARED,
  type TooLarge,
} from '#contracts/catalogue';
import { ToolgateError } from '#contracts/errors';
import type { Outgoing } from '#contracts/rpc/operations';
import { accessVersion, type Connection, endpointVersion } from '#contracts/state';
import { lacksToken } from '#contracts/token-exchange';
import { subjects } from '#contracts/subjects';
import { tenantOf } from '#infrastructure/catalogue-room';
import { asToolgateError, log } from '#infrastructure/log';
import { MemoryBudget } from '#infrastructure/memory-budget';
import { Bus } from '#infrastructure/nats/bus';
import { Settings } from '#infrastructure/settings';
import { StateFollower } from '#infrastructure/state/state-follower';
import { SingleFlight } from '#infrastructure/timing';
import { acceptChanges, acceptVisible, holdChanges } from './acceptance.js';
import { CatalogueFetcher, type Fetched } from './catalogue-fetcher.js';
import { healthOf } from './catalogue-row.js';
import { CatalogueStore, type Settling } from './catalogue-store.js';
import type { CatalogueEntity } from './catalogue.entity.js';
import { CatalogueRepository } from './catalogue.repository.js';
import { FetchRoom } from './fetch-room.js';
import { withholdHiddenText } from './hidden-text.js';
import { MergedCatalogues } from './merged-catalogues.js';

const FIRST_RETRY_MS = 500;
/** Calls to a server without a catalogue start a new discovery at most this often. */
const RETRY_ON_USE_MS = 1000;

/** Whose catalogue is meant, and the token that it takes if that is a person's. */
interface ForOwner {
  owner: string;
  userToken?: string;
}

@Injectable()
export class CatalogueService extends EventEmitter<{ stored: [] }> {
  private readonly refreshes = new SingleFlight<string>();

  constructor(
    private readonly settings: Settings,
    private readonly state: StateFollower,
    private readonly bus: Bus,
    private readonly repository: CatalogueRepository,
    private readonly fetcher: CatalogueFetcher,
    private readonly budget: MemoryBudget,
    private readonly rows: CatalogueStore,
    private readonly merged: MergedCatalogues,
  ) {
    super();
  }

  async connection({ workspace, connectionId }: ConnectionRef): Promise<Connection> {
    const connection = (await this.state.current(workspace)).connections.get(connectionId);
    if (connection?.workspace !== workspace)
      throw new ToolgateError('not_found', 'The server no longer exists.');
    return connection;
  }

  /** Joins the discovery in progress, or starts one. Resolves to the catalogue's digest. */
  refresh(connection: Connection, forOwner: ForOwner = { owner: SHARED }): Promise<string> {
    return this.refreshes.run(connection.id + forOwner.owner + accessVersion(connection), () =>
      this.discover(connection, forOwner),
    );
  }

  /** A discovery that starts now, and so sees whatever the upstream has just changed. */
  async discover(
    connection: Connection,
    { owner, userToken }: ForOwner = { owner: SHARED },
  ): Promise<string> {
    const ref = { workspace: connection.workspace, connectionId: connection.id, owner };
    const checkedAt = new Date();
    const after = (delayMs: number): Date => new Date(Date.now() + Math.min(delayMs, this.freshMs));
    const isLatest = (row: CatalogueEntity): boolean =>
      row.accessVersion === accessVersion(connection) && (row.checkedAt ?? checkedAt) <= checkedAt;

    for (const each of new Set([SHARED, owner]))
      await this.repository.track([connection], this.state.index.revision, each);
    const room = new FetchRoom(this.budget, tenantOf(ref), this.settings.TOOLGATE_MAX_RESULT_BYTES);
    let fetched: Fetched;
    let isNews = false;
    try {
      fetched = await this.fetcher.fetch(connection, { memberId: owner, userToken }, room);
    } catch (cause) {
      room.release();
      const { code, message, connect } = asToolgateError(cause);
      // A sign-in that has yet to be made is no failure of the server's.
      const lead = connect
        ? `The tools of "${connection.label}" cannot be listed yet.`
        : `Discovery of "${connection.label}" failed.`;
      const error = new ToolgateError(code, `${lead} ${message}`, {
        connect,
      });
      log[connect ? 'debug' : 'warn']({ ...ref, err: error }, 'Discovery failed');
      await this.repository.update(ref, (row) => {
        isNews = row.failure?.code !== code;
        const refreshAt = after(FIRST_RETRY_MS * 2 ** row.failures);
        return isLatest(row)
          ? { checkedAt, failure: error.toJSON(), failures: row.failures + 1, refreshAt }
          : undefined;
      });
      if (isNews) this.announceHealth(ref);
      throw error;
    }

    const healthy: Settling['columns'] = {
      checkedAt,
      discoveredAt: checkedAt,
      failure: null,
      failures: 0,
      circuitFailure: null,
      refreshAt: after(Infinity),
    };
    const { catalogue, unreadable } = fetched;
    const settle: Settling['settle'] = async (row, accepted, stored) => {
      if (!isLatest(row)) return undefined;
      isNews = !row.checkedAt || Boolean(row.failure ?? row.circuitFailure);
      if (row.failure) healthy.recoveredAt = checkedAt;
      for (const kind of unreadable) catalogue[kind] = stored?.[kind] ?? [];
      const found = await withholdHiddenText(catalogue);
      const { TOOLGATE_MAX_DEFINITION_BYTES: limit, TOOLGATE_MAX_RESULT_BYTES: maxBytes } = this.settings;
      // The setting as it is now: a manager may have turned it to manual while the server was being read.
      const isManual = this.state.index.connections.get(connection.id)?.acceptChanges !== 'automatic';
      return accepted.common && isManual
        ? holdChanges(found, accepted, limit)
        : acceptVisible(found, accepted, { limit, maxBytes });
    };
    return this.store(ref, { columns: healthy, needsStored: unreadable.length > 0, settle }).finally(() => {
      room.release();
      if (isNews) this.announceHealth(ref);
    });
  }

  /** The stored catalogue, however old. A person's is refreshed only here, while it is in use. */
  async read(request: CatalogueRead): Promise<Outgoing<CatalogueAnswer> | TooLarge> {
    const connection = await this.connection(request);
    if (request.owner === SHARED && isPerPerson(connection))
      return this.merged.names(connection, request.knownDigest);
    const isUsable = (row?: Pick<CatalogueEntity, 'digest' | 'endpointVersion'> | null): boolean =>
      Boolean(row?.digest) && row?.endpointVersion === endpointVersion(connection);
    const { forwardsUserToken, exchangesUserToken, signIn } = authModeOf(connection);
    // A disabled personal server may be one that the workspace has stopped.
    const isStopped = connection.ownerId !== null && !connection.enabled;
    const canDiscover = !isStopped && (!forwardsUserToken || request.userToken !== undefined);
    const isPersons = request.owner !== SHARED && canDiscover;

    const known = await this.repository.find(request);
    if (isUsable(known)) {
      if (isPersons && known!.refreshAt <= new Date())
        void this.refresh(connection, request).catch(() => undefined);
      if (known!.digest === request.knownDigest) return { type: 'unchanged' };
    } else if (request.ifMissing !== 'skip' && canDiscover) {
      const triedAt =
        known?.accessVersion === accessVersion(connection) ? known.checkedAt?.getTime() : undefined;
      // Its grant may have come this moment, and looking for one costs the upstream nothing.
      const lackedGrant =
        (signIn === 'required' || takesOwnCredential(connection)) && known?.failure?.connect !== undefined;
      const mayRetry =
        request.ifMissing === 'retry' && (lackedGrant || Date.now() - (triedAt ?? 0) > RETRY_ON_USE_MS);
      // A person's next token may be a good one, and they may have signed in since.
      const mayHaveToken =
        request.userToken ?? (exchangesUserToken && known?.failure && lacksToken(known.failure));
      if (!triedAt || mayRetry || mayHaveToken || (isPersons && known!.refreshAt <= new Date()))
        await this.refresh(connection, request).catch(() => undefined);
    }

    const row = isUsable(known) ? known : await this.repository.find(request);
    if (!row || !isUsable(row)) return { type: 'missing', failure: row?.failure ?? null };
    const size = await this.rows.sizeOf(request);
    if (size > (request.maxBytes ?? Infinity)) return { type: 'too-large', size };
    const found = await this.rows.body(request, row.digest!, size);
    return found && isUsable(found) ? { type: 'found', ...found } : { type: 'missing', failure: null };
  }

  async changes(connection: ConnectionRef, maxBytes?: number): Promise<{ body: Buffer[] } | TooLarge> {
    return this.merged.changes(await this.withChanges(connection), maxBytes);
  }

  async accept(connection: ConnectionRef, ids: string[]): Promise<void> {
    const settle: Settling['settle'] = async (_row, accepted, stored) =>
      stored && acceptChanges(stored, accepted, new Set(ids));
    for (const { workspace, connectionId, owner } of await this.withChanges(connection))
      await this.store({ workspace, connectionId, owner }, { columns: {}, needsStored: true, settle });
  }

  async health(workspace: string, connectionIds: string[]): Promise<Record<string, DiscoveredHealth>> {
    const byConnection = Map.groupBy(
      await this.repository.findAll(workspace, connectionIds),
      ({ connectionId }) => connectionId,
    );
    return Object.fromEntries(byConnection.entries().map(([id, rows]) => [id, healthOf(rows)]));
  }

  announceHealth({ workspace, connectionId }: ConnectionRef): void {
    this.bus.publish<HealthChanged>(subjects.healthChanged, { workspace, connectionId });
  }

  private get freshMs(): number {
    return this.settings.TOOLGATE_CATALOGUE_FRESH_SECONDS * 1000;
  }

  private async withChanges({ workspace, connectionId }: ConnectionRef): Promise<CatalogueEntity[]> {
    const rows = await this.repository.findAll(workspace, [connectionId]);
    return rows.filter(({ pendingChanges }) => pendingChanges > 0);
  }

  /** Changes the stored catalogue, announces it if it differs, and resolves to its digest. */
  private async store(ref: CatalogueRef, settling: Settling): Promise<string> {
    const { digest, hasChanged } = await this.rows.change(ref, settling);
    if (hasChanged) {
      this.bus.publish<CatalogueRef>(subjects.catalogueStored, ref);
      this.emit('stored');
    }
    return digest;
  }
}
