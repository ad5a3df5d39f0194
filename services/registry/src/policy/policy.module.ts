import { Module } from '@nestjs/common';
import { AuditModule } from '../audit/audit.module.js';
import { ChangesModule } from '../changes/changes.module.js';
import { TargetsModule } from '../targets/targets.module.js';
import { CallableController } from './callable.controller.js';
import { PolicyController } from './policy.controller.js';
import { PolicyService } from './policy.service.js';
import { ProposalService } from './proposal.service.js';

@Module({
  imports: [AuditModule, ChangesModule, TargetsModule],
  controllers: [PolicyController, CallableController],
  providers: [PolicyService, ProposalService],
  exports: [PolicyService],
})
export class PolicyModule {}
