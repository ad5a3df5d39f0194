import { Module } from '@nestjs/common';
import { CataloguesModule } from '../catalogues/catalogues.module.js';
import { ConnectionsModule } from '../connections/connections.module.js';
import { HostingModule } from '../hosting/hosting.module.js';
import { StatusModule } from '../status/status.module.js';
import { ServerController } from './server.controller.js';
import { ServerService } from './server.service.js';

@Module({
  imports: [CataloguesModule, ConnectionsModule, HostingModule, StatusModule],
  controllers: [ServerController],
  providers: [ServerService],
  exports: [ServerService],
})
export class ServersModule {}
