import { Get } from '@nestjs/common';
import { type Hosting, hostingSchema } from '#admin/hosted.schema';
import type { Actor } from '../access/actor.js';
import { CurrentActor } from '../http/admin-request.js';
import { Operation, WorkspaceRoutes } from '../http/operation-decorator.js';
import { RunnerService } from './runner.service.js';

@WorkspaceRoutes('hosting')
export class HostingController {
  constructor(private readonly runners: RunnerService) {}

  @Get()
  @Operation('admin', 'Say whether servers can be hosted, and which folders they may mount', hostingSchema)
  get(@CurrentActor() { workspace }: Actor): Promise<Hosting> {
    return this.runners.describe(workspace);
  }
}
