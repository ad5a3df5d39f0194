import { Body, Delete, Get, Param, Post, Query } from '@nestjs/common';
import { idSchema, pageOf, type PageQuery, pageQuerySchema } from '#admin/common.schema';
import {
  type IssuedKey,
  issuedKeySchema,
  type KeyView,
  keyViewSchema,
  type NewAgentKey,
  newAgentKeySchema,
  type NewKey,
  newKeySchema,
  type RotatedKey,
  rotatedKeySchema,
  type Rotation,
  rotationSchema,
} from '#admin/key.schema';
import type { Page } from '#contracts/page';
import type { Actor } from '../access/actor.js';
import { CurrentActor } from '../http/admin-request.js';
import { Operation, WorkspaceRoutes } from '../http/operation-decorator.js';
import { KeyService } from './key.service.js';

@WorkspaceRoutes()
export class KeyController {
  constructor(private readonly keys: KeyService) {}

  @Get('keys')
  @Operation('member', 'List the keys that you manage', pageOf(keyViewSchema))
  list(
    @CurrentActor() actor: Actor,
    @Query({ schema: pageQuerySchema }) query: PageQuery,
  ): Promise<Page<KeyView>> {
    return this.keys.list(actor, query);
  }

  @Post('keys')
  @Operation('member', 'Issue a key of any kind that your role permits', issuedKeySchema, 201)
  issue(@CurrentActor() actor: Actor, @Body({ schema: newKeySchema }) input: NewKey): Promise<IssuedKey> {
    return this.keys.issue(actor, input);
  }

  @Post('keys/:id/rotate')
  @Operation(
    'member',
    'Replace a key that you could create; the old one works for an overlap',
    rotatedKeySchema,
    201,
  )
  rotate(
    @CurrentActor() actor: Actor,
    @Param('id', { schema: idSchema }) id: string,
    @Body({ schema: rotationSchema }) input: Rotation,
  ): Promise<RotatedKey> {
    return this.keys.rotate(actor, id, input);
  }

  @Delete('keys/:id')
  @Operation('member', 'Revoke a key that you manage')
  revoke(@CurrentActor() actor: Actor, @Param('id', { schema: idSchema }) id: string): Promise<void> {
    return this.keys.revoke(actor, id);
  }

  @Get('agents/:name/keys')
  @Operation('manager', "List an agent's keys", pageOf(keyViewSchema))
  listOfAgent(
    @CurrentActor() actor: Actor,
    @Param('name') name: string,
    @Query({ schema: pageQuerySchema }) query: PageQuery,
  ): Promise<Page<KeyView>> {
    return this.keys.list(actor, query, name);
  }

  @Post('agents/:name/keys')
  @Operation('manager', 'Issue a key for a bound agent', issuedKeySchema, 201)
  issueForAgent(
    @CurrentActor() actor: Actor,
    @Param('name') agent: string,
    @Body({ schema: newAgentKeySchema }) input: NewAgentKey,
  ): Promise<IssuedKey> {
    return this.keys.issue(actor, { ...input, kind: 'agent', agent });
  }
}
