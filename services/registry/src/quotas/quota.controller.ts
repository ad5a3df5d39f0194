import { Body, Delete, Get, Param, Patch, Post, Query } from '@nestjs/common';
import { idSchema, pageOf } from '#admin/common.schema';
import {
  type NewQuota,
  newQuotaSchema,
  type QuotaPatch,
  quotaPatchSchema,
  type QuotaView,
  quotaViewSchema,
} from '#admin/quota.schema';
import { type RuleQuery, ruleQuerySchema } from '#admin/rule.schema';
import type { Page } from '#contracts/page';
import type { Actor } from '../access/actor.js';
import { CurrentActor } from '../http/admin-request.js';
import { Operation, WorkspaceRoutes } from '../http/operation-decorator.js';
import { QuotaService } from './quota.service.js';

@WorkspaceRoutes('quotas')
export class QuotaController {
  constructor(private readonly quotas: QuotaService) {}

  @Get()
  @Operation('member', 'List the quotas that you manage, with their use', pageOf(quotaViewSchema))
  list(
    @CurrentActor() actor: Actor,
    @Query({ schema: ruleQuerySchema }) query: RuleQuery,
  ): Promise<Page<QuotaView>> {
    return this.quotas.list(actor, query);
  }

  @Post()
  @Operation('member', 'Add a quota', quotaViewSchema, 201)
  create(
    @CurrentActor() actor: Actor,
    @Body({ schema: newQuotaSchema }) input: NewQuota,
  ): Promise<QuotaView> {
    return this.quotas.create(actor, input);
  }

  @Get(':id')
  @Operation('member', 'Read a quota, with its use', quotaViewSchema)
  get(@CurrentActor() actor: Actor, @Param('id', { schema: idSchema }) id: string): Promise<QuotaView> {
    return this.quotas.get(actor, id);
  }

  @Patch(':id')
  @Operation('member', 'Change a quota, except for what and whom it covers. Its use stays', quotaViewSchema)
  update(
    @CurrentActor() actor: Actor,
    @Param('id', { schema: idSchema }) id: string,
    @Body({ schema: quotaPatchSchema }) patch: QuotaPatch,
  ): Promise<QuotaView> {
    return this.quotas.update(actor, id, patch);
  }

  @Delete(':id')
  @Operation('member', 'Remove a quota')
  remove(@CurrentActor() actor: Actor, @Param('id', { schema: idSchema }) id: string): Promise<void> {
    return this.quotas.remove(actor, id);
  }
}
