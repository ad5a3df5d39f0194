import { Module } from '@nestjs/common';
import { ChangesModule } from '../changes/changes.module.js';
import { SecretsModule } from '../secrets/secrets.module.js';
import { TargetsModule } from '../targets/targets.module.js';
import { ConnectionService } from './connection.service.js';
import { LabelService } from './label.service.js';
import { LossService } from './loss.service.js';
import { PersonalLimits } from './personal-limits.js';
import { RiskService } from './risk.service.js';

/** What servers and accounts have in common. */
@Module({
  imports: [ChangesModule, SecretsModule, TargetsModule],
  providers: [ConnectionService, LabelService, LossService, PersonalLimits, RiskService],
  exports: [ConnectionService, LabelService, LossService, PersonalLimits, RiskService],
})
export class ConnectionsModule {}
