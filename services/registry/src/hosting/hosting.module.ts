import { Module } from '@nestjs/common';
import { ChangesModule } from '../changes/changes.module.js';
import { ConnectionsModule } from '../connections/connections.module.js';
import { SecretsModule } from '../secrets/secrets.module.js';
import { HostingService } from './hosting.service.js';
import { PackageService } from './package.service.js';
import { RunnerController } from './runner.controller.js';

@Module({
  imports: [ChangesModule, ConnectionsModule, SecretsModule],
  controllers: [RunnerController],
  providers: [HostingService, PackageService],
  exports: [HostingService],
})
export class HostingModule {}
