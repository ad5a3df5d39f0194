import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import { idSchema, pageOf, type PageQuery, pageQuerySchema } from '#admin/common.schema';
import {
  type IssuedOperatorKey,
  issuedOperatorKeySchema,
  type NewOperatorKey,
  newOperatorKeySchema,
  type OperatorKeyView,
  operatorKeyViewSchema,
} from '#admin/operator-key.schema';
import type { Page } from '#contracts/page';
import type { Actor } from '../access/actor.js';
import { CurrentActor } from '../http/admin-request.js';
import { API, Operation } from '../http/operation-decorator.js';
import { OperatorKeyService } from './operator-key.service.js';

@Controller(`${API}/operator-keys`)
export class OperatorKeyController {
  constructor(private readonly keys: OperatorKeyService) {}

  @Get()
  @Operation('operator', 'List operator keys', pageOf(operatorKeyViewSchema))
  list(@Query({ schema: pageQuerySchema }) query: PageQuery): Promise<Page<OperatorKeyView>> {
    return this.keys.list(query);
  }

  @Post()
  @Operation(
    'operator',
    'Make a key that does all that the admin key does, except this',
    issuedOperatorKeySchema,
    201,
  )
  issue(
    @CurrentActor() actor: Actor,
    @Body({ schema: newOperatorKeySchema }) input: NewOperatorKey,
  ): Promise<IssuedOperatorKey> {
    return this.keys.issue(actor, input);
  }

  @Delete(':id')
  @Operation('operator', 'Revoke an operator key, and in every workspace what was made with it')
  revoke(@CurrentActor() actor: Actor, @Param('id', { schema: idSchema }) id: string): Promise<void> {
    return this.keys.revoke(actor, id);
  }
}
