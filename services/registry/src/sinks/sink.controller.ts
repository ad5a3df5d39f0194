import { Body, Delete, Get, Param, Patch, Post, Query } from '@nestjs/common';
import { idSchema, pageOf, type PageQuery, pageQuerySchema } from '#admin/common.schema';
import {
  type NewSink,
  newSinkSchema,
  type SinkPatch,
  sinkPatchSchema,
  type SinkView,
  sinkViewSchema,
} from '#admin/sink.schema';
import type { Page } from '#contracts/page';
import { type SinkTest, sinkTestSchema } from '#contracts/sinks';
import type { Actor } from '../access/actor.js';
import { CurrentActor } from '../http/admin-request.js';
import { Operation, WorkspaceRoutes } from '../http/operation-decorator.js';
import { SinkService } from './sink.service.js';

@WorkspaceRoutes('audit/sinks')
export class SinkController {
  constructor(private readonly sinks: SinkService) {}

  @Get()
  @Operation('admin', 'List the sinks of the audit log, each with its status and lag', pageOf(sinkViewSchema))
  list(
    @CurrentActor() actor: Actor,
    @Query({ schema: pageQuerySchema }) query: PageQuery,
  ): Promise<Page<SinkView>> {
    return this.sinks.list(actor, query);
  }

  @Post()
  @Operation('admin', 'Stream the audit log to a URL', sinkViewSchema, 201)
  create(@CurrentActor() actor: Actor, @Body({ schema: newSinkSchema }) input: NewSink): Promise<SinkView> {
    return this.sinks.create(actor, input);
  }

  @Get(':id')
  @Operation('admin', 'Get a sink', sinkViewSchema)
  get(@CurrentActor() actor: Actor, @Param('id', { schema: idSchema }) id: string): Promise<SinkView> {
    return this.sinks.get(actor, id);
  }

  @Patch(':id')
  @Operation('admin', "Change a sink's name, URL or headers; it keeps its place in the log", sinkViewSchema)
  update(
    @CurrentActor() actor: Actor,
    @Param('id', { schema: idSchema }) id: string,
    @Body({ schema: sinkPatchSchema }) patch: SinkPatch,
  ): Promise<SinkView> {
    return this.sinks.update(actor, id, patch);
  }

  @Post(':id/test')
  @Operation('admin', 'Send a sink its latest record again, and tell how that went', sinkTestSchema)
  test(@CurrentActor() actor: Actor, @Param('id', { schema: idSchema }) id: string): Promise<SinkTest> {
    return this.sinks.test(actor, id);
  }

  @Post(':id/adopt')
  @Operation('admin', 'Become the owner of a sink, and so vouch for where it sends', sinkViewSchema)
  adopt(@CurrentActor() actor: Actor, @Param('id', { schema: idSchema }) id: string): Promise<SinkView> {
    return this.sinks.adopt(actor, id);
  }

  @Delete(':id')
  @Operation('admin', 'Remove a sink')
  remove(@CurrentActor() actor: Actor, @Param('id', { schema: idSchema }) id: string): Promise<void> {
    return this.sinks.remove(actor, id);
  }
}
