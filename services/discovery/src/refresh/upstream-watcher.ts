import { setTimeout as delay } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { isPerPerson } from '#auth/auth-modes';
import { ToolgateError } from '#contracts/errors';
import type { GrantRef } from '#contracts/grants';
import type { RpcCall } from '#contracts/mcp/protocol';
import { accessVersion, type Connection } from '#contracts/state';
import { subjects } from '#contracts/subjects';
import { log } from '#infrastructure/log';
import { Bus } from '#infrastructure/nats/bus';
import { StateFollower } from '#infrastructure/state/state-follower';
import { repeat, type Repetition, whenAborted, within } from '#infrastructure/timing';
import { CredentialReader } from '#upstream/credentials/credential-reader';
import { Connector } from '#upstream/mcp/connector';
import { everyCapability, withEnvelope } from '#upstream/mcp/envelope';
import { answerUnattended } from '#upstream/mcp/unattended';
import type { ClientOwner } from '#upstream/mcp/upstream-client';
import { CatalogueRepository } from '../catalogue/catalogue.repository.js';
import { CatalogueService } from '../catalogue/catalogue.service.js';
import { RefreshScheduler } from './refresh-scheduler.js';

const LEASE_SECONDS = 15;
const MAX_PAUSE_MS = 300_000;
const HANDSHAKE_LIMIT_MS = 30_000;
const STOPPED = new ToolgateError('cancelled', 'The watch has ended.');

interface Watch {
  version: string;
  stopping: AbortController;
  done: Promise<void>;
}

/** Holds one stream to each upstream that announces changes to its lists. A lease picks the replica. */
@Injectable()
export class UpstreamWatcher implements OnModuleInit, OnModuleDestroy {
  private readonly watches = new Map<string, Watch>();
  private held = new Set<string>();
  private leases?: Repetition;

  constructor(
    private readonly bus: Bus,
    private readonly state: StateFollower,
    private readonly credentials: CredentialReader,
    private readonly connector: Connector,
    private readonly catalogues: CatalogueService,
    private readonly repository: CatalogueRepository,
    private readonly scheduler: RefreshScheduler,
  ) {}

  onModuleInit(): void {
    this.leases = repeat('renew the leases on upstream watches', (LEASE_SECONDS * 1000) / 3, () =>
      this.claim(),
    );
    this.catalogues.on('stored', () => this.leases?.hurry());
    this.bus.subscribe<GrantRef>(subjects.grantChanged, ({ connectionId }) => {
      this.stop(connectionId);
      this.reconcile([connectionId]);
    });
    this.state.on('change', ({ connectionIds }) => this.reconcile(connectionIds));
  }

  async onModuleDestroy(): Promise<void> {
    await this.leases?.stop();
    const ending = [...this.watches.values()].map(({ done }) => done);
    this.held.clear();
    this.reconcile(this.watches.keys());
    await within(1000, Promise.allSettled([...ending, this.repository.releaseWatches(this.bus.replica)]));
  }

  private async claim(): Promise<void> {
    this.held = new Set(await this.repository.claimWatches(this.bus.replica, LEASE_SECONDS));
    this.reconcile(new Set([...this.held, ...this.watches.keys()]));
  }

  private reconcile(connectionIds: Iterable<string>): void {
    for (const id of connectionIds) {
      const connection = this.state.index.connections.get(id);
      // A watch would keep a hosted server's process running. Its callers' sessions report its changes.
      const version =
        connection?.enabled && !connection.program && !isPerPerson(connection) && this.held.has(id)
          ? accessVersion(connection)
          : undefined;
      if (this.watches.get(id)?.version === version) continue;
      this.stop(id);
      if (!connection || !version) continue;
      const stopping = new AbortController();
      this.watches.set(id, { version, stopping, done: this.keepWatching(connection, stopping.signal) });
    }
  }

  private stop(connectionId: string): void {
    this.watches.get(connectionId)?.stopping.abort(STOPPED);
    this.watches.delete(connectionId);
  }

  private async keepWatching(connection: Connection, signal: AbortSignal): Promise<void> {
    for (let attempts = 0; !signal.aborted; attempts++) {
      const startedAt = Date.now();
      await this.watch(connection, signal).catch((error: unknown) => {
        log.debug({ connectionId: connection.id, err: error }, 'An upstream watch ended');
      });
      if (Date.now() - startedAt > 2 * HANDSHAKE_LIMIT_MS) attempts = 0;
      await delay(Math.min(500 * 2 ** attempts, MAX_PAUSE_MS), undefined, { signal }).catch(() => undefined);
    }
  }

  /** Resolves when the upstream or `stop` ends the stream. */
  private async watch(connection: Connection, stop: AbortSignal): Promise<void> {
    const ending = new AbortController();
    const signal = AbortSignal.any([stop, ending.signal]);

    const outdated = (): void => this.scheduler.onOutdated(connection.id);
    const owner: ClientOwner = {
      readCredential: () => this.credentials.read(connection),
      onQuestion: answerUnattended,
      // A change just before the stream opened went unheard, so the acknowledgement counts as one.
      onNotification: ({ method }: RpcCall) => {
        if (method.endsWith('/list_changed') || method === 'notifications/subscriptions/acknowledged')
          outdated();
      },
      onLost: () => ending.abort(STOPPED),
    };
    const options = { credential: await owner.readCredential(), signal };
    const timer = setTimeout(() => ending.abort(STOPPED), HANDSHAKE_LIMIT_MS);
    const { client } = await this.connector.probe(owner, options).finally(() => clearTimeout(timer));
    try {
      if (client.isModern) {
        const notifications = {
          toolsListChanged: true,
          promptsListChanged: true,
          resourcesListChanged: true,
        };
        await client.request(
          withEnvelope({ method: 'subscriptions/listen', params: { notifications } }, everyCapability),
          options,
        );
      } else {
        await within(1000, client.transport.listen());
        outdated();
        await whenAborted(signal);
      }
    } finally {
      ending.abort(STOPPED);
      await client.close();
    }
  }
}
