import { Module } from '@nestjs/common';
import { HealthRecorder } from './health-recorder.js';
import { StandingRepository } from './standing.repository.js';

/** What real calls show of each connection. It informs people, and refuses no call. */
@Module({
  providers: [HealthRecorder, StandingRepository],
  exports: [HealthRecorder, StandingRepository],
})
export class HealthModule {}
