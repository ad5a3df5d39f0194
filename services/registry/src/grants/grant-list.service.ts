import { Injectable } from '@nestjs/common';
import { IsNull } from 'typeorm';
import type { GrantStatus } from '#admin/grant.schema';
import { authModeOf, ownerOf, takesOwnCredential } from '#auth/auth-modes';
import type { Page } from '#contracts/page';
import { Database } from '#infrastructure/postgres/database';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { type Actor, oversees } from '../access/actor.js';
import { CapabilityService } from '../people/capability.service.js';
import { ConnectionEntity } from '../tables/connection.entity.js';

/** Each question makes an executor read Vault, and it has calls to serve meanwhile. */
const ASKED_AT_ONCE = 8;

/** Which servers and accounts are connected, so that a list of them needs no request for each. */
@Injectable()
export class GrantListService {
  constructor(
    private readonly database: Database,
    private readonly capabilities: CapabilityService,
    private readonly rpc: RpcClient,
  ) {}

  async list(actor: Actor): Promise<Page<GrantStatus>> {
    const due = (await this.connectable(actor)).flatMap((connection) => {
      const owner = ownerOf(connection, actor.memberId);
      const ref = { workspace: actor.workspace, connectionId: connection.id };
      return owner === undefined ? [] : [{ label: connection.label, ref: { ...ref, owner } }];
    });
    const items: GrantStatus[] = [];
    while (due.length > 0) {
      const asked = due.splice(0, ASKED_AT_ONCE).map(async ({ label, ref }) => {
        const { status, refusal } = await this.rpc.call('executor.viewGrant', ref);
        return { label, status, refusal };
      });
      items.push(...(await Promise.all(asked)));
    }
    return { items, nextCursor: null };
  }

  /** A member is not told of shared connections that are not available to them. */
  private async connectable(actor: Actor): Promise<ConnectionEntity[]> {
    const { workspace, memberId } = actor;
    const owners = [IsNull(), ...(memberId ? [memberId] : [])];
    const where = owners.map((ownerId) => ({ workspace, ownerId }));
    const found = await this.database.inWorkspace(workspace, (manager) =>
      manager.find(ConnectionEntity, { where, order: { label: 'ASC' } }),
    );
    const all = found.filter((each) => authModeOf(each).signIn === 'required' || takesOwnCredential(each));
    if (oversees(actor)) return all;
    const { items } = await this.capabilities.list(actor, memberId!);
    const own = new Set(items.filter(({ connectsOwn }) => connectsOwn).map(({ label }) => label));
    return all.filter(({ ownerId, label }) => ownerId !== null || own.has(label));
  }
}
