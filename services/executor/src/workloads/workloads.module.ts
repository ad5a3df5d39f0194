import { Module } from '@nestjs/common';
import { CallersModule } from '../callers/callers.module.js';
import { KeyFetcher } from './key-fetcher.js';
import { WorkloadVerifier } from './workload-verifier.js';

/** Callers that bring a token of their own issuer in place of a key. */
@Module({
  imports: [CallersModule],
  providers: [KeyFetcher, WorkloadVerifier],
  exports: [WorkloadVerifier],
})
export class WorkloadsModule {}
