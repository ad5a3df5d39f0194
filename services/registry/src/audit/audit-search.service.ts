import { Injectable } from '@nestjs/common';
import { Any, IsNull, Not } from 'typeorm';
import type { AuditFilter, AuditItem, AuditPage, RuleMatches } from '#contracts/audit';
import { Database } from '#infrastructure/postgres/database';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { type Actor, oversees } from '../access/actor.js';
import { ConnectionEntity } from '../tables/connection.entity.js';
import { findIds } from '../tables/queries.js';
import { WorkspaceEntity } from '../tables/workspace.entity.js';

/** The audit log as one person may see it. */
@Injectable()
export class AuditSearchService {
  constructor(
    private readonly rpc: RpcClient,
    private readonly database: Database,
  ) {}

  async page(actor: Actor, filter: AuditFilter): Promise<AuditPage> {
    const { workspace, name: email, memberId, heldSince } = actor;
    const since =
      heldSince && !(Date.parse(filter.since ?? '') > Date.parse(heldSince)) ? heldSince : filter.since;
    // The index is on the address, but an address can pass to another person, so the member's id must match too.
    const request = oversees(actor)
      ? { workspace, filter }
      : { workspace, filter: { ...filter, person: email, since }, personId: memberId };
    const page = await this.rpc.call('audit.search', request);
    const withArguments = page.items.filter((item) => item.arguments !== undefined);
    for (const item of await this.privateAmong(actor, withArguments)) delete item.arguments;
    return page;
  }

  /** When some rules or quotas last matched. While the audit service is away they can still be listed, without that. */
  async matches({ workspace }: Actor, ids: string[]): Promise<(id: string) => Partial<RuleMatches[string]>> {
    const found =
      ids.length > 0 && (await this.rpc.call('audit.ruleMatches', { workspace, ids }).catch(() => undefined));
    return (id) => (found ? (found[id] ?? { lastMatchedAt: null, observedCalls: 0 }) : {});
  }

  /** The calls to other people's personal connections whose payloads the workspace does not share. */
  async privateAmong(
    { workspace, memberId, heldSince = '' }: Actor,
    items: AuditItem[],
  ): Promise<AuditItem[]> {
    const others = items.filter(
      (item) => item.personId && (item.personId !== memberId || item.time < heldSince),
    );
    if (others.length === 0) return [];
    return this.database.inWorkspace(workspace, async (manager) => {
      const { sharePersonalArguments } = await manager.findOneByOrFail(WorkspaceEntity, { id: workspace });
      // A record of format 1 does not say that it is personal.
      const ids = others.flatMap(({ connectionId }) => connectionId ?? []);
      const personalIds = await findIds(manager, ConnectionEntity, { id: Any(ids), ownerId: Not(IsNull()) });
      return others.filter(
        ({ personal, connectionId, argumentsShared }) =>
          (personal || personalIds.includes(connectionId!)) && !(argumentsShared && sharePersonalArguments),
      );
    });
  }
}
