import { Module } from '@nestjs/common';
import { UpstreamModule } from '#upstream/upstream.module';
import { ApprovalsModule } from '../approvals/approvals.module.js';
import { BackendsModule } from '../backends/backends.module.js';
import { BuiltInModule } from '../backends/built-in/built-in.module.js';
import { CallersModule } from '../callers/callers.module.js';
import { CataloguesModule } from '../catalogues/catalogues.module.js';
import { ClientsModule } from '../clients/clients.module.js';
import { HealthModule } from '../health/health.module.js';
import { InspectionModule } from '../inspection/inspection.module.js';
import { ListingModule } from '../listing/listing.module.js';
import { MarksModule } from '../marks/marks.module.js';
import { QuotasModule } from '../quotas/quotas.module.js';
import { StoredCallsModule } from '../stored/stored-calls.module.js';
import { TasksModule } from '../tasks/tasks.module.js';
import { ArgumentInspector } from './argument-inspector.js';
import { DirectoryService } from './directory.service.js';
import { PipelineService } from './pipeline.service.js';
import { stages } from './stages.js';
import { UpstreamGuard } from './upstream-guard.js';

/** The way of a call. `stages.ts` lists its stages. */
@Module({
  imports: [
    UpstreamModule,
    ApprovalsModule,
    BackendsModule,
    BuiltInModule,
    CallersModule,
    CataloguesModule,
    ClientsModule,
    HealthModule,
    InspectionModule,
    ListingModule,
    QuotasModule,
    StoredCallsModule,
    TasksModule,
    MarksModule,
  ],
  providers: [...stages.types, PipelineService.provider, ArgumentInspector, DirectoryService, UpstreamGuard],
  exports: [PipelineService],
})
export class PipelineModule {}
