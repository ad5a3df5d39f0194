import { Body, Delete, Get, Param, Put, Query, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { pageOf } from '#admin/common.schema';
import {
  type ShapeInput,
  shapeInputSchema,
  type ShapeQuery,
  shapeQuerySchema,
  type ShapeView,
  shapeViewSchema,
} from '#admin/shape.schema';
import { objectOf } from '#contracts/json';
import type { Page } from '#contracts/page';
import type { Actor } from '../access/actor.js';
import { CurrentActor } from '../http/admin-request.js';
import { exactBodyOf } from '../http/json-body.js';
import { Operation, WorkspaceRoutes } from '../http/operation-decorator.js';
import { ShapeService } from './shape.service.js';

// Managers shape the tools of shared servers and accounts, and everybody those of their personal ones.

@WorkspaceRoutes('servers/:label')
export class ServerShapeController {
  constructor(private readonly shapes: ShapeService) {}

  @Get('shapes')
  @Operation('member', "List the shapes of a server's tools", pageOf(shapeViewSchema))
  list(@CurrentActor() actor: Actor, @Param('label') label: string): Promise<Page<ShapeView>> {
    return this.shapes.list(actor, 'server', label);
  }

  @Get('tools/:name')
  @Operation('member', "Get a tool's shape", shapeViewSchema)
  get(
    @CurrentActor() actor: Actor,
    @Param('label') label: string,
    @Param('name') tool: string,
  ): Promise<ShapeView> {
    return this.shapes.get(actor, { kind: 'server', label, tool });
  }

  @Put('tools/:name')
  @Operation(
    'member',
    'Give a tool another name or description, or fix some of its arguments',
    shapeViewSchema,
  )
  set(
    @CurrentActor() actor: Actor,
    @Param('label') label: string,
    @Param('name') tool: string,
    @Query({ schema: shapeQuerySchema }) { force }: ShapeQuery,
    @Body({ schema: shapeInputSchema }) input: ShapeInput,
    @Req() request: FastifyRequest,
  ): Promise<ShapeView> {
    return this.shapes.set(actor, { kind: 'server', label, tool }, exact(input, request), force === 'true');
  }

  @Delete('tools/:name')
  @Operation('member', "Remove a tool's shape")
  remove(
    @CurrentActor() actor: Actor,
    @Param('label') label: string,
    @Param('name') tool: string,
  ): Promise<void> {
    return this.shapes.remove(actor, { kind: 'server', label, tool });
  }
}

@WorkspaceRoutes('accounts/:label')
export class AccountShapeController {
  constructor(private readonly shapes: ShapeService) {}

  @Get('shapes')
  @Operation('member', "List the shapes of an account's tools", pageOf(shapeViewSchema))
  list(@CurrentActor() actor: Actor, @Param('label') label: string): Promise<Page<ShapeView>> {
    return this.shapes.list(actor, 'account', label);
  }

  @Get('tools/:name')
  @Operation('member', "Get a tool's shape", shapeViewSchema)
  get(
    @CurrentActor() actor: Actor,
    @Param('label') label: string,
    @Param('name') tool: string,
  ): Promise<ShapeView> {
    return this.shapes.get(actor, { kind: 'account', label, tool });
  }

  @Put('tools/:name')
  @Operation(
    'member',
    'Give a tool another name or description, or fix some of its arguments',
    shapeViewSchema,
  )
  set(
    @CurrentActor() actor: Actor,
    @Param('label') label: string,
    @Param('name') tool: string,
    @Query({ schema: shapeQuerySchema }) { force }: ShapeQuery,
    @Body({ schema: shapeInputSchema }) input: ShapeInput,
    @Req() request: FastifyRequest,
  ): Promise<ShapeView> {
    return this.shapes.set(actor, { kind: 'account', label, tool }, exact(input, request), force === 'true');
  }

  @Delete('tools/:name')
  @Operation('member', "Remove a tool's shape")
  remove(
    @CurrentActor() actor: Actor,
    @Param('label') label: string,
    @Param('name') tool: string,
  ): Promise<void> {
    return this.shapes.remove(actor, { kind: 'account', label, tool });
  }
}

function exact(input: ShapeInput, request: FastifyRequest): ShapeInput {
  return { ...input, fixedArguments: objectOf(objectOf(exactBodyOf(request)).fixedArguments) };
}
