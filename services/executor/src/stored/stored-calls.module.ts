import { Module } from '@nestjs/common';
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

/** Calls that outlive their request: those under review, asynchronous or with an idempotency key. */
@Module({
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
  ],
})
export class StoredCallsModule {}
