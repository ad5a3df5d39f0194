import { Module } from '@nestjs/common';
import { InfrastructureModule, payloadSealerProvider } from '#infrastructure/app/infrastructure.module';
import { CreateAuditLog1798675200000 } from './migrations/1798675200000-create-audit-log.js';
import { CreateCountedApprovals1798730000000 } from './migrations/1798730000000-create-counted-approvals.js';
import { CreatePayloads1798740000000 } from './migrations/1798740000000-create-payloads.js';
import { CreateMentions1798800000000 } from './migrations/1798800000000-create-mentions.js';
import { CreateRuleMatches1798810000000 } from './migrations/1798810000000-create-rule-matches.js';
import { AddResultsAndErasures1798822000000 } from './migrations/1798822000000-add-results-and-erasures.js';
import { KeepResultsOutOfTheChain1798822100000 } from './migrations/1798822100000-keep-results-out-of-the-chain.js';
import { CreateSinkCursors1798823000000 } from './migrations/1798823000000-create-sink-cursors.js';
import { KeepJoinedCallsOnce1798860000000 } from './migrations/1798860000000-keep-joined-calls-once.js';
import { IndexTermsByBlock1798860100000 } from './migrations/1798860100000-index-terms-by-block.js';
import { ProofModule } from './proof/proof.module.js';
import { SearchModule } from './search/search.module.js';
import { SinksModule } from './sinks/sinks.module.js';

@Module({
  imports: [
    InfrastructureModule.for('audit', {
      database: {
        schema: 'audit',
        migrations: [
          CreateAuditLog1798675200000,
          CreateCountedApprovals1798730000000,
          CreatePayloads1798740000000,
          CreateMentions1798800000000,
          CreateRuleMatches1798810000000,
          AddResultsAndErasures1798822000000,
          KeepResultsOutOfTheChain1798822100000,
          CreateSinkCursors1798823000000,
          KeepJoinedCallsOnce1798860000000,
          IndexTermsByBlock1798860100000,
        ],
      },
      providers: [payloadSealerProvider('audit')],
    }),
    ProofModule,
    SearchModule,
    SinksModule,
  ],
})
export class AuditModule {}
