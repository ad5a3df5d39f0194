import { Body, Delete, Get, Param, Patch, Post, Query } from '@nestjs/common';
import { idSchema, pageOf } from '#admin/common.schema';
import {
  type InspectionPatch,
  inspectionPatchSchema,
  type InspectionView,
  inspectionViewSchema,
  type NewInspection,
  newInspectionSchema,
  type SavedInspection,
  savedInspectionSchema,
} from '#admin/inspection.schema';
import { type RuleQuery, ruleQuerySchema } from '#admin/rule.schema';
import type { Page } from '#contracts/page';
import type { Actor } from '../access/actor.js';
import { CurrentActor } from '../http/admin-request.js';
import { Operation, WorkspaceRoutes } from '../http/operation-decorator.js';
import { InspectionService } from './inspection.service.js';

@WorkspaceRoutes('inspections')
export class InspectionController {
  constructor(private readonly inspections: InspectionService) {}

  @Get()
  @Operation('member', 'List the inspections that you manage', pageOf(inspectionViewSchema))
  list(
    @CurrentActor() actor: Actor,
    @Query({ schema: ruleQuerySchema }) query: RuleQuery,
  ): Promise<Page<InspectionView>> {
    return this.inspections.list(actor, query);
  }

  @Post()
  @Operation('member', 'Add an inspection', savedInspectionSchema, 201)
  create(
    @CurrentActor() actor: Actor,
    @Body({ schema: newInspectionSchema }) input: NewInspection,
  ): Promise<SavedInspection> {
    return this.inspections.create(actor, input);
  }

  @Get(':id')
  @Operation('member', 'Read an inspection', inspectionViewSchema)
  get(@CurrentActor() actor: Actor, @Param('id', { schema: idSchema }) id: string): Promise<InspectionView> {
    return this.inspections.get(actor, id);
  }

  @Patch(':id')
  @Operation('member', 'Change an inspection, except for what it covers', savedInspectionSchema)
  update(
    @CurrentActor() actor: Actor,
    @Param('id', { schema: idSchema }) id: string,
    @Body({ schema: inspectionPatchSchema }) patch: InspectionPatch,
  ): Promise<SavedInspection> {
    return this.inspections.update(actor, id, patch);
  }

  @Delete(':id')
  @Operation('member', 'Remove an inspection')
  remove(@CurrentActor() actor: Actor, @Param('id', { schema: idSchema }) id: string): Promise<void> {
    return this.inspections.remove(actor, id);
  }
}
