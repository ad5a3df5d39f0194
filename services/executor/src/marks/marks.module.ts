import { Module } from '@nestjs/common';
import { MarkKeeper } from './mark-keeper.js';
import { MarkReaders } from './mark-readers.js';
import { MarkController } from './mark.controller.js';
import { MarkRepository } from './mark.repository.js';
import { MarkService } from './mark.service.js';
import { MarkedCallers } from './marked-callers.js';

/** The labels of the results that each caller has been given lately. */
@Module({
  controllers: [MarkController],
  providers: [MarkedCallers, MarkKeeper, MarkReaders, MarkRepository, MarkService],
  exports: [MarkKeeper, MarkReaders, MarkService],
})
export class MarksModule {}
