import { Module } from '@nestjs/common';
import { UpstreamModule } from '#upstream/upstream.module';
import { CataloguesModule } from '../../catalogues/catalogues.module.js';
import { ClientsModule } from '../../clients/clients.module.js';
import { HealthModule } from '../../health/health.module.js';
import { SessionsModule } from '../../sessions/sessions.module.js';
import { HostedBackend } from './hosted.backend.js';
import { McpBackend } from './mcp.backend.js';
import { StatelessRelay } from './stateless-relay.js';
import { TaskCaller } from './task-caller.js';

/** The backends for MCP servers, remote and hosted. */
@Module({
  imports: [UpstreamModule, CataloguesModule, ClientsModule, HealthModule, SessionsModule],
  providers: [McpBackend, HostedBackend, StatelessRelay, TaskCaller],
  exports: [McpBackend, HostedBackend],
})
export class McpModule {}
