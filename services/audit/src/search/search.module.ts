import { Module } from '@nestjs/common';
import { ActivityModule } from '../activity/activity.module.js';
import { ChainModule } from '../chain/chain.module.js';
import { PayloadsModule } from '../payloads/payloads.module.js';
import { PayloadController } from './payload.controller.js';
import { SearchController } from './search.controller.js';
import { SearchRepository } from './search.repository.js';

/** Reading the log, its counts and its payloads. */
@Module({
  imports: [ActivityModule, ChainModule, PayloadsModule],
  controllers: [PayloadController, SearchController],
  providers: [SearchRepository],
})
export class SearchModule {}
