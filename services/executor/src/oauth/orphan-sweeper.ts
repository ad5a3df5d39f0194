import { isDeepStrictEqual } from 'node:util';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { authModeOf, isPerPerson } from '#auth/auth-modes';
import { grantVersion } from '#auth/grant-path';
import { SHARED } from '#contracts/catalogue';
import type { GrantRef } from '#contracts/grants';
import { digestJson } from '#contracts/json';
import { subjects } from '#contracts/subjects';
import { log } from '#infrastructure/log';
import { Bus } from '#infrastructure/nats/bus';
import { StateFollower } from '#infrastructure/state/state-follower';
import { repeat, type Repetition } from '#infrastructure/timing';
import { Vault } from '#infrastructure/vault/vault';
import type { Grant } from '#upstream/oauth/grant';
import { ClientChooser } from './client-chooser.js';
import { GrantRemover } from './grant-remover.js';
import { type Entry, OAuthStore } from './oauth-store.js';

const TICK_MS = 1000;
const FULL_SWEEP_MS = 600_000;

/** Revokes and destroys what was obtained for a server or a person that has since gone or changed. */
@Injectable()
export class OrphanSweeper implements OnApplicationBootstrap, OnModuleDestroy {
  private sweptRevision = -1;
  private sweptAt = 0;
  /** The client secrets that the grants were last seen to hold. */
  private copiedSecretIds = new Set<string>();
  private ticks?: Repetition;

  constructor(
    private readonly state: StateFollower,
    private readonly vault: Vault,
    private readonly bus: Bus,
    private readonly store: OAuthStore,
    private readonly clients: ClientChooser,
    private readonly remover: GrantRemover,
  ) {}

  onApplicationBootstrap(): void {
    this.ticks = repeat('remove orphaned grants', TICK_MS, () => this.sweep());
  }

  onModuleDestroy(): void {
    void this.ticks?.stop();
  }

  async removeAllOf(memberId: string): Promise<void> {
    await this.state.current();
    for (const entry of await this.store.entriesOf(memberId)) {
      await this.store.locked(entry, () => this.remove(entry));
      this.bus.publish<GrantRef>(subjects.grantChanged, entry);
    }
  }

  private async sweep(): Promise<void> {
    const { revision } = this.state.index;
    if (revision === this.sweptRevision && Date.now() - this.sweptAt < FULL_SWEEP_MS) return;
    const secretIds = new Set<string>();
    for (const entry of await this.store.entries()) {
      const { authSecretId, clientCertificate, oauth } =
        this.state.index.connections.get(entry.connectionId) ?? {};
      const secretId =
        (authSecretId ?? clientCertificate) && digestJson([authSecretId, clientCertificate, oauth]);
      if (this.isOrphan(entry))
        await this.store.locked(entry, async () => this.isOrphan(entry) && this.remove(entry));
      else if (entry.kind === 'grant' && secretId) {
        if (!this.copiedSecretIds.has(secretId))
          await this.store.locked(entry, () => this.copyClientSecret(entry));
        secretIds.add(secretId);
      }
    }
    this.copiedSecretIds = secretIds;
    [this.sweptRevision, this.sweptAt] = [revision, Date.now()];
  }

  private isOrphan({ kind, workspace, connectionId, owner, version }: Entry): boolean {
    if (!this.state.index.understands(workspace)) return false;
    const { connections, members } = this.state.index;
    const connection = connections.get(connectionId);
    if (!connection || grantVersion(connection) !== version || (owner !== SHARED && !members.get(owner)))
      return true;
    // A flow and its client come just before a server that was added by its URL alone turns to OAuth.
    const { renewal, signIn, exchangesUserToken } = authModeOf(connection);
    if (kind === 'exchange') return !exchangesUserToken || members.get(owner)!.suspended;
    if (kind !== 'grant') return !renewal && !signIn && !exchangesUserToken;
    return !renewal || isPerPerson(connection) === (owner === SHARED);
  }

  /** The connection's own copy is destroyed with it, before its grants have been revoked. */
  private async copyClientSecret(entry: Entry): Promise<void> {
    const [connection, grant] = await Promise.all([
      this.store.connection(entry),
      this.vault.find<Grant>(entry.path),
    ]);
    if (!grant || grantVersion(connection) !== entry.version) return;
    const client = await this.clients.withPresentSecret(connection, grant.client);
    if (!isDeepStrictEqual(JSON.parse(JSON.stringify(client)), grant.client))
      await this.store.write(entry.path, { ...grant, client });
  }

  private async remove(entry: Entry): Promise<void> {
    const grant = entry.kind === 'grant' ? await this.vault.find<Grant>(entry.path) : undefined;
    if (!grant) return this.store.destroy(entry);
    const { revokedUpstream, notice } = await this.remover.remove(entry, grant);
    if (!revokedUpstream)
      log.warn(
        { connectionId: entry.connectionId },
        notice ?? 'An authorization server did not confirm revoking a token that Toolgate has dropped',
      );
  }
}
