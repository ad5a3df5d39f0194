import { Module } from '@nestjs/common';
import { UpstreamModule } from '#upstream/upstream.module';
import { BackendsModule } from '../backends/backends.module.js';
import { ArgumentInspector } from './argument-inspector.js';
import { HookClient } from './hook-client.js';
import { TrafficInspector } from './traffic-inspector.js';

/** Looks into arguments and results, for the inspections of a workspace. */
@Module({
  imports: [UpstreamModule, BackendsModule],
  providers: [ArgumentInspector, HookClient, TrafficInspector],
  exports: [ArgumentInspector, HookClient, TrafficInspector],
})
export class InspectionModule {}
