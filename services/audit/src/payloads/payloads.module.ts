import { Module } from '@nestjs/common';
import { ErasureService } from './erasure.service.js';
import { PayloadRepository } from './payload.repository.js';

/** Calls' arguments and results, encrypted and kept beside the chain. */
@Module({
  providers: [ErasureService, PayloadRepository],
  exports: [ErasureService, PayloadRepository],
})
export class PayloadsModule {}
