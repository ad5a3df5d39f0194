import { Module } from '@nestjs/common';
import { AuditModule } from '../audit/audit.module.js';
import { ChangesModule } from '../changes/changes.module.js';
import { TargetsModule } from '../targets/targets.module.js';
import { QuotaViewer } from './quota-viewer.js';
import { QuotaController } from './quota.controller.js';
import { QuotaService } from './quota.service.js';

@Module({
  imports: [AuditModule, ChangesModule, TargetsModule],
  controllers: [QuotaController],
  providers: [QuotaService, QuotaViewer],
})
export class QuotasModule {}
