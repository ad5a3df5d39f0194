import { Module } from '@nestjs/common';
import { ChainModule } from '../chain/chain.module.js';
import { BacklogRepository } from './backlog.repository.js';
import { CursorRepository } from './cursor.repository.js';
import { SinkScheduler } from './sink-scheduler.js';
import { SinkSender } from './sink-sender.js';
import { SinkController } from './sink.controller.js';

/** Streams each chain to the sinks of its workspace. */
@Module({
  imports: [ChainModule],
  controllers: [SinkController],
  providers: [BacklogRepository, CursorRepository, SinkScheduler, SinkSender],
})
export class SinksModule {}
