import { Module } from '@nestjs/common';
import { ChangesModule } from '../changes/changes.module.js';
import { ConnectionsModule } from '../connections/connections.module.js';
import { SecretsModule } from '../secrets/secrets.module.js';
import { HostingController } from './hosting.controller.js';
import { HostingService } from './hosting.service.js';
import { StorageService } from './storage.service.js';
import { RunnerController } from './runner.controller.js';
import { RunnerService } from './runner.service.js';

@Module({
  imports: [ChangesModule, ConnectionsModule, SecretsModule],
  controllers: [HostingController, RunnerController],
  providers: [HostingService, StorageService, RunnerService],
  exports: [HostingService, RunnerService],
})
export class HostingModule {}
