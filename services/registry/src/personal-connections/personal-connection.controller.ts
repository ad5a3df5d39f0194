import { Body, Get, Param, Patch, Query } from '@nestjs/common';
import { idSchema, pageOf, type PageQuery, pageQuerySchema } from '#admin/common.schema';
import {
  type PersonalConnection,
  type PersonalConnectionPatch,
  personalConnectionPatchSchema,
  personalConnectionSchema,
} from '#admin/personal-connection.schema';
import type { Page } from '#contracts/page';
import type { Actor } from '../access/actor.js';
import { CurrentActor } from '../http/admin-request.js';
import { Operation, WorkspaceRoutes } from '../http/operation-decorator.js';
import { PersonalConnectionService } from './personal-connection.service.js';

@WorkspaceRoutes('personal-connections')
export class PersonalConnectionController {
  constructor(private readonly connections: PersonalConnectionService) {}

  @Get()
  @Operation('admin', "List everybody's personal servers and accounts", pageOf(personalConnectionSchema))
  list(
    @CurrentActor() actor: Actor,
    @Query({ schema: pageQuerySchema }) query: PageQuery,
  ): Promise<Page<PersonalConnection>> {
    return this.connections.list(actor, query);
  }

  @Patch(':id')
  @Operation(
    'admin',
    'Switch a personal connection off so that its owner cannot enable it, or back on',
    personalConnectionSchema,
  )
  update(
    @CurrentActor() actor: Actor,
    @Param('id', { schema: idSchema }) id: string,
    @Body({ schema: personalConnectionPatchSchema }) { enabled }: PersonalConnectionPatch,
  ): Promise<PersonalConnection> {
    return this.connections.turn(actor, id, !enabled);
  }
}
