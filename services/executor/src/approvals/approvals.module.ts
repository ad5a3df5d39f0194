import { Module } from '@nestjs/common';
import { BackendsModule } from '../backends/backends.module.js';
import { CataloguesModule } from '../catalogues/catalogues.module.js';
import { MarksModule } from '../marks/marks.module.js';
import { StoredCallsModule } from '../stored/stored-calls.module.js';
import { ApprovalGate } from './approval-gate.js';
import { ApprovalController } from './approval.controller.js';
import { ApprovalService } from './approval.service.js';
import { ClaimService } from './claim.service.js';

/** Calls that wait for a person, and how people decide them. */
@Module({
  imports: [BackendsModule, CataloguesModule, StoredCallsModule, MarksModule],
  controllers: [ApprovalController],
  providers: [ApprovalGate, ApprovalService, ClaimService],
  exports: [ApprovalGate, ApprovalService, ClaimService],
})
export class ApprovalsModule {}
