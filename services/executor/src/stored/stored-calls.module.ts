import { Module } from '@nestjs/common';
import { InspectionModule } from '../inspection/inspection.module.js';
import { MarksModule } from '../marks/marks.module.js';
import { CallAnnouncer } from './call-announcer.js';
import { CallHeartbeat } from './call-heartbeat.js';
import { CallPayloads } from './call-payloads.js';
import { CallSweeper } from './call-sweeper.js';
import { CallWatcher } from './call-watcher.js';
import { ClaimLog } from './claim-log.js';
import { ErasureController } from './erasure.controller.js';
import { JoinableIndex } from './joinable-index.js';
import { StartedKeys } from './started-keys.js';
import { StoredCallRepository } from './stored-call.repository.js';
import { StoredResults } from './stored-results.js';

/** Calls that outlive their request: those under review, asynchronous or with an idempotency key. */
@Module({
  imports: [InspectionModule, MarksModule],
  controllers: [ErasureController],
  providers: [
    CallAnnouncer,
    CallHeartbeat,
    CallPayloads,
    CallSweeper,
    CallWatcher,
    ClaimLog,
    JoinableIndex,
    StartedKeys,
    StoredCallRepository,
    StoredResults,
  ],
  exports: [
    CallAnnouncer,
    CallHeartbeat,
    CallPayloads,
    CallSweeper,
    CallWatcher,
    ClaimLog,
    JoinableIndex,
    StartedKeys,
    StoredCallRepository,
    StoredResults,
  ],
})
export class StoredCallsModule {}
