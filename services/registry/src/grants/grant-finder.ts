import { Injectable } from '@nestjs/common';
import type { GrantQuery } from '#admin/grant.schema';
import { authModeOf, isPerPerson, takesOwnCredential } from '#auth/auth-modes';
import { SHARED } from '#contracts/catalogue';
import { ToolgateError } from '#contracts/errors';
import type { GrantRef } from '#contracts/grants';
import { Database } from '#infrastructure/postgres/database';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { type Actor, forbidden, oversees, ownMemberId } from '../access/actor.js';
import { CapabilityService } from '../people/capability.service.js';
import { findConnection, noSuchConnection } from '../tables/connection-queries.js';
import type { ConnectionEntity } from '../tables/connection.entity.js';

/** How long somebody who has just connected a server waits for its tools. */
export const FIRST_DISCOVERY_MS = 10_000;

export interface Found {
  connection: ConnectionEntity;
  ref: GrantRef;
}

/** Decides who may connect and disconnect a server or an account, by OAuth or with a token of their own. */
@Injectable()
export class GrantFinder {
  constructor(
    private readonly database: Database,
    private readonly capabilities: CapabilityService,
    private readonly rpc: RpcClient,
  ) {}

  /**
   * People look after their own grants; a shared one is for those who manage the server. With `ifConnected`, a person
   * also finds a server that is no longer available to them, as long as it has a grant of theirs.
   */
  async find(actor: Actor, label: string, link: GrantQuery, { ifConnected = false } = {}): Promise<Found> {
    const { workspace } = actor;
    if (link.for && link.for !== actor.memberId)
      throw forbidden('This link is for somebody else. Sign in as that person, or use a link of your own.');
    const connection = await this.database.inWorkspace(workspace, (manager) =>
      findConnection(manager, actor, label),
    );
    if (connection.kind === 'built-in')
      throw new ToolgateError('not_found', 'The built-in tools need no sign-in.');
    const isOwn =
      takesOwnCredential(connection) ||
      (authModeOf(connection).signIn === 'required' && isPerPerson(connection));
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
    return { connection, ref };
  }
}
