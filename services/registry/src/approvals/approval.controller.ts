import { Body, Get, Param, Post, Query } from '@nestjs/common';
import {
  type ApprovalDecision,
  approvalDecisionSchema,
  type ApprovalQuery,
  approvalQuerySchema,
  type Denials,
  denialsSchema,
  type Denied,
  deniedSchema,
} from '#admin/approval.schema';
import { idSchema, pageOf } from '#admin/common.schema';
import {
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
import { type Actor, forbidden, viewerOf } from '../access/actor.js';
import { CurrentActor } from '../http/admin-request.js';
import { Operation, WorkspaceRoutes } from '../http/operation-decorator.js';
import { RuleService } from '../rules/rule.service.js';

const ABOUT_ONE_APPROVAL = new Set(['not_found', 'conflict', 'forbidden']);

/** Approvals live with the executors, which also know who may see and decide each. */
@WorkspaceRoutes('approvals')
export class ApprovalController {
  constructor(
    private readonly rpc: RpcClient,
    private readonly rules: RuleService,
  ) {}

  @Get()
  @Operation(
    'member',
    'List approvals, newest first; members see their own, and those for their groups',
    pageOf(approvalSchema),
  )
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
    @Body({ schema: approvalDecisionSchema }) decision: ApprovalDecision,
  ): Promise<Approval> {
    const { always, alwaysFor, forSeconds, ...verdict } = decision;
    const saves = always ? 'always' : forSeconds && 'forSeconds';
    if (saves && verdict.decision !== 'approve')
      throw new ToolgateError('invalid_request', `${saves}: goes only with "approve".`);
    if (always && forSeconds)
      throw new ToolgateError('invalid_request', 'Give "always" or "forSeconds", not both.');
    if (alwaysFor && !always)
      throw new ToolgateError('invalid_request', 'alwaysFor: goes only with "always".');
    const rule = saves ? await this.ruleToSave(actor, id, decision) : undefined;
    const approval = await this.rpc.call('executor.decideApproval', { ...about(actor), id, ...verdict });
    const expiresAt = forSeconds ? new Date(Date.now() + forSeconds * 1000).toISOString() : null;
    if (rule && approval.status === 'approved') await this.rules.adopt(actor, { ...rule, expiresAt });
    return approval;
  }

  @Post('deny')
  @Operation('member', 'Deny many calls at once', deniedSchema)
  async denyMany(
    @CurrentActor() actor: Actor,
    @Body({ schema: denialsSchema }) { ids, reason }: Denials,
  ): Promise<Denied> {
    const answer: Denied = { denied: [], skipped: [] };
    for (const id of new Set(ids)) {
      try {
        await this.rpc.call('executor.decideApproval', { ...about(actor), id, decision: 'deny', reason });
        answer.denied.push(id);
      } catch (error) {
        if (!(error instanceof ToolgateError) || !ABOUT_ONE_APPROVAL.has(error.code)) throw error;
        answer.skipped.push({ id, code: error.code, detail: error.message });
      }
    }
    return answer;
  }

  /** One that is no longer pending has none, and deciding it will be a conflict. */
  private async ruleToSave(
    actor: Actor,
    id: string,
    { always, alwaysFor = 'caller' }: ApprovalDecision,
  ): Promise<Rule | undefined> {
    const { approval, rules } = await this.rpc.call('executor.getApproval', { ...about(actor), id });
    if (approval.status !== 'pending' || rules[alwaysFor]) return rules[alwaysFor];
    const what = always ? '"Always allow"' : 'Allowing it for a time';
    throw forbidden(
      `${what} is not possible here. ${approval.whyNotAlways ?? 'This call is for no person.'}`,
    );
  }
}

function about(actor: Actor): { workspace: string; viewer: Viewer } {
  return { workspace: actor.workspace, viewer: viewerOf(actor) };
}
