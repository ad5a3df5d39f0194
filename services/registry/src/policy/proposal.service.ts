import { Injectable } from '@nestjs/common';
import { Any, type EntityManager } from 'typeorm';
import type {
  AppliedPolicy,
  ApplyPolicy,
  Simulate,
  SimulationView,
  WrittenProposal,
} from '#admin/proposal.schema';
import type { AuditPage } from '#contracts/audit';
import type { Proposal, SimulatedCharge, Simulation } from '#contracts/decisions';
import { ToolgateError } from '#contracts/errors';
import { Database } from '#infrastructure/postgres/database';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { refusedByQuotas } from '#policy/quota-replay';
import type { Actor } from '../access/actor.js';
import { AuditSearchService } from '../audit/audit-search.service.js';
import { ChangeLog } from '../changes/change-log.js';
import { warningsAbout } from '../rules/rule-warnings.js';
import { sharedNames } from '../tables/connection.entity.js';
import { RuleEntity } from '../tables/rule.entity.js';
import { TargetService } from '../targets/target.service.js';
import { policyVersion } from './policy-version.js';
import { readProposal } from './proposal-reader.js';
import { changeOf, writeProposal } from './proposal-writer.js';

/** Tries a change of policy on recorded calls, and puts it into force. */
@Injectable()
export class ProposalService {
  constructor(
    private readonly database: Database,
    private readonly changes: ChangeLog,
    private readonly rpc: RpcClient,
    private readonly log: AuditSearchService,
    private readonly targets: TargetService,
  ) {}

  async simulate(actor: Actor, input: Simulate): Promise<SimulationView> {
    const { version, proposal, warnings } = await this.database.inWorkspace(
      actor.workspace,
      async (manager) => {
        // The version comes first, so that a change during the simulation outdates it too.
        const version = await policyVersion(manager, actor);
        const proposal = await readProposal(manager, actor, input);
        return {
          version,
          proposal,
          warnings: await warningsAbout(manager, actor, proposal.addRules, input.addRules, proposal),
        };
      },
    );
    await this.checkNames(actor, input);
    return {
      ...(await this.replay(actor, proposal, input.limit)),
      version,
      warnings: [...warnings].map(([index, warning]) => ({ index, ...warning })),
    };
  }

  /** A proposal that is in force already is no conflict, so a request can be repeated. */
  async apply(actor: Actor, input: ApplyPolicy): Promise<AppliedPolicy> {
    await this.checkNames(actor, input);
    return this.changes.write<AppliedPolicy>(actor, async (manager) => {
      const version = await policyVersion(manager, actor);
      const isOutdated = input.version !== undefined && input.version !== version;
      const removeRules = isOutdated ? await existing(manager, input.removeRules) : input.removeRules;
      const steps = await writeProposal(
        manager,
        actor,
        await readProposal(manager, actor, { ...input, removeRules }),
      );
      if (steps.length === 0) return { unchanged: { version } };
      if (isOutdated)
        throw new ToolgateError(
          'conflict',
          'The policy has changed since the simulation, so nothing was applied. Simulate it again.',
        );
      return {
        value: { version: await policyVersion(manager, actor) },
        change: changeOf(steps),
        action: 'policy.applied',
        subject: actor.workspace,
        details: { changes: steps.length, simulated: input.version !== undefined },
        also: steps,
      };
    });
  }

  private async checkNames(actor: Actor, { addRules, addQuotas, servers }: WrittenProposal): Promise<void> {
    await this.targets.check(actor, [...addRules, ...addQuotas]);
    for (const [label, { risks = {} }] of Object.entries(servers)) {
      const connection = await this.database.inWorkspace(actor.workspace, (manager) =>
        sharedNames.any.find(manager, actor.workspace, label),
      );
      if (connection.kind === 'server') await this.targets.checkClassed(connection, Object.keys(risks));
    }
  }

  /** The calls go page by page, so that no executor is kept from its calls for long. */
  private async replay(actor: Actor, proposal: Proposal, limit: number): Promise<Simulation> {
    const total: Simulation = { examined: 0, changed: [], unjudged: [], incomplete: false };
    const charged: SimulatedCharge[] = [];
    for (let cursor: string | null | undefined; cursor !== null && total.examined < limit;) {
      const filter = { kind: 'call' as const, limit: Math.min(500, limit - total.examined), cursor };
      // The calls are read as the actor may see them. Otherwise their conditions could spell out arguments that are
      // hidden from them.
      const page: AuditPage = await this.log.page(actor, filter);
      const { examined, changed, unjudged, charges } = await this.rpc.call('executor.simulate', {
        workspace: actor.workspace,
        proposal,
        calls: page.items,
      });
      total.incomplete ||= page.incomplete;
      total.examined += examined;
      total.changed.push(...changed);
      total.unjudged.push(...unjudged);
      charged.push(...charges);
      cursor = page.nextCursor;
    }
    const refused = new Map(refusedByQuotas(proposal.addQuotas, charged).map((call) => [call.id, call]));
    const others = <Call extends { id: string }>(calls: Call[]): Call[] =>
      calls.filter(({ id }) => !refused.has(id));
    const changed = [...others(total.changed), ...refused.values()].sort((one, other) =>
      other.time.localeCompare(one.time),
    );
    return { ...total, changed, unjudged: others(total.unjudged) };
  }
}

async function existing(manager: EntityManager, ruleIds: string[]): Promise<string[]> {
  return (await manager.findBy(RuleEntity, { id: Any(ruleIds) })).map(({ id }) => id);
}
