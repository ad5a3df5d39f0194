import { Body, Post, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import {
  type AppliedPolicy,
  appliedPolicySchema,
  type ApplyPolicy,
  applyPolicySchema,
  type Simulate,
  simulateSchema,
  type SimulationView,
  simulationViewSchema,
} from '#admin/proposal.schema';
import { type Explain, explainSchema } from '#admin/rule.schema';
import { type Explanation, explanationSchema } from '#contracts/decisions';
import { objectOf } from '#contracts/json';
import { type Actor, asAsker } from '../access/actor.js';
import { CurrentActor } from '../http/admin-request.js';
import { exactBodyOf } from '../http/json-body.js';
import { Operation, WorkspaceRoutes } from '../http/operation-decorator.js';
import { PolicyService } from './policy.service.js';
import { ProposalService } from './proposal.service.js';

@WorkspaceRoutes('policy')
export class PolicyController {
  constructor(
    private readonly policy: PolicyService,
    private readonly proposals: ProposalService,
  ) {}

  @Post('explain')
  @Operation('member', 'Give the effect and the deciding rule for a call that is not made', explanationSchema)
  explain(
    @CurrentActor() actor: Actor,
    @Body({ schema: explainSchema }) input: Explain,
    @Req() request: FastifyRequest,
  ): Promise<Explanation> {
    return this.policy.explain(actor, input, JSON.stringify(objectOf(exactBodyOf(request)).arguments));
  }

  @Post('simulate')
  @Operation(
    'manager',
    'Replay recent calls under a proposed change, and list those decided differently',
    simulationViewSchema,
  )
  simulate(
    @CurrentActor() actor: Actor,
    @Body({ schema: simulateSchema }) input: Simulate,
  ): Promise<SimulationView> {
    return this.proposals.simulate(asAsker(actor), input);
  }

  @Post('apply')
  @Operation('manager', 'Put a proposed change into force, all or nothing', appliedPolicySchema)
  apply(
    @CurrentActor() actor: Actor,
    @Body({ schema: applyPolicySchema }) input: ApplyPolicy,
  ): Promise<AppliedPolicy> {
    return this.proposals.apply(actor, input);
  }
}
