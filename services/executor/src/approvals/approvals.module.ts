import { Module } from '@nestjs/common';
import { BackendsModule } from '../backends/backends.module.js';
import { CataloguesModule } from '../catalogues/catalogues.module.js';
import { InspectionModule } from '../inspection/inspection.module.js';
import { MarksModule } from '../marks/marks.module.js';
import { StoredCallsModule } from '../stored/stored-calls.module.js';
import { ApprovalGate } from './approval-gate.js';
import { ApprovalController } from './approval.controller.js';
import { ApprovalService } from './approval.service.js';
import { ClaimService } from './claim.service.js';
import { ShownMeta } from './shown-meta.js';

/** Calls that wait for a person, and how people decide them. */
@Module({
  imports: [BackendsModule, CataloguesModule, InspectionModule, StoredCallsModule, MarksModule],
  controllers: [ApprovalController],
  providers: [ApprovalGate, ApprovalService, ClaimService, ShownMeta],
  exports: [ApprovalGate, ApprovalService, ClaimService],
})
export class ApprovalsModule {}
