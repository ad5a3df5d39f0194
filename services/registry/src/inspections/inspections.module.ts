import { Module } from '@nestjs/common';
import { ChangesModule } from '../changes/changes.module.js';
import { SecretsModule } from '../secrets/secrets.module.js';
import { TargetsModule } from '../targets/targets.module.js';
import { InspectionController } from './inspection.controller.js';
import { InspectionService } from './inspection.service.js';

@Module({
  imports: [ChangesModule, SecretsModule, TargetsModule],
  controllers: [InspectionController],
  providers: [InspectionService],
})
export class InspectionsModule {}
