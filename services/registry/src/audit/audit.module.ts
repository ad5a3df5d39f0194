import { Module } from '@nestjs/common';
import { ChangesModule } from '../changes/changes.module.js';
import { AuditExportService } from './audit-export.service.js';
import { AuditSearchService } from './audit-search.service.js';
import { AuditController, InstanceAuditController } from './audit.controller.js';
import { PayloadController } from './payload.controller.js';
import { PayloadService } from './payload.service.js';

@Module({
  imports: [ChangesModule],
  controllers: [AuditController, InstanceAuditController, PayloadController],
  providers: [AuditExportService, AuditSearchService, PayloadService],
  exports: [AuditSearchService],
})
export class AuditModule {}
