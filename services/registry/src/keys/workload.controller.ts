import { Body, Delete, Get, Param, Post, Query } from '@nestjs/common';
import { idSchema, pageOf, type PageQuery, pageQuerySchema } from '#admin/common.schema';
import {
  type IdentityView,
  identityViewSchema,
  type NewIdentity,
  newIdentitySchema,
} from '#admin/workload.schema';
import type { Page } from '#contracts/page';
import type { Actor } from '../access/actor.js';
import { CurrentActor } from '../http/admin-request.js';
import { Operation, WorkspaceRoutes } from '../http/operation-decorator.js';
import { WorkloadService } from './workload.service.js';

@WorkspaceRoutes()
export class WorkloadController {
  constructor(private readonly workloads: WorkloadService) {}

  @Get('identities')
  @Operation('manager', 'List the workload identities of all agents', pageOf(identityViewSchema))
  list(
    @CurrentActor() actor: Actor,
    @Query({ schema: pageQuerySchema }) query: PageQuery,
  ): Promise<Page<IdentityView>> {
    return this.workloads.list(actor, query);
  }

  @Get('agents/:name/identities')
  @Operation('manager', "List an agent's workload identities", pageOf(identityViewSchema))
  listOfAgent(
    @CurrentActor() actor: Actor,
    @Param('name') name: string,
    @Query({ schema: pageQuerySchema }) query: PageQuery,
  ): Promise<Page<IdentityView>> {
    return this.workloads.list(actor, query, name);
  }

  @Post('agents/:name/identities')
  @Operation(
    'manager',
    'Let a workload call as a bound agent with its own OIDC token, or give its identity another `ca` or `jwks`',
    identityViewSchema,
    201,
  )
  add(
    @CurrentActor() actor: Actor,
    @Param('name') name: string,
    @Body({ schema: newIdentitySchema }) input: NewIdentity,
  ): Promise<IdentityView> {
    return this.workloads.add(actor, name, input);
  }

  @Delete('agents/:name/identities/:id')
  @Operation('manager', 'Remove a workload identity; its tokens stop working at once')
  remove(
    @CurrentActor() actor: Actor,
    @Param('name') name: string,
    @Param('id', { schema: idSchema }) id: string,
  ): Promise<void> {
    return this.workloads.remove(actor, name, id);
  }
}
