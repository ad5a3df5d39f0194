import type { Subscription } from '@nats-io/transport-node';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { InputOf, OutputOf, ProcedureName } from '#contracts/procedures';
import { subjects } from '#contracts/subjects';
import { Exchanges } from '#platform/nats/exchanges';
import { ApprovalService } from '../approvals/approval.service.js';
import { FlowService } from '../oauth/flow.service.js';
import { GrantService } from '../oauth/grant.service.js';
import { OrphanSweeper } from '../oauth/orphan.sweeper.js';
import { CapabilityLister } from '../policy/capability.lister.js';
import { DecisionExplainer } from '../policy/decision.explainer.js';
import { PolicySimulator } from '../policy/policy.simulator.js';
import { DeliveryRepository } from '../webhooks/delivery.repository.js';

type Handlers = { [Name in ProcedureName]: (input: InputOf<Name>) => Promise<OutputOf<Name>> };

/** Answers the other services. */
@Injectable()
export class ProcedureEntrance implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly handlers: Handlers;
  private intake?: Subscription;

  constructor(
    private readonly exchanges: Exchanges,
    approvals: ApprovalService,
    explainer: DecisionExplainer,
    simulator: PolicySimulator,
    capabilities: CapabilityLister,
    deliveries: DeliveryRepository,
    flows: FlowService,
    grants: GrantService,
    sweeper: OrphanSweeper,
  ) {
    this.handlers = {
      listApprovals: (input) => approvals.list(input),
      getApproval: (input) => approvals.get(input),
      decideApproval: (input) => approvals.decide(input),
      explain: (input) => explainer.explain(input),
      simulate: (input) => simulator.simulate(input),
      listAbilities: (input) => capabilities.list(input),
      listDeliveries: (input) => deliveries.list(input),
      startConnecting: (input) => flows.start(input),
      finishConnecting: (input) => flows.finish(input),
      viewGrant: (input) => grants.view(input),
      disconnect: (input) => grants.disconnect(input),
      disconnectPerson: ({ memberId }) => sweeper.removeAllOf(memberId),
      renewGrant: (input) => grants.renew(input),
      wantScope: (input) => grants.wantScope(input),
    };
  }

  onApplicationBootstrap(): void {
    this.intake = this.exchanges.serve<
      { name: ProcedureName; input: never },
      { type: 'output'; output: unknown }
    >(subjects.procedures, async ({ head }, exchange) =>
      exchange.end({ type: 'output', output: await this.handlers[head.name](head.input) }),
    );
  }

  onModuleDestroy(): void {
    this.intake?.unsubscribe();
  }
}
