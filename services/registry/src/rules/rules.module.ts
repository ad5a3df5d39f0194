import { Module } from '@nestjs/common';
import { AuditModule } from '../audit/audit.module.js';
import { ChangesModule } from '../changes/changes.module.js';
import { TargetsModule } from '../targets/targets.module.js';
import { RuleExpiry } from './rule-expiry.js';
import { RuleController } from './rule.controller.js';
import { RuleService } from './rule.service.js';

@Module({
  imports: [AuditModule, ChangesModule, TargetsModule],
  controllers: [RuleController],
  providers: [RuleExpiry, RuleService],
  exports: [RuleService],
})
export class RulesModule {}
