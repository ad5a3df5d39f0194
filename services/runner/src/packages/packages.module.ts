import { Module } from '@nestjs/common';
import { ProxyModule } from '../proxy/proxy.module.js';
import { ReportsModule } from '../reports/reports.module.js';
import { SandboxModule } from '../sandbox/sandbox.module.js';
import { StorageModule } from '../storage/storage.module.js';
import { InstallService } from './install.service.js';
import { PackageService } from './package.service.js';
import { PackagesController } from './packages.controller.js';

@Module({
  imports: [ProxyModule, ReportsModule, SandboxModule, StorageModule],
  controllers: [PackagesController],
  providers: [InstallService, PackageService],
  exports: [PackageService],
})
export class PackagesModule {}
