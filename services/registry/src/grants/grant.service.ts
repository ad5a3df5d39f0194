import { Injectable } from '@nestjs/common';
import type { Connect, ConnectionView, Disconnected, GrantQuery, Started } from '#admin/grant.schema';
import { authModeOf, isPerPerson } from '#auth/auth-modes';
import { SHARED } from '#contracts/catalogue';
import { ToolgateError } from '#contracts/errors';
import type { Callback, GrantRef } from '#contracts/grants';
import { Database } from '#infrastructure/postgres/database';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { Settings } from '#infrastructure/settings';
import { within } from '#infrastructure/timing';
import { type Actor, forbidden, isReadOnly, oversees, ownMemberId, READ_ONLY } from '../access/actor.js';
import { ChangeLog } from '../changes/change-log.js';
import { loopbackAlias } from '../http/loopback-alias.js';
import { CapabilityService } from '../people/capability.service.js';
import { ServerService } from '../servers/server.service.js';
import { findConnection, noSuchConnection, refuseStopped } from '../tables/connection-queries.js';
import { ConnectionEntity, lacksCredential } from '../tables/connection.entity.js';

const FIRST_DISCOVERY_MS = 10_000;

/** `isRepeat` says that the same answer has come before, as when its page is reloaded. */
export type Finished = { connection: ConnectionEntity; isRepeat?: boolean } | { forwardTo: string };

/** Decides who may connect and disconnect a server. The executor does it, and alone sees the tokens. */
@Injectable()
export class GrantService {
  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly changes: ChangeLog,
    private readonly servers: ServerService,
    private readonly capabilities: CapabilityService,
    private readonly rpc: RpcClient,
  ) {}

  async view(actor: Actor, label: string, query: GrantQuery): Promise<ConnectionView> {
    const { connection, ref } = await this.find(actor, label, query);
    const { name, url, ownerId, oauth } = connection;
    const about = {
      kind: connection.kind as ConnectionView['kind'],
      name,
      origin: new URL(url).origin,
      personal: ownerId !== null,
      grant: oauth?.grant ?? null,
    };
    return { ...about, ...(await this.rpc.call('executor.viewGrant', ref)) };
  }

  /** `host` is the name by which the asker has reached Toolgate. */
  async start(actor: Actor, label: string, input: Connect, host?: string): Promise<Started> {
    const { connection, ref } = await this.find(actor, label, input);
    refuseStopped(connection);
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
    const outcome = await this.rpc.call('executor.disconnect', ref);
    await this.record(actor, connection, 'disconnected', outcome);
    return outcome;
  }

  /**
   * People look after their own grants; a shared one is for those who manage the server. With `ifConnected`, a person
   * also finds a server that is no longer available to them, as long as it has a grant of theirs.
   */
  private async find(
    actor: Actor,
    label: string,
    link: GrantQuery,
    { ifConnected = false } = {},
  ): Promise<{ connection: ConnectionEntity; ref: GrantRef }> {
    const { workspace } = actor;
    if (link.for && link.for !== actor.memberId)
      throw forbidden('This link is for somebody else. Sign in as that person, or use a link of your own.');
    const connection = await this.database.inWorkspace(workspace, (manager) =>
      findConnection(manager, actor, label),
    );
    if (connection.kind === 'built-in')
      throw new ToolgateError('not_found', 'The built-in tools need no sign-in.');
    if (connection.program && oversees(actor))
      throw new ToolgateError(
        'conflict',
        `"${label}" is hosted, so nobody signs in to it. Its secrets are in env.`,
      );
    const isOwn = authModeOf(connection).signIn === 'required' && isPerPerson(connection);
    const ref = { workspace, connectionId: connection.id, owner: isOwn ? ownMemberId(actor) : SHARED };
    if (!connection.ownerId && !oversees(actor)) {
      const { items } = await this.capabilities.list(actor, actor.memberId!);
      const isKnown =
        items.some((each) => each.label === connection.label && !each.personal) ||
        (ifConnected && isOwn && (await this.rpc.call('executor.viewGrant', ref)).status !== 'not_connected');
      if (!isKnown) throw noSuchConnection(label);
      if (!isOwn)
        throw forbidden(`This ${connection.kind} is connected for everybody, by an admin or a power user.`);
    }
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
