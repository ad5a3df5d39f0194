import { Body, Get, Post, Query } from '@nestjs/common';
import { pageOf } from '#admin/common.schema';
import {
  type ClearedMarks,
  clearedMarksSchema,
  type ClearMarks,
  clearMarksSchema,
  type MarkQuery,
  markQuerySchema,
} from '#admin/mark.schema';
import { type MarkedCaller, markedCallerSchema } from '#contracts/marks';
import type { Page } from '#contracts/page';
import type { Actor } from '../access/actor.js';
import { CurrentActor } from '../http/admin-request.js';
import { Operation, WorkspaceRoutes } from '../http/operation-decorator.js';
import { MarkService } from './mark.service.js';

@WorkspaceRoutes('marks')
export class MarkController {
  constructor(private readonly marks: MarkService) {}

  @Get()
  @Operation('member', 'List the callers that have marks; members see their own', pageOf(markedCallerSchema))
  list(
    @CurrentActor() actor: Actor,
    @Query({ schema: markQuerySchema }) query: MarkQuery,
  ): Promise<Page<MarkedCaller>> {
    return this.marks.list(actor, query);
  }

  @Post('clear')
  @Operation('member', 'Clear the marks of an agent or a person; members clear their own', clearedMarksSchema)
  clear(
    @CurrentActor() actor: Actor,
    @Body({ schema: clearMarksSchema }) whose: ClearMarks,
  ): Promise<ClearedMarks> {
    return this.marks.clear(actor, whose);
  }
}
