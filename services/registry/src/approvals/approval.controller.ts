import { Body, Get, Param, Post, Query } from '@nestjs/common';
import {
  type ApprovalDecision,
  approvalDecisionSchema,
  type ApprovalQuery,
  approvalQuerySchema,
} from '#admin/approval.schema';
import { idSchema, pageOf } from '#admin/common.schema';
import {
  type AlwaysFor,
  type Approval,
  type ApprovalDetail,
  approvalDetailSchema,
  approvalSchema,
  type Viewer,
} from '#contracts/approvals';
import { ToolgateError } from '#contracts/errors';
import type { Page } from '#contracts/page';
import type { Rule } from '#contracts/state';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { type Actor, forbidden, isManager } from '../access/actor.js';
import { CurrentActor } from '../http/admin-request.js';
import { Operation, WorkspaceRoutes } from '../http/operation-decorator.js';
import { RuleService } from '../rules/rule.service.js';

/** Approvals live with the executors, which also know who may see and decide each. */
@WorkspaceRoutes('approvals')
export class ApprovalController {
  constructor(
    private readonly rpc: RpcClient,
    private readonly rules: RuleService,
  ) {}

  @Get()
  @Operation('member', 'List approvals, newest first; members see their own', pageOf(approvalSchema))
  list(
    @CurrentActor() actor: Actor,
    @Query({ schema: approvalQuerySchema }) query: ApprovalQuery,
  ): Promise<Page<Approval>> {
    return this.rpc.call('executor.listApprovals', { ...about(actor), ...query });
  }

  @Get(':id')
  @Operation('member', 'Get an approval with its exact arguments', approvalDetailSchema)
  async get(
    @CurrentActor() actor: Actor,
    @Param('id', { schema: idSchema }) id: string,
  ): Promise<ApprovalDetail> {
    return (await this.rpc.call('executor.getApproval', { ...about(actor), id })).approval;
  }

  @Post(':id/decision')
  @Operation('member', 'Approve or deny a call', approvalSchema)
  async decide(
    @CurrentActor() actor: Actor,
    @Param('id', { schema: idSchema }) id: string,
    @Body({ schema: approvalDecisionSchema }) { always, alwaysFor, ...verdict }: ApprovalDecision,
  ): Promise<Approval> {
    if (always && verdict.decision !== 'approve')
      throw new ToolgateError('invalid_request', 'always: goes only with "approve".');
    if (alwaysFor && !always)
      throw new ToolgateError('invalid_request', 'alwaysFor: goes only with "always".');
    const rule = always ? await this.ruleToSave(actor, id, alwaysFor) : undefined;
    const approval = await this.rpc.call('executor.decideApproval', { ...about(actor), id, ...verdict });
    if (rule) await this.rules.adopt(actor, rule);
    return approval;
  }

  /** One that is no longer pending has none, and deciding it will be a conflict. */
  private async ruleToSave(
    actor: Actor,
    id: string,
    alwaysFor: AlwaysFor = 'caller',
  ): Promise<Rule | undefined> {
    const { approval, rules } = await this.rpc.call('executor.getApproval', { ...about(actor), id });
    if (approval.status !== 'pending' || rules[alwaysFor]) return rules[alwaysFor];
    throw forbidden(
      `"Always allow" is not possible here. ${approval.whyNotAlways ?? 'This call is for no person.'}`,
    );
  }
}

function about(actor: Actor): { workspace: string; viewer: Viewer } {
  return {
    workspace: actor.workspace,
    viewer: {
      name: actor.name,
      memberId: actor.memberId,
      heldSince: actor.heldSince,
      isManager: isManager(actor),
      isAuditor: actor.role === 'auditor',
    },
  };
}
