import { Module } from '@nestjs/common';
import { BackendsModule } from '../backends/backends.module.js';
import { MarksModule } from '../marks/marks.module.js';
import { QuotasModule } from '../quotas/quotas.module.js';
import { AbilityService } from './ability.service.js';
import { ExplainController } from './explain.controller.js';
import { ExplainService } from './explain.service.js';
import { SimulationService } from './simulation.service.js';

/** Questions about policy that make no call. */
@Module({
  imports: [BackendsModule, QuotasModule, MarksModule],
  controllers: [ExplainController],
  providers: [AbilityService, ExplainService, SimulationService],
})
export class ExplainModule {}
