import { Body, Delete, Get, Param, Patch, Post, Query } from '@nestjs/common';
import { pageOf, type PageQuery, pageQuerySchema } from '#admin/common.schema';
import {
  type GroupPatch,
  groupPatchSchema,
  type GroupUses,
  groupUsesSchema,
  type GroupView,
  groupViewSchema,
  type NewGroup,
  newGroupSchema,
} from '#admin/group.schema';
import type { Page } from '#contracts/page';
import type { Actor } from '../access/actor.js';
import { CurrentActor } from '../http/admin-request.js';
import { Operation, WorkspaceRoutes } from '../http/operation-decorator.js';
import { GroupService } from './group.service.js';

@WorkspaceRoutes('groups')
export class GroupController {
  constructor(private readonly groups: GroupService) {}

  @Get()
  @Operation('manager', 'List groups', pageOf(groupViewSchema))
  list(
    @CurrentActor() actor: Actor,
    @Query({ schema: pageQuerySchema }) query: PageQuery,
  ): Promise<Page<GroupView>> {
    return this.groups.list(actor, query);
  }

  @Get(':name/uses')
  @Operation('admin', 'See what names a group, before removing it', groupUsesSchema)
  uses(@CurrentActor() actor: Actor, @Param('name') name: string): Promise<GroupUses> {
    return this.groups.uses(actor, name);
  }

  @Post()
  @Operation('admin', 'Create a group', groupViewSchema, 201)
  create(
    @CurrentActor() actor: Actor,
    @Body({ schema: newGroupSchema }) input: NewGroup,
  ): Promise<GroupView> {
    return this.groups.create(actor, input);
  }

  @Patch(':name')
  @Operation('manager', 'Replace the servers that a group is granted', groupViewSchema)
  update(
    @CurrentActor() actor: Actor,
    @Param('name') name: string,
    @Body({ schema: groupPatchSchema }) patch: GroupPatch,
  ): Promise<GroupView> {
    return this.groups.update(actor, name, patch);
  }

  @Delete(':name')
  @Operation('admin', 'Remove a group with its rules, unless a mapping of single sign-on names it')
  remove(@CurrentActor() actor: Actor, @Param('name') name: string): Promise<void> {
    return this.groups.remove(actor, name);
  }
}
