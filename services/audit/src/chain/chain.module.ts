import { Module } from '@nestjs/common';
import { ActivityModule } from '../activity/activity.module.js';
import { PayloadsModule } from '../payloads/payloads.module.js';
import { TermsModule } from '../terms/terms.module.js';
import { ChainRepository } from './chain.repository.js';
import { ConsumerProgress } from './consumer-progress.js';
import { HeldRecords } from './held-records.js';
import { LostCallsSweeper } from './lost-calls-sweeper.js';
import { RecentRecords } from './recent-records.js';
import { RecordConsumer } from './record-consumer.js';
import { RecordRestorer } from './record-restorer.js';

/** Turns the audit stream into a hash chain for each workspace. */
@Module({
  imports: [ActivityModule, PayloadsModule, TermsModule],
  providers: [
    ChainRepository,
    ConsumerProgress,
    HeldRecords,
    LostCallsSweeper,
    RecentRecords,
    RecordConsumer,
    RecordRestorer,
  ],
  exports: [ChainRepository, ConsumerProgress],
})
export class ChainModule {}
