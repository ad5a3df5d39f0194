import { Module } from '@nestjs/common';
import {
  InfrastructureModule,
  payloadSealerProvider,
  sealerProvider,
} from '#infrastructure/app/infrastructure.module';
import { AuditTrail } from '#infrastructure/audit/audit-trail';
import { StateFollower } from '#infrastructure/state/state-follower';
import { MessageOutline, relayedMessage } from '#upstream/mcp/message-outline';
import { ControllersModule } from './controllers/controllers.module.js';
import { EdgeStorageModule } from './edge-storage/edge-storage.module.js';
import { ExplainModule } from './explain/explain.module.js';
import { IdentityModule } from './identity/identity.module.js';
import { CreateStoredCalls1798675200000 } from './migrations/1798675200000-create-stored-calls.js';
import { CreateOAuthSecrets1798700000000 } from './migrations/1798700000000-create-oauth-secrets.js';
import { GuardStoredCalls1798740000000 } from './migrations/1798740000000-guard-stored-calls.js';
import { CreatePayloadPieces1798770000000 } from './migrations/1798770000000-create-payload-pieces.js';
import { IndexDeliveriesByWebhook1798780000000 } from './migrations/1798780000000-index-deliveries-by-webhook.js';
import { AddTasks1798790000000 } from './migrations/1798790000000-add-tasks.js';
import { AddCallEndings1798800000000 } from './migrations/1798800000000-add-call-endings.js';
import { CreateCallHealth1798802000000 } from './migrations/1798802000000-create-call-health.js';
import { AddAttemptTimes1798804000000 } from './migrations/1798804000000-add-attempt-times.js';
import { CreateQuotaLedger1798811000000 } from './migrations/1798811000000-create-quota-ledger.js';
import { AddApprovers1798812000000 } from './migrations/1798812000000-add-approvers.js';
import { CreateSlackMessages1798813000000 } from './migrations/1798813000000-create-slack-messages.js';
import { AddMarks1798821000000 } from './migrations/1798821000000-add-marks.js';
import { AddFindings1798824000000 } from './migrations/1798824000000-add-findings.js';
import { SinksModule } from './sinks/sinks.module.js';
import { SlackModule } from './slack/slack.module.js';
import { StoredCall } from './stored/stored-call.entity.js';
import { WebhooksModule } from './webhooks/webhooks.module.js';

@Module({
  imports: [
    InfrastructureModule.for('executor', {
      database: {
        schema: 'executor',
        entities: [StoredCall],
        migrations: [
          CreateStoredCalls1798675200000,
          CreateOAuthSecrets1798700000000,
          GuardStoredCalls1798740000000,
          CreatePayloadPieces1798770000000,
          IndexDeliveriesByWebhook1798780000000,
          AddTasks1798790000000,
          AddCallEndings1798800000000,
          CreateCallHealth1798802000000,
          AddAttemptTimes1798804000000,
          CreateQuotaLedger1798811000000,
          AddApprovers1798812000000,
          CreateSlackMessages1798813000000,
          AddMarks1798821000000,
          AddFindings1798824000000,
        ],
      },
      providers: [
        sealerProvider('executor'),
        payloadSealerProvider('executor'),
        AuditTrail,
        StateFollower,
        { provide: MessageOutline, useValue: relayedMessage },
      ],
    }),
    ControllersModule,
    EdgeStorageModule,
    ExplainModule,
    IdentityModule,
    SinksModule,
    SlackModule,
    WebhooksModule,
  ],
})
export class ExecutorModule {}
