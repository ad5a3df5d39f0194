import { Module } from '@nestjs/common';
import { Settings } from '#infrastructure/settings';
import { Vault } from '#infrastructure/vault/vault';
import { ReportService } from '../reports/report.service.js';
import { ReportsModule } from '../reports/reports.module.js';
import { ProxyService } from './proxy.service.js';

@Module({
  imports: [ReportsModule],
  providers: [
    {
      provide: ProxyService,
      inject: [Settings, Vault, ReportService],
      useFactory: (settings: Settings, vault: Vault, reports: ReportService) =>
        new ProxyService(settings, vault, reports),
    },
  ],
  exports: [ProxyService],
})
export class ProxyModule {}
