import { Module } from '@nestjs/common';
import { LedgerSweeper } from './ledger-sweeper.js';
import { LedgerService } from './ledger.service.js';
import { QuotaGate } from './quota-gate.js';
import { QuotaUseService } from './quota-use.service.js';
import { QuotaController } from './quota.controller.js';

/** Counts calls and their amounts in PostgreSQL. A call under no quota never comes to the ledger. */
@Module({
  controllers: [QuotaController],
  providers: [LedgerService, LedgerSweeper, QuotaGate, QuotaUseService],
  exports: [QuotaGate, QuotaUseService],
})
export class QuotasModule {}
