import { Module } from '@nestjs/common';
import { ChangesModule } from '../changes/changes.module.js';
import { KeyController } from './key.controller.js';
import { KeyService } from './key.service.js';
import { WorkloadController } from './workload.controller.js';
import { WorkloadService } from './workload.service.js';

@Module({
  imports: [ChangesModule],
  controllers: [KeyController, WorkloadController],
  providers: [KeyService, WorkloadService],
})
export class KeysModule {}
