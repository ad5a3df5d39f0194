import { Module } from '@nestjs/common';
import { PackagesModule } from '../packages/packages.module.js';
import { ProxyModule } from '../proxy/proxy.module.js';
import { ReportsModule } from '../reports/reports.module.js';
import { SandboxModule } from '../sandbox/sandbox.module.js';
import { StorageModule } from '../storage/storage.module.js';
import { ProcessController } from './process.controller.js';
import { ProcessService } from './process.service.js';

@Module({
  imports: [PackagesModule, ProxyModule, ReportsModule, SandboxModule, StorageModule],
  controllers: [ProcessController],
  providers: [ProcessService],
})
export class ProcessesModule {}
