import { Module } from '@nestjs/common';
import { CallersModule } from '../callers/callers.module.js';
import { ClientsModule } from '../clients/clients.module.js';
import { ListingModule } from '../listing/listing.module.js';
import { PipelineModule } from '../pipeline/pipeline.module.js';
import { PlatformModule } from '../platform/platform.module.js';
import { TasksModule } from '../tasks/tasks.module.js';
import { WorkloadsModule } from '../workloads/workloads.module.js';
import { CallController } from './call.controller.js';
import { ClientController } from './client.controller.js';
import { PlatformController } from './platform.controller.js';
import { TaskController } from './task.controller.js';

/** Where callers' requests come in. */
@Module({
  imports: [
    CallersModule,
    ClientsModule,
    ListingModule,
    PipelineModule,
    PlatformModule,
    TasksModule,
    WorkloadsModule,
  ],
  controllers: [CallController, ClientController, PlatformController, TaskController],
})
export class ControllersModule {}
