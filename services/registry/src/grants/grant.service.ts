import { Injectable } from '@nestjs/common';
import type { Connect, ConnectionView, Disconnected, GrantQuery, Started } from '#admin/grant.schema';
import { authModeOf, takesOwnCredential } from '#auth/auth-modes';
import { SHARED } from '#contracts/catalogue';
import { ToolgateError } from '#contracts/errors';
import type { Callback } from '#contracts/grants';
import { originOf } from '#contracts/state';
import { Database } from '#infrastructure/postgres/database';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { Settings } from '#infrastructure/settings';
import { within } from '#infrastructure/timing';
import { type Actor, forbidden, isReadOnly, ownMemberId, READ_ONLY } from '../access/actor.js';
import { ChangeLog } from '../changes/change-log.js';
import { loopbackAlias } from '../http/loopback-alias.js';
import { ServerService } from '../servers/server.service.js';
import { refuseStopped } from '../tables/connection-queries.js';
import { ConnectionEntity, lacksCredential } from '../tables/connection.entity.js';
import { FIRST_DISCOVERY_MS, type Found, GrantFinder } from './grant-finder.js';
import { OwnCredentialService } from './own-credential.service.js';

/** `isRepeat` says that the same answer has come before, as when its page is reloaded. */
export type Finished = { connection: ConnectionEntity; isRepeat?: boolean } | { forwardTo: string };

/** Connects and disconnects a server by OAuth. The executor does it, and alone sees the tokens. */
@Injectable()
export class GrantService {
  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly changes: ChangeLog,
    private readonly servers: ServerService,
    private readonly finder: GrantFinder,
    private readonly own: OwnCredentialService,
    private readonly rpc: RpcClient,
  ) {}

  async view(actor: Actor, label: string, query: GrantQuery): Promise<ConnectionView> {
    const { connection, ref } = await this.find(actor, label, query);
    const { name, ownerId, oauth } = connection;
    const about = {
      kind: connection.kind as ConnectionView['kind'],
      name,
      origin: originOf(connection),
      personal: ownerId !== null,
      grant: oauth?.grant ?? null,
      ...(takesOwnCredential(connection) && { grant: 'per_person' as const, takesCredential: true }),
    };
    return { ...about, ...(await this.rpc.call('executor.viewGrant', ref)) };
  }

  /** `host` is the name by which the asker has reached Toolgate. */
  async start(actor: Actor, label: string, input: Connect, host?: string): Promise<Started> {
    const { connection, ref } = await this.find(actor, label, input);
    refuseStopped(connection);
    if (takesOwnCredential(connection))
      throw new ToolgateError(
        'conflict',
        `Nobody signs in to "${label}". Enter your own token, with PUT /${connection.kind}s/${label}/credential.`,
      );
    const grant = connection.oauth?.grant ?? input.grant ?? 'shared';
    if (input.grant && input.grant !== grant)
      throw new ToolgateError(
        'conflict',
        `The grant of "${label}" is ${grant}. Change the server's auth to alter that.`,
      );
    const owner = grant === 'per_person' ? ownMemberId(actor) : SHARED;
    const started = await this.rpc.call('executor.startConnecting', {
      ...ref,
      owner,
      startedBy: actor.memberId,
      sessionHost: actor.memberId && loopbackAlias(host, this.settings.TOOLGATE_ADMIN_URL),
    });
    // Only now is it known that the server has OAuth to offer.
    if (authModeOf(connection).signIn === 'offered') await this.turnToOAuth(actor, connection.id, grant);
    return started;
  }

  /** The other click of a double click may do the same meanwhile. */
  private async turnToOAuth(actor: Actor, id: string, grant: NonNullable<Connect['grant']>): Promise<void> {
    const isDone = async (): Promise<boolean> => (await this.servers.find(actor, id)).oauth?.grant === grant;
    if (await isDone()) return;
    await this.servers.update(actor, id, { auth: { type: 'oauth', grant } }).catch(async (error: unknown) => {
      if (!(await isDone())) throw error;
    });
  }

  /** `visitor` is whoever the browser is signed in as. */
  async finish(callback: Callback, visitor: Actor | undefined, isForwarded: boolean): Promise<Finished> {
    if (visitor && isReadOnly(visitor)) throw forbidden(READ_ONLY);
    const ref = await this.rpc.call('executor.finishConnecting', {
      callback,
      memberId: visitor?.memberId,
      isForwarded,
    });
    if ('forwardTo' in ref) return ref;
    const { workspace, connectionId: id, isRepeat } = ref;
    const connection = await this.database.inWorkspace(workspace, (manager) =>
      manager.findOneByOrFail(ConnectionEntity, { id }),
    );
    if (isRepeat) return { connection, isRepeat };
    await this.record({ workspace, name: visitor?.name ?? 'oauth-callback' }, connection, 'connected');
    // Discover now, so that the tools are there when the person is back in their client. A failure shows in the
    // server's health.
    if (connection.kind !== 'account' && !connection.stop)
      await within(FIRST_DISCOVERY_MS, this.rpc.succeeds('discovery.discover', ref));
    return { connection };
  }

  async disconnect(actor: Actor, label: string): Promise<Disconnected> {
    const { connection, ref } = await this.find(actor, label, {}, { ifConnected: true });
    if (takesOwnCredential(connection)) {
      await this.own.remove(actor, label);
      return {
        revokedUpstream: false,
        notice: 'Toolgate has forgotten your token. Revoke it where you made it.',
      };
    }
    const outcome = await this.rpc.call('executor.disconnect', ref);
    await this.record(actor, connection, 'disconnected', outcome);
    return outcome;
  }

  private async find(
    actor: Actor,
    label: string,
    link: GrantQuery,
    options?: { ifConnected: boolean },
  ): Promise<Found> {
    const { connection, ref } = await this.finder.find(actor, label, link, options);
    if (takesOwnCredential(connection)) return { connection, ref };
    if (connection.program)
      throw new ToolgateError(
        'conflict',
        `"${label}" is hosted, so nobody signs in to it. Its secrets are in env.`,
      );
    if (connection.kind === 'account' && lacksCredential(connection))
      throw new ToolgateError(
        'conflict',
        `The credential of "${label}" has been dropped. Give it again in its settings first.`,
      );
    if (!authModeOf(connection).signIn)
      throw new ToolgateError(
        'conflict',
        `"${label}" has the auth type ${connection.kind === 'account' ? 'api_key' : connection.authType}, which nobody signs in to.`,
      );
    return { connection, ref };
  }

  private record(
    author: Pick<Actor, 'workspace' | 'name'>,
    connection: ConnectionEntity,
    verb: string,
    facts = {},
  ): Promise<void> {
    const details = { grant: connection.oauth?.grant, ...facts };
    return this.changes.write(author, async () => ({
      value: undefined,
      change: {},
      action: `${connection.kind}.${verb}`,
      subject: connection.label,
      details,
    }));
  }
}
