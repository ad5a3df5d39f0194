import { Module } from '@nestjs/common';
import { ActivityModule } from '../activity/activity.module.js';
import { ChainModule } from '../chain/chain.module.js';
import { TermsModule } from '../terms/terms.module.js';
import { ChainReader } from './chain-reader.js';
import { CheckpointService } from './checkpoint.service.js';
import { PartitionService } from './partition.service.js';
import { ProofScheduler } from './proof-scheduler.js';
import { ProofController } from './proof.controller.js';
import { VerificationService } from './verification.service.js';

/** Signs, verifies, exports and trims the chains. */
@Module({
  imports: [ActivityModule, ChainModule, TermsModule],
  controllers: [ProofController],
  providers: [ChainReader, CheckpointService, PartitionService, ProofScheduler, VerificationService],
})
export class ProofModule {}
