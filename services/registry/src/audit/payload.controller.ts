import { Delete, Get, Header, Param } from '@nestjs/common';
import { idSchema } from '#admin/common.schema';
import {
  type ErasedPayloads,
  erasedPayloadsSchema,
  erasedPersonSchema,
  type Payload,
  payloadSchema,
} from '#admin/payload.schema';
import type { Actor } from '../access/actor.js';
import { CurrentActor } from '../http/admin-request.js';
import { Operation, WorkspaceRoutes } from '../http/operation-decorator.js';
import { PayloadService } from './payload.service.js';

@WorkspaceRoutes()
export class PayloadController {
  constructor(private readonly payloads: PayloadService) {}

  @Get('audit/:id/payload')
  @Header('cache-control', 'no-store')
  @Operation('admin', "Read a call's arguments and result; each reading is recorded", payloadSchema)
  get(@CurrentActor() actor: Actor, @Param('id', { schema: idSchema }) id: string): Promise<Payload> {
    return this.payloads.read(actor, id);
  }

  @Delete('people/:person/payloads')
  @Operation(
    'admin',
    "Erase the arguments and results of a person's calls so far, also if they have been removed",
    erasedPayloadsSchema,
  )
  erase(
    @CurrentActor() actor: Actor,
    @Param('person', { schema: erasedPersonSchema }) person: string,
  ): Promise<ErasedPayloads> {
    return this.payloads.erase(actor, person);
  }
}
