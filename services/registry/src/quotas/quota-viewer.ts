import { Injectable } from '@nestjs/common';
import type { QuotaView } from '#admin/quota.schema';
import { Database } from '#infrastructure/postgres/database';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import type { Actor } from '../access/actor.js';
import { AuditSearchService } from '../audit/audit-search.service.js';
import { agentNames } from '../tables/agent.entity.js';
import { memberNames } from '../tables/member.entity.js';
import type { QuotaEntity } from '../tables/quota.entity.js';
import { TargetService } from '../targets/target.service.js';
import { toViews } from './quota.repository.js';

/** Shows quotas with what other services know of them. What one of those cannot say at present is left out. */
@Injectable()
export class QuotaViewer {
  constructor(
    private readonly database: Database,
    private readonly rpc: RpcClient,
    private readonly targets: TargetService,
    private readonly log: AuditSearchService,
  ) {}

  async view(actor: Actor, quotas: QuotaEntity[]): Promise<QuotaView[]> {
    if (quotas.length === 0) return [];
    const { workspace } = actor;
    const windows = quotas.map(({ id, window }) => ({ id, window }));
    const [use, unmatched, matchesOf] = await Promise.all([
      this.rpc.call('executor.quotaUse', { workspace, quotas: windows }).catch(() => undefined),
      this.targets.unmatched(actor, quotas),
      this.log.matches(
        actor,
        quotas.map(({ id }) => id),
      ),
    ]);
    return this.database.inWorkspace(workspace, async (manager) => {
      const owners = Object.values(use ?? {}).flatMap((pools) => pools.map(({ pool }) => pool));
      const agents = await agentNames.lookUp(manager, owners);
      const people = await memberNames.lookUp(manager, owners);
      return (await toViews(manager, quotas)).map((view) => {
        const pools =
          use &&
          (use[view.id] ?? []).map(({ pool, used }) => ({
            agent: agents.one(pool),
            person: people.one(pool),
            used,
          }));
        return {
          ...view,
          used: pools && (pools[0]?.used ?? 0),
          pools: view.per ? pools : undefined,
          matchesNothing: unmatched.has(view.id),
          observedCalls: matchesOf(view.id).observedCalls,
        };
      });
    });
  }
}
