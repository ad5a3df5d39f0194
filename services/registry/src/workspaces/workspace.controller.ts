import { Body, Controller, Get, Header, Param, Patch, Post, Query } from '@nestjs/common';
import { pageOf, type PageQuery, pageQuerySchema } from '#admin/common.schema';
import {
  type NatsAccess,
  natsAccessSchema,
  type NewWorkspace,
  newWorkspaceSchema,
  type WorkspacePatch,
  workspacePatchSchema,
  type WorkspaceView,
  workspaceViewSchema,
} from '#admin/workspace.schema';
import type { Page } from '#contracts/page';
import { newInboxPrefix, platformPermissions } from '#contracts/platform-api';
import type { Actor } from '../access/actor.js';
import { CurrentActor } from '../http/admin-request.js';
import { API, Operation } from '../http/operation-decorator.js';
import { WorkspaceService } from './workspace.service.js';

@Controller(`${API}/workspaces`)
export class WorkspaceController {
  constructor(private readonly workspaces: WorkspaceService) {}

  @Get()
  @Operation('operator', 'List workspaces', pageOf(workspaceViewSchema))
  list(@Query({ schema: pageQuerySchema }) query: PageQuery): Promise<Page<WorkspaceView>> {
    return this.workspaces.list(query);
  }

  @Post()
  @Operation('operator', 'Create a workspace', workspaceViewSchema, 201)
  create(
    @CurrentActor() actor: Actor,
    @Body({ schema: newWorkspaceSchema }) input: NewWorkspace,
  ): Promise<WorkspaceView> {
    return this.workspaces.create(actor, input);
  }

  @Get(':workspace')
  @Operation('member', 'Get a workspace', workspaceViewSchema)
  get(@Param('workspace') workspace: string): Promise<WorkspaceView> {
    return this.workspaces.get(workspace);
  }

  @Get(':workspace/nats-access')
  @Header('cache-control', 'no-store')
  @Operation(
    'admin',
    "Give a new inbox, and the permissions block for one platform's NATS user",
    natsAccessSchema,
  )
  natsAccess(@Param('workspace') workspace: string): NatsAccess {
    const inboxPrefix = newInboxPrefix(workspace);
    return { inboxPrefix, permissions: platformPermissions(workspace, inboxPrefix) };
  }

  @Patch(':workspace')
  @Operation('admin', 'Change a workspace', workspaceViewSchema)
  update(
    @CurrentActor() actor: Actor,
    @Param('workspace') workspace: string,
    @Body({ schema: workspacePatchSchema }) patch: WorkspacePatch,
  ): Promise<WorkspaceView> {
    return this.workspaces.update({ ...actor, workspace }, patch);
  }
}
