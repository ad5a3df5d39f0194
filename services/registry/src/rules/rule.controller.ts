import { Body, Delete, Get, Param, Patch, Post, Query } from '@nestjs/common';
import { idSchema, pageOf } from '#admin/common.schema';
import {
  type NewRule,
  newRuleSchema,
  type RulePatch,
  rulePatchSchema,
  type RuleQuery,
  ruleQuerySchema,
  type RuleView,
  ruleViewSchema,
} from '#admin/rule.schema';
import type { Page } from '#contracts/page';
import type { Actor } from '../access/actor.js';
import { CurrentActor } from '../http/admin-request.js';
import { Operation, WorkspaceRoutes } from '../http/operation-decorator.js';
import { RuleService } from './rule.service.js';

@WorkspaceRoutes('rules')
export class RuleController {
  constructor(private readonly rules: RuleService) {}

  @Get()
  @Operation('member', 'List the rules that you can change', pageOf(ruleViewSchema))
  list(
    @CurrentActor() actor: Actor,
    @Query({ schema: ruleQuerySchema }) query: RuleQuery,
  ): Promise<Page<RuleView>> {
    return this.rules.list(actor, query);
  }

  @Post()
  @Operation('member', 'Add a rule', ruleViewSchema, 201)
  create(@CurrentActor() actor: Actor, @Body({ schema: newRuleSchema }) input: NewRule): Promise<RuleView> {
    return this.rules.create(actor, input);
  }

  @Patch(':id')
  @Operation('member', 'Change a rule, except for its connection, target and audience', ruleViewSchema)
  update(
    @CurrentActor() actor: Actor,
    @Param('id', { schema: idSchema }) id: string,
    @Body({ schema: rulePatchSchema }) patch: RulePatch,
  ): Promise<RuleView> {
    return this.rules.update(actor, id, patch);
  }

  @Delete(':id')
  @Operation('member', 'Remove a rule')
  remove(@CurrentActor() actor: Actor, @Param('id', { schema: idSchema }) id: string): Promise<void> {
    return this.rules.remove(actor, id);
  }
}
