import { Module } from '@nestjs/common';
import { UpstreamModule } from '#upstream/upstream.module';
import { HookClient } from './hook-client.js';
import { TrafficInspector } from './traffic-inspector.js';

/** Looks into what passes between upstreams and callers, for the inspections of a workspace. */
@Module({
  imports: [UpstreamModule],
  providers: [HookClient, TrafficInspector],
  exports: [HookClient, TrafficInspector],
})
export class InspectionModule {}
